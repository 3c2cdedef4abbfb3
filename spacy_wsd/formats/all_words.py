"""Gold for plain text: JSON Lines in which ``words`` lists every word of ``text`` with its senses."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ..errors import InputError
from ..records import Record
from .inputs import Source, records_of


class GoldWord(NamedTuple):
    start: int
    end: int
    senses: tuple[str, ...] = ()
    """Every sense that is right, best first. With none, as for a name, any answer is wrong."""
    parts: tuple[GoldWord, ...] = ()
    """Shorter words that are together as right as the whole."""
    optional: bool = False
    """Whether it is answered, and how, does not count."""


class GoldText(NamedTuple):
    text: str
    words: tuple[GoldWord, ...]
    genre: str = ""
    origin: str = ""


def read_all_words(source: Source) -> Iterator[GoldText]:
    """Raises InputError, with the file and line, at the first row that is not such gold."""
    return map(gold_text, records_of(source, labelled=False))


def has_all_words(record: Record) -> bool:
    """Whether a row is gold of this kind, rather than an example of one marked word."""
    return isinstance(record.fields.get("words"), list) and not record.senses


def gold_text(record: Record) -> GoldText:
    text, words = record.fields.get("text"), record.fields.get("words")
    try:
        if not isinstance(text, str):
            raise InputError(record.error or 'has no "text"')
        if not isinstance(words, list):
            raise InputError('has no list of "words". Do not mix such gold with marked examples')
        genre = str(record.fields.get("genre") or record.genre or "")
        return GoldText(text, tuple(_word(values, len(text)) for values in words), genre, record.origin)
    except InputError as error:
        raise InputError(f"{record.origin}: {error}.") from None


def _word(values: Any, length: int) -> GoldWord:
    if not isinstance(values, Mapping):
        raise InputError(f'the word {values!r} must be an object with "start" and "end"')
    start, end = values.get("start"), values.get("end")
    if not (type(start) is int and type(end) is int and 0 <= start < end <= length):
        raise InputError(f"a word runs from {start!r} to {end!r}, but the text has {length} characters")
    senses, parts = values.get("senses", []), values.get("parts", [])
    if not (isinstance(senses, list) and all(isinstance(sense, str) for sense in senses)):
        raise InputError(f'the "senses" of the word at {start} must be a list of ids')
    if not isinstance(parts, list):
        raise InputError(f'the "parts" of the word at {start} must be a list of words')
    own_parts = tuple(_word(part, length) for part in parts)
    return GoldWord(start, end, tuple(senses), own_parts, bool(values.get("optional")))
