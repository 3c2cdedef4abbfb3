"""The cells of a table's row, from whatever kind of file they came."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

HEADER_WITHIN_ROWS = 50
LIST_SEPARATOR = " | "
"""It stands between several values in one cell."""


class Cells(NamedTuple):
    """A row as it stands in a file."""

    number: int
    values: Sequence[Any]
    error: str | None = None

    def at(self, position: int) -> Any:
        """The value in a column, or None if the row ends before it."""
        return self.values[position] if position < len(self.values) else None


class Uncalculated(str):
    """A workbook's formula whose value no spreadsheet program has stored."""


def spelled(value: Any) -> str:
    """A cell as text. A whole number has no decimal point, and an empty cell gives an empty string."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def count_filled(values: Iterable[Any]) -> int:
    return sum(bool(spelled(value).strip()) for value in values)


def is_empty(values: Iterable[Any]) -> bool:
    return not any(spelled(value).strip() for value in values)
