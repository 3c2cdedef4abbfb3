"""A batch of occurrences with their candidate senses, as flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..finding.occurrences import Occurrence
from ..finding.proposals import LEMMA, WRITTEN, Proposals
from ..finding.words import FinderWeights, Lattice, softmax_within
from ..inventory.columns import bounds_of, firsts, positions_in, ranges
from ..inventory.compiled import HIDDEN, READING
from ..inventory.entries import literal_key
from ..inventory.lexicon import UNKNOWN

LITERAL_ROW = -1
_POSSIBLE = 0.005  # a phrase that is less likely than this by its form is not ranked
_MOST_BY_FORM = 0.8  # however well a phrase fits, only the context can rule out its literal reading
_UNLIKELY = 0.0005  # an entry with less than this of its span's probability is no candidate


@dataclass(frozen=True)
class Questions:
    """``occurrences`` and ``word`` have an item for each question, and the rest for each option."""

    occurrences: Sequence[Occurrence]
    word: np.ndarray
    """The lexicon's word, or `UNKNOWN`."""
    question: np.ndarray
    """The question of each option, in order."""
    row: np.ndarray
    """The sense's position in the inventory, or `LITERAL_ROW` for a phrase that is read word by word."""
    key: np.ndarray
    entry: np.ndarray
    chance: np.ndarray
    """The probability of the entry, or of the literal reading, before the senses are weighed."""
    spelling: np.ndarray
    """The inventory's form that has the text's kanji, or -1 to show the usual one."""
    reading: np.ndarray

    @cached_property
    def bounds(self) -> np.ndarray:
        return bounds_of(np.bincount(self.question, minlength=len(self.word)))

    @cached_property
    def is_open(self) -> np.ndarray:
        """Whether a question has several options."""
        return np.diff(self.bounds) > 1

    def take(self, kept: np.ndarray) -> Questions:
        """The questions for which ``kept`` is true."""
        own = kept[self.question]
        return Questions(
            [at for at, is_kept in zip(self.occurrences, kept.tolist(), strict=True) if is_kept],
            self.word[kept],
            (kept.cumsum() - 1)[self.question[own]],
            *(
                array[own]
                for array in (self.row, self.key, self.entry, self.chance, self.spelling, self.reading)
            ),
        )

    def maximum(self, values: np.ndarray) -> np.ndarray:
        """For each question, the greatest of its options' values."""
        return np.maximum.reduceat(values, self.bounds[:-1])

    def total(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.bounds[:-1])


def ask_spans(
    lattice: Lattice, scores: np.ndarray, spans: np.ndarray, chances: np.ndarray | None
) -> Questions:
    """Questions for some of the lattice's spans. With their ``chances``, a phrase may be literal."""
    found, span = lattice.found, lattice.found.span
    question = positions_in(spans, span)
    rows = np.flatnonzero(question >= 0)
    heads = rows[firsts(question[rows])]
    occurrences = lattice.occurrences(found.start[heads], found.end[heads])
    own = None if chances is None else chances[spans]
    return _ask(lattice, occurrences, found.take(rows), question[rows], scores[rows], own)


def ask_apart(
    lattice: Lattice, spans: Sequence[tuple[Occurrence, Proposals]], weights: FinderWeights
) -> Questions:
    """Questions for spans that are given, and so compete with no other. A phrase may still be literal."""
    found = Proposals.joined(own for _, own in spans)
    question = np.repeat(np.arange(len(spans)), [len(own.start) for _, own in spans])
    scores, even = lattice.scores(found, weights), np.full(len(spans), 0.5)
    return _ask(lattice, [at for at, _ in spans], found, question, scores, even)


def doubtful_phrases(lattice: Lattice, chances: np.ndarray) -> np.ndarray:
    """The lattice's spans that are likely enough to be ranked, and may turn out to be literal."""
    is_phrase = np.bincount(lattice.found.span, _may_be_literal(lattice, lattice.found)) > 0
    return np.flatnonzero(is_phrase & (chances > _POSSIBLE))


def _ask(
    lattice: Lattice,
    occurrences: Sequence[Occurrence],
    found: Proposals,
    question: np.ndarray,
    scores: np.ndarray,
    chances: np.ndarray | None = None,
) -> Questions:
    """The senses of the proposals. ``question`` says, in order, to which occurrence each belongs.

    With ``chances``, the probability that each occurrence is a mention at all, a phrase that may be read
    literally has that option too.
    """
    index, inventory = lattice.index, lattice.index.inventory
    within = softmax_within(question, scores)
    order = np.lexsort((-within, question))
    order = order[(within[order] > _UNLIKELY) | firsts(question[order])]
    found, question, within = found.take(order), question[order], within[order]
    tops = np.flatnonzero(firsts(question))

    entry = index.entry[found.variant]
    proposal, row = ranges(inventory.sense_bounds[entry], inventory.sense_bounds[entry + 1])
    position = row - inventory.sense_bounds[entry[proposal]]
    allowed = (index.barred[found.variant[proposal]].astype(np.int64) >> np.minimum(position, 32)) & 1 == 0
    proposal, row = proposal[allowed], row[allowed]
    # A sense that several readings lead to counts once, with the likeliest of them.
    same = _same_sense(lattice, row)
    _, chosen, sense = np.unique(question[proposal] << 32 | same, return_index=True, return_inverse=True)
    chance = np.bincount(sense, within[proposal])
    proposal, row = proposal[chosen], row[chosen]
    key = inventory.arrays["keys"][row].astype(np.int64)

    if chances is not None:
        literal = np.flatnonzero(_may_be_literal(lattice, found.take(tops)))
        mention = np.ones(len(tops))
        mention[literal] = np.clip(chances[literal], 0.002, _MOST_BY_FORM)
        chance = np.append(chance * mention[question[proposal]], 1 - mention[literal])
        key = np.append(key, _literal_keys(lattice, found.take(tops[literal])))
        proposal, row = np.append(proposal, tops[literal]), np.append(row, np.full(len(literal), LITERAL_ROW))
        order = question[proposal].argsort(kind="stable")
        proposal, row, key, chance = proposal[order], row[order], key[order], chance[order]

    form = index.form[found.variant]
    is_shown = (found.how & (LEMMA | WRITTEN) > 0) & (
        inventory.arrays["flags"][form] & (READING | HIDDEN) == 0
    )
    return Questions(
        occurrences=occurrences,
        word=lattice.words(found.take(tops)),
        question=question[proposal],
        row=row,
        key=key,
        entry=entry[proposal],
        chance=chance,
        spelling=np.where(is_shown, form, -1)[proposal],
        reading=index.reading[found.variant[proposal]],
    )


def _same_sense(lattice: Lattice, rows: np.ndarray) -> np.ndarray:
    """A number for each sense. Several of WordNet's entries may hold the same one."""
    inventory = lattice.index.inventory
    return (
        np.array(list(map(inventory.sense_row, inventory.ids.take(rows))), int)
        if inventory.kind == "wordnet"
        else rows
    )


def _literal_keys(lattice: Lattice, found: Proposals) -> np.ndarray:
    numbers = lattice.index.inventory.arrays["numbers"][lattice.index.entry[found.variant]]
    return literal_key(numbers.astype(np.int64))


def _may_be_literal(lattice: Lattice, found: Proposals) -> np.ndarray:
    """Whether each is a phrase of which the lexicon knows a literal reading."""
    token = lattice.units.token[lattice.units.unit_at]
    is_phrase = token[found.start] < token[found.end - 1]
    return is_phrase & (lattice.lexicon.sense_rows(_literal_keys(lattice, found)) != UNKNOWN)
