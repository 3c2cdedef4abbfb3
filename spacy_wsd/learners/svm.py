"""The paper's baseline: a linear support vector machine on the labelled examples alone."""

from collections.abc import Sequence

from sklearn.svm import LinearSVC

from .base import Classifier, Examples
from .linear import features, fit_labelled, to_classifier

# Decision values are not log odds. Scaled, they are roughly calibrated; no answer changes.
LOGITS_PER_MARGIN = 3.0


def fit(words: Sequence[Examples], *, seed: int) -> list[Classifier]:
    return [_fit_word(word, seed) for word in words]


def _fit_word(word: Examples, seed: int) -> Classifier:
    machine = fit_labelled(LinearSVC(random_state=seed), features(word), word.labels)
    return to_classifier(machine, word, scale=LOGITS_PER_MARGIN)
