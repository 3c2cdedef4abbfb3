"""The paper's baseline: a linear support vector machine on the labelled examples alone."""

from collections.abc import Sequence

from .base import Classifier, Examples
from .linear import fit_svm


def fit(words: Sequence[Examples], *, seed: int) -> list[Classifier]:
    return [fit_svm(word, word.labels, seed=seed) for word in words]
