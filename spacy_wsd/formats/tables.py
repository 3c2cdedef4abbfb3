"""Tables of any kind: CSV and TSV files, the sheets of a workbook, and DataFrames."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..records import SheetRow
from .cells import HEADER_WITHIN_ROWS, Cells, is_empty, spelled
from .columns import listed_titles, missing_column
from .delimited import delimited_lines, read_delimited
from .header import find_header, header_score, likeliest_header, text_position
from .streams import NOT_TEXT, read_lines, suffix_of, write_lines

logger = logging.getLogger(__name__)

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
TABLE_SUFFIXES = (".xlsx", ".csv", ".tsv")
"""Those that can be written."""


class OptionalColumn(str):
    """The name of a text column that a table may lack, in which case the usual names apply to it."""


class Row(NamedTuple):
    """A row below the header, with its cells by column name."""

    origin: str
    cells: dict[str, Any]
    error: str | None
    sheet_row: SheetRow | None


@dataclass(frozen=True)
class Table:
    """A table whose header has been found. Its rows can be read once."""

    source: str
    header: Cells
    text: int
    """The position of the text column."""
    sample: Sequence[Cells]
    """The first rows that are not empty."""
    body: Iterator[Cells]
    sheet: str | None = None

    @property
    def titles(self) -> list[str]:
        return [spelled(value) for value in self.header.values]

    def rows(self) -> Iterator[Row]:
        """Stream the rows, with the empty ones among them but not those at the end."""
        titles = self.titles
        names: dict[str, None] = {}

        def named(number: int, values: Sequence[Any], error: str | None = None) -> Row:
            width = max(len(titles), len(values))
            for position in range(len(names), width):
                title = titles[position] if position < len(titles) else ""
                is_usable = title and title not in names
                names[title if is_usable else f"{title or 'column'} [{position + 1}]"] = None
            place = None if self.sheet is None else SheetRow(self.sheet, self.header.number, number)
            cells = dict(zip_longest(islice(names, width), values))
            return Row(f"{self.source}:{number}", cells, error, place)

        previous = self.header.number
        for row in self.body:
            if row.error or not is_empty(row.values):
                yield from (named(number, ()) for number in range(previous + 1, row.number))
                yield named(*row)
                previous = row.number


class Grid(NamedTuple):
    """The rows of a file or sheet, among which a header is yet to be found."""

    source: str
    head: list[Cells]
    rest: Iterator[Cells]
    sheet: str | None = None

    @classmethod
    def of(cls, source: str, rows: Iterator[Cells], sheet: str | None = None) -> Grid:
        return cls(source, list(islice(rows, 2 * HEADER_WITHIN_ROWS)), rows, sheet)

    def header(self, column: str | None) -> Cells | None:
        return find_header(self.head[:HEADER_WITHIN_ROWS], column)


def read_grids(path: Path, column: str | None, *, lines: Iterator[str] | None = None) -> list[Grid]:
    """One for a CSV or TSV file, and one for each visible sheet of a workbook. ``lines`` is the open file."""
    if suffix_of(path) in WORKBOOK_SUFFIXES:
        from .xlsx import read_sheets  # openpyxl is slow to import.

        return [Grid.of(str(path), rows, title) for title, rows in read_sheets(path)]
    rows = read_delimited(
        lines or read_lines(path),
        usual_separator=_separator(path),
        score=partial(_score_with_either_name, column=column),
        source=str(path),
    )
    return [Grid.of(str(path), rows)]


def find_tables(grids: Sequence[Grid], column: str | None) -> list[Table]:
    """Those of one file's grids that have a text column. Raises InputError if there is none."""
    if isinstance(column, OptionalColumn) and not any(grid.header(column) for grid in grids):
        column = None
    headed = [(grid, grid.header(column)) for grid in grids]
    if not (count := sum(header is not None for _, header in headed)):
        raise InputError(f"{grids[0].source}: {_why_no_header(grids, column)}")
    tables = []
    for grid, header in headed:
        if header:
            source = f"{grid.source}[{grid.sheet}]" if count > 1 else grid.source
            tables.append(_table(grid, header, column, source))
        elif not is_empty(likeliest_header(grid.head)):
            logger.warning("%s: sheet %s has no text column and is not read.", grid.source, grid.sheet)
    return tables


def read_table(path: Path, *, column: str | None = None) -> Iterator[Row]:
    """Stream the rows below the header of a CSV or TSV file, or of each sheet that has a text column."""
    for table in find_tables(read_grids(path, column), column):
        yield from table.rows()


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
        from .xlsx import write_workbook

        write_workbook(path, header, rows, choices=choices or {}, widths=widths or {})
    else:
        write_lines(path, delimited_lines(chain([header], rows), separator=_separator(path)))


def check_table_name(path: Path) -> None:
    if suffix_of(path) not in TABLE_SUFFIXES:
        raise InputError(f"{path}: a table's name must end in one of {', '.join(TABLE_SUFFIXES)}.")


def _separator(path: Path) -> str:
    return "," if suffix_of(path) == ".csv" else "\t"


def _score_with_either_name(row: Sequence[Any], column: str | None) -> int:
    return header_score(row, column) or header_score(row)


def _why_no_header(grids: Sequence[Grid], column: str | None) -> str:
    if any(row.error == NOT_TEXT for grid in grids for row in grid.head[:1]):
        return f"{NOT_TEXT}."
    titles = [title for grid in grids for title in likeliest_header(grid.head)]
    if column is not None:
        return f"has no column {column!r}. Give --column one of {listed_titles(titles) or 'its titles'}."
    reason = missing_column("text", titles)
    if suffix_of(Path(grids[0].source)) == ".txt":
        reason += " For plain text, `train` has --unlabelled: repeat it before each file or folder."
    return reason


def _table(grid: Grid, header: Cells, column: str | None, source: str) -> Table:
    below = [row for row in grid.head if row.number > header.number]
    sample = [row for row in below if not is_empty(row.values) and row.values != header.values]
    text = text_position(header, sample, column, source=source)
    if any(not is_empty(row.values) for row in grid.head if row.number < header.number):
        logger.warning("%s: row %d is the header; the rows above it are not read.", source, header.number)
    logger.info("%s: the text is in the column %s.", source, listed_titles([header.values[text]]))
    body: Iterator[Cells] = chain(below, grid.rest)
    if grid.sheet is None:
        body = (_with_width_checked(row, header) for row in body)
    return Table(source, header, text, sample, body, grid.sheet)


def _with_width_checked(row: Cells, header: Cells) -> Cells:
    if row.error or is_empty(row.values[len(header.values) :]):
        return row
    return row._replace(error="has more cells than the header; put quotes around text with a separator in it")
