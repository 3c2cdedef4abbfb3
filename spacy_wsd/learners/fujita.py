"""After Fujita et al. (2011): an example that matches a labelled one's collocation takes its label."""

from collections.abc import Sequence

import numpy as np

from .base import UNLABELLED, Classifier, Examples
from .linear import fit_svm


def fit(words: Sequence[Examples], *, seed: int) -> list[Classifier]:
    return [fit_svm(word, expand(word), seed=seed) for word in words]


def expand(word: Examples) -> np.ndarray:
    """Every row's label. A row stays unlabelled unless its collocations were seen with just one sense."""
    collocations = word.sparse[:, word.is_collocation] != 0
    has_sense = word.labels[:, None] == np.arange(word.senses)
    matches = collocations @ (collocations.T @ has_sense)  # boolean products: "any"
    agreed = (word.labels == UNLABELLED) & (matches.sum(axis=1) == 1)
    return np.where(agreed, matches.argmax(axis=1), word.labels)
