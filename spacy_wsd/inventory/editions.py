"""Matching the senses of another edition of JMdict to those that the bundled model knows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from .compiled import Inventory
from .entries import Entry, Sense

_SAME_SENSE = 0.5  # the share of the words of two glosses that both have


def with_keys(entries: Iterable[Entry], bundled: Inventory) -> Iterator[Entry]:
    """Give each sense the key of the same sense in the bundled edition, if it has one."""
    row_of = {number: row for row, number in enumerate(bundled.arrays["numbers"].tolist())}
    for entry in entries:
        if (row := row_of.get(entry.number)) is not None:
            rows = range(*bundled.sense_bounds[row : row + 2])
            old = [Sense("", bundled.glosses[n], key=int(bundled.arrays["keys"][n])) for n in rows]
            keys = dict(_same_senses(old, entry.senses))
            entry = entry._replace(
                senses=tuple(sense._replace(key=keys.get(sense.id, 0)) for sense in entry.senses)
            )
        yield entry


def _same_senses(old: Sequence[Sense], new: Sequence[Sense]) -> Iterator[tuple[str, int]]:
    """A new sense's id with an old one's key: one to one, the likest glosses first."""
    if len(old) == len(new) == 1:
        yield new[0].id, old[0].key
        return
    pairs = [(_overlap(one, other), other.id, one.key) for one, other in product(old, new)]
    taken: set[str | int] = set()
    for overlap, id_, key in sorted(pairs, key=lambda pair: -pair[0]):
        if overlap >= _SAME_SENSE and taken.isdisjoint((id_, key)):
            taken.update((id_, key))
            yield id_, key


def _overlap(one: Sense, other: Sense) -> float:
    first, second = (set(re.findall(r"\w+", (sense.gloss or "").lower())) - {"to"} for sense in (one, other))
    return len(first & second) / max(1, len(first | second))
