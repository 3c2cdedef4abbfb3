"""Finding an inventory's words: every entry that could be in the text is proposed, and then weighed."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..inventory.columns import firsts
from ..inventory.hashes import text_hash
from ..inventory.lexicon import UNKNOWN, Lexicon
from ..parsing.sudachi import hiragana
from ..parsing.tokens import Tokens
from .features import proposal_slots, unit_slots
from .index import FormIndex
from .occurrences import Occurrence
from .proposals import ACROSS, Proposals, propose
from .units import Units

_AS_RUBY_SAYS = 6.0


class FinderWeights(NamedTuple):
    slots: np.ndarray
    tensor: np.ndarray
    """What GiNZA's vector of a token says for leaving it without a mention. It knows much about names."""


class Lattice:
    """The proposals for one batch of text."""

    def __init__(self, tokens: Tokens, index: FormIndex, lexicon: Lexicon) -> None:
        self.index = index
        self.lexicon = lexicon
        self.units = Units(tokens)

    @cached_property
    def found(self) -> Proposals:
        return propose(self.units, self.index)

    def words(self, found: Proposals) -> np.ndarray:
        """The lexicon's word for each: its normalised form, or else a form of its entry."""
        units, index, inventory = self.units, self.index, self.index.inventory
        if inventory.kind != "jmdict":
            return np.full(len(found.start), UNKNOWN)
        first, last = units.unit_at[found.start], units.unit_at[found.end - 1]
        is_token = (
            units.begins_token[first] & units.ends_token[last] & (units.token[first] == units.token[last])
        )
        norm = np.where(is_token, units.row["whole_norm"][last], units.norms.between(first, last + 1))
        is_aligned = (units.start[first] == found.start) & (units.end[last] == found.end)
        usual = inventory.form_hashes[inventory.form_bounds[index.entry[found.variant]]]
        by_norm, by_form, by_entry = self.lexicon.word_numbers(
            np.stack([norm * is_aligned, index.hashes[found.variant], usual])
        )
        return np.where(by_norm != UNKNOWN, by_norm, np.where(by_form != UNKNOWN, by_form, by_entry))

    def slots(self, found: Proposals) -> np.ndarray:
        numbers = self.index.inventory.arrays["numbers"][self.index.entry[found.variant]]
        return proposal_slots(
            self.units, self.index, found, self.lexicon.entry_shares(self.words(found), numbers)
        )

    def scores(self, found: Proposals, weights: FinderWeights) -> np.ndarray:
        """Each proposal's log odds against leaving its characters without a mention."""
        as_gap = weights.slots[unit_slots(self.units)].sum(axis=0, dtype=np.float64)
        as_gap += np.vecdot(self.units.tokens.tensor, weights.tensor)[self.units.token]
        own = weights.slots[self.slots(found)].sum(axis=0, dtype=np.float64)
        scores = against_gaps(found, own, as_gap, self.units.end - self.units.start)
        return (
            scores + _AS_RUBY_SAYS * self._agrees_with_ruby(found) if any(self.units.tokens.ruby) else scores
        )

    def _agrees_with_ruby(self, found: Proposals) -> np.ndarray:
        """Whether the entry's reading starts as the author's ruby on its first characters does."""
        units, tokens = self.units, self.units.tokens
        first = units.unit_at[found.start]
        docs, shifts = tokens.doc[units.token[first]].tolist(), units.shift[first]
        ruby_at = {(doc, ruby.start): ruby for doc, own in enumerate(tokens.ruby) for ruby in own}
        agrees = np.zeros(len(docs), bool)
        places = zip(docs, (found.start + shifts).tolist(), (found.end + shifts).tolist(), strict=True)
        for n, (doc, start, end) in enumerate(places):
            if (ruby := ruby_at.get((doc, start))) and (form := self.index.reading[found.variant[n]]) >= 0:
                reading, given = hiragana(self.index.inventory.forms[form]), hiragana(ruby.reading)
                is_inflected = units.row["inflects"][units.unit_at[found.end[n] - 1]]
                is_part = end > ruby.end or (end == ruby.end and is_inflected)
                agrees[n] = reading.startswith(given) if is_part else end == ruby.end and reading == given
        return agrees

    def occurrences(self, start: np.ndarray, end: np.ndarray) -> list[Occurrence]:
        units = self.units
        first, last = units.unit_at[start], units.unit_at[end - 1]
        columns = units.token[first], units.token[last], start + units.shift[first], end + units.shift[last]
        return list(map(Occurrence, *(column.tolist() for column in columns), strict=False))

    def positions(self, at: Occurrence) -> tuple[int, int]:
        return self.units.position(at.first, at.start), self.units.position(at.last, at.end)

    def spelled(self, start: int, end: int, form: str) -> Proposals:
        """The entries with this form, as proposals for a span."""
        _, variants = self.index.matches(np.array([text_hash(form)], np.uint64))
        same = np.ones(len(variants), np.int64)
        return Proposals(start * same, end * same, variants, ACROSS * same)


def against_gaps(found: Proposals, own: np.ndarray, as_gap: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Each proposal's score, less the scores of its characters as gaps. ``as_gap`` has one for each unit."""
    sums = np.append(0, np.repeat(as_gap / np.maximum(lengths, 1), lengths).cumsum())
    return own - (sums[found.end] - sums[found.start])


def softmax_within(groups: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """Probabilities that add up to 1 in each group. The groups are numbered in order from 0."""
    if not len(groups):
        return logits
    heads = np.flatnonzero(firsts(groups))
    raised = np.exp(logits - np.maximum.reduceat(logits, heads)[groups])
    return raised / np.add.reduceat(raised, heads)[groups]
