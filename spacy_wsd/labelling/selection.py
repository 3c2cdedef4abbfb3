"""Which examples of a term to label next.

Similarity is diffused over the example graph, so that a cluster acts as one. Then each choice is the
example whose label would tell most about all the others (variance reduction, as in a Gaussian process):
a typical member of the largest cluster that the labels so far leave unexplained.
The constants were chosen on Tanaka words and idiom examples outside the benchmarks' test files.
"""

import numpy as np

from ..learners.nearest import cosines, nearest_edges
from ..training.fitting import sparse_matrix
from ..training.observed import Observed

MAX_POOL = 1000
"""How many labelled, and how many unlabelled, examples to offer `choose`, whose time is cubic in them."""
_FROM_NEIGHBOURS = 0.8
_SHARPNESS = 1.5
_NOISE = 0.3


def choose(seen: Observed, count: int, probabilities: np.ndarray | None = None) -> list[int]:
    """Up to ``count`` unlabelled rows, the most useful first. ``probabilities`` are the model's."""
    is_open = np.array([example.sense is None for example in seen.examples])
    unexplained = _diffused_similarity(seen)
    known = unexplained[~is_open]
    unexplained -= known.T @ np.linalg.solve(known[:, ~is_open] + _NOISE * np.eye(len(known)), known)
    weights = np.ones(len(is_open)) if probabilities is None else _importance(probabilities)
    chosen = []
    for _ in range(min(count, int(is_open.sum()))):
        variances = unexplained.diagonal() + _NOISE
        gains = np.square(unexplained) @ weights / variances
        best = int(np.where(is_open, gains, -1).argmax())
        unexplained -= np.outer(unexplained[best], unexplained[best] / variances[best])
        is_open[best] = False
        chosen.append(best)
    return chosen


def groups_around(seen: Observed, chosen: list[int]) -> list[list[int]]:
    """For each chosen row, the other rows that are more like it than like any other, the most alike first."""
    sparse, dense = sparse_matrix(seen.features)[0], seen.features.dense
    similarity = np.concatenate(list(cosines(sparse, dense, np.array(chosen), np.arange(len(dense)))))
    owners = similarity.argmax(axis=0)
    groups: list[list[int]] = [[] for _ in chosen]
    for row in np.argsort(-similarity.max(axis=0), kind="stable").tolist():
        if row not in chosen:
            groups[owners[row]].append(row)
    return groups


def _importance(probabilities: np.ndarray) -> np.ndarray:
    """Every sense counts alike, however rare. This did better than favouring doubtful examples."""
    return probabilities @ (1 / (probabilities.mean(axis=0) + 1e-6))


def _diffused_similarity(seen: Observed) -> np.ndarray:
    sparse, dense = sparse_matrix(seen.features)[0], seen.features.dense
    rows = np.arange(len(dense))
    links = np.zeros((len(rows), len(rows)))
    ends = nearest_edges(sparse, dense).T
    links[ends[0], ends[1]] = links[ends[1], ends[0]] = 1
    steps = links / np.maximum(links.sum(axis=1, keepdims=True), 1)
    spread = np.linalg.inv(np.eye(len(rows)) - _FROM_NEIGHBOURS * steps)
    spread -= spread.mean(axis=0)
    products = spread @ np.concatenate(list(cosines(sparse, dense, rows, rows))) @ spread.T
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-9))
    # Never negative, or a label in one cluster would seem to tell the sense of the opposite cluster.
    return np.exp(_SHARPNESS * (products / lengths / lengths[:, None] - 1))
