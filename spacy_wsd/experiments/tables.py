"""The outcomes as tables. Accuracies are in per cent, and gains in points."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..evaluation.scores import calibration_error
from ..records import Record
from .design import COMPARED, SVM, Design
from .statistics import accuracy, paired_difference, seed_spread
from .trials import Condition, Outcome

Outcomes = Mapping[Condition, Outcome]
_ACCURACY = ("accuracy", "accuracy ±", "seed sd")
_GAIN = ("gain", "gain ±", "p")


class ResultTable(NamedTuple):
    title: str
    note: str
    header: tuple[str, ...]
    rows: list[tuple[Any, ...]]


def genre_table(design: Design, outcomes: Outcomes) -> ResultTable:
    rows = [
        (
            method,
            text,
            round(outcomes[trial].unlabelled),
            *_against(outcomes[trial], outcomes[Condition(method)]),
        )
        for method in COMPARED
        for text, trial in design.by_text(method)
    ]
    return ResultTable(
        "Table 1: unlabelled text of each genre",
        "The gain is over the same method without unlabelled text. Examples are the mean for a word.",
        ("method", "unlabelled text", "examples", *_ACCURACY, *_GAIN),
        rows,
    )


def word_table(design: Design, outcomes: Outcomes, gold: Sequence[Record]) -> ResultTable:
    items = defaultdict(list)
    for n, record in enumerate(gold):
        items[record.lemma or ""].append(n)
    words = sorted(items)
    correct = [outcomes[trial].correct for trial in (SVM, *map(design.usual, COMPARED))]
    svm, *others = columns = [
        np.array([100 * own[:, items[word]].mean() for word in words]) for own in correct
    ]
    verdicts = (
        f"{method} is better than the SVM on {(own > svm).sum()} words, worse on {(own < svm).sum()} "
        f"and equal on {(own == svm).sum()}"
        for method, own in zip(COMPARED, others, strict=True)
    )
    return ResultTable(
        "Table 2: each word, against the SVM",
        f"Unlabelled text: {design.text}; {'; '.join(verdicts)}.",
        ("word", "items", SVM.method, *COMPARED),
        [
            (word, len(items[word]), *row)
            for word, row in zip(words, np.transpose(columns).tolist(), strict=True)
        ],
    )


def method_table(design: Design, outcomes: Outcomes) -> ResultTable:
    return ResultTable(
        "All methods",
        f"Unlabelled text: {design.text}. The gain is over the SVM.",
        ("method", *_ACCURACY, *_GAIN, "calibration error"),
        [
            (name, *_against(outcomes[trial], outcomes[SVM]), _calibration(outcomes[trial]))
            for name, trial in design.by_method.items()
        ],
    )


def label_table(design: Design, outcomes: Outcomes) -> ResultTable:
    return ResultTable(
        "Accuracy against the number of labels",
        f"Unlabelled text: {design.text}. A word has at most this many labels. The gain is over the SVM.",
        ("method", "labels", *_ACCURACY, *_GAIN),
        [
            (name, labels, *_against(outcomes[trial], outcomes[SVM._replace(labels=trial.labels)]))
            for name, line in design.by_labels.items()
            for labels, trial in line.items()
        ],
    )


def _against(outcome: Outcome, baseline: Outcome) -> tuple[float | None, ...]:
    gain, p = paired_difference(outcome.correct, baseline.correct)
    compared = (None, None, None) if outcome is baseline else (*gain, p)
    return *accuracy(outcome.correct), seed_spread(outcome.correct), *compared


def _calibration(outcome: Outcome) -> float:
    seeds = zip(outcome.scores, outcome.correct, strict=True)
    return float(
        np.mean([calibration_error(scores[scores > 0], right[scores > 0]) for scores, right in seeds])
    )
