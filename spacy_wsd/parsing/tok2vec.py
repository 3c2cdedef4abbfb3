"""GiNZA's token encoder computed with fewer multiplications, from the same weights.

Its eight layers are convolutions of width 3. Winograd's F(6, 3) gives six outputs for 8 matrix
products instead of 18. It is all float32 numpy, so it needs no special instructions and survives a fork.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import ORTH
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

_TILE = 6
_BLOCK_ROWS = 1500  # what one pass keeps in the processor's cache


def _winograd_matrices() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The input, filter and output transforms, by interpolation at seven points and infinity."""
    points = np.array([1, 0, -1, 2, -2, 0.5, -0.5])

    def evaluate(degree: int) -> np.ndarray:
        return np.vstack([np.vander(points, degree, increasing=True), np.eye(degree)[-1]])

    inputs = np.linalg.inv(evaluate(_TILE + 2)).T
    return inputs.astype("f"), evaluate(3).astype("f"), evaluate(_TILE).T.astype("f")


_INPUT, _FILTER, _OUTPUT = _winograd_matrices()


class BlasOps(NumpyOps):
    """Matrix products through numpy's BLAS, which is about three times as fast as thinc's own."""

    def gemm(self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False) -> Any:
        return np.matmul(x.T if trans1 else x, y.T if trans2 else y, out=out)


class _Layer(NamedTuple):
    source: np.ndarray
    filters: np.ndarray  # (8, width, pieces * width)
    bias: np.ndarray
    gain: np.ndarray
    shift: np.ndarray


def _transform_layer(maxout: Model, norm: Model) -> _Layer:
    weights = maxout.get_param("W")
    width, pieces, _ = weights.shape
    taps = weights.reshape(width, pieces, 3, width).transpose(2, 3, 1, 0).reshape(3, -1)
    filters = (_FILTER @ taps).reshape(_TILE + 2, width, pieces * width)
    return _Layer(weights, filters, maxout.get_param("b").T.ravel(), norm.get_param("G"), norm.get_param("b"))


def _encode(rows: np.ndarray, layers: list[_Layer]) -> np.ndarray:
    count, width = rows.shape
    tiles = -(-count // _TILE)
    padded = np.zeros((tiles * _TILE, width), "f")
    padded[:count] = rows
    # Plane j holds row j - 1 of every tile, so that each transform is a single product.
    planes = np.zeros((_TILE + 2, tiles, width), "f")
    planes[1:-1] = padded.reshape(tiles, _TILE, width).transpose(1, 0, 2)
    averaging = np.full(width, 1 / width, "f")
    for layer in layers:
        planes[0, 1:], planes[-1, :-1] = planes[-2, :-1], planes[1, 1:]
        products = (_INPUT @ planes.reshape(_TILE + 2, -1)).reshape(planes.shape) @ layer.filters
        products[0] += layer.bias  # the point 1 reaches every output with weight 1
        pieces = (_OUTPUT @ products.reshape(_TILE + 2, -1)).reshape(_TILE * tiles, -1, width)
        hidden = pieces.max(axis=1)
        hidden -= (hidden @ averaging)[:, None]
        hidden *= ((np.einsum("ij,ij->i", hidden, hidden) / width + 1e-8) ** -0.5)[:, None]
        hidden *= layer.gain
        hidden += layer.shift
        planes[1:-1] += hidden.reshape(_TILE, tiles, width)
    return planes[1:-1].transpose(1, 0, 2).reshape(-1, width)[:count]


class _FastForward:
    def __init__(self, stock: Model) -> None:
        self.stock = stock
        self.layers: list[_Layer] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return _FastForward, (self.stock,)

    def __call__(self, model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
        if is_train:
            self.layers = []  # the weights are about to change in place
            return self.stock(docs, is_train)
        layers = self._current_layers()
        gap = len(layers)  # as thinc pads: rows of zeros that keep each document's window to itself
        lengths = np.array([len(doc) for doc in docs])
        starts = np.cumsum(lengths + gap) - lengths
        embedded, word_of_token = self._embed_distinct(docs)
        embedded = np.vstack([embedded, np.zeros_like(embedded[0])])
        rows = np.full(starts[-1] + lengths[-1] + gap, -1)  # of embedded, whose last is the padding
        rows[np.arange(lengths.sum()) + gap * (1 + np.repeat(np.arange(len(docs)), lengths))] = word_of_token
        encoded = np.empty((len(rows), embedded.shape[1]), "f")
        inner = len(rows) - 2 * gap
        step = -(-inner // -(-inner // _BLOCK_ROWS))
        for start in range(0, inner, step):
            block = _encode(embedded[rows[start : start + step + 2 * gap]], layers)
            encoded[start + gap : start + len(block) - gap] = block[gap:-gap]
        # A copy lets the batch be freed; a Doc alone in its batch may be too large to hold twice.
        own = np.copy if len(docs) > 1 else np.asarray
        return [own(encoded[start : start + n]) for start, n in zip(starts, lengths, strict=True)], list  # type: ignore[operator]

    def _embed_distinct(self, docs: list[Doc]) -> tuple[np.ndarray, np.ndarray]:
        orths = np.concatenate([doc.to_array(ORTH) for doc in docs])
        distinct, word_of_token = np.unique(orths, return_inverse=True)
        vocab = docs[0].vocab
        words = Doc(vocab, words=[vocab.strings[orth] for orth in distinct.tolist()])
        return self.stock.get_ref("embed").predict([words])[0], word_of_token

    def _current_layers(self) -> list[_Layer]:
        nodes = list(self.stock.get_ref("encode").walk(order="dfs_pre"))
        maxouts = [node for node in nodes if node.name == "maxout"]
        if not self.layers or self.layers[0].source is not maxouts[0].get_param("W"):
            norms = [node for node in nodes if node.name == "layernorm"]
            self.layers = [_transform_layer(*pair) for pair in zip(maxouts, norms, strict=True)]
        return self.layers


def fast_tok2vec(stock: Model) -> Model:
    """A model with the layers of ``stock``, so that it trains and saves alike, and a faster prediction."""
    return Model(
        stock.name,
        _FastForward(stock),
        init=stock.init,
        layers=stock.layers,
        dims={name: stock.maybe_get_dim(name) for name in stock.dim_names},
        refs={name: stock.maybe_get_ref(name) for name in stock.ref_names},
    )
