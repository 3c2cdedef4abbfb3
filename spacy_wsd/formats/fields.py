"""Between a record and its named values, as JSON objects and table rows hold them."""

import re
import reprlib
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from ..errors import InputError
from ..records import Record
from .choices import chosen_sense
from .columns import is_name_of
from .streams import NOT_TEXT, is_text

_WHOLE_NUMBER = re.compile(r"(-?\d{1,12})([.,]0*)?")


def make_record(
    values: Mapping[str, Any], *, fields: Mapping[str, Any], origin: str, labelled: bool
) -> Record:
    """Check ``values``, keyed by our own field names. What is wrong goes into the record's error."""
    errors: list[str] = []

    def checked(read: Callable[..., Any], *arguments: Any, otherwise: Any) -> Any:
        try:
            return read(*arguments)
        except InputError as error:
            errors.append(str(error))
            return otherwise

    text = checked(_text, values.get("text"), otherwise="")
    start, end = checked(_span, values, len(text), otherwise=(None, None))
    return Record(
        text,
        start,
        end,
        lemma=checked(_label, values.get("lemma"), "lemma", otherwise=None),
        senses=checked(_senses, values.get("sense"), otherwise=()) if labelled else (),
        gloss=_note(values.get("gloss")) if labelled else None,
        genre=_note(values.get("genre")),
        id=_note(values.get("id")),
        origin=origin,
        fields=fields,
        error=errors[0] if errors else None,
    )


def record_values(record: Record) -> dict[str, Any]:
    """The record as a JSON object that `make_record` reads back."""
    values = {
        "text": record.text,
        "start": record.start,
        "end": record.end,
        "lemma": record.lemma,
        "sense": record.senses[0] if len(record.senses) == 1 else list(record.senses) or None,
        "gloss": record.gloss,
        "genre": record.genre,
        "id": record.id,
    }
    return {name: value for name, value in values.items() if value is not None}


def provenance(record: Record) -> dict[str, str]:
    """Where a record was read, and the genre that its folder gave it, to be added to the output."""
    echoed = (name for name, value in record.fields.items() if _note(value) == record.genre)
    is_new = record.genre and record.fields and not any(is_name_of("genre", name) for name in echoed)
    values = {"genre": record.genre if is_new else None, "source": record.origin}
    return {name: value for name, value in values.items() if value}


def by_sentence[Item](items: Iterable[Item], record_of: Callable[[Item], Record]) -> Iterator[list[Item]]:
    """Group neighbours that mark different spans of the same text."""
    group: list[Item] = []
    spans: set[tuple[int, int] | None] = set()
    for item in items:
        record = record_of(item)
        new_span = record.span and None not in spans and record.span not in spans
        if group and not (new_span and record.text == record_of(group[0]).text):
            yield group
            group, spans = [], set()
        group.append(item)
        spans.add(record.span)
    if group:
        yield group


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise InputError('has no "text" that is a string')
    if not is_text(value):
        raise InputError(NOT_TEXT)
    return value


def _span(values: Mapping[str, Any], length: int) -> tuple[int, int] | tuple[None, None]:
    start, end = _offset(values.get("start"), "start"), _offset(values.get("end"), "end")
    if start is None and end is None:
        return None, None
    if start is None or end is None:
        raise InputError("has only one of start and end; give both or neither")
    if not 0 <= start < end <= length:
        raise InputError(
            f"start {start} and end {end} mark no part of a text of {length} characters; "
            "count characters from 0, with the end just past the term"
        )
    return start, end


def _offset(value: Any, name: str) -> int | None:
    if value is None or not (spelled := unicodedata.normalize("NFKC", str(value)).strip()):
        return None
    if not (match := _WHOLE_NUMBER.fullmatch(spelled)):
        raise InputError(f"{name} is {reprlib.repr(value)}, not a whole number")
    return int(match[1])


def _senses(value: Any) -> tuple[str, ...]:
    labels = (_label(item, "sense") for item in (value if isinstance(value, list | tuple) else [value]))
    return tuple(dict.fromkeys(chosen_sense(label) for label in labels if label))


def _label(value: Any, name: str) -> str | None:
    # A whole number has one spelling, but 1.10 and 1.1 would become the same label.
    if value is not None and type(value) not in (str, int):
        raise InputError(f"{name} is {reprlib.repr(value)}, not a string; put it in quotes")
    if isinstance(value, str) and not is_text(value):
        raise InputError(NOT_TEXT)
    return _note(value)


def _note(value: Any) -> str | None:
    """An optional field of another shape is the user's own, and is only echoed."""
    if type(value) not in (str, int) or not is_text(str(value)):
        return None
    return str(value).strip() or None
