"""The ready-made pipeline."""

from os import fspath
from pathlib import Path

from spacy.language import Language

from ..parsing.ginza import load_ginza


def load(model: str | Path = "dictionary", *, threshold: float = 0.0) -> Language:
    """Fast GiNZA without NER, for text of any length, with ``wsd`` last."""
    nlp = load_ginza()
    pretrained = fspath(model.absolute()) if isinstance(model, Path) else model
    component = nlp.add_pipe("wsd", config={"pretrained": pretrained, "threshold": threshold})
    _ = component.tagger  # type: ignore[attr-defined]  # a wrong name fails here, not at the first text
    return nlp
