"""The default: ridge regression that teaches itself, with its guesses diffused over the example graph.

The constants were chosen on Tanaka words and idiom examples outside the benchmarks' test files.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import softmax

from .adjacency import adjacency
from .base import UNLABELLED, Classifier, Examples
from .shares import find_balance, restraint

_PENALTY = 0.7
_MANY_LABELS = 60  # beyond it, the penalty grows with the square root of their number
_PENALTY_ON_GUESSES = 2.0
_MANY_GUESSES = 3000  # beyond it, that penalty grows in step, so that the solver needs no more iterations
_INTERCEPT = 0.16  # the constant feature is small, since a few labels say little of the senses' shares
_ROUNDS = 4
_FROM_NEIGHBOURS = 0.5
_DIFFUSION_STEPS = 6
_TRUST_BY_SHIFT = ((1.3, 2.5), (0.7, 0.25))  # unlabelled text of another kind is trusted less
_LOGITS_PER_UNIT = 8.3
_LOGITS_PER_TAUGHT_UNIT = 6.0  # less, since learning from its own guesses makes it too sure


class _Rows:
    """Feature rows about ``centre``, with a constant feature last. The sparse part is never filled in."""

    def __init__(self, sparse: csr_array, dense: np.ndarray, centre: np.ndarray, scale: float) -> None:
        self.sparse, self.dense, self.centre, self.scale = sparse, dense, centre, scale
        self._transposed = sparse.T

    def take(self, rows: np.ndarray) -> _Rows:
        return _Rows(self.sparse[rows], self.dense[rows], self.centre, self.scale)

    def classifier(self, weights: np.ndarray) -> Classifier:
        plain = weights[:-1] * self.scale
        split = self.sparse.shape[1]
        return Classifier(plain[:split], plain[split:], _INTERCEPT * weights[-1] - self.centre @ plain)

    def predict(self, weights: np.ndarray) -> np.ndarray:
        return self.classifier(weights).units(self.sparse, self.dense)

    def combine(self, amounts: np.ndarray) -> np.ndarray:
        """The rows summed with each column of ``amounts``: the transpose of ``predict``."""
        totals = amounts.sum(axis=0)
        sums = np.vstack([self._transposed @ amounts, self.dense.T @ amounts]) - np.outer(self.centre, totals)
        return np.vstack([sums * self.scale, _INTERCEPT * totals])

    def ridge(self, targets: np.ndarray, penalty: float) -> np.ndarray:
        """By conjugate gradients, whose cost is linear in the number of rows."""

        def product(flat: np.ndarray) -> np.ndarray:
            return self.predict(self.combine(flat.reshape(targets.shape))).ravel() + penalty * flat

        system = LinearOperator((targets.size, targets.size), product, dtype=np.float32)
        amounts, _ = cg(system, targets.ravel(), rtol=1e-3, maxiter=300)
        return self.combine(amounts.reshape(targets.shape))


def fit(words: Sequence[Examples], *, seed: int) -> list[Classifier]:
    return [_fit_word(word) for word in words]


def _fit_word(word: Examples) -> Classifier:
    known = np.flatnonzero(word.labels != UNLABELLED)
    targets = np.eye(word.senses, dtype=np.float32)[word.labels[known]] - 1 / word.senses
    penalty = _PENALTY * max(1, len(known) / _MANY_LABELS) ** 0.5
    alone = _standardised(word.sparse[known], word.dense[known])
    classifier = alone.classifier(_LOGITS_PER_UNIT * alone.ridge(targets, penalty))
    balance = find_balance(word, classifier)
    if len(known) < len(word.labels) and balance.lopsided < 1:
        rows = _standardised(word.sparse, word.dense)
        taught = _self_taught(word, rows, targets, penalty)
        trust = float(np.interp(_shift(rows.take(known), len(word.labels)), *_TRUST_BY_SHIFT))
        # Where a sense is rare, most guesses of it are wrong, and learning from them would spread it.
        classifier = classifier.blended(
            taught, trust * (1 - balance.lopsided) * restraint(word, classifier, taught)
        )
    return replace(classifier, bias=classifier.bias + balance.offsets)


def _self_taught(word: Examples, rows: _Rows, targets: np.ndarray, penalty: float) -> Classifier:
    is_open, graph = word.labels == UNLABELLED, adjacency(word)
    labelled = rows.take(np.flatnonzero(~is_open))
    weights = labelled.ridge(targets, penalty)
    for _ in range(_ROUNDS):
        logits = _LOGITS_PER_UNIT * _diffused(graph, rows.predict(weights))
        guesses = softmax(logits, axis=1) - 1 / word.senses
        guesses[~is_open] = targets
        weights = rows.ridge(guesses, _PENALTY_ON_GUESSES * max(1, len(guesses) / _MANY_GUESSES))
        weights += labelled.ridge(targets - labelled.predict(weights), penalty)
    return rows.classifier(_LOGITS_PER_TAUGHT_UNIT * weights)


def _standardised(sparse: csr_array, dense: np.ndarray) -> _Rows:
    """Centred, with a mean squared length of 1."""
    centre = np.concatenate([sparse.mean(axis=0), dense.mean(axis=0)]).astype(np.float32)
    squares = np.square(sparse.data).sum() + np.einsum("ij,ij->i", dense, dense).sum()
    variance = float(squares / len(dense) - centre @ centre)
    return _Rows(sparse, dense, centre, max(variance, 0.01) ** -0.5)


def _diffused(graph: csr_array, scores: np.ndarray) -> np.ndarray:
    pull = (_FROM_NEIGHBOURS / graph.sum(axis=1)).astype(np.float32)[:, None]
    diffused = scores
    for _ in range(_DIFFUSION_STEPS):
        diffused = (1 - _FROM_NEIGHBOURS) * scores + pull * (graph @ diffused).astype(np.float32)
    return diffused


def _shift(labelled: _Rows, total: int) -> float:
    """How far the labelled rows' mean is from the others': about 1 by chance, more across genres."""
    count = len(labelled.dense)
    offset = labelled.combine(np.full((count, 1), 1 / count, np.float32))[:-1]
    return float(np.square(offset).sum()) * count * total / (total - count)
