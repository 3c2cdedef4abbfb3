"""What every learner takes and gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

UNLABELLED = -1


@dataclass(frozen=True)
class Examples:
    """The examples of one word, one a row. It has two senses or more, each with a labelled row."""

    sparse: csr_array
    """(rows, features), float32."""
    dense: np.ndarray
    """(rows, width), float32. The width is 0 with the paper's features."""
    labels: np.ndarray
    """The sense of each row from 0, or ``UNLABELLED``."""
    edges: np.ndarray
    """(edges, 2): the example graph, each edge once."""
    in_window: np.ndarray
    """Which sparse features describe the target and the two words on each side; the rest are context."""
    is_collocation: np.ndarray
    """Which sparse features name a content word that is tied to the target."""
    learns_shares: bool = False
    """Nothing else tells how common the senses are, so the learner may judge that from the rows."""

    @property
    def senses(self) -> int:
        return int(self.labels.max()) + 1


@dataclass(frozen=True)
class Classifier:
    """A linear map from features to units.

    Without a ``head`` the units are the senses' logits. With one, the method's ``logits(units, head)``
    gives them.
    """

    sparse_weights: np.ndarray
    """(features, units)"""
    dense_weights: np.ndarray
    """(width, units)"""
    bias: np.ndarray
    head: Mapping[str, np.ndarray] = field(default_factory=dict)

    def blended(self, other: Classifier, weight: float) -> Classifier:
        """The weighted mean of two classifiers without heads. ``weight`` is that of ``other``."""
        return Classifier(
            (1 - weight) * self.sparse_weights + weight * other.sparse_weights,
            (1 - weight) * self.dense_weights + weight * other.dense_weights,
            (1 - weight) * self.bias + weight * other.bias,
        )

    def units(self, sparse: csr_array, dense: np.ndarray) -> np.ndarray:
        return sparse @ self.sparse_weights + dense @ self.dense_weights + self.bias
