"""Similarity between words, from the rows of a matrix."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..learners.measures import as_sets, get_measure, pairwise
from .settings import SIMILARITY, TOP
from .vocabulary import Scored, Vocabulary, best_first


class SharedContext(NamedTuple):
    word: str
    score_a: float
    score_b: float
    contribution: float
    """Its part of the cosine: the contributions of all shared contexts add up to it."""


class WordSpace:
    """A row of ``matrix`` for each of ``words``."""

    def __init__(self, vocabulary: Vocabulary, matrix: Any) -> None:
        self.vocabulary = vocabulary
        self.words = vocabulary.words
        self.matrix = matrix

    def similarity(self, a: str, b: str, *, measure: str = SIMILARITY) -> float:
        """``cosine`` of the two rows, or ``jaccard``, ``simpson`` or ``dice`` of their non-zero columns."""
        return float(pairwise(self._row(a), self._row(b), measure=measure)[0, 0])

    def nearest(
        self, word: str, *, measure: str = SIMILARITY, top: int = TOP, among: np.ndarray | bool = True
    ) -> list[Scored]:
        """The most similar other words, leaving out those that score 0 or less. ``among`` masks the rows."""
        score, own = get_measure(measure), self.vocabulary.row(word)
        matrix, sizes = self._values if measure == "cosine" else self._sets
        row = matrix[[own]].toarray()[0] if sparse.issparse(matrix) else matrix[own]
        scores = score(matrix @ row, sizes, sizes[own])
        scores[own] = 0
        rows = np.flatnonzero((scores > 0) & among)
        return self.vocabulary.ranked(rows, scores[rows], top)

    @cached_property
    def _values(self) -> tuple[Any, np.ndarray]:
        """The matrix and its rows' squared lengths, which every search needs."""
        return self.matrix, (self.matrix * self.matrix).sum(axis=1)

    @cached_property
    def _sets(self) -> tuple[Any, np.ndarray]:
        sets = as_sets(self.matrix)
        return sets, sets.sum(axis=1)

    def _row(self, word: str) -> Any:
        return self.matrix[[self.vocabulary.row(word)]]


class ContextSpace(WordSpace):
    """The co-occurrence matrix, whose columns are ``contexts``."""

    def __init__(self, vocabulary: Vocabulary, matrix: sparse.csr_array, contexts: Sequence[str]) -> None:
        super().__init__(vocabulary, matrix)
        self.contexts = contexts

    def vector(self, word: str) -> dict[str, float]:
        """The non-zero part of the word's row. Its keys are the set of frequent co-occurring words."""
        row = self._row(word)
        return {self.contexts[row.indices[i]]: float(row.data[i]) for i in best_first(row.data, row.nnz + 1)}

    def shared_contexts(self, a: str, b: str, *, top: int = TOP) -> list[SharedContext]:
        """The words that go with both, those that add most to the cosine first."""
        row_a, row_b = self._row(a), self._row(b)
        columns, in_a, in_b = np.intersect1d(row_a.indices, row_b.indices, return_indices=True)
        scores_a, scores_b = row_a.data[in_a], row_b.data[in_b]
        parts = scores_a * scores_b / (np.linalg.norm(row_a.data) * np.linalg.norm(row_b.data))
        return [
            SharedContext(self.contexts[columns[i]], float(scores_a[i]), float(scores_b[i]), float(parts[i]))
            for i in best_first(parts, top)
        ]
