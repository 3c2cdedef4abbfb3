"""Matching the senses of another edition of JMdict to those that the bundled model knows.

Editors reword senses, split them, merge them and move them to other entries. A sense that has a match gets
the key of the old one, and with it the lexicon's shares, cue words and examples.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from .compiled import Inventory
from .entries import Entry, Sense
from .glosses import english_words, plain_glosses
from .lexicon import Lexicon

_SAME_SENSE = 0.3
_MOVED_SENSE = 0.6
_SAME_PLACE = 0.08  # added for the same position in the entry, and again for the same parts of speech
_STEM = re.compile(r"(?<=\w{3})(ing|ed|ness|ly|e?s|e)$")


class _Meaning(NamedTuple):
    """What is compared of a sense."""

    glosses: frozenset[str]
    words: frozenset[str]
    parts: frozenset[str]
    position: int
    key: int

    @classmethod
    def all_of(cls, senses: Iterable[Sense]) -> list[_Meaning]:
        return [
            cls(frozenset(plain_glosses(sense.gloss)), _stems(sense), frozenset(sense.parts), n, sense.key)
            for n, sense in enumerate(senses)
        ]

    def likeness(self, other: _Meaning) -> float:
        """From 0 to 1: how much the two share of their glosses and of their words."""
        return (_cosine(self.glosses, other.glosses) + 2 * _cosine(self.words, other.words)) / 3

    def lies_within(self, other: _Meaning, but: Iterable[str]) -> bool:
        """Whether at least half of its glosses are the other's, not counting those in ``but``."""
        return 2 * len((self.glosses & other.glosses).difference(but)) >= len(self.glosses)


def _stems(sense: Sense) -> frozenset[str]:
    return frozenset(_STEM.sub("", word) for word in english_words(sense.gloss) or plain_glosses(sense.gloss))


def _cosine(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / sqrt(len(one) * len(other) or 1)


def with_keys(entries: Iterable[Entry], bundled: Inventory, lexicon: Lexicon) -> Iterator[Entry]:
    """Give each sense the key of the same sense in the bundled edition, if it has one."""
    row_of = {number: row for row, number in enumerate(bundled.arrays["numbers"].tolist())}
    glosses, all_keys = bundled.glosses.tolist(), bundled.arrays["keys"].tolist()
    bounds = bundled.sense_bounds.tolist()
    for entry in entries:
        row = row_of.get(entry.number)
        own = slice(0) if row is None else slice(bounds[row], bounds[row + 1])
        if (
            glosses[own] == [sense.gloss for sense in entry.senses]
            or len(glosses[own]) == len(entry.senses) == 1
        ):
            keys = all_keys[own]
        else:
            new = _Meaning.all_of(entry.senses)
            keys = _keys(_Meaning.all_of(map(bundled.sense, range(*own.indices(len(glosses))))), new, lexicon)
            if not all(keys):
                others = [_Meaning.all_of(other.senses) for other in _same_words(entry, bundled)]
                keys = [key or _moved_key(meaning, others) for key, meaning in zip(keys, new, strict=True)]
        senses = (sense._replace(key=key) for sense, key in zip(entry.senses, keys, strict=True))
        yield entry._replace(senses=tuple(senses))


def _keys(old: Sequence[_Meaning], new: Sequence[_Meaning], lexicon: Lexicon) -> list[int]:
    """For each sense of an entry, the key of an old sense of that entry, or 0."""
    matched = _one_to_one(old, new)
    rows = lexicon.sense_rows(np.array([meaning.key for meaning in old]))
    share = dict(zip(old, lexicon.shares_in_entry[rows].tolist(), strict=True))
    successors = {before: after for after, before in matched.items()}
    lost = [before for before in old if before not in successors]
    for after in new:
        if after in matched:  # of senses that were merged, the commonest lends its key
            merged = [before for before in lost if before.likeness(after) >= _SAME_SENSE]
            matched[after] = max([matched[after], *merged], key=share.__getitem__)
        elif split := [b for b, kept in successors.items() if after.lies_within(b, but=kept.glosses)]:
            matched[after] = max(split, key=after.likeness)
        elif len(old) == len(new) and (before := old[after.position]) in lost and before.parts == after.parts:
            matched[after] = before  # it was reworded in its place
        elif len(new) == 1 and old:
            matched[after] = max(old, key=share.__getitem__)
    return [matched[after].key if after in matched else 0 for after in new]


def _one_to_one(old: Sequence[_Meaning], new: Sequence[_Meaning]) -> dict[_Meaning, _Meaning]:
    """The old sense for each new one that has any. The likest pairs are taken first."""
    pairs = [
        (
            likeness + _SAME_PLACE * ((before.position == after.position) + (before.parts == after.parts)),
            after,
            before,
        )
        for before in old
        for after in new
        if (likeness := before.likeness(after))
    ]
    matched: dict[_Meaning, _Meaning] = {}
    for likeness, after, before in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness >= _SAME_SENSE and after not in matched and before not in matched.values():
            matched[after] = before
    return matched


def _same_words(entry: Entry, bundled: Inventory) -> Iterator[Entry]:
    """The other old entries that have its usual reading, and one of its spellings if both have any."""
    for other in bundled.lookup(entry.readings[0].text) if entry.readings else ():
        in_kana = not (entry.spellings and other.spellings)
        if other.number != entry.number and (
            in_kana or any(other.has(form.text) for form in entry.spellings)
        ):
            yield other


def _moved_key(meaning: _Meaning, others: Iterable[Sequence[_Meaning]]) -> int:
    best = max((before for other in others for before in other), key=meaning.likeness, default=None)
    return best.key if best and meaning.likeness(best) >= _MOVED_SENSE else 0
