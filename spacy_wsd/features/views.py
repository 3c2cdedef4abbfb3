"""Occurrences as arrays: what the learners see."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..finding.occurrences import Occurrence
from ..parsing.sudachi import synonym_groups
from ..parsing.tokens import Tokens
from .dense import WordVectors, dense_views, ginza_vectors, in_brief, topic_view, unit
from .neighbours import Neighbours
from .sparse import Thesaurus, paper_features, rich_features

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_ENCODER_WEIGHT = 1.2
_AROUND_WEIGHT = 0.55
_OWN_VECTORS_WEIGHT = 0.4


class Features(NamedTuple):
    """A row for each occurrence."""

    keys: np.ndarray
    values: np.ndarray
    """The sparse features: hashes, 0 in an empty slot, and their values."""
    dense: np.ndarray
    topic: np.ndarray
    """The context in brief, at unit length. It tells how familiar an occurrence is."""

    def take(self, rows: Sequence[int] | np.ndarray | slice) -> Features:
        return Features(*(array[rows] for array in self))

    @staticmethod
    def stack(parts: Sequence[Features]) -> Features:
        return Features(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True)
class Views:
    rich: bool = True
    """Otherwise only the paper's sparse features."""
    encoder: str | None = None
    thesaurus: Mapping[str, Sequence[str]] | None = None
    vectors: WordVectors | None = None
    """The user's own, beside GiNZA's."""

    def __call__(self, tokens: Tokens, occurrences: Sequence[Occurrence]) -> Features:
        return self.around(Neighbours(tokens, occurrences), occurrences)

    def around(self, near: Neighbours, occurrences: Sequence[Occurrence]) -> Features:
        tokens = near.tokens
        topic = topic_view(near, ginza_vectors(tokens))
        if not self.rich:
            sparse = paper_features(near, self._classes() or synonym_groups)
            return Features(*sparse.arrays(), topic[:, :0], unit(topic))
        dense = [dense_views(near, topic)]
        if self.vectors:
            dense.append(_OWN_VECTORS_WEIGHT * topic_view(near, self.vectors))
        if self.encoder:
            dense.append(encoded(self.encoder, tokens, occurrences))
        return Features(*rich_features(near, self._classes()).arrays(), np.hstack(dense), in_brief(dense[0]))

    def _classes(self) -> Thesaurus | None:
        table = self.thesaurus
        return None if table is None else lambda word: table.get(word, ())


def encoded(encoder: str, tokens: Tokens, occurrences: Sequence[Occurrence]) -> np.ndarray:
    from .encoder import shared_encoder

    docs = tokens.doc[[at.first for at in occurrences]].tolist()
    texts = {doc: tokens.docs[doc].text for doc in set(docs)}
    places = [(texts[doc], at.start, at.end) for doc, at in zip(docs, occurrences, strict=True)]
    own, around = map(unit, shared_encoder(encoder).encode(places))
    return _ENCODER_WEIGHT * unit(own + _AROUND_WEIGHT * around)


def encoder_width(encoder: str) -> int:
    """How many of the dense features, the last ones, come from it."""
    from .encoder import shared_encoder

    return shared_encoder(encoder).width


def encoded_descriptions(encoder: str, texts: Sequence[str]) -> np.ndarray:
    """A unit vector for each short text."""
    from .encoder import shared_encoder

    return unit(shared_encoder(encoder).encode_whole(texts))
