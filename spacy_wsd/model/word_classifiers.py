"""The classifiers of all the dictionary's words that have examples, joined so that a batch needs one pass."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from ..features.views import Features
from ..inventory.columns import Arrays, bounds_of, positions_in
from ..inventory.lexicon import word_and
from .term import Term

_SLIGHT = 12  # of 127: a sparse feature whose weights are all smaller is dropped


def coarse(levels: np.ndarray, step: int = 6) -> np.ndarray:
    """Eight-bit weights with fewer distinct values, which compress far better. ``step`` divides 126."""
    return (np.round(levels / step) * step).astype(np.int8)


def _pruned(arrays: Arrays) -> Arrays:
    kept = (np.abs(arrays["sparse"]).max(axis=1) > _SLIGHT) | (arrays["keys"] == 0)
    return {**arrays, "keys": arrays["keys"][kept], "sparse": arrays["sparse"][kept]}


class WordClassifiers:
    """A column is one sense of one word. Words are numbered as in the lexicon."""

    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self._words = arrays["words"]
        self._columns = word_and(self._words, arrays["keys"])
        self.examples, self.novel_below = arrays["examples"], arrays["novel_below"]

    @staticmethod
    def pack(terms: Mapping[int, Term]) -> Arrays:
        """Each term has two senses or more, whose ids are their keys in digits of equal length."""
        words = sorted(terms)
        own = [_pruned(terms[word].arrays) for word in words]
        sizes = [len(terms[word].senses) for word in words]
        senses = [sense for word in words for sense in terms[word].senses]
        return {
            "words": np.repeat(words, sizes).astype(np.uint32),
            "keys": np.array([int(sense.id) for sense in senses], np.uint32),
            "examples": np.array([sense.examples for sense in senses], np.uint32),
            "dense": coarse(np.vstack([each["dense"].T for each in own])),
            "scales": np.vstack([each["scales"].T for each in own]),
            "centroids": coarse(np.vstack([each["centroids"].T for each in own]), 14),
            "centroid_scales": np.concatenate([each["novelty"][:-1] for each in own]),
            "novel_below": np.repeat([each["novelty"][-1] for each in own], sizes),
            "feature_counts": np.array([len(each["keys"]) for each in own], np.uint32),
            "features": np.concatenate([each["keys"] for each in own]),
            "sparse": coarse(np.concatenate([each["sparse"].ravel() for each in own])),
        }

    def columns(self, words: np.ndarray, keys: np.ndarray) -> np.ndarray:
        """The column of each word's sense, or -1 if it has no examples."""
        return positions_in(self._columns, word_and(words, keys))

    def outputs(
        self, features: Features, rows: np.ndarray, columns: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each row of features and column: the logit, and the cosine to the sense's mean context."""
        arrays = self._arrays
        sparse_scale, dense_scale, bias = arrays["scales"][columns].T
        dense = np.vecdot(features.dense[rows], arrays["dense"][columns].astype(np.float32))
        cosines = np.vecdot(features.topic[rows], arrays["centroids"][columns].astype(np.float32))
        logits = self._sparse_sums(features, rows, columns) * sparse_scale + dense * dense_scale + bias
        return logits, cosines * arrays["centroid_scales"][columns]

    def _sparse_sums(self, features: Features, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        keys, first_keys, first_weights, first_columns, word_of_column = self._sparse_index
        word = word_of_column[columns]
        word_of_row = np.zeros(len(features.keys), np.int64)
        word_of_row[rows] = word
        found = np.full(features.keys.shape, -1)
        filled = features.keys != 0
        found[filled] = positions_in(keys, word_and(word_of_row[:, None], features.keys)[filled])
        # A word's first feature has no weights, and stands for all that it does not know.
        found -= first_keys[word_of_row].reshape(-1, 1)
        within = found.clip(0)[rows]
        width = first_columns[word + 1] - first_columns[word]
        places = (first_weights[word] + columns - first_columns[word])[:, None] + within * width[:, None]
        return np.vecdot(features.values[rows], self._arrays["sparse"][places].astype(np.float32))

    @cached_property
    def _sparse_index(self) -> tuple[np.ndarray, ...]:
        counts = self._arrays["feature_counts"].astype(np.int64)
        _, word_of_column, widths = np.unique(self._words, return_inverse=True, return_counts=True)
        keys = word_and(np.repeat(np.arange(len(counts)), counts), self._arrays["features"])
        return keys, bounds_of(counts), bounds_of(counts * widths), bounds_of(widths), word_of_column
