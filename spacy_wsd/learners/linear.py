"""What the learners built on scikit-learn's linear models share.

They differ only in which unlabelled examples they give a label. The same SVM is then fitted to the result.
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from .base import UNLABELLED, Classifier, Examples

# An SVM's decision values are not log odds. Scaled, they are roughly calibrated; no answer changes.
LOGITS_PER_MARGIN = 2.75


def features(word: Examples) -> csr_array:
    """The sparse features, then the dense ones."""
    joined = hstack([word.sparse, csr_array(word.dense)], format="csr", dtype=np.float64)
    # scikit-learn takes 32-bit indices only.
    indices = joined.indices.astype(np.int32), joined.indptr.astype(np.int32)
    return csr_array((joined.data, *indices), shape=joined.shape)


def guesser() -> LogisticRegression:
    """For labelling by confidence. At the default C, it would be sure only of the most frequent sense."""
    regression = LogisticRegression(solver="newton-cg", tol=1e-3)
    # scikit-learn 1.10 replaces C with its inverse, alpha.
    return regression.set_params(**{"alpha": 0.1} if "alpha" in regression.get_params() else {"C": 10})


def fit_labelled(estimator: Any, rows: csr_array, labels: np.ndarray) -> Any:
    labelled = labels != UNLABELLED
    return estimator.fit(rows[labelled], labels[labelled])


def fit_svm(word: Examples, labels: np.ndarray, *, seed: int) -> Classifier:
    machine = fit_labelled(LinearSVC(random_state=seed), features(word), labels)
    weights = LOGITS_PER_MARGIN * np.vstack([machine.coef_.T, machine.intercept_]).astype(np.float32)
    if word.senses == 2:  # scikit-learn keeps one column: the second sense against the first
        weights = np.hstack([-weights, weights]) / 2
    sparse, dense = np.split(weights[:-1], [word.sparse.shape[1]])
    return Classifier(sparse, dense, weights[-1])
