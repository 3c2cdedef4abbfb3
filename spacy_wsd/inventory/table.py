"""A user's own table of senses: a workbook, CSV or TSV with a row for each sense."""

import datetime
import logging
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..formats.cells import HEADER_WITHIN_ROWS, LIST_SEPARATOR, Cells
from ..formats.columns import COLUMN_NAMES
from ..formats.delimited import read_delimited
from ..formats.marker import unmark
from ..formats.streams import read_lines, suffix_of
from ..formats.tables import WORKBOOK_SUFFIXES
from ..records import Record
from .cues import split_cues

logger = logging.getLogger(__name__)

MAX_WORD_CHARACTERS = 100

# Each column's names, likeliest first, in lower case and without spaces or signs.
_NAMES = {
    "word": f"{COLUMN_NAMES['lemma']} 表記 用語名",
    "reading": "reading 読み よみ 読み方 よみがな 読み仮名 ふりがな フリガナ ヨミ kana",
    "cues": "cues cue cuewords cueword keywords 手がかり 手掛かり 手がかり語 手掛かり語 関連語 共起語",
    "english": "english 英訳 英語",
    "gloss": f"{COLUMN_NAMES['gloss']} 解説 内容 語義 sense",
    "id": "senseid 語義id 語義番号 意味番号 senseno sensenumber senselabel 語義ラベル "
    "sense 語義 label ラベル id",
    "paraphrase": f"paraphrase 言い換え {COLUMN_NAMES['gloss']}",
}
_EXAMPLES = re.compile(r"(examples?|(example)?sentences?|text|文|例|例文|文例|用例文?|使用例)\d*")
_EXCEL_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")
_NO_HEADER = (
    "found no header row. Call one column word or 単語, and another gloss or 意味, "
    "and give each sense a row of its own."
)


@dataclass
class TableSense:
    word: str
    id: str
    gloss: str
    paraphrase: str
    reading: str
    origin: str
    cues: tuple[str, ...] = ()
    examples: list[Record] = field(default_factory=list)


def read_sense_table(path: Path) -> list[TableSense]:
    """In the table's order. Raises one InputError that names every unusable row."""
    senses: dict[tuple[str, str], TableSense] = {}
    problems = []
    for source, header, rows in _tables(path):
        above = None
        for row in rows:
            try:
                if sense := _sense(row, header, above, f"{source}:{row.number}"):
                    above = _merged(senses.setdefault((sense.word, sense.id), sense), sense)
            except InputError as error:
                problems.append(f"{source}:{row.number}: {error}")
    if problems:
        raise InputError("\n  ".join([f"Rows that cannot be used: {len(problems):,}.", *problems]))
    if not senses:
        raise InputError(f"{path}: has no sense below its header. Give each sense a row.")
    return list(senses.values())


class _Header:
    def __init__(self, row: Cells) -> None:
        self.row = row
        names = [_plain(cell) for cell in row.values]
        self.examples = [n for n, name in enumerate(names) if _EXAMPLES.fullmatch(name)]
        self.columns: dict[str, int] = {}
        for column, synonyms in _NAMES.items():
            positions = [names.index(name) for name in synonyms.split() if name in names]
            if free := [n for n in positions if n not in self.columns.values()]:
                self.columns[column] = free[0]
        self.known = {*self.columns.values(), *self.examples}
        self.repeated = [row.values[n] for n in self.columns.values() if names.count(names[n]) > 1]
        usable = "word" in self.columns and self.columns.keys() - {"word", "reading", "cues"}
        self.score = len(self.known) if usable else 0


def _plain(cell: Any) -> str:
    name = unicodedata.normalize("NFKC", _text(cell)[:MAX_WORD_CHARACTERS]).casefold()
    return re.sub(r"\(.*?\)|[\W_]", "", name)


def _text(cell: Any) -> str:
    return "" if cell is None else str(cell).strip()


