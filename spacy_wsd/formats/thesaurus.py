"""A table of words and class codes, such as 分類語彙表."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from ..errors import InputError
from .cells import HEADER_WITHIN_ROWS, Cells
from .columns import COLUMN_NAMES, find_columns
from .delimited import read_delimited
from .streams import read_lines

_NAMES = {
    "word": f"見出し本体 {COLUMN_NAMES['lemma']}",
    "code": "分類番号 code classcode コード 分類コード class category 分類",
}
_NUMERIC_CODE = re.compile(r"\d[\d.\-]*")
# The 分類語彙表 database has no header. These are its number of columns, 見出し本体 and 分類番号.
_DATABASE_WIDTH, _DATABASE_COLUMNS = 15, (12, 7)
_ROWS_LOOKED_AT = 5
_ADVICE = "Give a word and a code in each row, or call their columns word and code."


def read_word_codes(path: Path) -> Iterator[tuple[str, str]]:
    """From a CSV or TSV file. A word may have several rows."""
    lines = read_lines(path)
    top = list(islice(lines, HEADER_WITHIN_ROWS))
    separator = max("\t,;", key=lambda separator: sum(separator in line for line in top))
    rows = read_delimited(chain(top, lines), usual_separator=separator)
    head = list(islice(rows, HEADER_WITHIN_ROWS))
    skipped, columns = _layout(head, path)
    count = 0
    for row in chain(head[skipped:], rows):
        word, code = (row.values[n].strip() if n < len(row.values) else "" for n in columns)
        if row.error or (bool(word) != bool(code) and count):  # above the first pair, it is a title
            raise InputError(f"{path}:{row.number}: {row.error or 'lacks its word or its code'}. {_ADVICE}")
        if word and code:
            count += 1
            yield word, code
    if not count:
        raise InputError(f"{path}: holds no word with a code. {_ADVICE}")


def _layout(head: Sequence[Cells], path: Path) -> tuple[int, tuple[int, int]]:
    """How many rows stand above the data, and the columns of the word and of the code."""
    for row in head:
        found = find_columns(row.values, _NAMES)
        if len(found) == len(_NAMES):
            return row.number, (found["word"], found["code"])
    last = [row.values for row in head if any(row.values[1:])][-_ROWS_LOOKED_AT:]  # below any title
    if last and all(len(values) == _DATABASE_WIDTH for values in last):
        return 0, _DATABASE_COLUMNS
    for word, code in ((0, 1), (1, 0)):
        if not (last and all(_NUMERIC_CODE.fullmatch(values[word].strip()) for values in last)):
            return 0, (word, code)
    raise InputError(f"{path}: found numbers where the words should be. {_ADVICE}")
