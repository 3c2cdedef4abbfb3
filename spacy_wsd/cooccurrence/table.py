"""Questions about counts: association, collocates, the matrix and its vectors."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy import sparse

from ..errors import InputError
from .association import ASSOCIATIONS, get_association
from .counts import Counts, read_counts, write_counts
from .settings import (
    KANJI_WEIGHT,
    RANKING,
    TOP,
    VECTOR_MIN_COUNT,
    WEIGHTING,
    CountSettings,
    check_choice,
    check_positive,
)
from .space import ContextSpace, WordSpace
from .tally import Tally, Words
from .vectors import reduce_dimensions
from .vocabulary import Vocabulary, best_first

if TYPE_CHECKING:
    from typing import Self

TOKEN_PMI = "pmi-tokens"
"""PMI as log(T * count(a, b) / (count(a) * count(b))) over T tokens, by which chance does not score 0."""
ASSOCIATION_NAMES = (*ASSOCIATIONS, TOKEN_PMI)
# logDice is not among them: corpus tools take it over word frequencies.
_FROM_PAIR_TOTALS = ("pmi", "ppmi", "ppmi-discounted", "log-likelihood", "jaccard")


class Pair(NamedTuple):
    a: str
    b: str
    together: int
    score: float


class CooccurrenceTable:
    """Counts of words that occur together. ``words`` lists those that results show, most frequent first."""

    def __init__(self, counts: Counts) -> None:
        self.counts = counts
        self.settings = counts.settings
        names, frequencies = counts.vocabulary, counts.frequencies.tolist()
        self._ids = {word: number for number, word in enumerate(names)}
        # Word order breaks ties, so that no result depends on the order in which parts were merged.
        order = np.array(sorted(range(len(names)), key=names.__getitem__), dtype=np.int64)
        order = order[np.argsort(-counts.frequencies[order], kind="stable")]
        n_shown = np.count_nonzero(counts.frequencies >= (self.settings.min_count or 1))
        self._shown = order[:n_shown]
        self.words = [names[number] for number in self._shown.tolist()]
        rare = {names[number]: frequencies[number] for number in order[n_shown:].tolist()}
        self.vocabulary = Vocabulary(self.words, rare=rare, respell=self._respell)

    @classmethod
    def from_tokens(cls, sentences: Iterable[Words], **options: Any) -> Self:
        """Count a stream of word lists: sentences, or documents in the document context.

        The options are ``context``, ``window``, ``stop_words`` and ``min_count`` of `CountSettings`.
        """
        settings = CountSettings(**options)
        if settings.context == "dependency" or options.keys() & {"pos", "form"}:
            raise InputError(
                "Token lists have no dependencies, parts of speech or lemmas. Use from_docs or from_files."
            )
        tally = Tally(settings)
        tally.add_units(sentences)
        return cls(tally.counts())

    @classmethod
    def merge(cls, parts: Iterable[CooccurrenceTable | Counts]) -> Self:
        """Exactly what counting all the texts at once gives. The first part's ``min_count`` is kept."""
        stream = (part if isinstance(part, Counts) else part.counts for part in parts)
        if (first := next(stream, None)) is None:
            raise InputError("There are no counts to merge.")
        tally = Tally(first.settings)
        for counts in chain([first], stream):
            tally.add_counts(counts)
        return cls(tally.counts())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls(read_counts(Path(path)))

    def save(self, path: str | Path) -> None:
        write_counts(self.counts, Path(path))

    def with_min_count(self, min_count: int | None) -> Self:
        """The same counts, showing the words that occur at least so often. None changes nothing."""
        if min_count is None:
            return self
        return type(self)(replace(self.counts, settings=replace(self.settings, min_count=min_count)))

    @property
    def n_tokens(self) -> int:
        """The words counted, after the stop list and the part of speech filter."""
        return int(self.counts.frequencies.sum())

    def __contains__(self, word: str) -> bool:
        return word in self.vocabulary.rows

    def frequency(self, word: str) -> int:
        return int(self.counts.frequencies[self._ids[word]]) if word in self._ids else 0

    def count(self, a: str, b: str) -> int:
        """Pairs of positions, or the sentences or documents that hold both. 0 if either never occurs."""
        if a not in self._ids or b not in self._ids:
            return 0
        return int(self.counts.pairs[tuple(sorted((self._ids[a], self._ids[b])))])

    def association(self, a: str, b: str, *, measure: str = "pmi") -> float:
        i, j = (self._shown[self.vocabulary.row(word)] for word in (a, b))
        # The totals take each pair of positions in both orders, and both fall on a word's own cell.
        orders = 2 if a == b and not self.settings.by_unit and measure in _FROM_PAIR_TOTALS else 1
        return float(self._scores(measure, orders * self.count(a, b), i, j))

    def collocates(
        self, word: str, *, measure: str = RANKING, top: int = TOP, min_together: int = 1
    ) -> list[Pair]:
        """The other words that go with ``word`` at least ``min_together`` times, strongest first."""
        check_positive(min_together=min_together)
        i = self._shown[self.vocabulary.row(word)]
        together = self.counts.pairs[[i]].toarray()[0] + self.counts.pairs[:, [i]].toarray()[:, 0]
        others = self._shown[(together[self._shown] >= min_together) & (self._shown != i)]
        return self._best_pairs(np.full_like(others, i), others, together[others], measure, top)

    def pairs(
        self,
        *,
        measure: str = RANKING,
        top: int = TOP,
        min_together: int = 1,
        among: Iterable[str] | None = None,
    ) -> list[Pair]:
        """The strongest pairs of different words, of all words or ``among`` some."""
        ids = self._shown if among is None else self._shown[sorted(set(map(self.vocabulary.row, among)))]
        cells = self._symmetric(ids).tocoo()
        kept = (cells.row < cells.col) & (cells.data >= min_together)
        return self._best_pairs(ids[cells.row[kept]], ids[cells.col[kept]], cells.data[kept], measure, top)

    def matrix(self, *, measure: str = "count") -> sparse.csr_array:
        """The symmetric matrix over ``words``. The diagonal, and pairs that never meet, are left empty."""
        matrix = self._symmetric(self._shown)
        if measure != "count":
            rows = np.repeat(self._shown, np.diff(matrix.indptr))
            matrix.data = self._scores(measure, matrix.data, rows, self._shown[matrix.indices])
            matrix.eliminate_zeros()
        return matrix

    def space(self, *, weighting: str = WEIGHTING, threshold: float = 0) -> ContextSpace:
        """Rows as vectors, with the co-occurring words that score above 0 and ``threshold`` or more."""
        matrix = self.matrix(measure=weighting).astype(np.float64, copy=False)
        matrix.data[matrix.data < max(threshold, 0)] = 0
        matrix.eliminate_zeros()
        return ContextSpace(self.vocabulary, matrix, self.words)

    def vectors(self, *, dimensions: int | None = None, kanji_weight: float = KANJI_WEIGHT) -> WordSpace:
        """Dense vectors by truncated SVD of `space`; see `reduce_dimensions`.

        Unless a minimum count is set, words need `VECTOR_MIN_COUNT` occurrences.
        """
        table = self.with_min_count(self.settings.min_count or VECTOR_MIN_COUNT)
        space = table.space()
        if not space.matrix.nnz:
            raise InputError(
                f"No two words with a count of {table.settings.min_count} or more go together more often "
                "than by chance. Count more text, or lower the minimum count."
            )
        shares = self.counts.frequencies[table._shown] / self.n_tokens
        return reduce_dimensions(space, shares, dimensions=dimensions, kanji_weight=kanji_weight)

    @staticmethod
    def _respell(word: str) -> Iterable[str]:
        return ()

    def _symmetric(self, ids: np.ndarray) -> sparse.csr_array:
        part = self.counts.pairs[ids][:, ids]
        part.data[part.indices == np.repeat(np.arange(len(ids), dtype=np.int32), np.diff(part.indptr))] = 0
        part.sort_indices()
        return part + part.T

    def _best_pairs(
        self, i: np.ndarray, j: np.ndarray, together: np.ndarray, measure: str, top: int
    ) -> list[Pair]:
        scores, names = self._scores(measure, together, i, j), self.counts.vocabulary
        return [
            Pair(names[i[k]], names[j[k]], int(together[k]), float(scores[k]))
            for k in best_first(scores, top)
        ]

    def _scores(self, measure: str, together: Any, i: Any, j: Any) -> np.ndarray:
        check_choice("association measure", measure, ASSOCIATION_NAMES)
        if measure == TOKEN_PMI or not (self.settings.by_unit or measure in _FROM_PAIR_TOTALS):
            margins, total = self.counts.frequencies, self.n_tokens
        else:
            margins, total = self.counts.margins
        return get_association("pmi" if measure == TOKEN_PMI else measure)(
            together, margins[i], margins[j], total
        )
