"""Word vectors to and from spaCy."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import spacy
from spacy.language import Language
from spacy.vectors import Vectors
from thinc.api import to_numpy

from ..cooccurrence.space import WordSpace
from ..cooccurrence.vectors import join_vectors
from ..parsing.ginza import shared_ginza
from ..parsing.sudachi import normalised


def vectors_pipeline(vectors: WordSpace) -> Language:
    """A blank Japanese pipeline that splits words as GiNZA does, and has these vectors."""
    nlp = spacy.blank("ja", config={"nlp": {"tokenizer": {"split_mode": "C"}}})
    keys = [nlp.vocab.strings.add(word) for word in vectors.words]
    nlp.vocab.vectors = Vectors(
        strings=nlp.vocab.strings, data=vectors.matrix, keys=keys, name="cooccurrence.vectors"
    )
    return nlp


def save_spacy_vectors(folder: str | Path, vectors: WordSpace) -> None:
    """Write `vectors_pipeline` to a new folder, for ``spacy.load`` or ``[initialize] vectors``."""
    folder = Path(folder).resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        vectors_pipeline(vectors).to_disk(Path(scratch, folder.name))
        Path(scratch, folder.name).rename(folder)


def with_ginza(vectors: WordSpace) -> WordSpace:
    """These vectors joined with GiNZA's for the same words. Zeros stand for those that GiNZA lacks."""
    table = shared_ginza().vocab.vectors
    # GiNZA's keys are normalised forms.
    rows = np.array([_first_row(table, word, normalised(word)) for word in vectors.words])
    return join_vectors(vectors, to_numpy(table.data)[rows] * (rows >= 0)[:, None])


def _first_row(table: Vectors, *keys: str) -> int:
    return next((row for key in keys if (row := table.find(key=key)) >= 0), -1)
