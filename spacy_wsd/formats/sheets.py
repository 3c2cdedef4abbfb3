"""Records as a new table: the input's rows and columns, with any answers added."""

import datetime
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from ..records import Answer, Record
from .answer_columns import ANSWER_COLUMNS, added_titles, mention_cells, row_cells
from .cells import LIST_SEPARATOR
from .fields import provenance, record_values
from .jsonl import json_text
from .tables import write_table

_TIMES: dict[str, Any] = {kind.__name__: kind for kind in (datetime.datetime, datetime.date, datetime.time)}
_ADDED_COLUMNS = (*ANSWER_COLUMNS, "genre", "source")

SheetLine = tuple[Mapping[str, Any], Mapping[str, Any]]
"""A row's own fields, and the cells that are added to them."""


def tagged_rows(
    pairs: Iterable[tuple[Record, Sequence[Answer]]], *, per_mention: bool
) -> Iterator[SheetLine]:
    for record, answers in pairs:
        for added in mention_cells(record, answers) if per_mention else [row_cells(record, answers)]:
            yield record.fields or record_values(record), added | provenance(record)


def write_sheet(path: Path, rows: Iterable[SheetLine], *, always: Sequence[str] = ()) -> None:
    """Write each row's own fields and then its added cells, of which only filled columns and ``always``."""
    columns: dict[str, None] = {}
    filled = set(always)
    # The last row may bring a new column, so the rows wait on disk until the header is known.
    with TemporaryFile("w+", encoding="ascii") as spool:
        for fields, added in rows:
            columns.update(dict.fromkeys(fields))
            filled.update(name for name, value in added.items() if value is not None)
            spool.write(json.dumps([{name: _pack(value) for name, value in fields.items()}, added]) + "\n")
        spool.seek(0)
        extra = [name for name in _ADDED_COLUMNS if name in filled]
        cells = (
            [_unpack(fields.get(name)) for name in columns] + [added.get(name) for name in extra]
            for fields, added in map(json.loads, spool)
        )
        write_table(path, [*columns, *added_titles(extra, list(columns))], cells)


def _pack(value: Any) -> Any:
    """A cell as JSON. Only dates and times become lists, so that they can come back as such."""
    for name, kind in _TIMES.items():
        if isinstance(value, kind) and not getattr(value, "tzinfo", None):  # Excel has no time zones.
            return [name, value.isoformat()]
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return LIST_SEPARATOR.join(value)
    if isinstance(value, list | dict):
        return json_text(value)
    # A spreadsheet keeps only 15 digits of a number, which would change a long id.
    exact = value is None or isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**15)
    return value if exact else str(value)


def _unpack(value: Any) -> Any:
    return _TIMES[value[0]].fromisoformat(value[1]) if isinstance(value, list) else value
