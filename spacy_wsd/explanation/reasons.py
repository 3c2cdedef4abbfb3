"""Why a mention got its sense: the labelled examples that it resembles, and the words that mattered."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..inventory.entries import literal_key
from ..learners.graph import Example
from ..learners.nearest import cosines
from ..model.core import Model
from ..model.term import LITERAL
from ..parsing.chunks import passages
from ..parsing.ginza import parsed
from ..parsing.tokens import Kind, Tokens
from ..ranking.listed import Listed, bundled_examples, listed_sense
from ..records import Answer, Record
from ..tagging.records import tag_records
from ..tagging.tagger import Tagger
from ..training.fitting import sparse_matrix
from ..training.observed import Observed, observe
from ..training.sample import example_of
from .cues import MatchedCue, matched_cues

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
    cues: list[MatchedCue]
    """The context's words that match the cue words or description of the answer's sense."""


def explain_answer(tagger: Tagger, text: str, answer: Answer) -> Explanation:
    model = tagger.model
    terms = _terms_behind(model, answer)
    own = {sense.id: sense.gloss for name in terms for sense in model.terms[name].senses if sense.gloss}
    listed = {
        id_: each for id_, _ in answer.scores if (each := listed_sense(model.inventory, answer.lemma, id_))
    }
    glosses = {id_: each.sense.gloss for id_, each in listed.items()} | own
    senses = [RankedSense(id_, score, glosses.get(id_)) for id_, score in answer.scores]

    examples = [] if answer.own else list(bundled_examples(_keys(answer, listed)))
    if model.store is not None:
        examples += [
            e for name in terms if name in model.graphs for e in model.graphs[name].examples if e.sense
        ]
    is_left_out = model.store is None and terms and not examples
    record = Record(text, answer.start, answer.end, answer.lemma)
    nearest = None if is_left_out else _nearest(model, examples, record)
    if len(senses) == 1:
        return Explanation(answer, senses, nearest, [], [])

    offset, passage = _passage_of(text, answer)
    [(tokens, _)] = parsed([passage], str)
    words = _context_words(tokens, answer.shifted(-offset))
    clues = _clues(tagger, passage, list(words.values()), answer.shifted(-offset))
    best = listed.get(senses[0].id) if model.is_table or not answer.own else None
    cues = matched_cues(tokens, words, best.sense) if best else []
    return Explanation(answer, senses, nearest, _shifted(clues, offset), _shifted(cues, offset))


def _shifted[Word: (Clue, MatchedCue)](words: Sequence[Word], by: int) -> list[Word]:
    return [word._replace(start=word.start + by, end=word.end + by) for word in words]


def _keys(answer: Answer, listed: Mapping[str, Listed]) -> dict[str, int]:
    """The lexicon's key for each candidate."""
    keys = {id_: each.sense.key for id_, each in listed.items()}
    if listed and LITERAL in dict(answer.scores):
        keys[LITERAL] = literal_key(next(iter(listed.values())).entry.number)
    return keys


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


def _nearest(model: Model, examples: Sequence[Example], record: Record) -> list[Neighbour]:
    labelled = {example.place: example for example in examples}
    if not labelled:
        return []
    examples = [example_of(record), *list(labelled.values())[:_MAX_COMPARED]]
    seen = Observed.join(list(observe(record.lemma or "", examples, model.views)))
    rows = np.arange(len(seen.examples))
    [[similarities]] = cosines(sparse_matrix(seen.features)[0], seen.features.dense, rows[:1], rows[1:])
    order = np.argsort(-similarities, kind="stable")[:_NEAREST]
    nearest = ((seen.examples[n + 1], float(similarities[n])) for n in order)
    return [Neighbour(near.text, near.start, near.end, near.sense, cosine) for near, cosine in nearest]


def _passage_of(text: str, answer: Answer) -> tuple[int, str]:
    return next(
        (offset, text[offset : max(offset + len(piece), answer.end)])
        for offset, piece in passages(text)
        if offset + len(piece) > answer.start
    )


def _clues(tagger: Tagger, passage: str, words: Sequence[tuple[int, int]], answer: Answer) -> list[Clue]:
    """Each word in turn is hidden, and the passage is parsed and answered again."""
    whole = Record(passage, answer.start, answer.end, answer.lemma)
    score, *scores = _scores(tagger, [whole, *(_hiding(whole, *word) for word in words)], answer)
    clues = [
        Clue(passage[start:end], start, end, _log_odds(score) - _log_odds(without), without)
        for (start, end), without in zip(words, scores, strict=True)
    ]
    return sorted((clue for clue in clues if abs(clue.effect) >= _LEAST_EFFECT), key=lambda c: -c.effect)


def _context_words(tokens: Tokens, answer: Answer) -> dict[int, tuple[int, int]]:
    """The token and the offsets of the nearest content words, with those inside a split phrase."""
    own, written_span = set(answer.characters), tokens.spellings[0].written_span
    content = np.flatnonzero(tokens.kind > Kind.GRAMMAR).tolist()
    spans = {i: written_span(int(tokens.start[i]), int(tokens.end[i])) for i in content}
    others = [i for i in content if own.isdisjoint(range(*spans[i]))]
    return {i: spans[i] for i in sorted(others, key=lambda i: abs(spans[i][0] - answer.start))[:_MAX_HIDDEN]}


def _hiding(record: Record, start: int, end: int) -> Record:
    first, last = (at - (end - start - len(_BLANK)) * (at >= end) for at in record.span or (0, 0))
    return replace(record, text=record.text[:start] + _BLANK + record.text[end:], start=first, end=last)


def _scores(tagger: Tagger, records: Sequence[Record], answer: Answer) -> Iterator[float]:
    """The probability of the answer's best sense at each record's span."""
    best, _ = answer.scores[0]
    for _record, [marked] in tag_records([tagger], records, only_marked=True):
        yield dict(marked.scores).get(best, 0.0)


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 1 - _CERTAIN), _CERTAIN)
    return math.log(probability / (1 - probability))
