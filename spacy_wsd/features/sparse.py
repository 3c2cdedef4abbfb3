"""Sparse features as 32-bit hashes: a fixed number of slots for each occurrence, 0 where a slot is empty."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from spacy.strings import hash_string

from ..parsing.tokens import NONE, Kind
from .neighbours import Neighbours

Thesaurus = Callable[[str], Sequence[str]]
"""A normalised form's classes."""

# The lowest bits of a key say what sort of feature it is.
IN_WINDOW = 1
COLLOCATION = 2
_FILLED = 4
_MIX = np.uint64(0x9E3779B97F4A7C15)
_CLASSES = 3


@cache
def _salts(name: str, count: int) -> np.ndarray:
    return np.array([hash_string(f"{name}{n}") for n in range(count)], np.uint64)


def _pair(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a * _MIX + b


class Slots:
    def __init__(self) -> None:
        self._keys: list[np.ndarray] = []
        self._values: list[np.ndarray] = []

    def add(
        self,
        name: str,
        hashes: np.ndarray,
        *,
        weight: float | np.ndarray = 1.0,
        ordered: bool = False,
        flags: int | np.ndarray = 0,
    ) -> None:
        """A slot for each column of ``hashes``. Unless ``ordered``, the columns are one bag."""
        mixed = (hashes ^ _salts(name, hashes.shape[1] if ordered else 1)) * _MIX
        keys = ((mixed >> np.uint64(35)).astype(np.uint32) << 3) | np.uint32(_FILLED) | np.uint32(flags)
        filled = hashes != 0
        self._keys.append(keys * filled)
        self._values.append(filled * weight)

    def arrays(self) -> tuple[np.ndarray, np.ndarray]:
        return np.hstack(self._keys), np.hstack(self._values, dtype=np.float32)


def _classes(near: Neighbours, indices: np.ndarray, thesaurus: Thesaurus) -> np.ndarray:
    def hashed(word: str) -> list[int]:
        return [*map(hash_string, thesaurus(word) if word else ()), *[0] * _CLASSES][:_CLASSES]

    words = near.tokens.norm[indices] * (near.tokens.kind[indices] >= Kind.NAME)
    return near.tokens.map(words.ravel(), hashed, np.uint64).reshape(*indices.shape, _CLASSES)


def _collocation(near: Neighbours, indices: np.ndarray) -> np.ndarray:
    return COLLOCATION * ((near.tokens.kind[indices] >= Kind.NAME) & (indices != near.last))


def paper_features(near: Neighbours, thesaurus: Thesaurus) -> Slots:
    """Yatabe and Sasaki (2019): words, parts of speech and classes in a window, and bunsetsu neighbours."""
    tokens, slots = near.tokens, Slots()
    window = np.hstack([near.before(2), near.last, near.after(2)])
    major = tokens.map(tokens.tag, lambda tag: hash_string(tag.split("-")[0]) if tag else 0, np.uint64)
    slots.add("word", tokens.orth[window], ordered=True, flags=IN_WINDOW | _collocation(near, window))
    slots.add("tag", tokens.tag[window], ordered=True, flags=IN_WINDOW)
    slots.add("major", major[window], ordered=True, flags=IN_WINDOW)
    tied = np.hstack([near.dependents, near.modifiers, near.governor])
    slots.add("dependent", tokens.norm[tied[:, :-1]], flags=_collocation(near, tied[:, :-1]))
    slots.add("governor", tokens.norm[near.governor], flags=_collocation(near, near.governor))
    around = np.hstack([near.before(2), near.after(2), tied])
    slots.add("class", _classes(near, around, thesaurus).reshape(len(around), -1))
    return slots


def rich_features(near: Neighbours, thesaurus: Thesaurus | None) -> Slots:
    """What word vectors miss: exact neighbours, inflection and case frames. Values are weights."""
    tokens, slots = near.tokens, Slots()
    norm, marker = tokens.norm, tokens.norm[tokens.marker]
    window = np.hstack([near.before(2), near.last, near.after(2)])
    closeness = np.array([0.6, 0.4, 0.5, 0.6, 0.4])
    flags = IN_WINDOW | _collocation(near, window)
    slots.add("word", norm[window], weight=0.22 * closeness, ordered=True, flags=flags)
    slots.add("tag", tokens.tag[window], weight=0.17 * closeness, ordered=True, flags=IN_WINDOW)
    pairs = _pair(norm[window[:, [1, 3]]], norm[window[:, [0, 4]]])
    slots.add("pair", pairs, weight=0.16, ordered=True, flags=IN_WINDOW)
    slots.add("spelling", tokens.lemma[near.last], weight=0.2, flags=IN_WINDOW)
    tail = near.after(4)
    slots.add("tail", norm[tail] * (tokens.kind[tail] == Kind.GRAMMAR), weight=0.14)
    tied = np.hstack([near.dependents, near.modifiers])
    slots.add("case", (marker[tied] + np.uint64(1)) * (tied != NONE), weight=0.09)
    slots.add("case tag", _pair(marker[tied], tokens.tag[tied]), weight=0.13)
    slots.add("dependent", norm[tied], weight=0.1, flags=_collocation(near, tied))
    slots.add("governor", norm[near.governor], weight=0.13, flags=_collocation(near, near.governor))
    if thesaurus:
        around = np.hstack([tied, near.governor, near.compound])
        slots.add("class", _classes(near, around, thesaurus).reshape(len(around), -1), weight=0.1)
    return slots
