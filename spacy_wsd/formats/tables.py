"""Tables of any kind: finding the header, and turning rows into records."""

import datetime
import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..records import Record
from .columns import find_columns, header_score, missing_column
from .delimited import HEADER_WITHIN_ROWS, Cells, delimited_lines, read_delimited
from .fields import make_record
from .marker import unmark
from .streams import NOT_TEXT, read_lines, suffix_of, write_lines

logger = logging.getLogger(__name__)

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
TABLE_SUFFIXES = (".xlsx", ".csv", ".tsv")
"""Those that can be written."""
LIST_SEPARATOR = " | "
"""Between several values in one cell."""

_CELL_REFERENCE = re.compile(r"=\$?[A-Za-z]{1,3}\$?\d+")
_EXCEL_ERRORS = ("#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!")


class Row(NamedTuple):
    """A row's cells by column name, and the values of the columns that we know, by field name."""

    origin: str
    cells: dict[str, Any]
    values: dict[str, Any]
    error: str | None


def read_table(path: Path, *, lines: Iterator[str] | None = None) -> Iterator[Row]:
    """Stream the rows below the header of a CSV or TSV file, or of each sheet that has a text column.

    Pass ``lines`` if the file is already open. Empty rows at the end are left out.
    """
    if suffix_of(path) in WORKBOOK_SUFFIXES:
        yield from _workbook_rows(path)
        return
    rows = read_delimited(lines or read_lines(path), usual_separator=_separator(path))
    header, rows = _find_header(rows)
    if not header_score(header.values):
        reason = f"{NOT_TEXT}." if header.error == NOT_TEXT else missing_column("text", header.values)
        if suffix_of(path) == ".txt":
            reason += " For plain text, `train` has --unlabelled: repeat it before each file or folder."
        raise InputError(f"{path}: {reason}")
    yield from _named_rows(header, (_check_width(row, header) for row in rows), source=str(path))


def write_table(
    path: Path,
    header: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    choices: Mapping[str, Sequence[Sequence[str]]] | None = None,
    widths: Mapping[str, float] | None = None,
) -> None:
    """Write .xlsx, .csv or .tsv. Strings stay text, whatever they look like.

    In a workbook, ``choices`` gives a column a drop-down list for each row, and ``widths`` sets the
    width of columns, in Latin letters, and wraps their text.
    """
    check_table_name(path)
    if suffix_of(path) in WORKBOOK_SUFFIXES:
        from .xlsx import write_workbook  # openpyxl is slow to import.

        write_workbook(path, header, rows, choices=choices or {}, widths=widths or {})
    else:
        write_lines(path, delimited_lines(chain([header], rows), separator=_separator(path)))


def check_table_name(path: Path) -> None:
    if suffix_of(path) not in TABLE_SUFFIXES:
        raise InputError(f"{path}: a table's name must end in one of {', '.join(TABLE_SUFFIXES)}.")


def table_records(rows: Iterable[Row], *, labelled: bool) -> Iterator[Record]:
    """A record for each row. Empty rows are kept only in unlabelled data, where output must line up."""
    for row in rows:
        if labelled and "sense" not in row.values:
            raise InputError(f"{row.origin.rpartition(':')[0]}: {missing_column('sense', row.cells)}")
        if labelled and _is_empty(row.cells.values()) and not row.error:
            continue
        values: dict[str, Any] = {field: _spelled(value) for field, value in row.values.items()}
        if labelled and not values.get("start"):
            values = {field: composed(value) for field, value in values.items()}
        values["sense"] = values.get("sense", "").split(LIST_SEPARATOR)
        record = make_record(values, fields=row.cells, origin=row.origin, labelled=labelled)
        if labelled and isinstance(row.values["sense"], datetime.date | datetime.time):
            record = replace(record, error="Excel made the sense a date; format the column as text")
        if labelled and row.values["sense"] in _EXCEL_ERRORS:
            record = replace(record, error=f"the sense is Excel's error {row.values['sense']}; correct it")
        if labelled and any(map(_CELL_REFERENCE.fullmatch, record.senses)):
            record = replace(record, error="the sense is a formula that stayed text; copy the value instead")
        if row.error:
            record = replace(record, error=row.error)
        yield record if record.error else unmark(record)


def composed(text: str) -> str:
    """The same text, however a system saves a line break in a cell, or が."""
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n")


def _separator(path: Path) -> str:
    return "," if suffix_of(path) == ".csv" else "\t"


def _spelled(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _is_empty(values: Iterable[Any]) -> bool:
    return not any(_spelled(value).strip() for value in values)


def _workbook_rows(path: Path) -> Iterator[Row]:
    from .xlsx import read_sheets

    tables, others = [], {}
    for title, all_rows in read_sheets(path):
        header, rows = _find_header(all_rows)
        if header_score(header.values):
            tables.append((title, header, rows))
        elif not _is_empty(header.values):
            others[title] = header.values
    if not tables:
        raise InputError(f"{path}: {missing_column('text', chain(*others.values()))}")
    for title in others:
        logger.warning("%s: sheet %s has no text column and is not read.", path, title)
    for title, header, rows in tables:
        yield from _named_rows(header, rows, source=f"{path}[{title}]" if len(tables) > 1 else str(path))


def _find_header(rows: Iterator[Cells]) -> tuple[Cells, Iterator[Cells]]:
    """The row near the top that names the most fields, and the rows below it."""
    head = list(islice(rows, HEADER_WITHIN_ROWS))
    header = max(
        head,
        key=lambda row: (header_score(row.values), row.error == NOT_TEXT, not _is_empty(row.values)),
        default=Cells(0, []),
    )
    return header, chain(head[header.number :], rows)


def _check_width(row: Cells, header: Cells) -> Cells:
    if row.error or _is_empty(row.values[len(header.values) :]):
        return row
    return row._replace(error="has more cells than the header; put quotes around text with a separator in it")


def _named_rows(header: Cells, rows: Iterator[Cells], *, source: str) -> Iterator[Row]:
    columns = find_columns(header.values)
    titles = [_spelled(value) for value in header.values]
    for position in columns.values():
        if titles.count(titles[position]) > 1:
            raise InputError(f"{source}: two columns are called {titles[position]}. Rename one.")
    if header.number > 1:
        logger.warning("%s: row %d is the header; the rows above it are not read.", source, header.number)
    names: dict[str, None] = {}

    def named(number: int, values: Sequence[Any], error: str | None = None) -> Row:
        for position in range(len(names), max(len(titles), len(values))):
            title = titles[position] if position < len(titles) else ""
            names[title if title and title not in names else f"{title or 'column'} [{position + 1}]"] = None
        cells = dict(zip_longest(islice(names, max(len(titles), len(values))), values))
        known = {field: cells[titles[position]] for field, position in columns.items()}
        return Row(f"{source}:{number}", cells, known, error)

    previous = header.number
    for row in rows:
        if _is_empty(row.values) and not row.error:
            continue
        yield from (named(number, ()) for number in range(previous + 1, row.number))
        previous = row.number
        # Tables that were pasted together repeat their header.
        yield named(row.number, ()) if row.values == header.values else named(*row)
