"""Hashes of spellings that can be joined, so that every stretch of a text is looked up in one step.

A hash is a polynomial in the characters, modulo 2^64. An exact hash ignores only the width of Latin letters
and digits. A loose one also ignores their case, and takes katakana for hiragana.
"""

import numpy as np

from .columns import Strings, bounds_of

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 2**64)
_NARROW = {code: code - 0xFEE0 for code in range(ord("！"), ord("～"))}
_SMALL = {code: code + 0x20 for code in range(ord("A"), ord("Z") + 1)}
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_LOOSE = _SMALL | _HIRAGANA | {wide: _SMALL.get(code, code) for wide, code in _NARROW.items()}
_FOLDS = {False: _NARROW, True: _LOOSE}
_FOLD_TABLES = {loose: np.arange(0x10000, dtype=np.uint32) for loose in _FOLDS}
for _loose, _fold in _FOLDS.items():
    _FOLD_TABLES[_loose][list(_fold)] = list(_fold.values())


def widened(text: str) -> str:
    """With Latin letters and digits at full width, as JMdict writes them."""
    return text.translate({narrow: wide for wide, narrow in _NARROW.items()})


def text_hash(text: str, *, loose: bool = True) -> int:
    value = 0
    for character in reversed(text.translate(_FOLDS[loose])):
        value = (value * _BASE + ord(character)) % 2**64
    return value


def code_points(text: str, *, loose: bool = True) -> np.ndarray:
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    return np.where(codes < 0x10000, _FOLD_TABLES[loose][codes & 0xFFFF], codes).astype(np.uint64)


def _powers(base: int, count: int) -> np.ndarray:
    factors = np.full(count + 1, base, np.uint64)
    factors[0] = 1
    return factors.cumprod()


class Chain:
    """Pieces of text in a row, given by their hashes and lengths. Without lengths, they are characters."""

    def __init__(self, hashes: np.ndarray, lengths: np.ndarray | None = None) -> None:
        offsets = slice(None) if lengths is None else bounds_of(lengths)
        total = len(hashes) if lengths is None else int(lengths.sum())
        self._forward, self._back = _powers(_BASE, total)[offsets], _powers(_INVERSE, total)[offsets]
        self._sums = np.zeros(len(hashes) + 1, np.uint64)
        np.cumsum(hashes * self._forward[:-1], out=self._sums[1:])

    def between(self, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        """The hash of the pieces from ``start`` up to ``stop``."""
        return (self._sums[stop] - self._sums[start]) * self._back[start]

    def ending_in(self, start: np.ndarray, stop: np.ndarray, ending: np.ndarray) -> np.ndarray:
        """The same, with one more hash after them."""
        return (self._sums[stop] - self._sums[start] + ending * self._forward[stop]) * self._back[start]


def prefixed(character: str, hashes: np.ndarray) -> np.ndarray:
    """The hashes with a character before each."""
    return hashes * np.uint64(_BASE) + np.uint64(ord(character))


def string_hashes(strings: Strings, *, loose: bool = True) -> np.ndarray:
    codes = code_points(strings.joined(), loose=loose)
    ends = np.flatnonzero(codes == 0)
    return Chain(codes).between(np.append(0, ends + 1)[:-1], ends)


def mixed(*columns: np.ndarray) -> np.ndarray:
    """One hash of several numbers. Its high bits depend on all of them."""
    value = columns[0].astype(np.uint64)
    for column in columns[1:]:
        value = (value ^ (value >> 29)) * _BASE + column.astype(np.uint64, copy=False)
    return value * _INVERSE
