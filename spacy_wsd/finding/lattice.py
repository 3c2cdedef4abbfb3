"""The probability of each proposal, over all the ways of cutting the text into words and gaps."""

from math import exp, log1p

import numpy as np

from ..inventory.columns import firsts
from .proposals import Proposals


def probabilities(found: Proposals, scores: np.ndarray) -> np.ndarray:
    """``scores`` are log odds against leaving the same characters without a mention."""
    if not len(scores):
        return scores
    span = found.span
    heads = np.flatnonzero(firsts(span))
    top = np.maximum.reduceat(scores, heads)
    weights = top + np.log(np.add.reduceat(np.exp(scores - top[span]), heads))
    _, nodes = np.unique([found.start[heads], found.end[heads]], return_inverse=True)
    start, end = nodes.reshape(2, -1)
    last = int(end[-1])
    forward = _sums_over_paths(start, end, weights, last)
    back = (-start).argsort(kind="stable")
    backward = _sums_over_paths(last - end[back], last - start[back], weights[back], last)[::-1]
    return np.exp((forward[start] + backward[end] - forward[last])[span] + scores)


def _sums_over_paths(starts: np.ndarray, ends: np.ndarray, weights: np.ndarray, last: int) -> np.ndarray:
    """The log of the summed weight of all paths to each node. The edges are in the order of their ends."""
    sums, total, reached = [0.0], 0.0, 0
    for start, end, weight in zip(starts.tolist(), ends.tolist(), weights.tolist(), strict=True):
        if end > reached:
            sums += [total] * (end - reached)
            reached = end
        path = sums[start] + weight
        total = sums[end] = (
            path + log1p(exp(total - path)) if path > total else total + log1p(exp(path - total))
        )
    return np.array(sums + [total] * (last - reached))


def best_spans(start: np.ndarray, end: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """The spans to answer: the likeliest first, where they overlap none, and unless a gap is far likelier."""
    size = int(end.max(initial=0)) + 1
    covered = np.cumsum(np.bincount(start, chances, size) - np.bincount(end, chances, size))
    is_chosen = chances > 0.5 + 1e-6  # no two of these can overlap
    taken = np.cumsum(np.bincount(start, is_chosen, size) - np.bincount(end, is_chosen, size)) > 0
    doubtful = np.flatnonzero(~is_chosen & (chances > 0.1) & (chances > 0.7 * (1 - covered[start])))
    for n in doubtful[(-chances[doubtful]).argsort(kind="stable")].tolist():
        if not taken[start[n] : end[n]].any():
            is_chosen[n] = taken[start[n] : end[n]] = True
    return np.flatnonzero(is_chosen)
