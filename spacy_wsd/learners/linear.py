"""What the learners built on scikit-learn's linear models share."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import LogisticRegression

from .base import UNLABELLED, Classifier, Examples


def features(word: Examples) -> csr_array:
    """The sparse features, then the dense ones."""
    joined = hstack([word.sparse, csr_array(word.dense)], format="csr", dtype=np.float64)
    # scikit-learn takes 32-bit indices only.
    indices = joined.indices.astype(np.int32), joined.indptr.astype(np.int32)
    return csr_array((joined.data, *indices), shape=joined.shape)


def logistic_regression() -> LogisticRegression:
    # The default C of 1 pulls a few dozen examples too far towards the most frequent sense.
    return LogisticRegression(C=10, solver="newton-cg", tol=1e-3)


def fit_labelled(estimator: Any, rows: csr_array, labels: np.ndarray) -> Any:
    labelled = labels != UNLABELLED
    return estimator.fit(rows[labelled], labels[labelled])


def to_classifier(estimator: Any, word: Examples, *, scale: float = 1.0) -> Classifier:
    """A classifier whose logits are ``scale`` times the decision values of an estimator on ``features``."""
    weights = scale * np.vstack([estimator.coef_.T, estimator.intercept_])
    if word.senses == 2:  # scikit-learn keeps one column: the second sense against the first
        weights = np.hstack([-weights, weights]) / 2
    sparse, dense = np.split(weights[:-1].astype(np.float32), [word.sparse.shape[1]])
    return Classifier(sparse, dense, weights[-1].astype(np.float32))


def fit_expanded(word: Examples, labels: np.ndarray) -> Classifier:
    """Logistic regression on the word's own labels and those that a method has added."""
    return to_classifier(fit_labelled(logistic_regression(), features(word), labels), word)
