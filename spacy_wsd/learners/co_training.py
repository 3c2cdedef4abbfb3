"""Co-training (Blum and Mitchell 1998): the window view and the context view label examples for each other.

The final classifier reads both views.
"""

from collections.abc import Sequence

import numpy as np

from .base import UNLABELLED, Classifier, Examples
from .linear import features, fit_labelled, fit_svm, guesser

ROUNDS = 3
# What one view may add in a round, as a share of each sense's own labelled examples.
GROWTH = 0.25
CONFIDENCE = 0.8


def fit(words: Sequence[Examples], *, seed: int) -> list[Classifier]:
    return [fit_svm(word, expand(word), seed=seed) for word in words]


def expand(word: Examples) -> np.ndarray:
    """Every row's label, with each view's surest guesses added in the senses' own proportions."""
    rows, labels = features(word), word.labels.copy()
    in_window = np.pad(word.in_window, (0, word.dense.shape[1]))
    views = [rows[:, columns] for columns in (in_window, ~in_window) if columns.any()]
    quotas = np.ceil(GROWTH * np.bincount(labels[labels != UNLABELLED])).astype(int)
    for view in views * ROUNDS:
        pool = np.flatnonzero(labels == UNLABELLED)
        if not len(pool):
            break
        guesses = fit_labelled(guesser(), view, labels).predict_proba(view[pool])
        for sense, (confidence, quota) in enumerate(zip(guesses.T, quotas, strict=True)):
            surest = np.argsort(-confidence, kind="stable")[:quota]
            labels[pool[surest[confidence[surest] >= CONFIDENCE]]] = sense
    return labels
