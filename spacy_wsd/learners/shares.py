"""How common each sense is, judged from the labels and from a classifier's logits for unlabelled text.

The constants were chosen on Tanaka words and idiom examples outside the benchmarks' test files.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import rel_entr, softmax

from .base import UNLABELLED, Classifier, Examples

_EM_ROUNDS = 15
_FROM_LABELS = 0.05  # so that no sense's share falls to nothing
_FEW_LABELS = 10  # beyond it, the contexts say enough, and the weight of the labels' shares falls quickly
_PRIOR_WEIGHT = 0.55
_LOPSIDED_PRIOR_WEIGHT = 0.35
_TEXT_PRIOR_WEIGHT = 0.8
# Each of these pairs some values of a quantity with the degrees, from 0 to 1, that they stand for.
_LOPSIDED_BY_SHARE = ((0.65, 0.78), (0, 1))
_RESTRAINT_BY_GROWTH = ((0.15, 0.5), (1, 0))  # the logarithm of a ratio
_CHOSEN_BY_DIVERGENCE = ((0.02, 0.1), (0, 1))
_CHOSEN_BY_SPREAD = ((0.1, 0.3), (1, 0))
_CHOSEN_BY_LABELS = ((10, 14, 30, 45), (0, 1, 1, 0))  # fewer are often even by chance; more need no help


class Balance(NamedTuple):
    """What the labels and the unlabelled text say of the senses' shares."""

    offsets: np.ndarray | float = 0.0
    """To be added to each sense's logit."""
    lopsided: float = 0.0
    """From 0 to 1: how far one sense dominates a term that has few labels."""


def find_balance(word: Examples, supervised: Classifier) -> Balance:
    """``supervised`` was fitted to the labels alone, and takes the senses to be about equally common."""
    is_open = word.labels == UNLABELLED
    labels = int((~is_open).sum())
    in_labels = np.bincount(word.labels[~is_open]) / labels
    if not word.learns_shares:
        return Balance()
    scarcity = min(1, _FEW_LABELS / labels) ** 2
    prior = scarcity * np.log(in_labels)
    if not is_open.any():
        return Balance(_PRIOR_WEIGHT * prior)
    logits = supervised.units(word.sparse, word.dense)[is_open]
    in_text = estimated_shares(2 * logits, in_labels)  # sharpened, so that EM stays nearer to a plain count
    divergence = rel_entr(in_labels, _answered_shares(word, supervised)).sum()
    top = in_labels.argmax()
    lopsided = np.interp(0.7 * in_labels[top] + 0.3 * in_text[top], *_LOPSIDED_BY_SHARE)
    # Even labels of uneven text were chosen, and only the text can tell the shares.
    chosen = (
        np.interp(divergence, *_CHOSEN_BY_DIVERGENCE)
        * np.interp(np.ptp(in_labels), *_CHOSEN_BY_SPREAD)
        * np.interp(labels, *_CHOSEN_BY_LABELS)
    )
    offsets = (_PRIOR_WEIGHT + _LOPSIDED_PRIOR_WEIGHT * lopsided) * prior
    offsets += _TEXT_PRIOR_WEIGHT * chosen * np.log(estimated_shares(logits, in_labels) / in_labels)
    return Balance(offsets, float(scarcity * lopsided))


def estimated_shares(logits: np.ndarray, labelled_shares: np.ndarray) -> np.ndarray:
    """Re-estimate the prior by EM, for a classifier that takes the senses to be equally common."""
    shares = np.full(len(labelled_shares), 1 / len(labelled_shares))
    for _ in range(_EM_ROUNDS):
        expected = softmax(logits + np.log(shares), axis=1).mean(axis=0)
        shares = (1 - _FROM_LABELS) * expected + _FROM_LABELS * labelled_shares
    return shares


def restraint(word: Examples, supervised: Classifier, taught: Classifier) -> float:
    """From 1 down to 0, the more that learning from its own guesses has spread the rarer senses."""
    if not word.learns_shares:
        return 1.0
    before, after = _answered_shares(word, supervised), _answered_shares(word, taught)
    top = before.argmax()
    return float(np.interp(np.log((1 - after[top]) / (1 - before[top])), *_RESTRAINT_BY_GROWTH))


def _answered_shares(word: Examples, classifier: Classifier) -> np.ndarray:
    """Nearly the share of the unlabelled rows that it gives to each sense, but never 0."""
    is_open = word.labels == UNLABELLED
    logits = classifier.units(word.sparse, word.dense)[is_open]
    in_labels = np.bincount(word.labels[~is_open]) / (~is_open).sum()
    return 0.98 * softmax(3 * logits, axis=1).mean(axis=0) + 0.02 * in_labels
