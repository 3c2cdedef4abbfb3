"""The probability that a dictionary word's span, entry and sense are all right."""

from collections.abc import Sequence

import numpy as np

from ..model.knowledge import Knowledge
from .protocol import Ranking
from .shared import DIGITS


def confidence_features(chances: Sequence[float], rankings: Sequence[Ranking]) -> np.ndarray:
    """(mentions, features), from the probability of each span and that of its best sense."""
    span = np.array(chances)
    sense = np.array([ranking.probability for ranking in rankings])
    is_open = np.array([len(ranking.scores) > 1 for ranking in rankings])
    odds = [_log_odds(span * sense), _log_odds(span), _log_odds(sense) * is_open]
    return np.stack([*odds, span * sense, is_open, np.ones(len(span))], axis=1)


def confidence(knowledge: Knowledge, chances: Sequence[float], rankings: Sequence[Ranking]) -> list[float]:
    """A logistic regression, fitted on plain text whose words are all labelled."""
    logits = confidence_features(chances, rankings) @ knowledge.arrays["confidence"]
    return (1 / (1 + np.exp(-logits))).round(DIGITS).tolist()


def _log_odds(probabilities: np.ndarray) -> np.ndarray:
    kept = np.clip(probabilities, 0.001, 0.999)
    return np.log(kept / (1 - kept))
