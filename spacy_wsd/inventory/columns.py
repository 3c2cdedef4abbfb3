"""Many strings, or many short lists, held in flat arrays."""

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

type Arrays = Mapping[str, np.ndarray]


def pack_strings(texts: Iterable[str]) -> np.ndarray:
    """The stored form of `Strings`: UTF-8, with a zero byte after each."""
    joined = "".join([text.replace("\0", "") + "\0" for text in texts])
    return np.frombuffer(joined.encode(errors="replace"), np.uint8)


class Strings:
    """A list of strings that makes Python objects only of those that are read."""

    def __init__(self, packed: np.ndarray) -> None:
        self._bytes = packed.data

    @cached_property
    def _bounds(self) -> np.ndarray:
        return np.append(0, np.flatnonzero(np.asarray(self._bytes) == 0) + 1).astype(np.uint32)

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def __getitem__(self, index: int) -> str:
        return str(self._bytes[self._bounds[index] : self._bounds[index + 1] - 1], "utf-8", "replace")

    def take(self, indices: np.ndarray) -> list[str]:
        data = self._bytes
        bounds = zip(self._bounds[indices].tolist(), self._bounds[indices + 1].tolist(), strict=True)
        return [str(data[start : end - 1], "utf-8", "replace") for start, end in bounds]

    def where(self, indices: np.ndarray) -> list[str | None]:
        """As `take`, with None for an empty string or an index of -1."""
        found: list[str | None] = [None] * len(indices)
        known = np.flatnonzero((indices >= 0) & (self._bounds[indices + 1] - self._bounds[indices] > 1))
        for n, text in zip(known.tolist(), self.take(indices[known]), strict=True):
            found[n] = text
        return found

    def joined(self) -> str:
        """All of them, each with a NUL after it."""
        return str(self._bytes, "utf-8", "replace")

    def tolist(self) -> list[str]:
        return self.joined().split("\0")[:-1]


def bounds_of(counts: np.ndarray) -> np.ndarray:
    """Where each list starts when lists of these lengths are joined, and where the last one ends."""
    bounds = np.zeros(len(counts) + 1, np.int64)
    counts.cumsum(dtype=np.int64, out=bounds[1:])
    return bounds


def ranges(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of all the ranges in one array, and before it the range that each came from."""
    counts = stops - starts
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (stops - counts.cumsum())[owners]


def positions_in(ordered: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The position of each key in a sorted array, or -1."""
    if not len(ordered):
        return np.full(keys.shape, -1)
    found = np.minimum(ordered.searchsorted(keys), len(ordered) - 1)
    return np.where(ordered[found] == keys, found, -1)


def firsts(ordered: np.ndarray) -> np.ndarray:
    """Whether each value starts a run of equal ones."""
    starts = np.ones(len(ordered), bool)
    starts[1:] = ordered[1:] != ordered[:-1]
    return starts


def section(arrays: Arrays, name: str) -> dict[str, np.ndarray]:
    """The arrays that `named` put under a name."""
    return {
        key.removeprefix(f"{name}."): array for key, array in arrays.items() if key.startswith(f"{name}.")
    }


def named(name: str, arrays: Arrays) -> dict[str, np.ndarray]:
    return {f"{name}.{key}": array for key, array in arrays.items()}
