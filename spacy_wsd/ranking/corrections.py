"""Dictionary words whose examples leave out a common sense, as a user's first corrections do."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..features.views import Features
from ..model.term import Term
from .candidates import Candidates, Option, Ranking

_COMMON = 0.25  # of a word's uses
_FAMILIAR = 0.35  # one use in six of another sense is this like a few examples
_FAMILIAR_SPREAD = 0.05
_WORTH_EXAMPLES = 8  # what the dictionary says counts as this many


@dataclass(frozen=True, eq=False, kw_only=True)
class Corrected(Candidates):
    """The senses with examples win in contexts like theirs, and more widely the more examples there are."""

    before: np.ndarray
    """Each option's probability had there been no examples."""

    def by_examples(self, features: Features, method: str) -> list[Ranking]:
        return [self._mixed(ranking) for ranking in super().by_examples(features, method)]

    def _mixed(self, ranking: Ranking) -> Ranking:
        assert self.term
        examples = _examples(self.term, self.options)
        scores = dict(ranking.scores)
        learned = np.array([scores[option.sense] for option in self.options]) * (examples > 0)
        unfamiliar = expit((_FAMILIAR - ranking.familiarity) / _FAMILIAR_SPREAD)
        rest = self.before * (examples == 0) * unfamiliar / (1 + examples.sum() / _WORTH_EXAMPLES)
        mixed = Candidates(self.options, rest + (1 - rest.sum()) * learned / learned.sum()).without_context
        return ranking._replace(best=mixed.best, scores=mixed.scores)


def _examples(term: Term, options: Sequence[Option]) -> np.ndarray:
    return np.array([sense.examples for sense in term.senses] + [0] * (len(options) - len(term.senses)))


def with_examples(
    options: Sequence[Option], weights: np.ndarray, term: Term, alone: dict[str, float]
) -> Candidates:
    """``alone`` has each sense's probability by the inventory, for a term that has no shares."""
    before = np.array([alone.get(option.sense, 0.0) for option in options])
    if any(sense.share for sense in term.senses):
        before = weights * np.append(term.prior, np.ones(len(options) - len(term.senses)))
        before /= before.sum()
    examples = _examples(term, options)
    if before[examples == 0].sum() < _COMMON or not weights[examples > 0].any():
        return Candidates(options, weights, term)
    return Corrected(options, weights, term, before=before)
