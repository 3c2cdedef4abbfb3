"""A word's example graph, laid out in the plane."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.manifold import TSNE

from ..learners.graph import Example, ExampleGraph
from ..learners.nearest import nearest_edges
from ..model.core import Model
from ..records import Record
from ..tagging.records import tag_records
from ..tagging.tagger import Tagger
from ..training.fitting import sparse_matrix
from ..training.observed import Observed, observe
from ..training.sample import rank
from .lines import Context, Line

MAX_NODES = 300
_FEWEST_NODES = 4
_WALK_STEPS = 2


class Node(NamedTuple):
    x: float
    y: float
    """From 0 to 1."""
    context: Context
    sense: str | None
    score: float | None
    """None for a labelled example."""


class Picture(NamedTuple):
    nodes: list[Node]
    edges: list[list[int]]
    n_stored: int | None
    """The size of the model's whole graph. None if the picture is of the input's sentences."""


def stored_picture(tagger: Tagger, term: str, graph: ExampleGraph) -> Picture | None:
    """The model's own graph, or a fair sample of it. Unlabelled examples get the model's answer."""
    kept = _sampled(graph.examples)
    drawn = graph.keeping(kept)
    if len(drawn.examples) < _FEWEST_NODES:
        return None
    records = [Record(example.text, example.start, example.end, term) for example in drawn.examples]
    answered = tag_records([tagger], records, only_marked=True)
    places = _layout(graph.edges, kept)
    nodes = [
        Node(
            x,
            y,
            Context.of(*example[:3]),
            example.sense or answer.sense,
            None if example.sense else answer.score,
        )
        for (x, y), example, (_, [answer]) in zip(places, drawn.examples, answered, strict=True)
    ]
    return Picture(nodes, drawn.edges.tolist(), len(graph.examples))


def input_picture(model: Model, word: str, lines: Sequence[Line]) -> Picture | None:
    """The graph that the model's features make of sentences of the input."""
    line_of = {line.context.example(): line for line in lines}
    if len(line_of) < _FEWEST_NODES:
        return None
    seen = Observed.join(list(observe(word, line_of, model.views)))
    # With ten neighbours each, a few dozen sentences would all be joined to one another.
    neighbours = int(np.clip(len(seen.examples) // 8, 2, 10))
    edges = nearest_edges(sparse_matrix(seen.features)[0], seen.features.dense, neighbours=neighbours)
    places = _layout(edges, np.ones(len(seen.examples), bool))
    nodes = [
        Node(x, y, line.context, line.sense, line.scores[0][1])
        for (x, y), line in zip(places, map(line_of.__getitem__, seen.examples), strict=True)
    ]
    return Picture(nodes, edges.tolist(), None)


def _sampled(examples: Sequence[Example]) -> np.ndarray:
    """A mask. Labelled examples have the first claim to half the places."""
    order = sorted(range(len(examples)), key=lambda n: rank(examples[n]))
    labelled = [n for n in order if examples[n].sense][: MAX_NODES // 2]
    kept = np.zeros(len(examples), bool)
    kept[list(dict.fromkeys([*labelled, *order]))[:MAX_NODES]] = True
    return kept


def _layout(edges: np.ndarray, kept: np.ndarray) -> list[list[float]]:
    """t-SNE of where short walks on the whole graph lead, so that a sample keeps the graph's shape."""
    joined = sparse.csr_array((np.ones(len(edges)), tuple(edges.T)), shape=(len(kept), len(kept)))
    joined = joined + joined.T + sparse.eye_array(len(kept))
    step = sparse.csr_array(joined / joined.sum(axis=1)[:, None])
    reach = step[np.flatnonzero(kept)]
    for _ in range(_WALK_STEPS - 1):
        reach = reach @ step
    overlap = (reach.sqrt() @ reach.sqrt().T).toarray()
    perplexity = min(30, len(overlap) / 3)
    tsne = TSNE(perplexity=perplexity, metric="precomputed", init="random", max_iter=500, random_state=0)
    places = tsne.fit_transform(np.sqrt(np.maximum(1 - overlap, 0))).astype(np.float64)
    places -= places.mean(axis=0)
    places = places @ np.linalg.svd(places, full_matrices=False)[2].T  # the longer side lies across the page
    return ((places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)).tolist()
