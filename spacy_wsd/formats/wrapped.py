"""Telling the lines of plain text about each other, since a word may be wrapped across two of them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..records import Record

_KEPT_CHARS = 100


def with_neighbours(lines: Iterable[Record]) -> Iterator[Record]:
    """Only a line that ends in a letter waits for the next one."""
    held: Record | None = None
    for line in lines:
        if held:
            yield replace(held, next_line=line.text[:_KEPT_CHARS])
            line = replace(line, previous_line=held.text[-_KEPT_CHARS:])
        held = line if line.text[-1:].isalpha() else None
        if not held:
            yield line
    if held:
        yield held
