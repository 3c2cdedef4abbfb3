"""pandas DataFrames as tables. pandas is not a dependency: whoever has a DataFrame has imported it."""

import sys
from collections.abc import Iterator
from typing import Any, Protocol

from .cells import Cells
from .tables import Grid


class DataFrame(Protocol):
    """The type by which a pandas DataFrame is known here."""

    def itertuples(self, *arguments: Any, **options: Any) -> Any: ...


def is_frame(value: Any) -> bool:
    """Whether it is a pandas DataFrame or Series."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def frame_grid(frame: Any) -> Grid:
    """Rows are numbered by position, from 1. A Series is a table of nothing but text."""
    return Grid.of("DataFrame", _rows(frame.to_frame("text") if frame.ndim == 1 else frame))


def _rows(frame: Any) -> Iterator[Cells]:
    yield Cells(0, list(frame.columns))
    plain = frame.astype(object).where(frame.notna(), None)
    for number, values in enumerate(plain.itertuples(index=False, name=None), 1):
        yield Cells(number, values)
