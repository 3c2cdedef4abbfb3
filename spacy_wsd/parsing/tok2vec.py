"""GiNZA's token encoder, computed from the same weights in eight-bit integers."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import ORTH, SHAPE
from spacy.tokens import Doc
from thinc.api import Model

from ..quantised import Graph
from .convolution import Convolutions, named, normalised_maximum
from .piecewise import text_cuts

_CACHED_WORDS = 30_000  # of a kilobyte each


class _Embeddings:
    """Made from the weights of a ``MultiHashEmbed``. A word's embedding is computed once."""

    def __init__(self, embed: Model) -> None:
        self._tables = named(embed, "hashembed")
        [projection], [maxout], [norm] = (named(embed, n) for n in ("static_vectors", "maxout", "layernorm"))
        width, _, inputs = maxout.get_param("W").shape
        for_hashes, for_vectors = np.split(maxout.get_param("W").T.reshape(inputs, -1), [inputs - width])
        # In float32, its last bits would depend on the number of threads, and so would every answer.
        projected = (projection.get_param("W").T.astype(np.float64) @ for_vectors).astype(np.float32)
        graph = Graph()
        products = [
            graph.product(graph.input(np.float32, None, len(weights)), weights)
            for weights in (for_hashes, projected)
        ]
        self._run = graph.compile(normalised_maximum(graph, graph.apply("Add", *products), maxout, norm))
        self._known: dict[int, np.ndarray] = {}

    def __call__(self, docs: list[Doc]) -> np.ndarray:
        """A row for each token of each Doc."""
        known = self._known = self._known if len(self._known) < _CACHED_WORDS else {}
        keys = np.concatenate([doc.to_array([ORTH, SHAPE]) for doc in docs])
        orths = keys[:, 0].tolist()
        if new := {orth: n for n, orth in enumerate(orths) if orth not in known}:
            known.update(zip(new, self._embed(keys[list(new.values())], docs[0].vocab.vectors), strict=True))
        return np.concatenate([known[orth] for orth in orths]).reshape(len(orths), -1)

    def _embed(self, keys: np.ndarray, vectors: Any) -> np.ndarray:
        hashed = [table.predict(column) for table, column in zip(self._tables, keys.T, strict=True)]
        rows = vectors.find(keys=keys[:, 0].tolist())
        return self._run(np.hstack(hashed), vectors.data[rows] * (rows >= 0)[:, None])


class _FastForward:
    """Trains with the stock code. Its networks are made on first use, and again when the weights change."""

    def __init__(self, stock: Model) -> None:
        self.stock = stock
        self._watched = named(stock, "maxout")[-1]
        self._made: tuple[np.ndarray, _Embeddings, Convolutions] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _FastForward, (self.stock,)

    def __call__(self, model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
        if is_train:
            self._made = None  # the weights are about to change in place
            return self.stock(docs, is_train)
        weights = self._watched.get_param("W")
        if not self._made or self._made[0] is not weights:
            embed, encode = self.stock.get_ref("embed"), self.stock.get_ref("encode")
            self._made = weights, _Embeddings(embed), Convolutions(encode)
        _, embeddings, convolutions = self._made
        rows, start = embeddings(docs), 0
        tensors = [np.empty((len(doc), rows.shape[1]), np.float32) for doc in docs]
        texts = []
        for doc, tensor in zip(docs, tensors, strict=True):
            texts += [(rows[start + a : start + b], tensor[a:b]) for a, b in pairwise(text_cuts(doc))]
            start += len(doc)
        convolutions.write(texts)
        return tensors, list


class FastTok2Vec(Model):
    """A model with the layers of ``stock``, so that it trains and saves alike, and a faster prediction."""

    def __init__(self, stock: Model) -> None:
        super().__init__(
            stock.name,
            _FastForward(stock),
            init=stock.init,
            layers=stock.layers,
            dims={name: stock.maybe_get_dim(name) for name in stock.dim_names},
            refs={name: stock.maybe_get_ref(name) for name in stock.ref_names},
        )
