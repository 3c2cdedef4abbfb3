"""What tagging needs to know of one term. It holds no sentence."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..errors import ModelError
from ..features.views import Features
from ..learners import get_learner
from ..learners.base import Classifier

LITERAL = "literal"
"""The sense of a phrase whose words keep their own senses."""
_HEAD = "head."
_NEGLIGIBLE = 2  # of 127
_SHARE_WEIGHT = 0.7
_LEAST_WANTED = 0.07  # so that a user's examples of a rare sense still count


class TermSense(NamedTuple):
    id: str
    gloss: str | None = None
    paraphrase: str | None = None
    share: float | None = None
    """How common it is, from 0 to 1, where that is known apart from the examples."""
    examples: int = 0


def in_eight_bits(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The matrix in 8 bits, and the scale of each column."""
    scale = np.maximum(np.abs(matrix).max(axis=0, initial=0), 1e-12) / 127
    return np.round(matrix / scale).astype(np.int8), scale.astype(np.float32)


def classifier_arrays(classifier: Classifier, keys: np.ndarray) -> dict[str, np.ndarray]:
    """``keys`` are the sorted hashes of the classifier's sparse features."""
    sparse, sparse_scale = in_eight_bits(classifier.sparse_weights)
    dense, dense_scale = in_eight_bits(classifier.dense_weights)
    used = np.abs(sparse).max(axis=1) > _NEGLIGIBLE
    return {
        # A first row of zeros, under the empty slot's key, stands for every unknown feature.
        "keys": np.append([0], keys[used]).astype(np.uint32),
        "sparse": np.vstack([np.zeros(len(sparse_scale), np.int8), sparse[used]]),
        "dense": dense,
        "scales": np.stack([sparse_scale, dense_scale, classifier.bias]).astype(np.float32),
        **{_HEAD + name: np.asarray(array, np.float32) for name, array in classifier.head.items()},
    }


def centroid_arrays(centroids: np.ndarray, novel_below: float) -> dict[str, np.ndarray]:
    levels, scale = in_eight_bits(centroids.T)
    return {"centroids": levels, "novelty": np.append(scale, [novel_below]).astype(np.float32)}


def softmax(logits: np.ndarray) -> np.ndarray:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)


@dataclass(frozen=True)
class Term:
    senses: tuple[TermSense, ...]
    """Those with examples come first, in the classifier's order."""
    forms: Mapping[str, int] = field(default_factory=dict)
    """How it is written. Empty for a word of the inventory, which is found by its normalised form."""
    readings: Mapping[str, int] = field(default_factory=dict)
    """How Sudachi read its examples. It helps to choose between terms that are written alike."""
    arrays: Mapping[str, np.ndarray] = field(default_factory=dict)
    """Empty where it has no examples."""

    @property
    def is_own(self) -> bool:
        """Whether it is the user's own term, and not a word of the model's inventory."""
        return bool(self.forms)

    @property
    def has_examples(self) -> bool:
        return bool(self.arrays)

    @cached_property
    def prior(self) -> np.ndarray:
        """Each sense's share, or for want of one its share of the examples."""
        examples = max(1, sum(sense.examples for sense in self.senses))
        shares = np.array([sense.share or sense.examples / examples for sense in self.senses])
        return shares / shares.sum()

    def probabilities(self, features: Features, method: str) -> np.ndarray:
        """(rows, senses). A sense without examples keeps its share."""
        probabilities = self.prior[None].repeat(len(features.keys), axis=0)
        if "keys" in self.arrays:
            learned = softmax(self._logits(features, method) + self._towards_shares)
            count = learned.shape[1]
            probabilities[:, :count] = learned * self.prior[:count].sum()
        return probabilities

    @cached_property
    def _towards_shares(self) -> np.ndarray:
        """Logits that undo the surplus of examples which rare senses get in a lexicon. 0 without shares."""
        examples = np.array([sense.examples for sense in self.senses if sense.examples])
        wanted = self.prior[: len(examples)] / (examples / examples.sum())
        return _SHARE_WEIGHT * np.log(np.maximum(wanted, _LEAST_WANTED))

    def _logits(self, features: Features, method: str) -> np.ndarray:
        keys, (sparse_scale, dense_scale, bias) = self.arrays["keys"], self.arrays["scales"]
        rows = np.searchsorted(keys, features.keys, side="right") - 1
        values = features.values * (keys[rows] == features.keys)
        sparse = (values[:, None, :] @ self.arrays["sparse"][rows])[:, 0]
        units = sparse * sparse_scale + self._product(features.dense, "dense") * dense_scale + bias
        head = {
            name.removeprefix(_HEAD): array for name, array in self.arrays.items() if name.startswith(_HEAD)
        }
        return get_learner(method).logits(units, head) if head else units

    def _product(self, rows: np.ndarray, name: str) -> np.ndarray:
        if rows.shape[1] != len(self.arrays[name]):
            raise ModelError(
                f"The model was fitted on {len(self.arrays[name])} features, not {rows.shape[1]}: "
                "its encoder or spacy-wsd has changed. Run spacy-wsd rebuild on it."
            )
        return rows @ self.arrays[name]

    def familiarity(self, features: Features) -> np.ndarray:
        """The cosine of each context to the nearest sense's mean context."""
        return (self._product(features.topic, "centroids") * self.arrays["novelty"][:-1]).max(axis=1)

    @property
    def novel_below(self) -> float:
        return float(self.arrays["novelty"][-1])
