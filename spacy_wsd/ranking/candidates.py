"""The senses that an occurrence may have, and their probabilities in its context."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from ..features.views import Features, encoded, encoded_glosses
from ..finding.occurrences import Occurrence
from ..model.core import Model
from ..model.term import Term
from ..parsing.tokens import Tokens
from .protocol import Option, Ranking

_SOLE_SENSE_IF_NOVEL = 0.4
_GLOSS_WEIGHT = 5.0
_SETTLED = 0.55  # the encoder seldom overturns a sense that is this likely, and it is slow
_GLOSSED = 0.2  # nor does it choose one that is this much less likely than the best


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

    @cached_property
    def _likely(self) -> np.ndarray:
        return np.flatnonzero(self.weights >= _GLOSSED * self.weights.max())

    @cached_property
    def likely_glosses(self) -> list[str]:
        return [self.options[n].gloss or self.options[n].paraphrase or "" for n in self._likely]

    def by_glosses(self, similarities: np.ndarray) -> Ranking:
        """``similarities`` are those of the context to ``likely_glosses``."""
        weights = self.weights.copy()
        weights[self._likely] *= np.exp(_GLOSS_WEIGHT * (similarities - similarities.mean()))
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


class ExampleRanker:
    """Ranks by each term's own classifier."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def rank(self, tokens: Tokens, questions: Sequence[Question]) -> list[Ranking]:
        return rank_candidates(self._model, tokens, questions)


def rank_candidates(model: Model, tokens: Tokens, questions: Sequence[Question]) -> list[Ranking]:
    """Features are computed in one batch, and only where they can matter."""
    settings = model.settings
    rankings = {n: own.without_context for n, (_, own) in enumerate(questions) if not own.term}
    asked: dict[Candidates, list[int]] = defaultdict(list)
    for n, (_, candidates) in enumerate(questions):
        if candidates.term:
            asked[candidates].append(n)
    row_of = {n: row for row, n in enumerate(chain.from_iterable(asked.values()))}
    if asked:
        views = replace(model.views, encoder=None) if settings.cascades else model.views
        features = views(tokens, [questions[n][0] for n in row_of])
        for candidates, numbers in asked.items():
            own = features.take(slice(row_of[numbers[0]], row_of[numbers[-1]] + 1))
            rankings.update(zip(numbers, candidates.by_examples(own, settings.method), strict=True))
    unsure = (
        n for n, ranking in rankings.items() if len(ranking.scores) > 1 and ranking.scores[0][1] < _SETTLED
    )
    if settings.encoder and (doubtful := [n for n in unsure if settings.cascades or n not in row_of]):
        vectors = dict(
            zip(doubtful, encoded(settings.encoder, tokens, [questions[n][0] for n in doubtful]), strict=True)
        )
        for n in vectors.keys() & row_of.keys():
            own = features.take([row_of[n]])
            own = own._replace(dense=np.hstack([own.dense, vectors.pop(n)[None]]))
            [rankings[n]] = questions[n][1].by_examples(own, settings.method)
        rankings |= _by_glosses(settings.encoder, questions, vectors)
    return [rankings[n] for n in range(len(questions))]


def _by_glosses(
    encoder: str, questions: Sequence[Question], vectors: dict[int, np.ndarray]
) -> dict[int, Ranking]:
    """The encoder puts a Japanese word near its English gloss."""
    glosses = encoded_glosses(encoder, [questions[n][1].likely_glosses for n in vectors]) if vectors else []
    return {n: questions[n][1].by_glosses(own @ vectors[n]) for n, own in zip(vectors, glosses, strict=True)}
