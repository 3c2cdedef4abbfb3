"""A generative mixture with one component for each sense, fitted by EM to labelled and unlabelled rows.

A component is multinomial in the sparse features, as in naive Bayes, and a spherical Gaussian in the dense
ones. All share one variance, so the log odds are linear in the features.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from .base import UNLABELLED, Classifier, Examples

_ROUNDS = 10
_SMOOTHING = 3.0


def fit(words: Sequence[Examples], *, seed: int) -> list[Classifier]:
    return [_fit_word(word) for word in words]


def _fit_word(word: Examples) -> Classifier:
    is_open = word.labels == UNLABELLED
    memberships = np.eye(word.senses)[word.labels] * ~is_open[:, None]
    classifier = _components(word, memberships)
    for _ in range(_ROUNDS if is_open.any() else 0):
        # Together the unlabelled rows weigh no more than the labelled ones, or they would drown them.
        weight = min(1, (~is_open).sum() / is_open.sum())
        memberships[is_open] = weight * softmax(classifier.units(word.sparse, word.dense)[is_open], axis=1)
        classifier = _components(word, memberships)
    return classifier


def _components(word: Examples, memberships: np.ndarray) -> Classifier:
    """The M step. ``memberships`` has each row's weight in each sense."""
    sizes = memberships.sum(axis=0)
    counts = word.sparse.T @ memberships
    # Smoothing towards the features' overall frequencies keeps a small sense from losing every rare feature.
    overall = counts.sum(axis=1, keepdims=True) + 1e-6
    counts += _SMOOTHING * len(overall) * overall / overall.sum()
    sparse = np.log(counts / counts.sum(axis=0))
    means = word.dense.T @ memberships / sizes
    squares = memberships.sum(axis=1) @ np.square(word.dense).sum(axis=1) - sizes @ np.square(means).sum(
        axis=0
    )
    variance = max(squares / sizes.sum() / max(1, len(means)), 1e-3)
    bias = np.log(sizes / sizes.sum()) - np.square(means).sum(axis=0) / (2 * variance)
    return Classifier(_centred(sparse), _centred(means / variance), _centred(bias))


def _centred(weights: np.ndarray) -> np.ndarray:
    """Only differences between the senses matter, and small weights survive being stored in 8 bits."""
    return (weights - weights.mean(axis=-1, keepdims=True)).astype(np.float32)
