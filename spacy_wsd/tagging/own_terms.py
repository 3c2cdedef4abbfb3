"""Finding and ranking the user's own terms."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from ..finding.occurrences import Occurrence
from ..finding.terms import TermFinder, forms_of_name
from ..model.core import Model
from ..model.term import LITERAL
from ..parsing.tokens import Tokens
from ..ranking.candidates import Candidates, Question
from ..ranking.listed import listed_option
from ..ranking.protocol import Option, Ranked, Ranker, Ranking

_FAMILIARITY_WEIGHT = 8.0


class OwnTerms:
    def __init__(self, model: Model, ranker: Ranker[Sequence[Question]]) -> None:
        self._model = model
        self._ranker = ranker
        self.finder = _table_finder(model) if model.is_table else model.finder
        self._candidates_of: dict[str, Candidates] = {}

    def find(self, tokens: Tokens) -> Iterator[Ranked]:
        """Every mention of a term, in text order."""
        places = self.finder.find(tokens) if self.finder.terms else []
        return without_replaced(zip([at for at, _ in places], self._best_terms(tokens, places), strict=True))

    def at_marks(self, tokens: Tokens, marks: Sequence[tuple[Occurrence, str | None]]) -> list[Ranked | None]:
        """For each marked occurrence and the lemma given with it. None where it is no own term."""
        places = {}
        for n, (at, lemma) in enumerate(marks):
            if lemma and lemma in self._model.terms and self._model.terms[lemma].is_own:
                places[n] = at, {lemma: 1}
            elif names := self.finder.terms_at(tokens, at):
                places[n] = at, names
        rankings = dict(zip(places, self._best_terms(tokens, list(places.values())), strict=True))
        return [(at, rankings[n]) if n in rankings else None for n, (at, _) in enumerate(marks)]

    def _best_terms(
        self, tokens: Tokens, places: Sequence[tuple[Occurrence, Mapping[str, int]]]
    ) -> list[Ranking]:
        """Terms that are written alike compete by their forms, Sudachi's reading and the context."""
        questions = [(at, self._candidates(name)) for at, names in places for name in sorted(names)]
        rankings = iter(self._ranker.rank(tokens, questions))

        def fit(ranking: Ranking, at: Occurrence, names: Mapping[str, int]) -> float:
            readings = self._model.terms[ranking.best.lemma].readings
            read_so = (readings.get(tokens.reading(at.first), 0) + 0.3) / (sum(readings.values()) + 1)
            return (
                math.log((names[ranking.best.lemma] + 0.5) * read_so)
                + _FAMILIARITY_WEIGHT * ranking.familiarity
            )

        return [
            max([next(rankings) for _ in names], key=lambda ranking: fit(ranking, at, names))
            for at, names in places
        ]

    def _candidates(self, name: str) -> Candidates:
        if name not in self._candidates_of:
            term, options = self._model.terms[name], term_options(self._model, name)
            trained = term if term.has_examples else None
            self._candidates_of[name] = Candidates(options, np.ones(len(options)), trained)
        return self._candidates_of[name]


def term_options(model: Model, name: str) -> list[Option]:
    """An own term's senses. Those with a dictionary's id get what the user left out from the dictionary."""
    options = []
    for own in model.terms[name].senses:
        listed = listed_option(model.inventory, name, own.id) or Option(name, own.id)
        gloss, paraphrase = own.gloss or listed.gloss, own.paraphrase or listed.paraphrase
        options.append(Option(name, own.id, gloss, listed.reading, paraphrase))
    return options


def _table_finder(model: Model) -> TermFinder:
    """A table's word stays when its last example is removed, and with that the forms that it had."""
    return TermFinder(
        {name: term.forms or dict.fromkeys(forms_of_name(name), 0) for name, term in model.terms.items()}
    )


def without_replaced(ranked: Iterable[Ranked]) -> Iterator[Ranked]:
    """Sort into text order. A phrase that is not read literally replaces its words and shorter phrases."""
    kept, words = [], []
    taken: set[int] = set()
    for at, ranking in sorted(ranked, key=lambda pair: -len(pair[0].own_tokens())):
        if at.first == at.last:
            words.append((at, ranking))
        elif taken.isdisjoint(own := at.own_tokens()):
            kept.append((at, ranking))
            if ranking.best.sense != LITERAL:
                taken.update(own)
    kept += [(at, ranking) for at, ranking in words if at.first not in taken]
    return iter(sorted(kept, key=lambda pair: (pair[0].first, pair[0].start, -pair[0].end)))
