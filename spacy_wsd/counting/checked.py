"""What a checked random sample says of a model: its errors, and each sense's precision and recall."""

import logging
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from ..cooccurrence.mentions import WordMention
from ..errors import InputError
from ..formats.inputs import Source, records_of
from ..formats.labels import a_few, check_labelled
from ..formats.marker import mark
from ..learners.graph import Example
from ..model.core import Model
from ..records import Record
from ..training.placement import with_spans
from ..training.sample import example_of

logger = logging.getLogger(__name__)

type Place = tuple[str, int]
type Confusion = Counter[tuple[str, str | None]]
"""Counts by true sense and answer."""


class Mistake(NamedTuple):
    term: str
    text: str
    """With the term in 【】."""
    answer: str | None
    sense: str
    source: str
    """The row of the checked sheet."""


class SenseQuality(NamedTuple):
    term: str
    sense: str
    right: int
    answered: int
    """How many checked rows got this answer."""
    labelled: int
    """How many have this sense."""

    @property
    def precision(self) -> float | None:
        return self.right / self.answered if self.answered else None

    @property
    def recall(self) -> float | None:
        return self.right / self.labelled if self.labelled else None


@dataclass(frozen=True)
class Check:
    senses: list[SenseQuality]
    mistakes: list[Mistake]


def mention_example(mention: WordMention) -> Example:
    """The mention as a sheet shows it and a model stores it."""
    answer, record = mention.answer, mention.record
    return example_of(Record(mention.text, answer.start, answer.end, origin=record.origin))


def labelled_places(model: Model) -> dict[Place, str]:
    """The user's label at each place. The model has learned those, so they cannot check it."""
    graphs = model.graphs.values() if model.store else ()
    return {example.place: example.sense for graph in graphs for example in graph.examples if example.sense}


class CheckedSheet:
    """A filled sheet. Give `compare` every mention of the text that it was drawn from, then call `finish`."""

    def __init__(self, sheet: Source, model: Model) -> None:
        rows = with_spans(records_of(sheet, labelled=True), model)
        if any(row.predicted for row in rows):
            raise InputError(
                "The checked sheet holds the model's own answers. Draw one with `spacy-wsd check`."
            )
        check_labelled(row for row in rows if row.error or not row.senses)
        self._waiting: dict[Place, list[Record]] = defaultdict(list)
        for row in rows:
            if row.senses:
                self._waiting[example_of(row).place].append(row)
        self._labels = labelled_places(model)
        known = [self._waiting.pop(place) for place in self._labels.keys() & self._waiting.keys()]
        if known:
            logger.warning(
                "Checked rows that the model was trained on are left out: %d.", sum(map(len, known))
            )
        if not self._waiting:
            raise InputError(
                "The checked sheet has no label that is new to the model. "
                "Draw one with `spacy-wsd check`, and fill in its sense column."
            )
        self.confusion: dict[str, Confusion] = defaultdict(Counter)
        """For each word, of its checked rows."""
        self.trained: dict[str, Confusion] = defaultdict(Counter)
        """For each word, of the mentions that the model was trained on."""
        self._mistakes: list[Mistake] = []

    def compare(self, mention: WordMention) -> None:
        answer, place = mention.answer.sense, mention_example(mention).place
        if place in self._labels:
            self.trained[mention.word][self._labels[place], answer] += 1
        for row in self._waiting.pop(place, ()):
            sense = answer if answer and answer in row.senses else row.senses[0]
            self.confusion[mention.word][sense, answer] += 1
            if sense != answer:
                text = mark(row.text, *row.span or (0, 0))
                self._mistakes.append(Mistake(mention.word, text, answer, sense, row.origin))

    def finish(self, names: dict[str, str]) -> Check:
        """``names`` says what each word is called."""
        if not self.confusion:
            raise InputError(
                "No checked row is a mention in the input. Name the text that they were drawn from."
            )
        if absent := [row.origin for rows in self._waiting.values() for row in rows]:
            logger.warning("Checked rows that are no mention in the input are left out: %s.", a_few(absent))
        senses = [
            SenseQuality(
                names[word],
                sense,
                right=cells[sense, sense],
                answered=sum(count for (_, answer), count in cells.items() if answer == sense),
                labelled=sum(count for (truth, _), count in cells.items() if truth == sense),
            )
            for word, cells in sorted(self.confusion.items())
            for sense in sorted({sense for pair in cells for sense in pair if sense})
        ]
        return Check(senses, [mistake._replace(term=names[mistake.term]) for mistake in self._mistakes])
