"""The entries that a span may be when the user has marked it."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..parsing.tokens import Kind
from .occurrences import Occurrence
from .proposals import Proposals
from .split_idioms import split_idioms
from .words import Lattice


def marked_proposals(
    lattice: Lattice, marks: Sequence[tuple[Occurrence, str | None]]
) -> Iterator[tuple[Occurrence, Proposals] | None]:
    """For each occurrence and the lemma given with it: the span as a whole, or else its head word."""
    found, units = lattice.found, lattice.units
    splits = {(at.first, at.last): (at, own) for at, own in split_idioms(lattice)}
    for at, lemma in marks:
        start, end = lattice.positions(at)
        last = units.unit_at[end - 1]
        if units.row["inflects"][last]:  # the mark may stop inside the inflected word
            end = int(units.end[last])
        low, high = found.end.searchsorted([start, end], "right")
        inside = found.take(low + np.flatnonzero(found.start[low:high] >= start))
        if (whole := np.flatnonzero((inside.start == start) & (inside.end == end))).size:
            yield at, inside.take(whole)
        elif split := splits.get((at.first, at.last)):
            yield split
        else:
            spelled = (lattice.spelled(start, end, form) for form in (units.text[start:end], lemma) if form)
            yield next(((at, own) for own in spelled if len(own.start)), None) or _head_word(lattice, inside)


def _head_word(lattice: Lattice, inside: Proposals) -> tuple[Occurrence, Proposals] | None:
    """The longest of the words that end last, but for grammar."""
    if not len(inside.start):
        return None
    is_word = lattice.units.kind[lattice.units.unit_at[inside.end - 1]] > Kind.GRAMMAR
    best = np.lexsort((-inside.start, inside.end, is_word))[-1]
    own = inside.take(np.flatnonzero(inside.span == inside.span[best]))
    return lattice.occurrences(own.start[:1], own.end[:1])[0], own
