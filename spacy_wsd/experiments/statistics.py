"""Accuracy with its uncertainty. ``correct`` is a boolean array of (seeds, test items).

Seeds share the test items, so they are averaged for each item and never counted as more items.
"""

from typing import NamedTuple

import numpy as np
from scipy import stats

CONFIDENCE = 0.95


class Estimate(NamedTuple):
    mean: float
    margin: float
    """Half the width of the confidence interval."""


def accuracy(correct: np.ndarray) -> Estimate:
    return _estimate(correct.mean(axis=0))


def seed_spread(correct: np.ndarray) -> float | None:
    """The standard deviation of accuracy between seeds, if there are several."""
    return 100 * float(correct.mean(axis=1).std(ddof=1)) if len(correct) > 1 else None


def paired_difference(correct: np.ndarray, baseline: np.ndarray) -> tuple[Estimate, float]:
    """The gain over ``baseline``, and the p-value of a two-sided paired t-test over the items."""
    gains = correct.mean(axis=0) - baseline.mean(axis=0)
    if not np.ptp(gains):  # no variance, which the test cannot take
        return _estimate(gains), float(not gains.any())
    return _estimate(gains), float(stats.ttest_1samp(gains, 0).pvalue)


def _estimate(values: np.ndarray) -> Estimate:
    error = values.std(ddof=1) / np.sqrt(len(values))
    margin = error * stats.t.ppf((1 + CONFIDENCE) / 2, len(values) - 1)
    return Estimate(100 * float(values.mean()), 100 * float(margin))
