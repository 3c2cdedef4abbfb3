"""Dense views of an occurrence, pooled from word vectors and from GiNZA's token vectors."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from spacy.strings import hash_string
from thinc.api import to_numpy

from ..errors import SetupError
from ..parsing.tokens import NONE, Kind, Tokens
from .neighbours import Neighbours

_VECTOR_WIDTH = 300
_COMMON_WORDS = 3000  # vector tables list the most frequent words first


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.sqrt(np.einsum("ij,ij->i", rows, rows) + np.float32(1e-12))[:, None]


class WordVectors:
    """Vectors by normalised form, the most frequent word first."""

    def __init__(self, words: Sequence[str], matrix: np.ndarray) -> None:
        self.words = words
        self.matrix = matrix

    @cached_property
    def row_of(self) -> dict[int, int]:
        return {hash_string(word): row for row, word in enumerate(self.words)}

    @cached_property
    def table(self) -> np.ndarray:
        """Centred, and about 1 long on average."""
        centred = self.matrix.astype(np.float32) - self.matrix[:_COMMON_WORDS].mean(axis=0, dtype=np.float32)
        centred /= np.linalg.norm(centred[:_COMMON_WORDS], axis=1).mean() or 1
        return centred

    def rows(self, hashes: np.ndarray) -> np.ndarray:
        row_of = self.row_of
        return np.array([row_of.get(key, NONE) for key in hashes.tolist()], np.int64)

    def token_rows(self, tokens: Tokens) -> np.ndarray:
        """The row of each token's normalised form. Grammar and symbols have none."""
        if self not in tokens.vector_rows:
            rows, is_word = np.full(len(tokens.norm), NONE), tokens.kind >= Kind.AFFIX
            rows[is_word] = self.rows(tokens.norm[is_word])
            tokens.vector_rows[self] = rows
        return tokens.vector_rows[self]


_GINZA_VECTORS: dict[str, WordVectors] = {}


def ginza_vectors(tokens: Tokens) -> WordVectors:
    """Shared by every pipeline of the process, since all hold the same table."""
    vectors = tokens.vocab.vectors
    if vectors.shape[1] != _VECTOR_WIDTH:
        raise SetupError(
            'wsd needs the word vectors of spacy.load("ja_ginza"); this pipeline has others or none.'
        )
    if vectors.name not in _GINZA_VECTORS:
        shared = WordVectors((), to_numpy(vectors.data))
        shared.row_of = dict(vectors.key2row)  # a copy: merging tokens adds to the original
        _GINZA_VECTORS[vectors.name] = shared
    return _GINZA_VECTORS[vectors.name]


def _pool(table: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Weighted sums of the table's rows, scaled so that their length does not grow with their number."""
    weights = (weights * (rows != NONE)).astype(np.float32)
    weights /= np.sqrt(np.square(weights).sum(axis=1, keepdims=True) + 0.1)
    starts = np.arange(len(rows) + 1) * rows.shape[1]
    return csr_array((weights.ravel(), np.maximum(rows, 0).ravel(), starts), (len(rows), len(table))) @ table


def topic_view(near: Neighbours, vectors: WordVectors) -> np.ndarray:
    """The sentence's content words; the near ones, and nouns, count for more."""
    is_noun = near.tokens.tag_flags["is_noun"]
    weights = (1 + near.distance(near.topic)) ** -0.5 * np.where(is_noun[near.topic], 1, 0.7) * near.relevance
    return _pool(vectors.table, vectors.token_rows(near.tokens)[near.topic], weights)


def dense_views(near: Neighbours, topic: np.ndarray) -> np.ndarray:
    tokens, vectors = near.tokens, ginza_vectors(near.tokens)
    tied = np.hstack([near.dependents, near.modifiers, near.governor, near.compound])
    weights = np.array([1, 0.7, 0.6, 0.5, 1, 0.6, 0.8, 1.5, 1.5])
    arguments = _pool(vectors.table, vectors.token_rows(tokens)[tied], weights)
    own = unit(_pool(tokens.tensor, np.hstack([near.first, near.last]), np.array([1, 0.3])))
    around = np.hstack([near.before(2), near.after(2), near.governor])
    surroundings = unit(_pool(tokens.tensor, around, np.array([1, 1, 0.5, 0.5, 0.7])))
    return np.hstack([0.65 * topic, 0.4 * arguments, 0.58 * own, 0.33 * surroundings])


def in_brief(views: np.ndarray) -> np.ndarray:
    """``dense_views`` at half the width and unit length: the words around, and the grammar."""
    topic, arguments = np.hsplit(views[:, : 2 * _VECTOR_WIDTH], 2)
    own, _ = np.hsplit(views[:, 2 * _VECTOR_WIDTH :], 2)
    return unit(np.hstack([unit(topic + arguments), 0.5 * unit(own)]))
