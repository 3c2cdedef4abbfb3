"""GiNZA's eight convolutions over a text's embeddings, in eight-bit integers.

Each has a width of 3. Winograd's F(3, 3) gives a tile of three outputs for 5 matrix products instead of 9.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from thinc.api import Model

from ..quantised import Graph
from .chunks import batches

# Of the interpolation points that were tried, these magnify the errors of rounding least.
_POINTS = (-1.2, -0.4, 0.4, 1.2)
_PLANES = len(_POINTS) + 1
_TILE = _PLANES - 2
# thinc pads a text with 8 rows of zeros, which the layers change too. Only the nearest two feel the text.
_MARGIN = 2
_BLOCK_ROWS = 400  # as many as stay in the processor's cache
_NORM_EPSILON = 1e-8


class _Stretch(NamedTuple):
    """Rows that are convolved together: a text, or a part of a long one with its context."""

    rows: np.ndarray
    skipped: int
    """How many of the first rows are only context."""
    output: np.ndarray


class Convolutions:
    """Made from the weights of a ``MaxoutWindowEncoder``."""

    def __init__(self, encoder: Model) -> None:
        layers = list(zip(named(encoder, "maxout"), named(encoder, "layernorm"), strict=True))
        graph = Graph()
        rows, tiles = graph.input(np.float32, None, None), graph.input(np.int64, _PLANES, None)
        for maxout, norm in layers:
            pieces = _convolve(graph, graph.apply("Gather", rows, tiles), maxout.get_param("W"))
            rows = graph.apply("Add", rows, normalised_maximum(graph, pieces, maxout, norm))
        self._run = graph.compile(rows)
        self._reach = len(layers)

    def write(self, texts: Iterable[tuple[np.ndarray, np.ndarray]]) -> None:
        """Each text is its (tokens, width) embeddings, and an array of that shape for the result."""
        stretches = (stretch for rows, output in texts for stretch in self._stretches(rows, output))
        for block in batches(stretches, lambda stretch: len(stretch.rows), _BLOCK_ROWS):
            self._fill(block)

    def _stretches(self, rows: np.ndarray, output: np.ndarray) -> Iterator[_Stretch]:
        for start in range(0, len(rows), _BLOCK_ROWS):
            first, stop = max(0, start - self._reach), start + _BLOCK_ROWS
            yield _Stretch(rows[first : stop + self._reach], start - first, output[start:stop])

    def _fill(self, block: list[_Stretch]) -> None:
        """Each stretch has whole tiles to itself. The first tile is the padding beyond the margins."""
        counts = [-(-(len(stretch.rows) + 2 * _MARGIN) // _TILE) for stretch in block]
        bounds = np.cumsum([1, *counts])
        tiles = np.arange(bounds[-1]) * _TILE + np.arange(-1, _TILE + 1)[:, None]
        tiles[:, 0] = tiles[0, bounds[:-1]] = tiles[-1, bounds[1:] - 1] = 0
        rows = np.zeros((bounds[-1] * _TILE, block[0].rows.shape[1]), np.float32)
        starts = (bounds[:-1] * _TILE + _MARGIN).tolist()
        for start, stretch in zip(starts, block, strict=True):
            rows[start : start + len(stretch.rows)] = stretch.rows
        rows = self._run(rows, tiles)
        for start, stretch in zip(starts, block, strict=True):
            stretch.output[:] = rows[start + stretch.skipped :][: len(stretch.output)]


def named(model: Model, name: str) -> list[Model]:
    """The layers of one kind, in the order in which they run."""
    return [node for node in model.walk(order="dfs_pre") if node.name == name]


def normalised_maximum(graph: Graph, pieces: str, maxout: Model, norm: Model) -> str:
    """The rest of a maxout layer, after a product that gives each row's pieces one after the other."""
    bias = maxout.get_param("b").T
    largest = graph.maximum(graph.apply("Add", graph.reshape(pieces, -1, *bias.shape), bias), axis=1)
    return graph.layer_norm(largest, norm.get_param("G"), norm.get_param("b"), _NORM_EPSILON)


def _convolve(graph: Graph, planes: str, weights: np.ndarray) -> str:
    """From (planes, tiles, width), where plane j is row j - 1 of each tile, to (tiles, rows, outputs)."""
    width, pieces, _ = weights.shape
    taps = weights.reshape(width, pieces, 3, width).transpose(2, 3, 1, 0).reshape(3, -1)
    filters = (_powers(3) @ taps).reshape(_PLANES, width, pieces * width)
    mixed = graph.apply("MatMul", np.linalg.inv(_powers(_PLANES)).T, graph.reshape(planes, _PLANES, -1))
    levels, steps = graph.levels(graph.reshape(mixed, -1, width))
    products = map(graph.level_product, graph.split(levels, _PLANES, axis=0), filters, strict=True)
    by_tile = graph.reshape(graph.apply("Concat", *products, axis=1), -1, _PLANES, pieces * width)
    steps = graph.apply("Transpose", graph.reshape(steps, _PLANES, -1, 1), perm=[1, 2, 0])
    return graph.apply("MatMul", graph.apply("Mul", _powers(_TILE).T, steps), by_tile)


def _powers(count: int) -> np.ndarray:
    """Evaluates a polynomial of ``count`` coefficients at the points and at infinity."""
    return np.vstack([np.vander(_POINTS, count, increasing=True), np.eye(count)[-1]]).astype(np.float32)
