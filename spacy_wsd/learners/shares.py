"""How common each sense is, judged from the labels and from a classifier's logits for unlabelled text.

The constants were chosen on Tanaka words and idiom examples outside the benchmarks' test files.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from .base import UNLABELLED, Classifier, Examples

_EM_ROUNDS = 15
_FROM_LABELS = 0.05  # so that no sense's share falls to nothing
_MATCHING_ROUNDS = 6
_FEW_LABELS = 10  # beyond it, the contexts say enough, and the weight of the labels' shares falls quickly
_PRIOR_WEIGHT = 0.55
_LOPSIDED_PRIOR_WEIGHT = 0.35
_TEXT_PRIOR_WEIGHT = 0.8
# Each of these pairs some values of a quantity with the degrees, from 0 to 1, that they stand for.
_LOPSIDED_BY_SHARE = ((0.65, 0.78), (0, 1))
_MISMATCH_BY_DIVERGENCE = ((0.075, 0.3), (0, 1))
_CHOSEN_BY_DIVERGENCE = ((0.02, 0.1), (0, 1))
_CHOSEN_BY_SPREAD = ((0.1, 0.3), (1, 0))
_CHOSEN_BY_LABELS = ((10, 14, 30, 45), (0, 1, 1, 0))  # fewer are often even by chance; more need no help


class Balance(NamedTuple):
    """What the labels and the unlabelled text say of the senses' shares."""

    in_text: np.ndarray
    offsets: np.ndarray | float = 0.0
    """To be added to each sense's logit."""
    mismatch: float = 0.0
    """From 0 to 1: how clearly the labels are not in the text's proportions."""
    lopsided: float = 0.0
    """From 0 to 1: how far one sense dominates a term that has few labels."""


def find_balance(word: Examples, supervised: Classifier) -> Balance:
    """``supervised`` was fitted to the labels alone, and takes the senses to be about equally common."""
    is_open = word.labels == UNLABELLED
    labels = int((~is_open).sum())
    in_labels = np.bincount(word.labels[~is_open]) / labels
    if not word.learns_shares:
        return Balance(in_labels)
    scarcity = min(1, _FEW_LABELS / labels) ** 2
    prior = scarcity * np.log(in_labels)
    if not is_open.any():
        return Balance(in_labels, _PRIOR_WEIGHT * prior)
    # Sharpened logits keep the estimates nearer to a plain count of the answers.
    logits = supervised.units(word.sparse, word.dense)[is_open]
    in_text, divergence = estimated_shares(2 * logits, in_labels), _divergence(3 * logits, in_labels)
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
    mismatch = np.interp(divergence, *_MISMATCH_BY_DIVERGENCE)
    return Balance(in_text, offsets, float(mismatch), float(scarcity * lopsided))


def estimated_shares(logits: np.ndarray, labelled_shares: np.ndarray) -> np.ndarray:
    """Re-estimate the prior by EM, for a classifier that takes the senses to be equally common."""
    shares = np.full(len(labelled_shares), 1 / len(labelled_shares))
    for _ in range(_EM_ROUNDS):
        expected = softmax(logits + np.log(shares), axis=1).mean(axis=0)
        shares = (1 - _FROM_LABELS) * expected + _FROM_LABELS * labelled_shares
    return shares


def offsets_towards(logits: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """What to add to each sense's logit so that the mean probabilities come near ``shares``."""
    offsets = np.zeros(len(shares))
    for _ in range(_MATCHING_ROUNDS):
        offsets += np.log(shares / (softmax(logits + offsets, axis=1).mean(axis=0) + 1e-9))
    return offsets


def _divergence(logits: np.ndarray, labelled_shares: np.ndarray) -> float:
    """The Kullback-Leibler divergence of the text's mean probabilities from the labels' shares."""
    in_text = 0.98 * softmax(logits, axis=1).mean(axis=0) + 0.02 * labelled_shares
    return float(labelled_shares @ np.log(labelled_shares / in_text))
