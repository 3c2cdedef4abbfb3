"""Letting the dictionary's knowledge of a word help the user's term of the same spelling.

The labelled examples show which of the user's senses goes with each sense of the dictionary. In a doubtful
context, the dictionary's probabilities are then translated into the user's senses, and multiplied in.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from zlib import crc32

import numpy as np

from ..finding.occurrences import Occurrence
from ..model.knowledge import bundled_jmdict, bundled_knowledge
from ..model.term import Term
from ..parsing.tokens import Tokens
from ..ranking.candidates import Question
from ..ranking.protocol import Ranker, Ranking
from ..ranking.shared import shared_ranker
from .dictionary_words import DictionaryWords

type DictionaryScores = Mapping[int, float]
"""The dictionary's probability of each of its senses, by a hash of the id."""

_KEYS, _FACTORS = "vote_keys", "vote_factors"
_SETTLED = 0.95  # the vote seldom overturns such an answer, and asking costs time


@cache
def _dictionary() -> DictionaryWords:
    inventory, knowledge = bundled_jmdict(), bundled_knowledge()
    return DictionaryWords(inventory, knowledge, shared_ranker(inventory, knowledge, encoder=None))


def listed_senses(tokens: Tokens, marks: Sequence[tuple[Occurrence, str]]) -> list[DictionaryScores]:
    """For each occurrence and its term's name. Empty where the dictionary lacks the word."""
    return [
        {crc32(sense.encode()): score for sense, score in ranked[1].scores} if ranked else {}
        for ranked in _dictionary().at_marks(tokens, marks)
    ]


def vote_arrays(
    listed: Sequence[DictionaryScores], labels: Sequence[int], n_senses: int
) -> dict[str, np.ndarray]:
    """A term's further arrays. It gets none unless the dictionary tells several senses of the word apart."""
    keys = sorted({key for own in listed for key in own})
    if len(keys) < 2:
        return {}
    scores = np.array([[own.get(key, 0.0) for key in keys] for own in listed])
    prior = (np.bincount(labels, minlength=n_senses) + 0.5) / (len(labels) + 0.5 * n_senses)
    together = scores.T @ np.eye(n_senses)[labels] + prior
    factors = together / together.sum(axis=1, keepdims=True) / prior
    return {_KEYS: np.array(keys, np.uint32), _FACTORS: factors.astype(np.float32)}


class VotedRanker:
    def __init__(self, ranker: Ranker[Sequence[Question]]) -> None:
        self._ranker = ranker

    def rank(self, tokens: Tokens, questions: Sequence[Question]) -> list[Ranking]:
        rankings = self._ranker.rank(tokens, questions)
        asked = {
            n: own.term
            for n, (_, own) in enumerate(questions)
            if own.term and _KEYS in own.term.arrays and rankings[n].score < _SETTLED
        }
        marks = [(questions[n][0], rankings[n].best.lemma) for n in asked]
        for n, listed in zip(asked, listed_senses(tokens, marks) if marks else [], strict=True):
            scores = _voted(dict(rankings[n].scores), asked[n], listed)
            best = next(option for option in questions[n][1].options if option.sense == scores[0][0])
            rankings[n] = rankings[n]._replace(best=best, scores=scores)
        return rankings


def _voted(
    scores: Mapping[str, float], term: Term, listed: DictionaryScores
) -> tuple[tuple[str, float], ...]:
    """A sense of the dictionary that no example had leaves the scores as they are."""
    known = np.array([listed.get(key, 0.0) for key in term.arrays[_KEYS].tolist()])
    factors = (1 + known @ (term.arrays[_FACTORS] - 1)).clip(0.001)
    weights = factors * [scores[sense.id] for sense in term.senses]
    pairs = zip((sense.id for sense in term.senses), (weights / weights.sum()).tolist(), strict=True)
    return tuple(sorted(pairs, key=lambda pair: -pair[1]))
