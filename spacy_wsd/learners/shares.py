"""How common each sense is in unlabelled text, judged from a classifier's logits for it."""

import numpy as np
from scipy.special import softmax

_ROUNDS = 15
_FROM_LABELS = 0.05  # so that no sense's share falls to nothing
_MATCHING_ROUNDS = 6


def estimated_shares(logits: np.ndarray, labelled_shares: np.ndarray) -> np.ndarray:
    """Re-estimate the prior by EM, for a classifier that takes the senses to be equally common."""
    shares = np.full(len(labelled_shares), 1 / len(labelled_shares))
    for _ in range(_ROUNDS):
        expected = softmax(logits + np.log(shares), axis=1).mean(axis=0)
        shares = (1 - _FROM_LABELS) * expected + _FROM_LABELS * labelled_shares
    return shares


def offsets_towards(logits: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """What to add to each sense's logit so that the mean probabilities come near ``shares``."""
    offsets = np.zeros(len(shares))
    for _ in range(_MATCHING_ROUNDS):
        offsets += np.log(shares / (softmax(logits + offsets, axis=1).mean(axis=0) + 1e-9))
    return offsets


def divergence(logits: np.ndarray, labelled_shares: np.ndarray) -> float:
    """The Kullback-Leibler divergence of the text's mean probabilities from the labels' shares."""
    in_text = 0.98 * softmax(logits, axis=1).mean(axis=0) + 0.02 * labelled_shares
    return float(labelled_shares @ np.log(labelled_shares / in_text))
