"""Self-training: a classifier labels the examples that it is sure of, and is fitted again."""

from collections.abc import Sequence

import numpy as np
from sklearn.semi_supervised import SelfTrainingClassifier

from .base import UNLABELLED, Classifier, Examples
from .linear import features, fit_svm, guesser

CONFIDENCE = 0.95
ROUNDS = 3


def fit(words: Sequence[Examples], *, seed: int) -> list[Classifier]:
    return [fit_svm(word, expand(word), seed=seed) for word in words]


def expand(word: Examples) -> np.ndarray:
    """Every row's label. A row stays unlabelled unless a round was sure of it."""
    if UNLABELLED not in word.labels:  # scikit-learn would warn
        return word.labels
    training = SelfTrainingClassifier(guesser(), threshold=CONFIDENCE, max_iter=ROUNDS)
    return training.fit(features(word), word.labels).transduction_
