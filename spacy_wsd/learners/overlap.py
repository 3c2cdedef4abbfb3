"""The example graph of Yatabe and Sasaki (2019), computed exactly.

Each node is joined to its most similar other node (the lowest index on a tie) and to every node at
or above a threshold. Intersections are counted tile by tile: frequent features by a dense matrix
product, rare ones by a sparse one. A row of a tile is scored only if its largest intersection
could yield an edge.
"""

from itertools import combinations, combinations_with_replacement, product
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..errors import InputError
from .measures import Measure, as_sets, get_measure

TILE = 1024
# A feature in more than this share of the rows is cheaper in the dense product.
DENSE_SHARE = 0.03
MAX_DENSE = 512


class _Block(NamedTuple):
    nodes: np.ndarray
    sizes: np.ndarray
    frequent: np.ndarray
    rare: sparse.csr_array


def overlap_edges(
    features: sparse.csr_array, *, measure: str = "jaccard", threshold: float = 0.9
) -> np.ndarray:
    """Edges of shape (n_edges, 2), lower index first, sorted. A row's non-zero columns are its set.

    Identical rows would form a clique, so only the first of them takes part, and each of the others
    is joined to it. ``expand_duplicates`` restores the literal rule.
    """
    score = get_measure(measure)
    if not 0 < threshold <= 1:
        raise InputError(f"The similarity threshold must be above 0 and at most 1, not {threshold}.")
    sets = as_sets(features)
    first = first_duplicates(sets)
    if len(first) < 2:
        return np.empty((0, 2), dtype=np.int64)
    copies = np.flatnonzero(first != np.arange(len(first)))
    search = _Search(len(first), score, threshold)
    # The nearest node of a duplicated row scores 1, so the threshold already provides that edge.
    search.best[first[copies]] = np.inf
    for a, b in combinations_with_replacement(_blocks(sets, np.unique(first)), 2):
        search.compare(a, b)
    seekers = np.flatnonzero(np.isfinite(search.best))
    nearest = np.column_stack([seekers, search.nearest[seekers]])
    return _canonical(np.concatenate([nearest, np.column_stack([first[copies], copies]), *search.close]))


def expand_duplicates(
    features: sparse.csr_array, edges: np.ndarray, *, measure: str = "jaccard", threshold: float = 0.9
) -> np.ndarray:
    """The literal rule's edges, from those of ``overlap_edges``. Quadratic in a group of duplicates."""
    sets = as_sets(features)
    first = first_duplicates(sets)
    groups: dict[int, list[int]] = {}
    for node, head in enumerate(first):
        groups.setdefault(head, []).append(node)
    a, b = edges.T
    sizes = np.diff(sets.indptr)
    close = get_measure(measure)((sets[a] * sets[b]).sum(axis=1), sizes[a], sizes[b]) >= threshold
    pairs = [pair for group in groups.values() for pair in combinations(group, 2)]
    for i, j in edges[close & (first[a] != first[b])]:
        pairs.extend(product(groups[i], groups[j]))
    return _canonical(np.concatenate([edges, np.array(pairs, dtype=np.int64).reshape(-1, 2)]))


def first_duplicates(sets: sparse.csr_array) -> np.ndarray:
    """For each row of ``as_sets``, the first identical row. Empty rows resemble nothing, and stay apart."""
    seen: dict[bytes, int] = {}
    first = np.arange(sets.shape[0])
    for node, (start, end) in enumerate(zip(sets.indptr[:-1], sets.indptr[1:], strict=True)):
        if end > start:
            first[node] = seen.setdefault(sets.indices[start:end].tobytes(), node)
    return first


def _canonical(edges: np.ndarray) -> np.ndarray:
    return np.unique(np.sort(edges, axis=1), axis=0)


def _blocks(sets: sparse.csr_array, nodes: np.ndarray) -> list[_Block]:
    """Rows of like size go together, which keeps the bound in ``_Search`` tight."""
    sizes = np.diff(sets.indptr)
    nodes = nodes[np.argsort(sizes[nodes], kind="stable")]
    rows = sets[nodes]
    frequency = np.bincount(rows.indices, minlength=rows.shape[1])
    commonest = np.argsort(-frequency)[: np.count_nonzero(frequency > 1)]  # the rest are never shared
    n_dense = min(MAX_DENSE, int(np.sum(frequency[commonest] > DENSE_SHARE * len(nodes))))
    frequent, rare = rows[:, commonest[:n_dense]], rows[:, commonest[n_dense:]]
    blocks = []
    for start in range(0, len(nodes), TILE):
        # Index order within a block makes argmax break ties by the lowest index.
        part = start + np.argsort(nodes[start : start + TILE])
        blocks.append(_Block(nodes[part], sizes[nodes[part]], frequent[part].toarray(), rare[part]))
    return blocks


class _Search:
    """Each node's best match so far, and the pairs found at or above the threshold."""

    def __init__(self, n_nodes: int, score: Measure, threshold: float) -> None:
        self.score = score
        self.threshold = threshold
        self.best = np.full(n_nodes, -np.inf)
        self.nearest = np.zeros(n_nodes, dtype=np.int64)
        self.close: list[np.ndarray] = []

    def compare(self, a: _Block, b: _Block) -> None:
        shared = a.frequent @ b.frequent.T
        rare = (a.rare @ b.rare.T).tocoo()
        shared[rare.row, rare.col] += rare.data
        if a is b:
            np.fill_diagonal(shared, -1)  # a node is not its own neighbour
        else:
            self._update(b, a, shared.T)
        self._update(a, b, shared)

    def _update(self, a: _Block, b: _Block, shared: np.ndarray) -> None:
        # No measure rises as the other set grows, so the smallest in the block gives an upper bound.
        most = shared.max(axis=1)
        bound = self.score(most, a.sizes, np.maximum(b.sizes.min(), most))
        rows = np.flatnonzero((most >= 0) & (bound >= np.minimum(self.best[a.nodes], self.threshold)))
        nodes = a.nodes[rows]
        scores = self.score(shared[rows], a.sizes[rows, None], b.sizes)
        scores[shared[rows] < 0] = -np.inf
        i, j = np.nonzero(scores >= self.threshold)
        self.close.append(np.column_stack([nodes[i], b.nodes[j]])[nodes[i] < b.nodes[j]])
        top, match = scores.max(axis=1), b.nodes[scores.argmax(axis=1)]
        better = (top > self.best[nodes]) | ((top == self.best[nodes]) & (match < self.nearest[nodes]))
        self.best[nodes[better]] = top[better]
        self.nearest[nodes[better]] = match[better]
