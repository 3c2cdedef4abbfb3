"""Why a mention got its sense: the labelled examples that it resembles, and the words that mattered."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..learners.graph import Example
from ..learners.nearest import cosines
from ..model.core import Model
from ..model.term import LITERAL
from ..parsing.chunks import passages
from ..parsing.ginza import parsed
from ..parsing.tokens import Kind
from ..ranking.listed import listed_option
from ..records import Answer, Record
from ..tagging.records import tag_records
from ..tagging.tagger import Tagger
from ..training.fitting import sparse_matrix
from ..training.observed import Observed, observe
from ..training.sample import example_of

_NEAREST = 5
_MAX_COMPARED = 1000
_MAX_HIDDEN = 30
_LEAST_EFFECT = 0.1
_BLANK = "○"  # GiNZA still parses it as the word's bunsetsu, and it means nothing
_CERTAIN = 1 - 1e-6


class RankedSense(NamedTuple):
    id: str
    score: float
    gloss: str | None


class Neighbour(NamedTuple):
    text: str
    start: int
    end: int
    sense: str | None
    similarity: float
    """A cosine, about the mean of the examples."""


class Clue(NamedTuple):
    word: str
    start: int
    end: int
    effect: float
    """How far the answer's log-odds fall when the word is hidden. Below 0, it speaks against the answer."""
    score_without: float


class Explanation(NamedTuple):
    answer: Answer
    senses: list[RankedSense]
    nearest: list[Neighbour] | None
    """None for a model that was exported without its sentences."""
    clues: list[Clue]
    """The strongest for the answer first."""


def explain_answer(tagger: Tagger, text: str, answer: Answer) -> Explanation:
    model = tagger.model
    terms = _terms_behind(model, answer)
    own = {sense.id: sense.gloss for name in terms for sense in model.terms[name].senses if sense.gloss}
    senses = [RankedSense(id_, p, own.get(id_) or _gloss(model, answer, id_)) for id_, p in answer.scores]
    record = Record(text, answer.start, answer.end, answer.lemma)
    nearest = None if model.store is None else _nearest(model, terms, record)
    return Explanation(answer, senses, nearest, _clues(tagger, text, answer) if len(senses) > 1 else [])


def _terms_behind(model: Model, answer: Answer) -> list[str]:
    """A word of the dictionary is answered under its headword, so its terms are told by their senses."""
    if answer.own:
        return [answer.lemma]
    ids = {id_ for id_, _ in answer.scores} - {LITERAL}
    return [
        name
        for name, term in model.terms.items()
        if not term.is_own and any(sense.id in ids for sense in term.senses)
    ]


def _gloss(model: Model, answer: Answer, id_: str) -> str | None:
    listed = listed_option(model.inventory, answer.lemma, id_)
    return listed.gloss if listed else None


def _nearest(model: Model, terms: Sequence[str], record: Record) -> list[Neighbour]:
    labelled: dict[tuple[str, int], Example] = {
        example.place: example
        for name in terms
        if name in model.graphs
        for example in model.graphs[name].examples
        if example.sense
    }
    if not labelled:
        return []
    examples = [example_of(record), *list(labelled.values())[:_MAX_COMPARED]]
    seen = Observed.join(list(observe(record.lemma or "", examples, model.views)))
    rows = np.arange(len(seen.examples))
    [[similarities]] = cosines(sparse_matrix(seen.features)[0], seen.features.dense, rows[:1], rows[1:])
    order = np.argsort(-similarities, kind="stable")[:_NEAREST]
    nearest = ((seen.examples[n + 1], float(similarities[n])) for n in order)
    return [Neighbour(near.text, near.start, near.end, near.sense, cosine) for near, cosine in nearest]


def _clues(tagger: Tagger, text: str, answer: Answer) -> list[Clue]:
    """Each word in turn is hidden, and the passage is parsed and answered again."""
    offset, passage = next(
        (offset, text[offset : max(offset + len(piece), answer.end)])
        for offset, piece in passages(text)
        if offset + len(piece) > answer.start
    )
    answer = answer.shifted(-offset)
    words = _context_words(passage, answer)
    whole = Record(passage, answer.start, answer.end, answer.lemma)
    score, *scores = _scores(tagger, [whole, *(_hiding(whole, *word) for word in words)], answer)
    clues = [
        Clue(passage[start:end], start + offset, end + offset, _log_odds(score) - _log_odds(without), without)
        for (start, end), without in zip(words, scores, strict=True)
    ]
    return sorted((clue for clue in clues if abs(clue.effect) >= _LEAST_EFFECT), key=lambda c: -c.effect)


def _context_words(text: str, answer: Answer) -> list[tuple[int, int]]:
    """The nearest content words, with those inside a split phrase."""
    [(tokens, _)] = parsed([text], str)
    content = tokens.kind > Kind.GRAMMAR
    own = set(answer.characters)
    spans = map(
        tokens.spellings[0].written_span,
        tokens.start[content].tolist(),
        tokens.end[content].tolist(),
        strict=True,
    )
    others = [span for span in spans if own.isdisjoint(range(*span))]
    return sorted(others, key=lambda span: abs(span[0] - answer.start))[:_MAX_HIDDEN]


def _hiding(record: Record, start: int, end: int) -> Record:
    first, last = (at - (end - start - len(_BLANK)) * (at >= end) for at in record.span or (0, 0))
    return replace(record, text=record.text[:start] + _BLANK + record.text[end:], start=first, end=last)


def _scores(tagger: Tagger, records: Sequence[Record], answer: Answer) -> Iterator[float]:
    # A dictionary's phrase competes with its literal reading only when it is found, not when it is marked.
    by_finding = not answer.own and LITERAL in dict(answer.scores)
    asked = [Record(record.text) for record in records] if by_finding else records
    for record, (_, answers) in zip(
        records, tag_records([tagger], asked, only_marked=not by_finding), strict=True
    ):
        same = (dict(other.scores) for other in answers if other.start == record.start)
        yield max((scores.get(answer.scores[0][0], 0.0) for scores in same), default=0.0)


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 1 - _CERTAIN), _CERTAIN)
    return math.log(probability / (1 - probability))
