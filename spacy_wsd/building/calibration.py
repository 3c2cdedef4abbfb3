"""Fitting the score of a dictionary word to how often all of its answer is right."""

import logging
from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from ..inventory.compiled import Inventory
from ..inventory.entries import sense_key
from ..model.knowledge import Knowledge
from ..parsing.tokens import Tokens
from ..ranking.confidence import confidence_features
from ..ranking.shared import SharedRanker
from ..tagging.dictionary_words import DictionaryWords
from .labelled import LabelledText

logger = logging.getLogger(__name__)

type HeldOut = tuple[Knowledge, Tokens, Sequence[tuple[int, LabelledText]]]
"""Knowledge, and parsed texts that it has not seen, in which every word is labelled."""


def fit_confidence(jmdict: Inventory, trials: Iterable[HeldOut]) -> np.ndarray:
    taggers: dict[Knowledge, DictionaryWords] = {}
    mentions, outcomes = [], []
    for knowledge, tokens, texts in trials:
        if knowledge not in taggers:
            taggers[knowledge] = DictionaryWords(jmdict, knowledge, SharedRanker(jmdict, knowledge))
        right = {
            (doc, label.start, key)
            for doc, text in texts
            for whole in text.labels
            for label in (whole, *whole.parts)
            for key in label.senses
        }
        optional = {(doc, at) for doc, text in texts for span in text.optional for at in range(*span)}
        for found in taggers[knowledge].uncalibrated(tokens):
            if (place := (int(tokens.doc[found.at.first]), found.at.start)) not in optional:
                mentions.append(found)
                outcomes.append((*place, sense_key(found.ranking.best.sense)) in right)
    logger.info(
        "Precision in cross-validation: %.1f%% of %d mentions.", 100 * np.mean(outcomes), len(outcomes)
    )
    features = confidence_features([each.chance for each in mentions], [each.ranking for each in mentions])
    return LogisticRegression(fit_intercept=False, max_iter=1000).fit(features, outcomes).coef_[0]
