"""Ranking the words of a user's table: by their descriptions and cue words, and by any examples."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ..inventory.compiled import Inventory
from ..inventory.lexicon import UNKNOWN
from ..model.core import Model
from ..parsing.tokens import Tokens
from .candidates import Candidates, ExampleRanker, Question
from .corrections import log_odds_alike
from .protocol import Ranking
from .questions import Questions
from .shared import SharedRanker


class DescribedRanker:
    def __init__(self, model: Model, table: Inventory, shared: SharedRanker) -> None:
        self._table = table
        self._shared = shared
        self._by_examples = ExampleRanker(model)
        self._places = cache(self._places_in_table)

    def rank(self, tokens: Tokens, questions: Sequence[Question]) -> list[Ranking]:
        asked = [n for n, (_, candidates) in enumerate(questions) if len(self._places(candidates)) > 1]
        weighed = list(questions)
        if asked:
            own = self._questions([questions[n] for n in asked])
            described = np.split(self._shared.weigh(tokens, own).probability, own.bounds[1:-1])
            sole = self._sole_sense_odds(tokens, {n: questions[n] for n in asked})
            for n, probabilities in zip(asked, described, strict=True):
                at, candidates = questions[n]
                weighed[n] = at, self._weighted(candidates, probabilities, sole.get(n, 0.0))
        rankings = zip(questions, self._by_examples.rank(tokens, weighed), strict=True)
        return [ranking._replace(commonest=candidates.commonest) for (_, candidates), ranking in rankings]

    def _sole_sense_odds(self, tokens: Tokens, questions: Mapping[int, Question]) -> dict[int, float]:
        """Examples of only one sense give no classifier. They speak for the contexts that resemble them."""
        sole = {
            n: (at, own) for n, (at, own) in questions.items() if own.term and "keys" not in own.term.arrays
        }
        rankings = self._by_examples.rank(tokens, list(sole.values()))
        odds = np.exp(log_odds_alike(np.array([ranking.familiarity for ranking in rankings])))
        return dict(zip(sole, odds.tolist(), strict=True))

    def _places_in_table(self, candidates: Candidates) -> dict[int, int]:
        """The table's entry for each option that has one. Each entry has one sense."""
        word = candidates.options[0].lemma  # which may also be the reading of another word
        entries = [entry for entry in self._table.rows_with(word) if self._table.headwords[entry] == word]
        by_id = {self._table.ids[self._table.sense_bounds[entry]]: entry for entry in entries}
        return {
            n: by_id[option.sense] for n, option in enumerate(candidates.options) if option.sense in by_id
        }

    def _questions(self, questions: Sequence[Question]) -> Questions:
        entries = [list(self._places(candidates).values()) for _, candidates in questions]
        counts, entry = np.array(list(map(len, entries))), np.concatenate(entries)
        return Questions(
            occurrences=[at for at, _ in questions],
            word=np.full(len(counts), UNKNOWN),
            question=np.repeat(np.arange(len(counts)), counts),
            row=self._table.sense_bounds[entry],
            key=np.zeros_like(entry),
            entry=entry,
            chance=np.repeat(1 / counts, counts),
            spelling=np.full_like(entry, -1),
            reading=np.full_like(entry, -1),
        )

    def _weighted(self, candidates: Candidates, described: np.ndarray, sole_odds: float) -> Candidates:
        """With more examples, the descriptions and the senses without examples count for less."""
        factors, examples = (
            np.full(len(candidates.options), described.mean()),
            np.zeros(len(candidates.options)),
        )
        factors[list(self._places(candidates))] = described
        if candidates.term:
            examples[:] = [sense.examples for sense in candidates.term.senses]
        trust = 1 / (1 + np.sqrt(examples.mean()))
        factors = factors**trust * np.where(examples, 1 + sole_odds, trust)
        return replace(candidates, weights=candidates.weights * factors)
