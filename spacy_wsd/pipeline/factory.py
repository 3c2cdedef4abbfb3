"""The entry point. spaCy imports it for every pipeline in the environment, so it must stay cheap."""

from typing import Any

from spacy.language import Language

from .extensions import register_extensions

register_extensions()


@Language.factory(
    "wsd",
    default_config={"pretrained": "dictionary", "threshold": 0.0, "spans_key": None, "keep_examples": False},
    requires=["token.dep", "token.head", "token.tag", "doc.tensor"],
    assigns=["token._.sense", "token._.sense_id", "token._.sense_scores", "span._.senses", "doc._.senses"],
    default_score_weights={"wsd_accuracy": 1.0, "wsd_found": 0.0, "wsd_per_term": None},
)
def make_wsd(
    nlp: Language, name: str, pretrained: str, threshold: float, spans_key: str | None, keep_examples: bool
) -> Any:
    from .component import WordSenses

    return WordSenses(
        name,
        pretrained=pretrained,
        threshold=threshold,
        spans_key=spans_key,
        keep_examples=keep_examples,
        nlp=nlp,
    )
