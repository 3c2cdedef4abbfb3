"""Measuring a model on labelled records."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..records import Answer, Record
from ..tagging.records import tag_records
from ..tagging.tagger import Tagger
from ..training.placement import with_spans

_CALIBRATION_BINS = 10


class Item(NamedTuple):
    record: Record
    answer: Answer | None
    """None for gold that could not be aligned. It counts as wrong."""

    @property
    def correct(self) -> bool:
        return self.answer is not None and self.answer.sense in self.record.senses


class Accuracy(NamedTuple):
    items: int
    accuracy: float
    most_frequent: float
    """The accuracy of always answering each word's most frequent sense."""
    unanswered: int

    @classmethod
    def of(cls, items: Sequence[Item]) -> Accuracy:
        return cls(
            len(items),
            sum(item.correct for item in items) / len(items),
            sum(bool(item.answer and item.answer.commonest in item.record.senses) for item in items)
            / len(items),
            sum(not (item.answer and item.answer.sense) for item in items),
        )


@dataclass(frozen=True)
class Scores:
    items: list[Item]

    @cached_property
    def overall(self) -> Accuracy:
        return Accuracy.of(self.items)

    @cached_property
    def terms(self) -> dict[str, Accuracy]:
        return self.by(lambda item: item.record.lemma)

    def by(self, group_of: Callable[[Item], str | None]) -> dict[str, Accuracy]:
        groups = defaultdict(list)
        for item in self.items:
            groups[group_of(item) or ""].append(item)
        return {name: Accuracy.of(groups[name]) for name in sorted(groups)}

    @property
    def calibration_error(self) -> float:
        answered = [
            (item.answer.score, item.correct) for item in self.items if item.answer and item.answer.sense
        ]
        return calibration_error(*np.array(answered, float).reshape(-1, 2).T)


def calibration_error(scores: np.ndarray, correct: np.ndarray) -> float:
    """The expected gap between score and accuracy, over ten bins of equal width."""
    bins = np.minimum(scores * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, scores - correct)).sum() / max(1, len(scores)))


def score_records(
    tagger: Tagger, gold: Sequence[Record], progress: Callable[[Sequence[Record]], Iterable[Record]] = iter
) -> Scores:
    """The answers depend on the records' text, span and lemma, never on their senses."""
    located = with_spans(gold, tagger.model)
    items = []
    for record, answers in tag_records([tagger], progress(located), only_marked=True):
        answer = answers[0] if answers else None
        if answer and not record.lemma:
            record = replace(record, lemma=answer.lemma)
        items.append(Item(record, answer))
    return Scores(items)
