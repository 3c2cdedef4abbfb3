"""Two ways to train a layer that reads the features, with the same result.

Both give the units of chosen nodes, and take a gradient step from a change to those units.
``rows`` is (words, n), and numbers each word's nodes from 0.
"""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from .base import Examples
from .planetoid_network import Linear

SIZE_STEP = 128


class Embedding:
    """A matrix for each word, whose rows are read and changed for all words in one operation."""

    def __init__(self, values: Tensor) -> None:
        self.values = values
        self._flat = values.view(-1, values.shape[2])
        self._starts = torch.arange(0, len(self._flat), values.shape[1])[:, None]

    def read(self, rows: Tensor) -> Tensor:
        return self._flat.index_select(0, (rows + self._starts).flatten()).view(*rows.shape, -1)

    def add(self, rows: Tensor, changes: Tensor) -> None:
        self._flat.index_add_(0, (rows + self._starts).flatten(), changes.flatten(0, -2))


class GramInput:
    """For many small words together. No step touches the features, so their number costs nothing.

    A step adds multiples of some nodes' feature vectors to the weights. Until ``store``, it is enough to
    keep those multiples and the nodes' inner products.
    """

    def __init__(self, layer: Linear, words: Sequence[Examples]) -> None:
        self.layer, self.words = layer, words
        start = layer.bias.detach().repeat(1, max(len(word.labels) for word in words), 1)
        for i, word in enumerate(words):
            units = _units(*layer.arrays(i), word.sparse, word.dense)
            start[i, : len(units), : units.shape[1]] = torch.from_numpy(units)
        self.start = Embedding(start)
        self.multiples = Embedding(torch.zeros_like(start))
        # Neighbours of like size share a table, which saves multiplying by padding.
        self.groups = []
        for _, members in groupby(range(len(words)), key=lambda i: len(words[i].labels) // SIZE_STEP):
            indices = list(members)
            group = slice(indices[0], indices[-1] + 1)
            products = _inner_products(words[group])
            self.groups.append(
                (group, Embedding(products), self.multiples.values[group, : products.shape[1]])
            )

    def read(self, rows: Tensor) -> Tensor:
        units = self.start.read(rows)
        for group, products, multiples in self.groups:
            units[group].add_(torch.bmm(products.read(rows[group]), multiples))
        return units

    def add(self, rows: Tensor, changes: Tensor) -> None:
        self.multiples.add(rows, changes)

    def store(self) -> None:
        """Bring the layer's weights up to date."""
        for i, word in enumerate(self.words):
            weights, bias = self.layer.arrays(i)
            multiples = self.multiples.values[i, : len(word.labels), : len(bias)].numpy()
            _step(weights, bias, word.sparse, word.dense, multiples)
        for group, products, multiples in self.groups:
            self.start.values[group, : multiples.shape[1]] += torch.bmm(products.values, multiples)
        self.multiples.values.zero_()


class PlainInput:
    """For one large word. The cost of a step does not grow with the number of nodes."""

    def __init__(self, layer: Linear, words: Sequence[Examples]) -> None:
        (self.word,) = words
        self.weights, self.bias = layer.arrays(0)

    def read(self, rows: Tensor) -> Tensor:
        return torch.from_numpy(_units(self.weights, self.bias, *self._features(rows)))[None]

    def add(self, rows: Tensor, changes: Tensor) -> None:
        _step(self.weights, self.bias, *self._features(rows), changes.flatten(0, -2).numpy())

    def store(self) -> None:
        """The layer's weights are always up to date."""

    def _features(self, rows: Tensor) -> tuple[csr_array, np.ndarray]:
        return self.word.sparse[rows[0].numpy()], self.word.dense[rows[0].numpy()]


def _inner_products(words: Sequence[Examples]) -> Tensor:
    nodes = max(len(word.labels) for word in words)
    products = np.zeros((len(words), nodes, nodes), dtype=np.float32)
    for matrix, word in zip(products, words, strict=True):
        own = slice(len(word.labels))
        # The 1 is the bias, a feature that every node has.
        matrix[own, own] = (word.sparse @ word.sparse.T).toarray() + word.dense @ word.dense.T + 1
    return torch.from_numpy(products)


def _units(weights: np.ndarray, bias: np.ndarray, sparse: csr_array, dense: np.ndarray) -> np.ndarray:
    return sparse @ weights[: sparse.shape[1]] + dense @ weights[sparse.shape[1] :] + bias


def _step(
    weights: np.ndarray, bias: np.ndarray, sparse: csr_array, dense: np.ndarray, changes: np.ndarray
) -> None:
    used, columns = np.unique(sparse.indices, return_inverse=True)
    weights[used] += csr_array((sparse.data, columns, sparse.indptr), (len(dense), len(used))).T @ changes
    weights[sparse.shape[1] :] += dense.T @ changes
    bias += changes.sum(axis=0)
