"""Answers for parsed text, from one model or several."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..features.occurrences import Occurrence, marked
from ..features.terms import TermFinder, forms_of_name
from ..features.tokens import Tokens
from ..inventory.jmdict import JMdict
from ..inventory.listed import ListedInventory
from ..records import Answer
from .candidates import Candidates, Option, Question, Ranking, rank_candidates
from .core import Model
from .cues import Cues, listed_sense
from .dictionary import Dictionary
from .term import LITERAL

_FAMILIARITY_WEIGHT = 8.0


class Mark(NamedTuple):
    """A span that must be answered."""

    doc: int
    start: int
    end: int
    lemma: str | None = None


def check_threshold(threshold: float) -> None:
    if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
        raise InputError(f"The threshold must be a number from 0 to 1, not {threshold!r}.")


class Tagger:
    """``threshold`` withholds the answers that score less and, unless it is 0, novel uses of own terms."""

    def __init__(self, model: Model, *, threshold: float = 0.0) -> None:
        check_threshold(threshold)
        self.model = model
        self.threshold = threshold
        inventory = model.inventory
        kind = inventory.kind if isinstance(inventory, ListedInventory) else "jmdict"
        self._is_table = kind == "table"
        self.dictionary = Dictionary(model, inventory) if inventory and not self._is_table else None
        self._finder = _table_finder(model) if self._is_table else model.finder
        self._rank: Callable[[Tokens, Sequence[Question]], list[Ranking]] = partial(rank_candidates, model)
        if inventory and kind != "jmdict":
            self._rank = Cues(model, inventory, ordered=self._is_table).rank
        self._of_term: dict[str, Candidates] = {}

    def may_answer(self, text: str) -> bool:
        """False only where ``find`` would find nothing."""
        return bool(self.dictionary or self._finder.possible_terms(text))

    def find(self, tokens: Tokens) -> list[list[Answer]]:
        """Each Doc's mentions, in text order."""
        found: list[list[Answer]] = [[] for _ in tokens.docs]
        if self.dictionary:
            found = self._mentions(tokens, self._dictionary_words(tokens, self.dictionary), own=False)
        if self._finder.terms:
            places = self._finder.find(tokens)
            ranked = zip([at for at, _ in places], self._best_terms(tokens, places), strict=True)
            own = self._mentions(tokens, _without_replaced(ranked), own=True)
            found = [merge(*both) for both in zip(found, own, strict=True)]
        return found

    def answer(self, tokens: Tokens, marks: Sequence[Mark]) -> list[Answer | None]:
        """With the marks' own offsets. None where the model does not know the word."""
        terms, words = {}, {}
        for n, (doc, start, end, lemma) in enumerate(marks):
            if not (at := marked(tokens, doc, start, end, lemma)):
                continue
            if lemma and lemma in self.model.terms and self.model.terms[lemma].forms:
                terms[n] = at, {lemma: 1}
            elif names := self._finder.terms_at(tokens, at):
                terms[n] = at, names
            elif self.dictionary and (question := self.dictionary.marked(tokens, at, lemma)):
                words[n] = question
        rankings = dict(zip(terms, self._best_terms(tokens, list(terms.values())), strict=True))
        rankings |= zip(words, self._rank(tokens, list(words.values())), strict=True)
        return [
            self._answer(mark.start, mark.end, rankings[n], n in terms) if n in rankings else None
            for n, mark in enumerate(marks)
        ]

    def _dictionary_words(
        self, tokens: Tokens, dictionary: Dictionary
    ) -> Iterator[tuple[Occurrence, Ranking]]:
        questions = [*dictionary.expressions(tokens), *dictionary.words(tokens)]
        ranked = zip([at for at, _ in questions], self._rank(tokens, questions), strict=True)
        return _without_replaced((at, ranking) for at, ranking in ranked if ranking.best.sense != LITERAL)

    def _best_terms(
        self, tokens: Tokens, places: Sequence[tuple[Occurrence, dict[str, int]]]
    ) -> list[Ranking]:
        """Terms that are written alike compete by their forms, Sudachi's reading and the context."""
        questions: list[Question] = [
            (at, self._candidates(name)) for at, names in places for name in sorted(names)
        ]
        rankings = iter(self._rank(tokens, questions))

        def fit(ranking: Ranking, at: Occurrence, names: dict[str, int]) -> float:
            readings = self.model.terms[ranking.best.lemma].readings
            read_so = (readings.get(tokens.reading(at.first), 0) + 0.3) / (sum(readings.values()) + 1)
            return (
                math.log((names[ranking.best.lemma] + 0.5) * read_so)
                + _FAMILIARITY_WEIGHT * ranking.familiarity
            )

        return [
            max([next(rankings) for _ in place[1]], key=lambda ranking: fit(ranking, *place))
            for place in places
        ]

    def _candidates(self, name: str) -> Candidates:
        if name not in self._of_term:
            term = self.model.terms[name]
            options = []
            for own in term.senses:
                option = Option(name, own.id, own.gloss, None, own.paraphrase)
                if listed := listed_sense(self.model.inventory or JMdict(), name, own.id):
                    sense, reading = listed
                    option = Option(
                        name, own.id, own.gloss or sense.gloss, reading, own.paraphrase or sense.paraphrase
                    )
                options.append(option)
            self._of_term[name] = Candidates(options, np.ones(len(options)), term if term.arrays else None)
        return self._of_term[name]

    def _mentions(
        self, tokens: Tokens, ranked: Iterable[tuple[Occurrence, Ranking]], *, own: bool
    ) -> list[list[Answer]]:
        found: list[list[Answer]] = [[] for _ in tokens.docs]
        docs = tokens.doc.tolist()
        for at, ranking in ranked:
            gap = (int(tokens.start[at.gap[0]]), int(tokens.end[at.gap[-1]])) if at.gap else None
            found[docs[at.first]].append(self._answer(at.start, at.end, ranking, own, gap))
        return found

    def _answer(
        self, start: int, end: int, ranking: Ranking, own: bool, gap: tuple[int, int] | None = None
    ) -> Answer:
        (lemma, sense, gloss, reading, paraphrase), scores, basis, commonest, novel, _ = ranking
        score = scores[0][1]
        answer = Answer(
            start,
            end,
            lemma,
            sense,
            gloss,
            score,
            reading,
            paraphrase,
            basis,
            novel,
            scores,
            commonest,
            gap,
            own,
        )
        if self.threshold and ((novel and own) or score < self.threshold):
            return answer._replace(sense=None, gloss=None, reading=None, paraphrase=None)
        return answer


