"""Label propagation over the example graph, in the normalised form of Zhou et al. (2004).

Propagation labels the graph's own nodes only. A classifier fitted to them answers new sentences.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.semi_supervised import LabelSpreading

from .adjacency import adjacency
from .base import UNLABELLED, Classifier, Examples
from .linear import fit_svm


def fit(words: Sequence[Examples], *, seed: int) -> list[Classifier]:
    return [fit_svm(word, expand(word), seed=seed) for word in words]


def expand(word: Examples) -> np.ndarray:
    """Every row's label. A row that no label reaches stays unlabelled."""
    graph = adjacency(word)
    spreading = LabelSpreading(kernel=lambda *_: graph).fit(word.sparse, word.labels)
    reached = (word.labels == UNLABELLED) & spreading.label_distributions_.any(axis=1)
    return np.where(reached, spreading.transduction_, word.labels)
