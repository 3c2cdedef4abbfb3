"""From observed examples to the example graph and the predictor's arrays. Nothing is parsed here."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..features.dense import unit
from ..features.sparse import COLLOCATION, IN_WINDOW
from ..features.views import Features
from ..graph.nearest import cosines, nearest_edges
from ..graph.overlap import overlap_edges
from ..graph.store import ExampleGraph
from ..learners import get_learner, get_method
from ..learners.base import UNLABELLED, Examples
from .observing import Observed
from .settings import Settings
from .term import Term, TermSense, centroid_arrays, classifier_arrays

_NOVEL_SHARE = 0.04  # of the labelled examples, were each left out in turn
_NOVEL_BELOW = (
    0.0,
    0.3,
)  # the cosine stays in this range: few examples say little, and repeated ones too much


class Fitted(NamedTuple):
    term: Term
    """Its senses have ids and counts only, and it has no forms."""
    graph: ExampleGraph


def fit_terms(observed: Mapping[str, Observed], settings: Settings) -> dict[str, Fitted]:
    """Each term needs a labelled example. All go to the learner in one call, which may batch them."""
    fitted, keys, words = {}, {}, {}
    for name, seen in observed.items():
        senses = sorted({example.sense for example in seen.examples if example.sense is not None})
        label_of = {sense: label for label, sense in enumerate(senses)}
        labels = np.array([label_of.get(example.sense, UNLABELLED) for example in seen.examples])  # type: ignore[arg-type]
        sparse, keys[name] = sparse_matrix(seen.features)
        chosen = _chosen(seen, sparse, labels, settings)
        sparse, dense = sparse[chosen], seen.features.dense[chosen]
        edges = _edges(sparse, dense, settings)
        known = labels != UNLABELLED
        counted = tuple(TermSense(sense, examples=int((labels == n).sum())) for sense, n in label_of.items())
        term = Term(counted, arrays=_novelty_arrays(seen.features.topic[known], labels[known]))
        fitted[name] = Fitted(term, ExampleGraph(seen.examples, chosen[edges]))
        if len(senses) > 1:
            flags = (keys[name] & IN_WINDOW) > 0, (keys[name] & COLLOCATION) > 0
            words[name] = Examples(sparse, dense, labels[chosen], edges, *flags)
    classifiers = get_learner(settings.method).fit(list(words.values()), seed=settings.seed) if words else []
    for name, classifier in zip(words, classifiers, strict=True):
        term, graph = fitted[name]
        arrays = {**term.arrays, **classifier_arrays(classifier, keys[name])}
        fitted[name] = Fitted(Term(term.senses, arrays=arrays), graph)
    return fitted


def sparse_matrix(features: Features) -> tuple[csr_array, np.ndarray]:
    """A column for each distinct key, and those keys in order."""
    rows, slots = np.nonzero(features.keys)
    keys, columns = np.unique(features.keys[rows, slots], return_inverse=True)
    shape = len(features.keys), len(keys)
    return csr_array((features.values[rows, slots], (rows, columns)), shape), keys


def _chosen(seen: Observed, sparse: csr_array, labels: np.ndarray, settings: Settings) -> np.ndarray:
    """The rows that the learner gets."""
    unlabelled = np.flatnonzero(labels == UNLABELLED)
    if settings.select == "all" or len(unlabelled) <= settings.keep:
        return np.arange(len(labels))
    labelled = np.flatnonzero(labels != UNLABELLED)
    if settings.select == "random":
        closeness = np.random.default_rng(settings.seed).random(len(unlabelled))
    else:
        guides = np.flatnonzero([example.guide for example in seen.examples])
        blocks = cosines(sparse, seen.features.dense, unlabelled, guides if len(guides) else labelled)
        closeness = np.concatenate([block.max(axis=1) for block in blocks])
    return np.union1d(labelled, unlabelled[np.argsort(-closeness, kind="stable")[: settings.keep]])


def _edges(sparse: csr_array, dense: np.ndarray, settings: Settings) -> np.ndarray:
    if get_method(settings.method).graph == "nearest":
        return nearest_edges(sparse, dense)
    return overlap_edges(sparse, measure=settings.measure, threshold=settings.edge_threshold)


def _novelty_arrays(topics: np.ndarray, labels: np.ndarray) -> dict[str, np.ndarray]:
    sums = np.eye(labels.max() + 1, dtype=np.float32)[labels].T @ topics
    left_out = topics @ unit(sums).T
    left_out[np.arange(len(labels)), labels] = np.einsum("ij,ij->i", topics, unit(sums[labels] - topics))
    novel_below = np.clip(np.quantile(left_out.max(axis=1), _NOVEL_SHARE), *_NOVEL_BELOW)
    return centroid_arrays(unit(sums), float(novel_below))
