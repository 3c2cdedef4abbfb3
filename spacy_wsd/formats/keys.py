"""Key files: an instance's id, after its item in Senseval's, and then its senses."""

import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..records import Record
from .streams import NOT_TEXT, is_text, read_lines

logger = logging.getLogger(__name__)

_KEY_ENDINGS = tuple(
    ending + packed for ending in (".gold.key.txt", ".gold.key", ".key.txt", ".key") for packed in ("", ".gz")
)
ITEM_FIELD = "lexelt"
"""The field in which a Senseval record keeps its item."""

# CoNLL-U's escapes, and one for the comma between senses.
_ESCAPES = {"\\": r"\\", " ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", ",": r"\c"}
_UNESCAPES = {escaped: character for character, escaped in _ESCAPES.items()}
_WORD = re.compile(r"[^ \t\r\n]+")


class KeyLine(NamedTuple):
    senses: tuple[str, ...]
    origin: str


def escape(text: str) -> str:
    return text.translate(str.maketrans(_ESCAPES))


def unescape(text: str) -> str:
    return re.sub(r"\\.", lambda match: _UNESCAPES.get(match[0], match[0]), text)


def is_key(path: Path) -> bool:
    return path.name.lower().endswith(_KEY_ENDINGS)


def key_beside(xml: Path) -> Path | None:
    """The key of ``name.xml`` or ``name.data.xml``: ``name.key``, ``name.gold.key.txt`` and the like."""
    stem = Path(xml.name.removesuffix(".gz")).stem.removesuffix(".data")
    return next((path for ending in _KEY_ENDINGS if (path := xml.with_name(stem + ending)).is_file()), None)


def read_key(path: Path, *, with_items: bool) -> dict[tuple[str, ...], KeyLine]:
    """The senses by (id,), or by (item, id)."""
    width = 2 if with_items else 1
    key: dict[tuple[str, ...], KeyLine] = {}
    for number, line in enumerate(read_lines(path), 1):
        if not is_text(line):
            raise InputError(f"{path}:{number}: {NOT_TEXT}.")
        words = tuple(map(unescape, _WORD.findall(line.partition(" !!")[0])))
        if not words:
            continue
        if len(words) <= width:
            raise InputError(f"{path}:{number}: expected {'an item, ' * with_items}an id and its senses.")
        earlier = key[words[:width]].senses if words[:width] in key else ()
        key[words[:width]] = KeyLine(tuple(dict.fromkeys(earlier + words[width:])), f"{path}:{number}")
    return key


def key_lines(records: Iterable[Record]) -> Iterator[str]:
    """A line for each record that has a sense. One without an id is named by where it was read."""
    unanswered = 0
    for record in records:
        if not record.senses:
            unanswered += 1
            continue
        item = [str(record.fields[ITEM_FIELD])] if record.fields.get(ITEM_FIELD) else []
        name = record.id or record.origin + (f":{record.start}-{record.end}" if record.span else "")
        yield " ".join(map(escape, [*item, name, *record.senses])) + "\n"
    if unanswered:
        logger.warning("Records without a sense have no line in a key file: %d.", unanswered)
