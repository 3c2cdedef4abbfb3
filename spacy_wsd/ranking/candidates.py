"""The senses that an occurrence may have, and their probabilities in its context."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from ..features.views import Features
from ..finding.occurrences import Occurrence
from ..model.core import Model
from ..model.term import Term
from ..parsing.tokens import Tokens
from .protocol import Option, Ranking

_SOLE_SENSE_IF_NOVEL = 0.4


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
        """Features are computed in one batch, and only for the terms that have examples."""
        rankings = {n: own.without_context for n, (_, own) in enumerate(questions) if not own.term}
        asked: dict[Candidates, list[int]] = defaultdict(list)
        for n, (_, candidates) in enumerate(questions):
            if candidates.term:
                asked[candidates].append(n)
        row_of = {n: row for row, n in enumerate(chain.from_iterable(asked.values()))}
        if asked:
            features = self._model.views(tokens, [questions[n][0] for n in row_of])
            for candidates, numbers in asked.items():
                own = features.take(slice(row_of[numbers[0]], row_of[numbers[-1]] + 1))
                rankings.update(
                    zip(numbers, candidates.by_examples(own, self._model.settings.method), strict=True)
                )
        return [rankings[n] for n in range(len(questions))]
