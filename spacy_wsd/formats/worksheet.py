"""A table of occurrences for a person to label or correct. It reads back as labelled data."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..records import Record
from .marker import mark, unmark
from .rows import composed
from .tables import write_table

_WIDTHS = {
    "term": 14,
    "text": 80,
    "sense": 40,
    "gloss": 20,
    "guess": 40,
    "score": 7,
    "source": 30,
    "start": 6,
    "end": 6,
    "group size": 10,
    "similar": 80,
    "row before": 50,
    "row after": 50,
}
_ALWAYS = ("term", "text", "sense", "gloss")


class WorksheetLine(NamedTuple):
    record: Record
    """With a span and a lemma. Its fields fill the columns that help the person to judge it."""
    choices: Mapping[str, str]
    """The senses of the drop-down, each with how it is shown."""
    guess: str | None = None
    score: float | None = None


def write_worksheet(path: Path, lines: Sequence[WorksheetLine]) -> None:
    """A guess has a column of its own, which no reader takes for the sense."""
    rows = [_cells(line) for line in lines]
    header = [name for name in _WIDTHS if name in _ALWAYS or any(row.get(name) is not None for row in rows)]
    write_table(
        path,
        header,
        ([row.get(name) for name in header] for row in rows),
        choices={"sense": [list(line.choices.values()) for line in lines]},
        widths={name: _WIDTHS[name] for name in header},
    )


def _cells(line: WorksheetLine) -> dict[str, Any]:
    record, shown = line.record, line.choices
    # The gloss stays empty: after a correction, the old sense's gloss would pass to the new one.
    return {
        "term": record.lemma,
        **_place(record),
        "sense": shown[record.senses[0]] if record.senses else None,
        "guess": line.guess and shown[line.guess],
        "score": line.score and round(line.score, 2),
        "source": record.origin,
        **record.fields,
    }


def _place(record: Record) -> dict[str, Any]:
    """Offsets go stale when the sentence is edited, so they are given only where a marker would not do."""
    start, end = record.span or (0, 0)
    text = mark(record.text, start, end)
    if unmark(replace(record, text=composed(text), start=None, end=None)) == record:
        return {"text": text}
    readable = unmark(replace(record, text=text)) == record
    return {"text": text if readable else record.text, "start": start, "end": end}
