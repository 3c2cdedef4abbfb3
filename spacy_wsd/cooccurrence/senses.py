"""Collocates and similar words for each sense of a word, from the grammatical relations that it enters."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..errors import InputError
from .association import get_association
from .settings import RANKING, SENSE_TOP, VECTOR_MIN_COUNT, WEIGHTING, CountSettings, check_positive
from .space import ContextSpace
from .tally import Bunsetsu, Tally
from .vocabulary import Vocabulary, best_first

Link = tuple[str, str]
"""A relation, and the word at its other end."""

_SEPARATOR = "\t"  # no word holds one: a link is "relation\tword", and a sense "\tword\tid"
_SHARED_CONTEXTS = 3


class CountedSense(NamedTuple):
    id: str | None
    """None for the answers that were withheld."""
    gloss: str | None
    frequency: int


class Collocate(NamedTuple):
    word: str
    together: int
    score: float


class Similar(NamedTuple):
    word: str
    score: float
    shared: list[Link]
    """The links that add most to the cosine."""


class Use(NamedTuple):
    """One occurrence of a word in a sense."""

    word: str
    sense: str | None
    gloss: str | None
    lemma: str
    """As it is spelt here."""
    links: Sequence[Link]


def spelt_out(link: Link) -> str:
    """As 電話を, or as ``modifier: 長い``."""
    relation, word = link
    return relation.replace("～", word) if "～" in relation else f"{relation}: {word}"


class SenseTally:
    """Counts so far. Memory grows with the distinct links of each word, not with the text."""

    def __init__(self) -> None:
        self.links = Tally(CountSettings(context="dependency"))
        self.senses: dict[str, Counter[str | None]] = defaultdict(Counter)
        self.glosses: dict[tuple[str, str | None], str | None] = {}
        self.spellings: dict[str, set[str]] = defaultdict(set)

    def add(self, words: Iterable[tuple[str, Sequence[Link]]], uses: Sequence[Use]) -> None:
        """``words`` are all those of a stretch of text, with which its ``uses`` are compared."""
        for use in uses:
            self.senses[use.word][use.sense] += 1
            self.glosses.setdefault((use.word, use.sense), use.gloss)
            self.spellings[use.word].add(use.lemma)
        names: list[str] = []
        pairs: list[tuple[int, int]] = []
        for name, links in (*words, *((_sense_name(use.word, use.sense), use.links) for use in uses)):
            pairs += [(len(names), len(names) + 1 + n) for n in range(len(links))]
            names += [name, *map(_SEPARATOR.join, links)]
        if names:
            self.links.add_bunsetsu(
                Bunsetsu(names, np.arange(len(names)), np.array(pairs, np.int64).reshape(-1, 2))
            )


def _sense_name(word: str, sense: str | None) -> str:
    return _SEPARATOR.join(["", word, sense or ""])


class SenseTable:
    """``words`` lists the words whose senses were counted, most frequent first."""

    def __init__(self, tally: SenseTally) -> None:
        self._senses, self._glosses, self._spellings = dict(tally.senses), tally.glosses, tally.spellings
        self.words = sorted(self._senses, key=lambda word: (-self._senses[word].total(), word))
        counts = tally.links.counts()
        names = counts.vocabulary
        order = np.array(sorted(range(len(names)), key=names.__getitem__), np.int64)  # it breaks ties
        separators = np.array([names[n].find(_SEPARATOR) for n in order.tolist()], np.int64)
        rows, columns = order[separators <= 0], order[separators > 0]
        self._rows = Vocabulary([names[n] for n in rows.tolist()])
        self._columns = [names[n] for n in columns.tolist()]
        self._matrix = sparse.csr_array(counts.pairs[rows][:, columns] + counts.pairs[columns][:, rows].T)
        self._matrix.sort_indices()
        is_word = separators[separators <= 0] < 0
        self._is_comparable = is_word & (counts.frequencies[rows] >= VECTOR_MIN_COUNT)
        self._row_totals = self._matrix.sum(axis=1)
        self._column_totals = is_word.astype(np.int64) @ self._matrix

    def senses(self, word: str) -> list[CountedSense]:
        """Most frequent first."""
        if word not in self._senses:
            counted = ", ".join(self.words[:10]) or "none"
            raise InputError(f"No sense of {word!r} was counted. The most frequent words are: {counted}.")
        found = sorted(self._senses[word].items(), key=lambda pair: (-pair[1], pair[0] or ""))
        return [CountedSense(sense, self._glosses[word, sense], count) for sense, count in found]

    def collocates(
        self,
        word: str,
        sense: str | None,
        *,
        measure: str = RANKING,
        top: int = SENSE_TOP,
        min_together: int = 1,
    ) -> dict[str, list[Collocate]]:
        """The ``top`` strongest in each relation. The relation that the sense enters most comes first."""
        check_positive(top=top, min_together=min_together)
        row = self._rows.row(self._name(word, sense))
        cells = self._matrix[[row]]
        scores = self._scores(measure, cells.data, row, cells.indices)
        groups: dict[str, list[Collocate]] = defaultdict(list)
        sizes: Counter[str] = Counter()
        for n in best_first(scores, len(scores) + 1).tolist():
            relation, other = self._columns[cells.indices[n]].split(_SEPARATOR)
            sizes[relation] += (together := int(cells.data[n]))
            if together >= min_together and len(groups[relation]) < top:
                groups[relation].append(Collocate(other, together, float(scores[n])))
        return {relation: groups[relation] for relation, _ in sizes.most_common() if relation in groups}

    def similar(self, word: str, sense: str | None, *, top: int = SENSE_TOP) -> list[Similar]:
        """The other words that have the same collocates in the same relations, by cosine."""
        name, own = self._name(word, sense), self._spellings[word]
        among = self._is_comparable.copy()
        among[[self._rows.rows[spelling] for spelling in own if spelling in self._rows.rows]] = False
        return [
            Similar(other, score, self._shared(name, other))
            for other, score in self._space.nearest(name, top=top, among=among)
        ]

    def _shared(self, a: str, b: str) -> list[Link]:
        contexts = self._space.shared_contexts(a, b, top=_SHARED_CONTEXTS)
        return [context.word.partition(_SEPARATOR)[::2] for context in contexts]

    def _name(self, word: str, sense: str | None) -> str:
        if sense not in (ids := [counted.id for counted in self.senses(word)]):
            raise InputError(
                f"{word} was not found in the sense {sense!r}, only in: {', '.join(map(str, ids))}."
            )
        return _sense_name(word, sense)

    def _scores(
        self, measure: str, together: np.ndarray, rows: np.ndarray | int, columns: np.ndarray
    ) -> np.ndarray:
        # A term need not be among the words: it may be a pronoun, or a part of a compound.
        of_row, of_column = self._row_totals[rows], np.maximum(self._column_totals[columns], together)
        total = np.maximum(self._column_totals.sum(), of_row + of_column - together)
        return get_association(measure)(together, of_row, of_column, total)

    @cached_property
    def _space(self) -> ContextSpace:
        weighted = self._matrix.astype(np.float64)
        rows = np.repeat(np.arange(weighted.shape[0]), np.diff(weighted.indptr))
        weighted.data = self._scores(WEIGHTING, weighted.data, rows, weighted.indices)
        weighted.eliminate_zeros()
        return ContextSpace(self._rows, weighted, self._columns)
