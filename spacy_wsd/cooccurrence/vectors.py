"""Dense word vectors from the co-occurrence matrix, and classes of words from vectors."""

import logging
import re
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..errors import InputError
from .settings import check_positive
from .space import ContextSpace, WordSpace
from .vocabulary import Vocabulary

logger = logging.getLogger(__name__)

MAX_DEFAULT_DIMENSIONS = 300
MAX_DEFAULT_CLASSES = 1000
_WORDS_PER_DIMENSION = _WORDS_PER_CLASS = 20
# At full weight the first few dimensions, which mostly tell genres apart, drown the rest.
_SINGULAR_VALUE_POWER = 0.25
_HALF_LENGTH_SHARE = 1e-3
_KANJI = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af]")


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    """Each row at length 1; a row that is only rounding error becomes zeros."""
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    return matrix / np.where(lengths > 1e-6, lengths, np.inf)


def reduce_dimensions(
    space: ContextSpace, shares: np.ndarray, *, dimensions: int | None, kanji_weight: float
) -> WordSpace:
    """Truncated SVD, with each word drawn towards the words that share its kanji.

    The greater a word's share of the tokens, the shorter its vector, so that a word like する hardly moves
    the mean vector of a phrase. Words of which the dimensions say nothing get no vector.
    """
    from sklearn.utils.extmath import randomized_svd  # slow to import, and counting does not need it

    check_positive(dimensions=dimensions)
    n_words = len(space.words)
    if not 0 <= kanji_weight < np.inf:
        raise InputError(f"kanji_weight must be 0 or more, not {kanji_weight}.")
    if dimensions and dimensions > n_words:
        raise InputError(f"{n_words:,} words cannot fill {dimensions:,} dimensions. Ask for fewer.")
    dimensions = dimensions or min(
        MAX_DEFAULT_DIMENSIONS, max(n_words // _WORDS_PER_DIMENSION, min(n_words, 10))
    )
    left, singular, _ = randomized_svd(space.matrix.astype(np.float32), dimensions, n_iter=4, random_state=0)
    directions = unit_rows(
        left * singular**_SINGULAR_VALUE_POWER * (np.diff(space.matrix.indptr) > 0)[:, None]
    )
    holds = _kanji_matrix(space.words)
    directions = unit_rows(directions + kanji_weight * unit_rows(holds @ unit_rows(holds.T @ directions)))
    lengths = _HALF_LENGTH_SHARE / (_HALF_LENGTH_SHARE + shares)
    kept = np.flatnonzero(directions.any(axis=1))
    if len(kept) < n_words:
        logger.warning("%d words have too few co-occurrences for a vector.", n_words - len(kept))
    matrix = (directions * lengths[:, None])[kept].astype(np.float32)
    return WordSpace(Vocabulary([space.words[row] for row in kept.tolist()]), matrix)


def _kanji_matrix(words: Sequence[str]) -> sparse.csr_array:
    columns: dict[str, int] = {}
    cells = [
        (row, columns.setdefault(kanji, len(columns)))
        for row, word in enumerate(words)
        for kanji in dict.fromkeys(_KANJI.findall(word))
    ]
    places = tuple(np.array(cells, dtype=np.int64).reshape(-1, 2).T)
    return sparse.csr_array((np.ones(len(cells), dtype=np.float32), places), shape=(len(words), len(columns)))


def join_vectors(vectors: WordSpace, others: np.ndarray) -> WordSpace:
    """Each vector followed by its row of ``others``, with equal say in the cosine, at its old length."""
    directions = unit_rows(np.hstack([unit_rows(vectors.matrix), unit_rows(others)]))
    return WordSpace(vectors.vocabulary, directions * np.linalg.norm(vectors.matrix, axis=1, keepdims=True))


def word_classes(words: Sequence[str], matrix: np.ndarray, *, classes: int | None = None) -> dict[str, str]:
    """Each word's class, by k-means over the directions. Codes are numbered in the order of the words."""
    from sklearn.cluster import KMeans

    check_positive(classes=classes)
    classes = classes or min(MAX_DEFAULT_CLASSES, max(len(words) // _WORDS_PER_CLASS, 2))
    if classes > len(words):
        raise InputError(f"{len(words):,} words cannot fill {classes:,} classes. Ask for fewer.")
    labels = KMeans(classes, max_iter=20, random_state=0).fit_predict(unit_rows(matrix)).tolist()
    codes = {label: f"c{number:04}" for number, label in enumerate(dict.fromkeys(labels), 1)}
    return {word: codes[label] for word, label in zip(words, labels, strict=True)}
