"""Every word that may stand at one place of a parsed text, with its probability."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from ..finding.lattice import probabilities
from ..finding.occurrences import Occurrence, marked_as_written
from ..inventory.columns import firsts
from ..model.knowledge import bundled_knowledge
from ..model.term import LITERAL
from ..parsing.tokens import Tokens
from ..ranking.corrections import CorrectedRanker
from ..ranking.listed import Listed, listed_sense
from ..ranking.protocol import Option
from ..ranking.questions import ask_spans, doubtful_phrases
from ..ranking.shared import shared_ranker
from ..records import Answer
from ..tagging.tagger import Tagger
from .definitions import Definition, definition_of
from .endings import inflected_end

_LONGEST_ENDING = 30
# Scores that are so much closer keep their order, and none is dropped as too unlikely.
_LEVELLED = 1e-3
_NEARLY_ZERO = 1e-9


class Candidate(NamedTuple):
    definition: Definition
    probability: float
    """That the span, the entry and this sense are all right."""


class Alternative(NamedTuple):
    """One entry of the dictionary, for one span of the text."""

    start: int
    end: int
    inflected_end: int
    """Where its auxiliaries end. For 言った, ``end`` is after 言っ and this is after た."""
    headword: str
    reading: str | None
    probability: float
    """That the span and the entry are right."""
    senses: list[Candidate]
    """The likeliest first."""

    def shifted(self, by: int) -> Alternative:
        return self._replace(start=self.start + by, end=self.end + by, inflected_end=self.inflected_end + by)

    def scaled(self, factor: float) -> Alternative:
        senses = [each._replace(probability=each.probability * factor) for each in self.senses]
        return self._replace(probability=self.probability * factor, senses=senses)


class WeighedPassage:
    """The lattice of one parsed passage. ``answers`` are the tagger's for it."""

    def __init__(self, tagger: Tagger, tokens: Tokens, answers: list[Answer]) -> None:
        model, knowledge = tagger.model, bundled_knowledge()
        assert tagger.dictionary and model.inventory
        self._model, self._inventory, self._tokens, self._answers = model, model.inventory, tokens, answers
        self._shared = shared_ranker(model.inventory, knowledge, encoder=model.settings.encoder)
        self._ranker = CorrectedRanker(self._shared, model, model.inventory)
        self._lattice = lattice = tagger.dictionary.lattice(tokens)
        heads = firsts(lattice.found.span)
        self._spans = lattice.occurrences(lattice.found.start[heads], lattice.found.end[heads])
        if self._spans:
            self._scores = lattice.scores(lattice.found, knowledge.finder_weights)
            self._chances = self._chances_in_context()

    def at(self, offset: int) -> list[Alternative]:
        """The alternatives that hold the character, in the word or in its ending, the likeliest first."""
        settled = list(self._off_the_lattice(offset))
        rest = max(0.0, 1 - sum(each.probability for each in settled))
        proposed = sorted(self._proposed(offset), key=_likeliest)
        return sorted(
            [*settled, *(each.scaled(rest) for each in proposed)], key=lambda each: -each.probability
        )

    def _chances_in_context(self) -> np.ndarray:
        """The probability of each span, once the ranker has said which phrases are meant literally."""
        found, span = self._lattice.found, self._lattice.found.span
        chances = np.bincount(span, probabilities(found, self._scores))
        if not (phrases := doubtful_phrases(self._lattice, chances)).size:
            return chances
        rankings = self._ranker.rank(self._tokens, ask_spans(self._lattice, self._scores, phrases, chances))
        meant = chances.copy()
        for n, ranking in zip(phrases, rankings, strict=True):
            meant[n] = 1 - dict(ranking.scores).get(LITERAL, 1 - chances[n])
        before, after = logit(np.clip([chances, meant], _NEARLY_ZERO, 1 - _NEARLY_ZERO))
        return np.bincount(span, probabilities(found, self._scores + (after - before)[span]))

    def _proposed(self, offset: int) -> Iterator[Alternative]:
        if not (spans := np.array(self._spans_at(offset), int)).size:
            return
        rankings = self._ranker.rank(self._tokens, ask_spans(self._lattice, self._scores, spans, None))
        every = ask_spans(self._lattice, self._scores * _LEVELLED, spans, None)
        options = self._shared.options(every, np.arange(len(every.row)))
        for question, (at, ranking) in enumerate(zip(every.occurrences, rankings, strict=True)):
            own = range(*every.bounds[question : question + 2])
            chance, scores = float(self._chances[spans[question]]), dict(ranking.scores)
            by_entry: dict[int, list[Candidate]] = defaultdict(list)
            for n in sorted(own, key=lambda n: -every.chance[n]):
                definition = self._listed(int(every.entry[n]), int(every.row[n]), options[n])
                by_entry[int(every.entry[n])].append(
                    Candidate(definition, chance * scores.pop(definition.id, 0))
                )
            likeliest, *_ = groups = list(by_entry.values())
            # What remains are the senses that the user's examples have added.
            word = likeliest[0].definition.headword
            likeliest += [
                Candidate(self._defined(word, id_), chance * score) for id_, score in scores.items()
            ]
            yield from (self._alternative(at, candidates) for candidates in groups)

    def _spans_at(self, offset: int) -> list[int]:
        place, _ = self._tokens.spellings[0].parsed_span(offset, offset + 1)
        near = (n for n, at in enumerate(self._spans) if at.start <= place < at.end + _LONGEST_ENDING)
        return [n for n in near if offset in self._written(self._spans[n])]

    def _off_the_lattice(self, offset: int) -> Iterator[Alternative]:
        """The user's own terms and split idioms, which the tagger puts in place of the lattice's words."""
        for answer in self._answers:
            if not (answer.own or answer.gap) or offset in range(*answer.gap or (0, 0)):
                continue
            at = marked_as_written(self._tokens, 0, answer.start, answer.end, answer.lemma)
            chance = min(1.0, answer.score / answer.scores[0][1])
            scores = [(id_, score) for id_, score in answer.scores if id_ != LITERAL]
            if at and scores and offset in self._written(at):
                yield self._alternative(
                    at, [Candidate(self._defined(answer.lemma, id_), chance * score) for id_, score in scores]
                )

    def _written(self, at: Occurrence) -> range:
        """The characters of an occurrence and of its ending, in the text as it is written."""
        return range(*self._tokens.spellings[0].written_span(at.start, inflected_end(self._tokens, at)))

    def _alternative(self, at: Occurrence, candidates: list[Candidate]) -> Alternative:
        senses = sorted(candidates, key=lambda candidate: -candidate.probability)
        start, end = self._tokens.spellings[0].written_span(at.start, at.end)
        best, total = senses[0].definition, min(1.0, sum(each.probability for each in senses))
        return Alternative(start, end, self._written(at).stop, best.headword, best.reading, total, senses)

    def _listed(self, entry: int, row: int, option: Option) -> Definition:
        listed = Listed(self._inventory.entry(entry), self._inventory.sense(row))
        return definition_of(listed)._replace(headword=option.lemma, reading=option.reading)

    def _defined(self, word: str, id_: str) -> Definition:
        """A sense of the inventory, or else one of the user's own."""
        if listed := listed_sense(self._inventory, word, id_):
            return definition_of(listed, word)
        terms = sorted(self._model.terms.items(), key=lambda item: item[0] != word)
        gloss = next((sense.gloss for _, term in terms for sense in term.senses if sense.id == id_), None)
        return Definition(id_, word, glosses=(gloss,) if gloss else ())


def _likeliest(alternative: Alternative) -> tuple[float, int]:
    return -alternative.probability, alternative.start - alternative.end
