"""Self-training: a classifier labels the examples that it is sure of, and is fitted again."""

from collections.abc import Sequence

from sklearn.semi_supervised import SelfTrainingClassifier

from .base import UNLABELLED, Classifier, Examples
from .linear import features, fit_expanded, logistic_regression, to_classifier

CONFIDENCE = 0.95
ROUNDS = 3


def fit(words: Sequence[Examples], *, seed: int) -> list[Classifier]:
    return [_fit_word(word) for word in words]


def _fit_word(word: Examples) -> Classifier:
    if UNLABELLED not in word.labels:  # scikit-learn would warn
        return fit_expanded(word, word.labels)
    training = SelfTrainingClassifier(logistic_regression(), threshold=CONFIDENCE, max_iter=ROUNDS)
    return to_classifier(training.fit(features(word), word.labels).estimator_, word)
