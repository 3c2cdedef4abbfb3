"""CSV and TSV, as spreadsheets write and open them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from .columns import header_score
from .streams import MAX_LINE_CHARACTERS, NOT_TEXT, escape_non_text, is_text

HEADER_WITHIN_ROWS = 50
MAX_COLUMNS = 16_384

_SEPARATORS = ",\t;|"
# A spreadsheet would run these cells. A leading apostrophe prevents that, and reading takes it off.
_FORMULA = re.compile(r"'*(?![+-][\d.]+\Z)[=+\-@\t\r＝＋－＠]")
# Python 3.10's csv refuses NUL, so half a character, which no decoded line holds, stands in for it.
_FOR_NUL = "\ud800"


class Cells(NamedTuple):
    """A row as it stands in a file."""

    number: int
    values: Sequence[Any]
    error: str | None = None


def read_delimited(lines: Iterator[str], *, usual_separator: str) -> Iterator[Cells]:
    """Split rows at the separator that reveals the best header."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    head = list(islice(lines, HEADER_WITHIN_ROWS))

    def score(separator: str) -> int:
        return max((header_score(row.values) for row in _split(head, separator)), default=0)

    return _split(chain(head, lines), max(usual_separator + _SEPARATORS, key=score))


def delimited_lines(rows: Iterable[Sequence[Any]], *, separator: str) -> Iterator[str]:
    yield "\ufeff"  # Without it, Excel reads UTF-8 as the local code page.
    for row in rows:
        line = io.StringIO()
        csv.writer(line, delimiter=separator).writerow(_guard(cell) for cell in row)
        yield line.getvalue().replace(_FOR_NUL, "\0")


def _guard(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    return "'" * bool(_FORMULA.match(cell)) + escape_non_text(cell).replace("\0", _FOR_NUL)


def _cells(number: int, values: list[str], error: str | None = None) -> Cells:
    if len(values) > MAX_COLUMNS:
        values, error = values[:MAX_COLUMNS], f"has more than {MAX_COLUMNS:,} cells"
    if not all(map(is_text, values)):
        return Cells(number, [escape_non_text(value) for value in values], NOT_TEXT)
    return Cells(number, [v[1:] if v[:1] == "'" and _FORMULA.match(v) else v for v in values], error)


def _split(lines: Iterable[str], separator: str) -> Iterator[Cells]:
    """Rows are numbered as a spreadsheet shows them: a line break in a cell starts no new one."""
    consumed: list[str] = []

    def remember(line: str) -> str:
        consumed.append(line)
        return line.replace("\0", _FOR_NUL)

    reader = csv.reader(map(remember, lines), delimiter=separator, strict=True)
    number = 0
    while True:
        consumed.clear()
        try:
            rows, error = [[cell.replace(_FOR_NUL, "\0") for cell in next(reader)]], None
        except StopIteration:
            return
        except csv.Error:
            # Many programs write TSV without quoting, so there a stray quote is just text.
            rows = [line.rstrip("\r\n").split(separator) for line in consumed]
            error = None if separator == "\t" else 'is in or after an unmatched "; write a quote as ""'
        for values in rows:
            number += 1
            yield _cells(number, values, error)
