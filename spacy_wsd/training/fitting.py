"""From observed examples to the example graph and the predictor's arrays. Nothing is parsed here."""

from collections.abc import Container, Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..features.dense import unit
from ..features.sparse import COLLOCATION, IN_WINDOW
from ..features.views import Features
from ..learners import check_trainable, get_learner, get_method
from ..learners.base import UNLABELLED, Examples
from ..learners.graph import ExampleGraph
from ..learners.nearest import cosines, nearest_edges
from ..learners.overlap import overlap_edges
from ..model.settings import Settings
from ..model.term import Term, TermSense, centroid_arrays, classifier_arrays
from .observed import Observed

_NOVEL_SHARE = 0.04  # of the labelled examples, were each left out in turn
_NOVEL_SHARE_OF_SOLE_SENSE = 0.12  # more, since nothing else can show a doubt
# The cosine stays in this range: few examples say little, and repeated ones too much.
_NOVEL_BELOW = {True: (0.15, 0.32), False: (0.0, 0.3)}  # by whether the views are rich
_SOLE_SENSE_LIKENESS = 0.8
_SOLE_SENSE_NOVEL_BELOW = 0.55


class Fitted(NamedTuple):
    term: Term
    """Its senses have ids and counts only, and it has no forms."""
    graph: ExampleGraph


def fit_terms(
    observed: Mapping[str, Observed], settings: Settings, *, own: Container[str] = ()
) -> dict[str, Fitted]:
    """Each term needs a labelled example. All go to the learner in one call, which may batch them.

    ``own`` names the terms of which nothing is known but their examples. Their senses' shares are estimated.
    """
    fitted, keys, words = {}, {}, {}
    for name, seen in observed.items():
        senses = sorted({example.sense for example in seen.examples if example.sense is not None})
        label_of: dict[str | None, int] = {sense: label for label, sense in enumerate(senses)}
        labels = np.array([label_of.get(example.sense, UNLABELLED) for example in seen.examples])
        sparse, keys[name] = sparse_matrix(seen.features)
        chosen = _chosen(seen, sparse, labels, settings)
        sparse, dense = sparse[chosen], seen.features.dense[chosen]
        edges = _edges(sparse, dense, settings)
        known = labels != UNLABELLED
        counted = tuple(TermSense(sense, examples=int((labels == n).sum())) for n, sense in enumerate(senses))
        novelty = _novelty_arrays(seen.features.topic[known], labels[known], settings, is_own=name in own)
        term = Term(counted, arrays=novelty)
        fitted[name] = Fitted(term, ExampleGraph(seen.examples, chosen[edges]))
        if len(senses) > 1:
            flags = (keys[name] & IN_WINDOW) > 0, (keys[name] & COLLOCATION) > 0
            words[name] = Examples(sparse, dense, labels[chosen], edges, *flags, learns_shares=name in own)
    learned = _learn(list(words.values()), [keys[name] for name in words], settings) if words else []
    for name, arrays in zip(words, learned, strict=True):
        term, graph = fitted[name]
        fitted[name] = Fitted(Term(term.senses, arrays={**term.arrays, **arrays}), graph)
    return fitted


def _learn(words: list[Examples], keys: list[np.ndarray], settings: Settings) -> list[dict[str, np.ndarray]]:
    check_trainable(settings.method)
    classifiers = get_learner(settings.method).fit(words, seed=settings.seed)
    return list(map(classifier_arrays, classifiers, keys, strict=True))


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


def _novelty_arrays(
    topics: np.ndarray, labels: np.ndarray, settings: Settings, *, is_own: bool
) -> dict[str, np.ndarray]:
    sums = np.eye(labels.max() + 1, dtype=np.float32)[labels].T @ topics
    left_out = topics @ unit(sums).T
    left_out[np.arange(len(labels)), labels] = np.einsum("ij,ij->i", topics, unit(sums[labels] - topics))
    share = _NOVEL_SHARE if len(sums) > 1 else _NOVEL_SHARE_OF_SOLE_SENSE
    low, high = _NOVEL_BELOW[settings.rich]
    if is_own and len(sums) == 1:  # the more alike its examples are, the more alike a context must be
        high = np.clip(_SOLE_SENSE_LIKENESS * left_out.mean(), high, _SOLE_SENSE_NOVEL_BELOW)
    novel_below = np.clip(np.quantile(left_out.max(axis=1), share), low, high)
    return centroid_arrays(unit(sums), float(novel_below))
