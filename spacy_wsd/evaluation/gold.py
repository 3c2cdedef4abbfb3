"""Measuring a model on test data."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from ..errors import InputError
from ..formats.all_words import gold_text, has_all_words
from ..formats.inputs import Source, records_of
from ..formats.labels import a_few
from ..learners.graph import Example
from ..model.core import Model
from ..model.folder import BUNDLED, DICTIONARY, load_model
from ..parsing.chunks import sentence_around
from ..progress import SILENT, Monitor
from ..records import Record
from ..tagging.tagger import Tagger
from ..training.sample import example_of
from .all_words import AllWordsEvaluation, score_all_words
from .scores import Scores, score_records

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation(Scores):
    seen: Counter[str] | None
    """For each term, how many test sentences are among its stored examples. None for an exported model."""
    unreadable: int
    """Rows that could not be read far enough to tell their sense. They are not among the items."""


def evaluate(
    test: Source,
    model: str | Path = DICTIONARY,
    *,
    column: str | None = None,
    threshold: float = 0.0,
    monitor: Monitor = SILENT,
) -> Evaluation | AllWordsEvaluation:
    """Measure a model on marked examples or, where the rows have ``words``, on plain text end to end.

    Gold that cannot be aligned or answered counts as wrong.
    """

    def progress(rows: Sequence[Record]) -> Iterable[Record]:
        return monitor.progress(rows, "Evaluating")

    records = list(records_of(test, labelled=True, column=column))
    if any(map(has_all_words, records)):
        texts = list(map(gold_text, records))
        return score_all_words(Tagger(load_model(model), threshold=threshold), texts, progress)
    loaded = load_model(model)
    gold = gold_records(records)
    scores = score_records(Tagger(loaded, threshold=threshold), gold, progress)
    for record, answer in scores.items:
        if not answer:
            logger.warning("%s: %s. It counts as wrong.", record.origin, record.error or "marks no word")
    _warn_of_unknown_senses(scores, model)
    unreadable = sum(bool(record.error) for record in records if not record.senses)
    return Evaluation(scores.items, _seen(loaded, scores), unreadable)


def gold_records(records: Sequence[Record]) -> list[Record]:
    """Those with a sense. Each of the others gets a warning."""
    for record in records:
        if record.predicted:
            raise InputError(
                f"{record.origin}: the sense column holds a model's own answers, as `tag` wrote them. "
                "If you have checked every row, delete the score column to say so."
            )
        if not record.senses:
            logger.warning("%s: %s. It is left out.", record.origin, record.error or "has no sense")
    if not (gold := [record for record in records if record.senses]):
        raise InputError("The test data has no labelled example. Each needs a text, a term and a sense.")
    return gold


def _warn_of_unknown_senses(scores: Scores, model: str | Path) -> None:
    """The wrong model, or labels spelled another way, would otherwise look like a model that is bad."""
    unknown = [
        f"{record.senses[0]!r} at {record.origin}"
        for record, answer in scores.items
        if answer and answer.scores and dict(answer.scores).keys().isdisjoint(record.senses)
    ]
    if unknown:
        logger.warning(
            "Labels that the model %s lacks for their word count as wrong: %d (%s).%s",
            *(repr(str(model)), len(unknown), a_few(unknown)),
            " If the labels are your own, name your model with -m." * (model in BUNDLED),
        )


def _seen(model: Model, scores: Scores) -> Counter[str] | None:
    if model.store is None:
        return None
    stored = {
        (name, text)
        for name, graph in model.graphs.items()
        for example in graph.examples
        for text in (example.text.strip(), _sentence(example))
    }
    return Counter(
        record.lemma or ""
        for record, answer in scores.items
        if answer and not stored.isdisjoint(product((record.lemma, answer.lemma), [_compared(record)]))
    )


def _compared(record: Record) -> str:
    """A short text whole. A long one is stored in passages, which may have been cut elsewhere."""
    example = example_of(record)
    return record.text.strip() if example.text == record.text else _sentence(example)


def _sentence(example: Example) -> str:
    return example.text[slice(*sentence_around(example.text, example.start, example.end))].strip()
