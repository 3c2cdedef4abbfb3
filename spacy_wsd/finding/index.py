"""An inventory's variants, ordered by the hash of their form, with what the finder weighs of each."""

from functools import cached_property

import numpy as np

from ..inventory.columns import firsts, ranges
from ..inventory.compiled import NO_READING, Inventory
from ..inventory.entries import PARTS, bits
from ..inventory.hashes import string_hashes

_SIEVE_BITS = 23
_GRAMMAR = bits(PARTS, "particle", "auxiliary")


class FormIndex:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        arrays = inventory.arrays
        entry = np.repeat(np.arange(len(inventory), dtype=np.int32), arrays["variant_counts"])
        offset = inventory.form_bounds[entry]
        form = offset + arrays["variant_forms"]
        hashes = inventory.form_hashes[form]
        order = hashes.argsort(kind="stable")
        self.hashes, self.entry, self.form = hashes[order], entry[order], form[order].astype(np.int32)
        readings = arrays["variant_readings"]
        self.reading = np.where(readings == NO_READING, -1, offset + readings)[order].astype(np.int32)
        """The form that is each variant's reading, or -1."""
        self.exact_hashes = string_hashes(inventory.forms, loose=False)
        """Of each form."""
        # ヤバイ, where an entry lists it after やばい, is the same reading.
        is_katakana = (self.reading == self.form) & (self.exact_hashes[self.form] != self.hashes)
        group = np.cumsum(firsts(self.hashes) | firsts(self.entry))
        self.reading[is_katakana] = self.form[group.searchsorted(group[is_katakana])]
        self.barred = arrays["variant_barred"][order]
        self._sieve = np.zeros(1 << _SIEVE_BITS, bool)
        self._sieve[self._slots(hashes)] = True

        heads = inventory.sense_bounds[:-1]
        self.parts = np.bitwise_or.reduceat(arrays["parts"], heads)
        self.marks = np.bitwise_or.reduceat(arrays["marks"], heads)
        self.first_parts, self.first_marks = arrays["parts"][heads], arrays["marks"][heads]
        self.priority = np.maximum.reduceat(arrays["priorities"], inventory.form_bounds[:-1])
        """These five are of each entry: of any of its senses or forms, and of its first sense."""

    @staticmethod
    def _slots(hashes: np.ndarray) -> np.ndarray:
        return (hashes * np.uint64(0xD6E8FEB86659FD93) >> np.uint64(64 - _SIEVE_BITS)).view(np.int64)

    def matches(self, hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Every variant whose form has one of the loose hashes, and before them the hash that each has."""
        likely = np.flatnonzero(self._sieve[self._slots(hashes)])
        keys = hashes[likely]
        owners, variants = ranges(self.hashes.searchsorted(keys), self.hashes.searchsorted(keys, "right"))
        return likely[owners], variants

    @cached_property
    def is_grammar(self) -> np.ndarray:
        """Whether an entry is nothing but a particle or an auxiliary."""
        parts = self.inventory.arrays["parts"]
        plain = ((parts & _GRAMMAR) > 0) & ((parts & ~np.uint32(_GRAMMAR)) == 0)
        return np.logical_and.reduceat(plain, self.inventory.sense_bounds[:-1])
