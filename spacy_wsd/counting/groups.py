"""The group that a record belongs to: by its columns, its date, its genre or its file."""

import datetime
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, Literal

from ..errors import InputError
from ..formats.cells import spelled
from ..formats.columns import listed_titles
from ..formats.inputs import input_files
from ..records import Record

type Period = Literal["day", "month", "year"]
type Group = tuple[str, ...]

_PERIOD_CHARS = {"day": 10, "month": 7, "year": 4}  # of an ISO date
_DATE = re.compile(
    r"((?:18|19|20)\d\d)"  # a product's code, such as 1001-2-3, is no date
    r"(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?|[-/年] ?(\d\d?)月?)"
    r"(?: ?\(.{1,3}\)| ?.曜日?)?"
    r"(?:[T ]*(?:午[前後] ?)?(?<!\d)\d\d?[:時].*)?"
)
_PLACE = re.compile(r"(.*?)((?:\[[^][]*\])?:[^:]*)", re.DOTALL)  # a file, then perhaps a sheet, and a line
_ROWS_SEARCHED_FOR_COLUMN = 1000


class FileNames:
    """Names each input file by the shortest end of its path that no other has, as 2023/a.txt."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._names: dict[str, str] = {}
        left, depth = set(input_files(paths)), 0
        while left:
            depth += 1
            ends = {file: file.parts[-depth:] for file in left}
            claims = Counter(ends.values())
            named = {file for file in left if claims[ends[file]] == 1}
            self._names.update({str(file): Path(*ends[file]).as_posix() for file in named})
            left -= named

    def origin(self, record: Record) -> str:
        return "".join(self.split(record.origin))

    def split(self, origin: str) -> tuple[str, str]:
        """The name of a record's file, and the rest of its origin, such as ``:12``."""
        if origin in self._names or not (match := _PLACE.fullmatch(origin)):
            return self._names.get(origin) or Path(origin).name, ""
        file = next((file for file in (origin.rpartition(":")[0], match[1]) if file in self._names), match[1])
        return self._names.get(file) or Path(file).name, origin[len(file) :]


class Grouping:
    """``by`` names columns. ``genre`` and ``file`` need no column: every record has them."""

    def __init__(self, by: Sequence[str], period: Period, paths: Sequence[Path]) -> None:
        if period not in _PERIOD_CHARS:
            raise InputError(f"Unknown period {period!r}. Choose from: {', '.join(_PERIOD_CHARS)}.")
        self.by = by
        self._period = period
        self.files = FileNames(paths)

    def checked(self, records: Iterable[Record]) -> Iterator[Record]:
        """The records, if the first ones have the columns, so that a mistyped name fails before the parse."""
        records = iter(records)
        head = list(islice(records, _ROWS_SEARCHED_FOR_COLUMN if self.by else 0))
        titles = dict.fromkeys(title for record in head for title in record.fields)
        for name in self.by:
            if head and name not in titles and name not in ("genre", "file"):
                choices = listed_titles(["file", "genre", *titles])
                raise InputError(f"The input has no column {name!r} to group by. Choose from {choices}.")
        return chain(head, records)

    def __call__(self, record: Record) -> Group:
        return tuple(self._value(record, name) for name in self.by)

    def _value(self, record: Record, name: str) -> str:
        if name in record.fields:
            date = _date(record.fields[name])
            return date[: _PERIOD_CHARS[self._period]] if date else spelled(record.fields[name]).strip()
        if name == "file":
            return self.files.split(record.origin)[0]
        return record.genre or "" if name == "genre" else ""


def _date(value: Any) -> str | None:
    """In ISO's form. Only dates that begin with the year are read: 1/2/2024 could be either of two."""
    if isinstance(value, datetime.date):
        return value.isoformat()
    if not (match := _DATE.fullmatch(unicodedata.normalize("NFKC", spelled(value)).strip())):
        return None
    try:
        date = datetime.date(int(match[1]), int(match[2] or match[4]), int(match[3] or 1)).isoformat()
    except ValueError:
        return None
    return date if match[3] else date[: _PERIOD_CHARS["month"]]


def natural_order(group: Group) -> list[list[tuple[int, str]]]:
    """A key that sorts 9 before 10, and an empty value last."""
    return [
        [(len(part), part) if part.isdecimal() else (1 << 30, part) for part in re.findall(r"\d+|\D+", value)]
        or [(1 << 31, "")]
        for value in group
    ]
