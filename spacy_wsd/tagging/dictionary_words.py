"""Finding and ranking the words of a model's inventory."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..finding.index import FormIndex
from ..finding.lattice import best_spans, probabilities
from ..finding.marks import marked_proposals
from ..finding.occurrences import Occurrence
from ..finding.proposals import Proposals
from ..finding.split_idioms import split_idioms
from ..finding.words import Lattice
from ..inventory.columns import firsts
from ..inventory.compiled import Inventory
from ..model.knowledge import Knowledge
from ..model.term import LITERAL
from ..parsing.tokens import Tokens
from ..ranking.confidence import confidence
from ..ranking.protocol import Ranked, Ranker, Ranking
from ..ranking.questions import Questions, ask_apart, ask_spans, doubtful_phrases

form_index = lru_cache(4)(FormIndex)

_SPLIT_CHANCE = 0.8  # that a split idiom is meant, before the context is read
_BARRED = -50.0


class FoundWord(NamedTuple):
    at: Occurrence
    ranking: Ranking
    chance: float
    """The probability that the span is a mention."""


class DictionaryWords:
    def __init__(self, inventory: Inventory, knowledge: Knowledge, ranker: Ranker[Questions]) -> None:
        self.index = form_index(inventory)
        self._knowledge = knowledge
        self._ranker = ranker

    def lattice(self, tokens: Tokens) -> Lattice:
        return Lattice(tokens, self.index, self._knowledge.lexicon)

    def find(self, tokens: Tokens) -> list[Ranked]:
        """Every word and expression, in text order, with the probability that all of its answer is right."""
        found = self.uncalibrated(tokens)
        scores = confidence(
            self._knowledge, [each.chance for each in found], [each.ranking for each in found]
        )
        return [
            (each.at, each.ranking._replace(confidence=score))
            for each, score in zip(found, scores, strict=True)
        ]

    def uncalibrated(self, tokens: Tokens) -> list[FoundWord]:
        """Phrases that may be literal are ranked first, since the words of those that are must be found."""
        lattice = self.lattice(tokens)
        found, span = lattice.found, lattice.found.span
        if not len(span):
            return []
        scores = lattice.scores(found, self._knowledge.finder_weights)
        chances = np.bincount(span, probabilities(found, scores))
        phrases = self._ranked(lattice, scores, doubtful_phrases(lattice, chances), chances)
        splits = list(split_idioms(lattice))
        rankings = self._ranked_apart(lattice, splits)
        phrases += [FoundWord(at, ranking, 1.0) for (at, _), ranking in zip(splits, rankings, strict=True)]
        idioms, is_barred = self._idioms(lattice, phrases)
        if is_barred.any():
            scores = np.where(is_barred, _BARRED, scores)
            chances = np.bincount(span, probabilities(found, scores))
        heads = firsts(span)
        words = self._ranked(
            lattice, scores, best_spans(found.start[heads], found.end[heads], chances), chances, literal=False
        )
        return sorted(idioms + words, key=lambda each: (each.at.first, each.at.start))

    def _idioms(self, lattice: Lattice, phrases: Sequence[FoundWord]) -> tuple[list[FoundWord], np.ndarray]:
        """The phrases that are not literal, and which proposals they and the literal ones rule out."""
        found, idioms = lattice.found, []
        is_barred = np.zeros(len(found.start), bool)
        taken = np.zeros(len(lattice.units.text) + 1, bool)
        for phrase in sorted(phrases, key=lambda each: each.at.start - each.at.end):
            literal = dict(phrase.ranking.scores).get(LITERAL)
            if literal is None and not phrase.at.gap:
                continue
            start, end = lattice.positions(phrase.at)
            low, high = found.end.searchsorted([end - 1, end], "right")
            is_barred[low:high] |= found.start[low:high] == start
            own = _characters(lattice, phrase.at)
            if phrase.ranking.best.sense != LITERAL and not taken[own].any():
                taken[own] = True
                idioms.append(phrase._replace(chance=_SPLIT_CHANCE if literal is None else 1.0))
        return idioms, is_barred | (lattice.units.count(taken, found.start, found.end) > 0)

    def _ranked(
        self,
        lattice: Lattice,
        scores: np.ndarray,
        spans: np.ndarray,
        chances: np.ndarray,
        *,
        literal: bool = True,
    ) -> list[FoundWord]:
        if not len(spans):
            return []
        questions = ask_spans(lattice, scores, spans, chances if literal else None)
        rankings = self._ranker.rank(lattice.units.tokens, questions)
        return list(map(FoundWord, questions.occurrences, rankings, chances[spans].tolist(), strict=False))

    def _ranked_apart(self, lattice: Lattice, spans: Sequence[tuple[Occurrence, Proposals]]) -> list[Ranking]:
        if not spans:
            return []
        questions = ask_apart(lattice, spans, self._knowledge.finder_weights)
        return self._ranker.rank(lattice.units.tokens, questions)

    def at_marks(self, tokens: Tokens, marks: Sequence[tuple[Occurrence, str | None]]) -> list[Ranked | None]:
        """For each marked occurrence and the lemma given with it. None where the inventory lacks it."""
        lattice = self.lattice(tokens)
        spans = list(marked_proposals(lattice, marks))
        rankings = iter(self._ranked_apart(lattice, list(filter(None, spans))))
        return [span and (span[0], next(rankings)) for span in spans]


def _characters(lattice: Lattice, at: Occurrence) -> np.ndarray:
    """The positions of an occurrence, without its gap."""
    units, own = lattice.units, np.arange(*lattice.positions(at))
    token = units.token[units.unit_at[own]]
    return own[(token < at.gap.start) | (token >= at.gap.stop)]
