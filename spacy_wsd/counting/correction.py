"""Shares corrected for the errors that a checked random sample shows."""

from typing import NamedTuple

import numpy as np

_DRAWS = 1000
_EM_ROUNDS = 60
_GROUPS_TOGETHER = 200
_PRIOR = 0.5  # Jeffreys': an error that the sample did not show may still occur


class Corrected(NamedTuple):
    """Each array is (groups, senses)."""

    share: np.ndarray
    low: np.ndarray
    high: np.ndarray


def corrected_shares(
    counts: np.ndarray, confusion: np.ndarray, trained: np.ndarray | None = None
) -> Corrected:
    """``counts`` is (groups, answers), and ``confusion`` the sample's (true senses, answers).

    ``trained`` is like ``confusion``, for the mentions whose labels are known and which the sample left out.
    The answers begin with the senses, in the same order. The model is taken to treat a true sense alike in
    every group. The interval comes from simulating the counts and the sample.
    """
    rng = np.random.default_rng(0)
    senses, answers = confusion.shape
    totals = counts.sum(axis=0)
    trained = np.zeros_like(confusion) if trained is None else trained
    unlabelled = totals - trained.sum(axis=0)
    right = np.eye(senses, answers)
    prior = _PRIOR * (right + (1 - right) / max(1, senses - 1))
    # An answer of which no row was checked is taken to be right, and a withheld one to be any sense.
    observed = np.where(confusion.any(axis=0), confusion, np.where(right.any(axis=0), right, 1))
    share = _solved(counts[None], (trained + unlabelled * observed / observed.sum(axis=0))[None])[0]
    drawn = rng.gamma(confusion + prior, size=(_DRAWS, senses, answers)) + 1e-12
    joint = trained + (unlabelled + 1e-12) * drawn / drawn.sum(axis=1, keepdims=True)
    truth_given_answer = joint / joint.sum(axis=1, keepdims=True)
    bounds = []
    for part in np.array_split(counts, range(_GROUPS_TOGETHER, len(counts), _GROUPS_TOGETHER)):
        simulated = rng.gamma(part + _PRIOR * (totals > 0), size=(_DRAWS, *part.shape))
        all_groups = totals - part.sum(axis=0) + simulated.sum(axis=1)
        shares = _solved(simulated, truth_given_answer * all_groups[:, None])
        bounds.append(np.quantile(shares, [0.025, 0.975], axis=0))
    low, high = np.concatenate(bounds, axis=1)
    return Corrected(share, np.minimum(low, share), np.maximum(high, share))


def _solved(counts: np.ndarray, joint: np.ndarray) -> np.ndarray:
    """Each group's likeliest true shares, by EM. ``joint`` is (draws, true senses, answers) in all groups."""
    overall = joint.sum(axis=2, keepdims=True)
    answer_given_truth = joint / np.maximum(overall, 1e-12)
    shares = (overall / overall.sum(axis=1, keepdims=True)).mT
    seen = counts / counts.sum(axis=2, keepdims=True)
    for _ in range(_EM_ROUNDS):
        shares = shares * (seen / np.maximum(shares @ answer_given_truth, 1e-12) @ answer_given_truth.mT)
    return shares
