"""Measuring plain text end to end: the model must find each word as well as choose its sense."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..formats.all_words import GoldText, GoldWord
from ..records import Answer, Record
from ..tagging.records import tag_records
from ..tagging.tagger import Tagger

SURE_SCORE = 0.9
_SENSE_NUMBER = re.compile(r"(?<=\d)\.\d+$")


class JudgedWord(NamedTuple):
    word: GoldWord
    has_entry: bool
    """It was given the right entry, whatever the sense."""
    is_right: bool


class JudgedAnswer(NamedTuple):
    answer: Answer
    is_right: bool


class Judgement(NamedTuple):
    """One text's words and answers, without what is optional or withheld."""

    gold: GoldText
    words: list[JudgedWord]
    answers: list[JudgedAnswer]


class WordFigures(NamedTuple):
    """Each share runs from 0 to 1, and is 0 if there is nothing to take a share of."""

    words: int
    entry: float
    """The share of the words that got the right entry."""
    recall: float
    """The share of the words that got a right sense."""
    precision: float
    """The share of the answers that are right."""
    sure: float
    """The share of the answers that score at least `SURE_SCORE`."""
    sure_right: float
    """The share of those that are right."""

    @classmethod
    def of(cls, judgements: Sequence[Judgement]) -> WordFigures:
        words = [word for judgement in judgements for word in judgement.words]
        answers = [answer for judgement in judgements for answer in judgement.answers]
        return cls(
            words=len(words),
            entry=_share([word.has_entry for word in words]),
            recall=_share([word.is_right for word in words]),
            precision=_share([each.is_right for each in answers]),
            sure=_share([each.answer.score >= SURE_SCORE for each in answers]),
            sure_right=_share([each.is_right for each in answers if each.answer.score >= SURE_SCORE]),
        )


class WordError(NamedTuple):
    gold: GoldText
    start: int
    end: int
    kind: str
    """``missed``, ``wrong entry``, ``wrong sense``, or ``extra`` for any other wrong answer."""
    senses: tuple[str, ...]
    """What would have been right."""
    answers: list[Answer]
    """Those that overlap the span."""


@dataclass(frozen=True)
class AllWordsEvaluation:
    judgements: list[Judgement]

    @cached_property
    def overall(self) -> WordFigures:
        return WordFigures.of(self.judgements)

    @cached_property
    def genres(self) -> dict[str, WordFigures]:
        groups = defaultdict(list)
        for judgement in self.judgements:
            groups[judgement.gold.genre].append(judgement)
        return {genre: WordFigures.of(groups[genre]) for genre in sorted(groups)}

    @cached_property
    def errors(self) -> list[WordError]:
        """In the order of the texts."""
        return [error for judgement in self.judgements for error in _errors(judgement)]


def score_all_words(
    tagger: Tagger,
    gold: Sequence[GoldText],
    progress: Callable[[Sequence[Record]], Iterable[Record]] = iter,
) -> AllWordsEvaluation:
    """The model sees nothing but the texts."""
    tagged = tag_records([tagger], progress([Record(each.text) for each in gold]))
    return AllWordsEvaluation([judge(each, answers) for each, (_, answers) in zip(gold, tagged, strict=True)])


def judge(gold: GoldText, answers: Iterable[Answer]) -> Judgement:
    """An answer is right if it starts where a word or one of its parts does, and has one of its senses.

    Ends are not compared, since it is a matter of taste how much of an ending belongs to a word.
    """
    answered = [answer for answer in answers if answer.sense]
    senses = {(answer.start, answer.sense) for answer in answered}
    entries = {(answer.start, _entry(answer.sense or "")) for answer in answered}

    def has_sense(word: GoldWord) -> bool:
        return any((word.start, sense) in senses for sense in word.senses)

    def has_entry(word: GoldWord) -> bool:
        return any((word.start, _entry(sense)) in entries for sense in word.senses)

    words = [
        JudgedWord(word, _whole_or_parts(word, has_entry), _whole_or_parts(word, has_sense))
        for word in gold.words
        if word.senses and not word.optional
    ]
    right = {(own.start, sense) for word in gold.words for own in (word, *word.parts) for sense in own.senses}
    optional = {at for word in gold.words if word.optional for at in range(word.start, word.end)}
    counted = (answer for answer in answered if answer.start not in optional)
    return Judgement(gold, words, [JudgedAnswer(each, (each.start, each.sense) in right) for each in counted])


def _whole_or_parts(word: GoldWord, is_answered: Callable[[GoldWord], bool]) -> bool:
    return is_answered(word) or (bool(word.parts) and all(map(is_answered, word.parts)))


def _entry(sense: str) -> str:
    """An id without its sense number. A label of the user's own has none, and is its own entry."""
    return _SENSE_NUMBER.sub("", sense)


def _share(verdicts: Sequence[bool]) -> float:
    return sum(verdicts) / max(1, len(verdicts))


def _errors(judgement: Judgement) -> list[WordError]:
    answers_at = defaultdict(list)
    for each in judgement.answers:
        for at in range(each.answer.start, each.answer.end):
            answers_at[at].append(each.answer)
    errors, listed = [], set()
    for word, has_entry, is_right in judgement.words:
        if not is_right:
            near = list(dict.fromkeys(each for at in range(word.start, word.end) for each in answers_at[at]))
            kind = "wrong sense" if has_entry else "wrong entry" if near else "missed"
            errors.append(WordError(judgement.gold, word.start, word.end, kind, word.senses, near))
            listed.update(near)
    for answer, is_right in judgement.answers:
        if not is_right and answer not in listed:
            errors.append(WordError(judgement.gold, answer.start, answer.end, "extra", (), [answer]))
    return sorted(errors, key=lambda error: error.start)
