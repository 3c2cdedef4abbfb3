"""The ranker that all words share. It joins cue words, the parse, marks and a word's own classifier."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ..features.dense import WordVectors, ginza_vectors
from ..finding.words import softmax_within
from ..inventory.compiled import Inventory
from ..inventory.lexicon import UNKNOWN
from ..model.knowledge import Knowledge
from ..model.term import LITERAL
from ..parsing.tokens import Tokens
from .cue_matches import CueMatcher
from .encoder_vote import with_encoder
from .evidence import Evidence, gather_evidence
from .network import sense_logits
from .protocol import Option, Ranking
from .questions import LITERAL_ROW, Questions
from .topic_vote import TopicVote
from .wordnet_prior import WordNetPrior

DIGITS = 4
"""Probabilities are rounded to so many decimals."""


class Weighed(NamedTuple):
    probability: np.ndarray
    prior: np.ndarray
    """Both are of each option. The prior only tells their order without the context."""
    is_taught: np.ndarray
    is_novel: np.ndarray
    """Both are of each question."""


def sense_probabilities(knowledge: Knowledge, questions: Questions, seen: Evidence) -> np.ndarray:
    matches, question = seen.matches, questions.question
    logits = sense_logits(
        knowledge.ranker, matches.context, matches.words, seen.senses, seen.grammar, question
    )
    return softmax_within(question, logits.astype(np.float64))


class SharedRanker:
    def __init__(self, inventory: Inventory, knowledge: Knowledge, *, encoder: str | None = None) -> None:
        self._inventory = inventory
        self._knowledge = knowledge
        self._encoder = encoder
        self._matcher = cache(self._new_matcher)
        self._wordnet = WordNetPrior(inventory, knowledge.lexicon) if inventory.kind == "wordnet" else None
        self._topic = TopicVote(inventory) if inventory.kind != "jmdict" else None

    def _new_matcher(self, vectors: WordVectors) -> CueMatcher:
        return CueMatcher(self._inventory, self._knowledge.lexicon, vectors, self._knowledge.ranker["axes"])

    def rank(self, tokens: Tokens, questions: Questions) -> list[Ranking]:
        return self._rankings(questions, self.weigh(tokens, questions)) if len(questions.word) else []

    def weigh(self, tokens: Tokens, questions: Questions) -> Weighed:
        """Evidence is gathered only where there is a choice."""
        count, is_open = len(questions.row), questions.is_open
        weighed = Weighed(np.ones(count), np.ones(count), *np.zeros((2, len(is_open)), bool))
        if is_open.any():
            own, options = self._weigh_open(tokens, questions.take(is_open)), is_open[questions.question]
            weighed.probability[options], weighed.prior[options] = own.probability, own.prior
            weighed.is_taught[is_open], weighed.is_novel[is_open] = own.is_taught, own.is_novel
        return weighed

    def _weigh_open(self, tokens: Tokens, questions: Questions) -> Weighed:
        inventory, knowledge = self._inventory, self._knowledge
        lexicon, classifiers = knowledge.lexicon, knowledge.classifiers
        shares = self._wordnet(tokens, questions) if self._wordnet else None
        matcher = self._matcher(ginza_vectors(tokens))
        seen = gather_evidence(tokens, questions, inventory, lexicon, classifiers, matcher, shares)
        probability = sense_probabilities(knowledge, questions, seen)
        if self._topic:
            probability = self._topic(tokens, questions, probability)
        if self._encoder:
            probability = with_encoder(self._encoder, tokens, questions, probability, inventory, knowledge)
        if shares is None:
            shares = lexicon.shares(questions.word[questions.question], questions.key)
        position = np.maximum(questions.row - inventory.sense_bounds[questions.entry], 0) + 1
        has = seen.column != UNKNOWN
        is_taught = questions.maximum(has)
        is_familiar = questions.maximum(has & (seen.cosine >= classifiers.novel_below[seen.column]))
        return Weighed(
            probability,
            (shares + 0.001 / position) * questions.chance**0.5,
            is_taught,
            is_taught & ~is_familiar,
        )

    def _rankings(self, questions: Questions, weighed: Weighed) -> list[Ranking]:
        order = np.lexsort((-weighed.probability, questions.question))
        heads, bounds = questions.bounds[:-1], questions.bounds.tolist()
        scores = list(
            zip(
                self._ids(questions.row[order]),
                weighed.probability[order].round(DIGITS).tolist(),
                strict=True,
            )
        )
        commonest = self._ids(questions.row[np.lexsort((-weighed.prior, questions.question))[heads]])
        columns = (
            self.options(questions, order[heads]),
            commonest,
            weighed.is_taught.tolist(),
            weighed.is_novel.tolist(),
        )
        return [
            Ranking(best, tuple(scores[low:high]), "examples" if is_taught else "dictionary", usual, is_novel)
            for best, usual, is_taught, is_novel, low, high in zip(*columns, bounds, bounds[1:], strict=False)
        ]

    def _ids(self, rows: np.ndarray) -> list[str]:
        ids = self._inventory.ids.take(np.maximum(rows, 0))
        for n in np.flatnonzero(rows == LITERAL_ROW).tolist():
            ids[n] = LITERAL
        return ids

    def options(self, questions: Questions, chosen: np.ndarray) -> list[Option]:
        """Some of the options, as users see them."""
        inventory, lexicon = self._inventory, self._knowledge.lexicon
        rows, spelling, reading = questions.row[chosen], questions.spelling[chosen], questions.reading[chosen]
        is_sense, listed = rows != LITERAL_ROW, lexicon.sense_rows(questions.key[chosen])
        lemmas = _either(inventory.forms.where(spelling), inventory.headwords.take(questions.entry[chosen]))
        paraphrases = _either(lexicon.paraphrases.where(listed), inventory.paraphrases.where(rows))
        glosses, readings = (
            inventory.glosses.where(rows),
            inventory.forms.where(np.where(is_sense, reading, -1)),
        )
        return list(map(Option, lemmas, self._ids(rows), glosses, readings, paraphrases, strict=False))


shared_ranker = lru_cache(4)(SharedRanker)
"""The tables that a ranker prepares are made once for each inventory."""


def _either[T](first: list[str | None], second: list[T]) -> list[str | T]:
    return [one or other for one, other in zip(first, second, strict=True)]
