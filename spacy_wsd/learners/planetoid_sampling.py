"""What one word trains on at each step. Its labelled examples must be its first nodes.

Each function yields, without end, blocks of ``BLOCK`` steps as arrays of nodes.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

BLOCK = 250


def label_contexts(labels: np.ndarray, rng: np.random.Generator, *, batch: int) -> Iterator[np.ndarray]:
    """Three rows a step: labelled nodes, for each one with the same label, and one with another."""
    by_label = np.argsort(labels, kind="stable")
    counts = np.bincount(labels)
    first, alike = (counts.cumsum() - counts)[labels], counts[labels]
    while True:
        nodes = rng.integers(len(labels), size=(BLOCK, batch))
        same = first[nodes] + _below(alike[nodes], rng)
        other = (first[nodes] + alike[nodes] + _below(len(labels) - alike[nodes], rng)) % len(labels)
        yield np.stack([nodes, by_label[same], by_label[other]], axis=1)


def graph_contexts(
    graph: csr_array, rng: np.random.Generator, *, batch: int, length: int
) -> Iterator[np.ndarray]:
    """The nodes of a random walk of ``length`` edges, then as many nodes drawn at random."""
    degrees = np.diff(graph.indptr)
    while True:
        walk = [rng.integers(len(degrees), size=(BLOCK, batch))]
        for _ in range(length):
            walk.append(graph.indices[graph.indptr[walk[-1]] + _below(degrees[walk[-1]], rng)])
        noise = rng.integers(len(degrees), size=(BLOCK, batch, length + 1))
        yield np.concatenate([np.stack(walk, axis=-1), noise], axis=-1)


def labelled_batches(
    labelled: int, rng: np.random.Generator, *, batch: int, width: int
) -> Iterator[np.ndarray]:
    """Up to ``batch`` different labelled nodes, padded with 0 to ``width``."""
    while True:
        block = np.zeros((BLOCK, width), dtype=np.int64)
        if labelled <= batch:
            block[:, :labelled] = np.arange(labelled)
        else:
            block[:] = [rng.choice(labelled, batch, replace=False) for _ in range(BLOCK)]
        yield block


def _below(limits: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    # Several times as fast as rng.integers with an array of limits.
    return (rng.random(limits.shape) * limits).astype(np.int64)