def _tables(path: Path) -> Iterator[tuple[str, _Header, Iterator[Cells]]]:
    """Each sheet that has a header: its name for messages, that header, and the rows below it."""
    if suffix_of(path) in WORKBOOK_SUFFIXES:
        from ..formats.xlsx import read_sheets  # openpyxl is slow to import

        sheets = [(f"{path}[{title}]", *_headed(rows)) for title, rows in read_sheets(path)]
    else:
        splits = (_headed(read_delimited(read_lines(path), usual_separator=sign)) for sign in ",\t;|")
        sheets = [(str(path), *max(splits, key=lambda split: split[0].score))]
    if not any(header.score for _, header, _ in sheets):
        raise InputError(f"{path}: {_NO_HEADER}")
    for source, header, rows in sheets:
        if header.score:
            _check_header(source, header)
            yield source, header, rows
        elif any(any(row.values) for row in chain([header.row], rows)):
            logger.warning("%s: has no header of words and senses, and is not read.", source)


def _headed(rows: Iterator[Cells]) -> tuple[_Header, Iterator[Cells]]:
    head = list(islice(rows, HEADER_WITHIN_ROWS)) or [Cells(0, [])]
    header = max(map(_Header, head), key=lambda header: header.score)
    return header, chain(head[header.row.number :], rows)


def _check_header(source: str, header: _Header) -> None:
    if header.repeated:
        raise InputError(f"{source}: two columns are called {header.repeated[0]}. Give each sense a row.")
    titles = [_text(cell) for n, cell in enumerate(header.row.values) if n not in header.known]
    if any(titles):
        logger.warning("%s: these columns are not read: %s.", source, ", ".join(filter(None, titles)))


def _sense(row: Cells, header: _Header, above: TableSense | None, origin: str) -> TableSense | None:
    """None for a row with nothing to read. Merged cells are empty below their first row."""
    if row.error:
        raise InputError(row.error)
    if any(map(_text, row.values[len(header.row.values) :])):
        raise InputError("has more cells than the header; put quotes around text with a separator in it")
    if row.values == header.row.values:
        return None
    cells = {column: " ".join(_cell(row.values, header.columns.get(column)).split()) for column in _NAMES}
    examples = [_cell(row.values, n).replace(LIST_SEPARATOR, "\n") for n in header.examples]
    if not any([*cells.values(), *examples]):
        return None
    word, reading = cells["word"], cells["reading"]
    if above and word in ("", "〃", "同上", above.word):
        word, reading = above.word, reading or above.reading
    if not 0 < len(word) <= MAX_WORD_CHARACTERS:
        raise InputError(f"needs a word of up to {MAX_WORD_CHARACTERS} characters")
    label = cells["id"] or cells["gloss"] or cells["paraphrase"] or cells["english"]
    if not label and above and word == above.word and any([*examples, cells["cues"]]):
        label = above.id
    if not label:
        raise InputError(f"gives {word} neither a gloss nor a sense id")
    definitions = filter(None, (cells["english"], cells["gloss"], cells["paraphrase"]))
    sense = TableSense(
        word, label, next(definitions, ""), "; ".join(definitions), reading, origin, split_cues(cells["cues"])
    )
    texts = filter(None, map(str.strip, "\n".join(examples).splitlines()))
    sense.examples = [unmark(Record(text, lemma=word, senses=(label,), origin=origin)) for text in texts]
    return sense


def _cell(values: Sequence[Any], position: int | None) -> str:
    value = values[position] if position is not None and position < len(values) else None
    if isinstance(value, datetime.date | datetime.time):
        raise InputError("Excel made a cell a date; format the column as text")
    if _EXCEL_ERROR.fullmatch(text := _text(value)):
        raise InputError(f"holds Excel's error {text}; correct it")
    return text


def _merged(first: TableSense, later: TableSense) -> TableSense:
    """A sense may take several rows, one for each example."""
    if later is not first:
        if later.gloss and first.gloss and later.gloss != first.gloss:
            raise InputError(
                f"the sense {later.id} of {later.word} has another gloss at {first.origin}; "
                "give each sense of a word its own id"
            )
        first.gloss, first.paraphrase = first.gloss or later.gloss, first.paraphrase or later.paraphrase
        first.examples += later.examples
        first.cues += later.cues
    return first
