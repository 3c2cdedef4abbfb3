"""The most frequent sense. A sense's probability is its share of the labelled examples."""

from collections.abc import Sequence

import numpy as np

from .base import UNLABELLED, Classifier, Examples


def fit(words: Sequence[Examples], *, seed: int) -> list[Classifier]:
    return [_fit_word(word) for word in words]


def _fit_word(word: Examples) -> Classifier:
    counts = np.bincount(word.labels[word.labels != UNLABELLED])
    return Classifier(
        np.zeros((word.sparse.shape[1], word.senses), dtype=np.float32),
        np.zeros((word.dense.shape[1], word.senses), dtype=np.float32),
        np.log(counts / counts.sum()).astype(np.float32),
    )
