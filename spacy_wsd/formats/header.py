"""Finding a table's header row, and the column that holds its text."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from ..errors import InputError
from .cells import Cells, count_filled, is_empty, spelled
from .columns import DEFINITE_NAMES, find_columns, is_name_of, listed_titles

_JAPANESE = re.compile("[ぁ-ヿ一-鿿ｦ-ﾟ]")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_REMARKS = ("#", "sep=", "```")
_PREAMBLE_ROWS = 5


def header_score(row: Sequence[Any], column: str | None = None) -> int:
    """How many fields the row names, or 0 if the text is not one. ``column`` is the text's name."""
    found = find_columns(row)
    if column is not None:
        return len(found.keys() | {"text"}) if _positions_of(column, row) else 0
    return len(found) if "text" in found else 0


def find_header(head: Sequence[Cells], column: str | None = None) -> Cells | None:
    """The header among a table's first rows.

    A cell of data may read like a column's name, so only titles may stand above a header.
    """
    named = [(row, score) for row in head if (score := header_score(row.values, column))]
    best, best_score = None, 0
    for row, score in named:
        above = [other for other in head if other.number < row.number and not is_empty(other.values)]
        below = [other for other in head if other.number > row.number and not is_empty(other.values)]
        may_head = _are_narrower(above, row) or (best is None and _are_set_apart(above, row))
        if may_head and score > best_score and not _is_title(row, below):
            best, best_score = row, score
    return best or (named[0][0] if named and column is not None else None)


def likeliest_header(head: Sequence[Cells]) -> Sequence[Any]:
    """The first of the fullest rows, to show in a message where no header was found."""
    return max((row.values for row in head), key=count_filled, default=())


def text_position(header: Cells, sample: Sequence[Cells], column: str | None, *, source: str) -> int:
    """The position of the text column. Raises InputError if the ``sample`` of rows leaves it in doubt."""
    if column is not None:
        chosen, *rivals = _positions_of(column, header.values)
    else:
        chosen = find_columns(header.values)["text"]
        rivals = _rivals(chosen, header, sample)
    titles = [spelled(header.values[position]) for position in sorted([chosen, *rivals])]
    if len(set(titles)) < len(titles):
        raise InputError(f"{source}: two columns are called {max(titles, key=titles.count)}. Rename one.")
    if rivals:
        raise InputError(
            f"{source}: the text could be in any of the columns {listed_titles(titles)}. "
            "Name one with --column."
        )
    return chosen


def _positions_of(column: str, row: Sequence[Any]) -> list[int]:
    """Where a title is the given name exactly, or else apart from case, width and spaces."""
    exact = [position for position, cell in enumerate(row) if spelled(cell) == column]
    return exact or [position for position, cell in enumerate(row) if _folded(cell) == _folded(column)]


def _folded(title: Any) -> str:
    return "".join(unicodedata.normalize("NFKC", spelled(title)).casefold().split())


def _are_narrower(above: Sequence[Cells], row: Cells) -> bool:
    """Whether the rows above have fewer cells, apart from an exporter's remarks."""
    others = (other.values for other in above if not _is_remark(other))
    return all(count_filled(values) < count_filled(row.values) for values in others)


def _is_remark(row: Cells) -> bool:
    return count_filled(row.values) == 1 and spelled(row.at(0)).startswith(_REMARKS)


def _are_set_apart(above: Sequence[Cells], row: Cells) -> bool:
    """Whether the rows above are a short preamble without sentences, with an empty row below it."""
    has_sentence = any("。" in spelled(cell) for other in above[1:] for cell in other.values)
    return len(above) <= _PREAMBLE_ROWS and above[-1].number < row.number - 1 and not has_sentence


def _is_title(row: Cells, below: Sequence[Cells]) -> bool:
    """Whether it is a single cell above a wider table."""
    wider = [count_filled(other.values) > 1 for other in below]
    return count_filled(row.values) == 1 and row.values[0] not in (None, "") and len(wider) > 1 and all(wider)


def _rivals(chosen: int, header: Cells, sample: Sequence[Cells]) -> list[int]:
    """The other columns that may be the text, by their names and by how much prose they hold."""
    titles = header.values
    is_definite = is_name_of("text", titles[chosen], DEFINITE_NAMES)
    holds_examples = "sense" in find_columns(titles)

    def amount(position: int, letters: re.Pattern[str]) -> int:
        return sum(len(letters.findall(spelled(row.at(position)))) for row in sample)

    own_length, own_kana = amount(chosen, _JAPANESE), amount(chosen, _HIRAGANA)

    def is_rival(position: int) -> bool:
        if titles[position] == titles[chosen]:
            return True
        if is_definite and holds_examples:
            return False
        length = amount(position, _JAPANESE)
        if is_name_of("text", titles[position]):
            as_likely = not is_definite or is_name_of("text", titles[position], DEFINITE_NAMES)
            return length > (0 if as_likely else own_length)
        has_more_prose = length > own_length and amount(position, _HIRAGANA) > own_kana
        return has_more_prose and not is_definite and not find_columns([titles[position]]).keys() & {"sense"}

    return [position for position in range(len(titles)) if position != chosen and is_rival(position)]
