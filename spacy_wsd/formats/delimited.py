"""CSV and TSV, as spreadsheets write and open them."""

import csv
import io
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from .cells import HEADER_WITHIN_ROWS, Cells
from .header import header_score
from .streams import MAX_LINE_CHARACTERS, NOT_TEXT, escape_non_text, is_text

logger = logging.getLogger(__name__)

MAX_COLUMNS = 16_384

_SEPARATORS = ",\t;|"
# A spreadsheet would run these cells. A leading apostrophe prevents that, and reading takes it off.
_FORMULA = re.compile(r"'*(?![+-][\d.]+\Z)[=+\-@\t\r＝＋－＠]")
_FENCE = "```"  # A table that was copied from Markdown stands between two of these.
_UNMATCHED_QUOTE = 'is in or after an unmatched "; write a quote as ""'


def read_delimited(
    lines: Iterator[str],
    *,
    usual_separator: str,
    score: Callable[[Sequence[str]], int] = header_score,
    source: str | None = None,
) -> Iterator[Cells]:
    """Split rows at the separator that gives a header the best ``score``. Warnings name the ``source``."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    head = list(islice(lines, HEADER_WITHIN_ROWS))

    def merit(separator: str) -> tuple[int, int]:
        return max(
            ((n, -row.number) for row in _split(head, separator) if (n := score(row.values))), default=(0, 0)
        )

    rows = _split(chain(head, lines), max(usual_separator + _SEPARATORS, key=merit), source)
    if head and head[0].startswith(_FENCE):
        return (row for row in rows if row.values != [_FENCE])
    return rows


def delimited_lines(rows: Iterable[Sequence[Any]], *, separator: str) -> Iterator[str]:
    yield "\ufeff"  # Without it, Excel reads UTF-8 as the local code page.
    for row in rows:
        line = io.StringIO()
        csv.writer(line, delimiter=separator).writerow(_guard(cell) for cell in row)
        yield line.getvalue()


def _guard(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    return "'" * bool(_FORMULA.match(cell)) + escape_non_text(cell)


def _cells(number: int, values: list[str], error: str | None = None) -> Cells:
    if len(values) > MAX_COLUMNS:
        values, error = values[:MAX_COLUMNS], f"has more than {MAX_COLUMNS:,} cells"
    if not all(map(is_text, values)):
        return Cells(number, [escape_non_text(value) for value in values], NOT_TEXT)
    return Cells(number, [v[1:] if v[:1] == "'" and _FORMULA.match(v) else v for v in values], error)


def _split(lines: Iterable[str], separator: str, source: str | None = None) -> Iterator[Cells]:
    """Rows are numbered as a spreadsheet shows them: a line break in a cell starts no new one.

    Many programs write TSV without quoting, so there a stray quote is just text.
    """
    consumed: list[str] = []

    def remember(line: str) -> str:
        consumed.append(line)
        return line

    def unquoted() -> list[list[str]]:
        return [line.rstrip("\r\n").split(separator) for line in consumed]

    reader = csv.reader(map(remember, lines), delimiter=separator, strict=True)
    number = width = 0
    while True:
        consumed.clear()
        try:
            rows, error = [next(reader)], None
        except StopIteration:
            return
        except csv.Error:
            rows, error = unquoted(), None if separator == "\t" else _UNMATCHED_QUOTE
        else:
            if len(consumed) > 1 and _are_whole_rows(unquoted(), width):
                if separator == "\t":
                    rows = unquoted()
                elif source:
                    logger.warning(
                        '%s:%d: quotes make one row of %d lines that look like rows. Write a quote as "".',
                        *(source, number + 1, len(consumed)),
                    )
        for values in rows:
            number, width = number + 1, max(width, len(values))
            yield _cells(number, values, error)


def _are_whole_rows(lines: Sequence[Sequence[str]], width: int) -> bool:
    """Whether lines that two quotes join are each as wide as the table, so that the quotes may be stray."""
    return width > 1 and all(len(values) == width for values in lines if values != [""])
