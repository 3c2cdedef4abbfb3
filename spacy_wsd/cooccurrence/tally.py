"""Counting a stream of words, and adding up counts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import chain, count
from typing import NamedTuple, TypeVar

import numpy as np
from scipy import sparse

from ..errors import InputError
from .counts import Counts
from .settings import CountSettings

Words = Sequence[str | None]
"""None stands for a word that was filtered out: it takes a position and is not counted."""
Item = TypeVar("Item", bound=Sized)

BATCH_PAIRS = 2_000_000
MAX_UNIT_WORDS = 10_000


class Bunsetsu(NamedTuple):
    """A text's words, each word's bunsetsu, and an array (n, 2) of the bunsetsu that dependencies join."""

    words: Words
    members: np.ndarray
    links: np.ndarray


class Tally:
    """Counts so far. Memory grows with the distinct pairs, not with the text."""

    def __init__(self, settings: CountSettings) -> None:
        self.settings = settings
        self._ids: dict[str | None, int] = defaultdict(count().__next__)
        self._ids.update(dict.fromkeys([None, *settings.stop_words], -1))
        self._n_skipped = len(self._ids)
        self._frequencies = np.zeros(0, dtype=np.int64)
        self._n_units = 0
        self._runs: list[sparse.csr_array] = []

    def add_units(self, units: Iterable[Words]) -> None:
        """Count sentences, or documents in the document context."""
        for batch in batched(units, BATCH_PAIRS // 4):
            if str in map(type, batch):
                raise InputError(
                    "Expected a list of words for each sentence, not a string. For text use from_texts."
                )
            ids = self._encode(chain.from_iterable(batch))
            unit_of = np.repeat(np.arange(len(batch), dtype=np.int32), list(map(len, batch)))
            if self.settings.by_unit:
                self._add_presence(ids, unit_of, len(batch))
            else:
                self._add_windows(ids, unit_of, max(map(len, batch)))

    def add_bunsetsu(self, text: Bunsetsu) -> None:
        """Count every word of a bunsetsu with every word of the bunsetsu that it depends on."""
        held = self._holdings(text.members, self._encode(text.words), len(text.words))
        self._add_cells((held[text.links[:, 0]].T @ held[text.links[:, 1]]).tocoo())

    def add_counts(self, counts: Counts) -> None:
        self.settings.check_mergeable(counts.settings)
        ids = self._number(counts.vocabulary)
        self._frequencies[ids] += counts.frequencies
        self._n_units += counts.n_units
        cells = counts.pairs.tocoo()
        self._add_cells(sparse.coo_array((cells.data, (ids[cells.row], ids[cells.col])), shape=self._shape))

    def counts(self) -> Counts:
        self._runs.append(sparse.csr_array(self._shape, dtype=np.int32))
        while len(self._runs) > 1:
            self._join_last_runs()
        vocabulary = [word for word, number in self._ids.items() if word is not None and number >= 0]
        if others := {type(word).__name__ for word in vocabulary if not isinstance(word, str)}:
            raise InputError(f"Words must be strings, not {min(others)}. For spaCy's Docs use from_docs.")
        return Counts(self.settings, vocabulary, self._frequencies.copy(), self._n_units, self._runs[0])

    @property
    def _shape(self) -> tuple[int, int]:
        return len(self._frequencies), len(self._frequencies)

    def _number(self, words: Iterable[str | None]) -> np.ndarray:
        ids = np.fromiter(map(self._ids.__getitem__, words), dtype=np.int32)
        n_new = len(self._ids) - self._n_skipped - len(self._frequencies)
        self._frequencies = np.pad(self._frequencies, (0, n_new))
        return ids

    def _encode(self, words: Iterable[str | None]) -> np.ndarray:
        ids = self._number(words)
        self._frequencies += np.bincount(ids[ids >= 0], minlength=len(self._frequencies))
        return ids

    def _holdings(self, groups: np.ndarray, ids: np.ndarray, n_groups: int) -> sparse.csr_array:
        """How often each group of positions holds each word."""
        kept = ids >= 0
        cells = np.ones(np.count_nonzero(kept), dtype=np.int64), (groups[kept], ids[kept])
        return sparse.csr_array(cells, shape=(n_groups, len(self._frequencies)))

    def _add_windows(self, ids: np.ndarray, unit_of: np.ndarray, longest: int) -> None:
        keys: list[np.ndarray] = []
        reach = min(self.settings.window, longest - 1)
        for distance in range(1, reach + 1):
            left, right = ids[:-distance], ids[distance:]
            low = np.minimum(left, right)
            wanted = (unit_of[:-distance] == unit_of[distance:]) & (low >= 0)
            keys.append((low.astype(np.int64) << 32 | np.maximum(left, right))[wanted])
            if distance == reach or sum(map(len, keys)) > BATCH_PAIRS:
                self._add_keys(np.concatenate(keys))
                keys = []

    def _add_keys(self, keys: np.ndarray) -> None:
        # Sorting packed pairs is several times quicker than scipy's conversion from coordinates.
        keys, times = np.unique(keys, return_counts=True)
        row_starts = np.searchsorted(keys, np.arange(self._shape[0] + 1, dtype=np.int64) << 32)
        self._push(sparse.csr_array((times, keys & 0xFFFFFFFF, row_starts), shape=self._shape))

    def _add_presence(self, ids: np.ndarray, unit_of: np.ndarray, n_units: int) -> None:
        held = self._holdings(unit_of, ids, n_units)
        sizes = np.diff(held.indptr).astype(np.int64)
        if sizes.max() > MAX_UNIT_WORDS:
            raise InputError(
                f"A {self.settings.context} has {sizes.max():,} different words, and the limit is "
                f"{MAX_UNIT_WORDS:,}, as every two of them make a pair. Split it, or use the window context."
            )
        self._n_units += n_units
        present = (held > 0).astype(np.int32)
        # Long units make many pairs, so only so many of them are multiplied at a time.
        cuts = np.flatnonzero(np.diff(np.cumsum(sizes**2) // (10 * BATCH_PAIRS))) + 1
        for start, stop in zip([0, *cuts], [*cuts, n_units], strict=True):
            self._push(sparse.triu(present[start:stop].T @ present[start:stop], format="csr"))

    def _add_cells(self, cells: sparse.coo_array) -> None:
        upper = np.minimum(cells.row, cells.col), np.maximum(cells.row, cells.col)
        self._push(sparse.csr_array((cells.data, upper), shape=self._shape))

    def _push(self, run: sparse.csr_array) -> None:
        """Join only runs of like size, so that a pair is copied a logarithmic number of times."""
        run.indices, run.indptr = sparse.safely_cast_index_arrays(run)
        self._runs.append(run.astype(_count_type(int(run.data.max(initial=0))), copy=False))
        while len(self._runs) > 1 and 4 * self._runs[-1].nnz >= self._runs[-2].nnz:
            self._join_last_runs()

    def _join_last_runs(self) -> None:
        runs = self._runs.pop(), self._runs.pop()
        dtype = _count_type(sum(int(run.data.max(initial=0)) for run in runs))
        a, b = (self._padded(run, dtype) for run in runs)
        self._runs.append(a + b)

    def _padded(self, run: sparse.csr_array, dtype: type) -> sparse.csr_array:
        row_starts = np.pad(run.indptr, (0, self._shape[0] - run.shape[0]), mode="edge")
        return sparse.csr_array((run.data, run.indices, row_starts), shape=self._shape, dtype=dtype)


def _count_type(largest: int) -> type:
    return np.int32 if largest <= np.iinfo(np.int32).max else np.int64


def batched[Item: Sized](items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Lists of items whose lengths add up to about ``size``."""
    batch: list[Item] = []
    held = 0
    for item in items:
        batch.append(item)
        held += len(item) + 1
        if held >= size:
            yield batch
            batch, held = [], 0
    if batch:
        yield batch
