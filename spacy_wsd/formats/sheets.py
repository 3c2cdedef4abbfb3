"""Records as a table: the input's rows and columns, with any answers added."""

import datetime
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from ..records import Answer, Record
from .columns import find_columns
from .fields import record_values
from .tables import LIST_SEPARATOR, write_table

_TIMES: dict[str, Any] = {kind.__name__: kind for kind in (datetime.datetime, datetime.date, datetime.time)}


def write_tagged_sheet(path: Path, pairs: Iterable[tuple[Record, Sequence[Answer]]]) -> None:
    rows = (
        (record.fields or record_values(record), _added_cells(record, answers)) for record, answers in pairs
    )
    write_sheet(path, rows, always=("sense", "score"))


def write_sheet(
    path: Path, rows: Iterable[tuple[Mapping[str, Any], Mapping[str, Any]]], *, always: Sequence[str] = ()
) -> None:
    """Write each row's own fields and then its added cells, of which only filled columns and ``always``."""
    columns: dict[str, None] = {}
    extra = dict.fromkeys(always)
    # The last row may bring a new column, so the rows wait on disk until the header is known.
    with TemporaryFile("w+", encoding="ascii") as spool:
        for fields, added in rows:
            columns.update(dict.fromkeys(fields))
            extra.update({name: None for name, value in added.items() if value})
            spool.write(json.dumps([{name: _pack(value) for name, value in fields.items()}, added]) + "\n")
        spool.seek(0)
        cells = (
            [_unpack(fields.get(name)) for name in columns] + [added[name] for name in extra]
            for fields, added in map(json.loads, spool)
        )
        write_table(path, [*columns, *(_new_name(name, list(columns)) for name in extra)], cells)


def _added_cells(record: Record, answers: Sequence[Answer]) -> dict[str, Any]:
    """The answer for the row's span or term if it names one; otherwise all answers, with their words."""
    own = answers[:1] if record.span else [answer for answer in answers if answer.lemma == record.lemma]
    shown = own or answers
    scores = [round(float(answer.score), 4) for answer in shown]
    return {
        "sense": _joined(answer.sense for answer in shown),
        "score": scores[0] if len(scores) == 1 else _joined(map(str, scores)),
        "found": None if own else _joined(answer.lemma for answer in shown),
        "gloss": _joined(answer.gloss for answer in shown),
        "withheld": _joined(answer.withheld for answer in shown),
        "error": record.error,
    }


def _joined(values: Iterable[str | None]) -> str | None:
    spelled = [value or "" for value in values]
    return LIST_SEPARATOR.join(spelled) if any(spelled) else None


def _new_name(name: str, columns: Sequence[str]) -> str:
    """A name that hides no input column, not even a synonym such as 語義 when the table is read again."""
    taken = {column.casefold() for column in columns} | set(find_columns(columns))
    while name in taken:
        name = f"predicted {name}"
    return name


def _pack(value: Any) -> Any:
    """A cell as JSON. Only dates and times become lists, so that they can come back as such."""
    if type(value) in _TIMES.values():
        return [type(value).__name__, value.isoformat()]
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return LIST_SEPARATOR.join(value)
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    # A spreadsheet keeps only 15 digits of a number, which would change a long id.
    exact = value is None or isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**15)
    return value if exact else str(value)


def _unpack(value: Any) -> Any:
    return _TIMES[value[0]].fromisoformat(value[1]) if isinstance(value, list) else value
