"""The columns that tagging adds to a table: filling them, naming them, and knowing them again."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..records import Answer, Record
from .cells import LIST_SEPARATOR, Cells, spelled
from .columns import find_columns

ANSWER_COLUMNS = (
    "sense",
    "score",
    "found",
    "term",
    "surface",
    "surface_reading",
    "start",
    "end",
    "gloss",
    "withheld",
    "error",
)
"""In their order. `find_answer_columns` relies on the sense coming first."""

_PREFIX = "predicted "
_OURS = re.compile(rf"(?:{_PREFIX})*({'|'.join(ANSWER_COLUMNS)}|guess)")
_PROBABILITY = re.compile(r"0(?:[.,]\d+)?|1(?:[.,]0+)?")


def row_cells(record: Record, answers: Sequence[Answer]) -> dict[str, Any]:
    """The cells to add to a record's row. The values of several mentions are joined."""
    shown, are_asked_for = _shown(record, answers)
    scores = [_rounded(answer) for answer in shown]
    # Offsets go stale when the text is edited, so they are given only where the term alone would not do.
    placed = () if record.span or all(_stands_once(answer, record.text) for answer in shown) else shown
    return {
        "sense": _joined(answer.sense for answer in shown),
        "score": scores[0] if len(scores) == 1 else _joined(scores),
        "found": None if are_asked_for else _joined(answer.lemma for answer in shown),
        "start": _joined(answer.start for answer in placed),
        "end": _joined(answer.end for answer in placed),
        "gloss": _joined(answer.gloss for answer in shown),
        "withheld": _joined(answer.withheld for answer in shown),
        "error": record.error,
    }


def mention_cells(record: Record, answers: Sequence[Answer]) -> Iterator[dict[str, Any]]:
    """The cells to add for each mention of a record. A bad record gets one row, with its error."""
    if record.error:
        yield {"error": record.error}
    for answer in _shown(record, answers)[0]:
        yield {
            "sense": answer.sense,
            "score": _rounded(answer),
            "term": answer.lemma,
            "surface": record.text[answer.start : answer.end],
            "surface_reading": answer.surface_reading,
            "start": answer.start,
            "end": answer.end,
            "gloss": answer.gloss,
            "withheld": answer.withheld,
        }


def added_titles(names: Iterable[str], columns: Sequence[Any]) -> list[str]:
    """Titles that hide no input column, not even a synonym such as 語義 when the table is read again."""
    taken = {spelled(column).casefold() for column in columns} | set(find_columns(columns))

    def free(name: str) -> str:
        prefix = _PREFIX if name in ANSWER_COLUMNS else "wsd "
        while name in taken:
            name = prefix + name
        return name

    return [free(name) for name in names]


def find_answer_columns(titles: Sequence[str], sample: Sequence[Cells]) -> list[dict[str, int]]:
    """The positions, by name, of the columns that each earlier tagging added.

    They are told from a user's labels by a ``found`` column, or a ``score`` column of probabilities, after
    the sense. A sheet for labelling has ``guess`` before its score, and is not one of them.
    """
    groups: list[dict[str, int]] = [{}]
    for position, title in enumerate(titles):
        if not (match := _OURS.fullmatch(title.strip().casefold())):
            continue
        if match[1] in ("sense", "guess"):
            groups.append({})
        if match[1] != "score" or _holds_probabilities(position, sample):
            groups[-1].setdefault(match[1], position)
    return [group for group in groups if "found" in group or {"sense", "score"} <= group.keys()]


def split_cell(value: Any) -> list[str]:
    """The values that `row_cells` joined, of which some may be empty."""
    text = spelled(value).strip()
    return [part.strip() for part in re.split(r"(?<!\S)\|(?!\S)", text)] if text else []


def _shown(record: Record, answers: Sequence[Answer]) -> tuple[Sequence[Answer], bool]:
    """The answers for the row's span or term and True, if there are any; otherwise all of them and False."""
    own = answers[:1] if record.span else [answer for answer in answers if answer.lemma == record.lemma]
    return own or answers, bool(own)


def _stands_once(answer: Answer, text: str) -> bool:
    return text[answer.start : answer.end] == answer.lemma and text.count(answer.lemma) == 1


def _rounded(answer: Answer) -> float:
    return round(float(answer.score), 4)


def _joined(values: Iterable[Any]) -> str | None:
    parts = ["" if value is None else str(value) for value in values]
    return LIST_SEPARATOR.join(parts) if any(parts) else None


def _holds_probabilities(position: int, sample: Sequence[Cells]) -> bool:
    return all(_PROBABILITY.fullmatch(part) for row in sample for part in split_cell(row.at(position)))
