"""Idioms whose noun and predicate stand apart, as in 手をさんざん焼いた."""

from collections.abc import Iterator

import numpy as np

from ..inventory.entries import MARKS, PARTS, bits
from ..inventory.lexicon import UNKNOWN
from ..parsing.tokens import Kind
from .occurrences import Occurrence, split_pairs
from .proposals import PARTICLE, Proposals, phrase_hashes
from .words import Lattice

_EXPRESSION, _IDIOM = bits(PARTS, "expression"), bits(MARKS, "idiom")


def split_idioms(lattice: Lattice) -> Iterator[tuple[Occurrence, Proposals]]:
    """Each with its entries: the expressions that the lexicon describes or that are marked as idioms."""
    units, index = lattice.units, lattice.index
    pairs = [(at, cases) for at, cases in split_pairs(units.tokens) if at.gap]
    if not pairs:
        return
    nouns = units.token[:-1].searchsorted([at.first for at, _ in pairs], "right") - 1
    predicates = units.token[:-1].searchsorted([at.last for at, _ in pairs])
    is_simple = (
        units.begins_token[nouns] & units.ends_token[predicates] & (units.kind[predicates] == Kind.WORD)
    )
    for case in sorted({case for _, cases in pairs for case in cases}):
        own = np.flatnonzero(is_simple & [case in cases for _, cases in pairs])
        owners, variants = index.matches(phrase_hashes(units, nouns[own], case, predicates[own]))
        if not len(owners):
            continue
        pair, entry = np.tile(own, 2)[owners], index.entry[variants]
        found = Proposals(
            units.start[nouns[pair]], units.end[predicates[pair]], variants, pair * 0 + PARTICLE
        )
        is_known = (lattice.words(found) != UNKNOWN) | (index.marks[entry] & _IDIOM > 0)
        is_idiom = is_known & (index.parts[entry] & _EXPRESSION > 0)
        for n in np.unique(pair[is_idiom]).tolist():
            yield pairs[n][0], found.take(np.flatnonzero(is_idiom & (pair == n)))
