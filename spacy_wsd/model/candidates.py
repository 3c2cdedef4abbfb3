"""The senses that an occurrence may have, and their probabilities in its context."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..features.occurrences import Occurrence
from ..features.tokens import Tokens
from ..features.views import Features, encoded, encoded_glosses
from .core import Model
from .term import Term

_SOLE_SENSE_IF_NOVEL = 0.4
_GLOSS_WEIGHT = 8.0
_SETTLED = 0.9  # a sense that is this likely beforehand is not worth encoding the glosses for


class Option(NamedTuple):
    lemma: str
    sense: str
    gloss: str | None
    reading: str | None
    paraphrase: str | None


class Ranking(NamedTuple):
    best: Option
    scores: tuple[tuple[str, float], ...]
    basis: str
    commonest: str
    novel: bool = False
    familiarity: float = 0.0


@dataclass(frozen=True, eq=False)
class Candidates:
    options: Sequence[Option]
    weights: np.ndarray
    """The probability of each before the context is seen, up to a factor."""
    term: Term | None = None
    """One with examples. Its senses are the first options, and its probabilities multiply their weights."""

    @cached_property
    def ids(self) -> np.ndarray:
        return np.array([option.sense for option in self.options], object)

    @cached_property
    def commonest(self) -> str:
        weights = self.weights[: len(self.term.senses)] * self.term.prior if self.term else self.weights
        return self.options[int(weights.argmax())].sense

    @cached_property
    def without_context(self) -> Ranking:
        return self._rankings(self.weights[None], "dictionary", [False], [0.0])[0]

    def by_examples(self, features: Features, method: str) -> list[Ranking]:
        assert self.term
        weights = np.repeat(self.weights[None], len(features.keys), axis=0)
        weights[:, : len(self.term.senses)] *= self.term.probabilities(features, method)
        familiarity = self.term.familiarity(features).tolist()
        novel = [value < self.term.novel_below for value in familiarity]
        return self._rankings(weights, "examples", novel, familiarity)

    def by_glosses(self, similarities: np.ndarray) -> Ranking:
        weights = self.weights * np.exp(_GLOSS_WEIGHT * similarities)
        return self._rankings(weights[None], "dictionary", [False], [0.0])[0]

    def _rankings(
        self, weights: np.ndarray, basis: str, novel: list[bool], familiar: list[float]
    ) -> list[Ranking]:
        order = (-weights).argsort(axis=1, kind="stable")
        weights = -np.sort(-weights, axis=1)
        probabilities = weights / weights.sum(axis=1, keepdims=True)
        if len(self.options) == 1:  # there is no other sense to take the doubt
            probabilities[novel] = _SOLE_SENSE_IF_NOVEL
        rows = zip(
            order[:, 0].tolist(),
            self.ids[order].tolist(),
            probabilities.tolist(),
            novel,
            familiar,
            strict=True,
        )
        return [
            Ranking(
                self.options[best],
                tuple(zip(ids, scores, strict=True)),
                basis,
                self.commonest,
                is_novel,
                familiarity,
            )
            for best, ids, scores, is_novel, familiarity in rows
        ]


Question = tuple[Occurrence, Candidates]


def rank_candidates(model: Model, tokens: Tokens, questions: Sequence[Question]) -> list[Ranking]:
    """Features are computed in one batch, and only where they can matter."""
    asked: dict[Candidates, list[int]] = defaultdict(list)
    rankings: dict[int, Ranking] = {}
    for n, (_, candidates) in enumerate(questions):
        if candidates.term:
            asked[candidates].append(n)
        else:
            rankings[n] = candidates.without_context
    encoder = model.settings.encoder
    doubtful = [n for n, ranking in rankings.items() if ranking.scores[0][1] < _SETTLED] if encoder else []
    if asked:
        features = model.views(tokens, [questions[n][0] for numbers in asked.values() for n in numbers])
        start = 0
        for candidates, numbers in asked.items():
            own = features.take(slice(start, start := start + len(numbers)))
            rankings.update(zip(numbers, candidates.by_examples(own, model.settings.method), strict=True))
    if encoder and doubtful:
        targets = encoded(encoder, tokens, [questions[n][0] for n in doubtful])
        glosses = [
            [option.gloss or option.paraphrase or "" for option in questions[n][1].options] for n in doubtful
        ]
        for n, target, vectors in zip(doubtful, targets, encoded_glosses(encoder, glosses), strict=True):
            rankings[n] = questions[n][1].by_glosses(vectors @ target)
    return [rankings[n] for n in range(len(questions))]