def _table_finder(model: Model) -> TermFinder:
    """A table's word stays when its last example is removed, and with that the forms that it had."""
    return TermFinder(
        {name: term.forms or dict.fromkeys(forms_of_name(name), 0) for name, term in model.terms.items()}
    )


def _without_replaced(ranked: Iterable[tuple[Occurrence, Ranking]]) -> Iterator[tuple[Occurrence, Ranking]]:
    """In text order. A phrase, unless it is read literally, replaces its own words and any shorter phrase."""
    kept, words = [], []
    taken: set[int] = set()
    for pair in sorted(ranked, key=lambda pair: pair[0].first - pair[0].last + len(pair[0].gap)):
        at, ranking = pair
        if at.first == at.last:
            words.append(pair)
        elif taken.isdisjoint(own := at.own_tokens()):
            kept.append(pair)
            if ranking.best.sense != LITERAL:
                taken.update(own)
    kept += [pair for pair in words if pair[0].first not in taken]
    return iter(sorted(kept, key=lambda pair: (pair[0].first, pair[0].start, -pair[0].end)))


def characters(answer: Answer) -> Iterable[int]:
    """The offsets that belong to a mention."""
    low, high = answer.gap or (answer.end, answer.end)
    return [*range(answer.start, low), *range(high, answer.end)]


def merge(earlier: Sequence[Answer], later: Sequence[Answer]) -> list[Answer]:
    """Where two overlap, an answer beats a withheld one, then an own term the dictionary, then the later."""
    if not earlier or not later:
        return [*earlier, *later]
    strongest: list[dict[int, tuple[bool, bool, int]]] = [{}, {}]
    entries = [
        (mention, side, (mention.sense is not None, mention.own, side))
        for side, mentions in enumerate((earlier, later))
        for mention in mentions
    ]
    for mention, side, strength in sorted(entries, key=lambda entry: entry[2]):
        strongest[side].update(dict.fromkeys(characters(mention), strength))
    kept = [
        mention
        for mention, side, strength in entries
        if all(strongest[1 - side].get(offset, strength) <= strength for offset in characters(mention))
    ]
    return sorted(kept, key=lambda mention: (mention.start, -mention.end))
