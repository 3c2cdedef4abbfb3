"""Which words are voiced as the later part of a compound, as 川 is in イーザル川.

No rule tells, so the table is learned from annotated text by `spacy_wsd.building.voicing`.
"""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple

TABLE = Path(__file__).parents[1] / "data" / "voicing.tsv"
CONTEXT_CHARS = 2
ANYTHING = "*"


class Voicing(NamedTuple):
    """A row of the table."""

    before: str
    """The last characters of the compound's earlier part, or `ANYTHING`."""
    word: str
    reading: str
    spoken: str


@cache
def _table() -> dict[tuple[str, str, str], str]:
    with TABLE.open(encoding="utf-8", newline="") as file:
        rows = (Voicing(**row) for row in csv.DictReader(file, delimiter="\t"))
        return {(row.before, row.word, row.reading): row.spoken for row in rows}


def in_compound(before: str, word: str, reading: str) -> str | None:
    """How the word sounds after the noun ``before``, or None if the table does not know."""
    table = _table()
    return table.get((before[-CONTEXT_CHARS:], word, reading)) or table.get((ANYTHING, word, reading))
