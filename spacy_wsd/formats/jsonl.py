"""JSON Lines, and plain text: one record a line."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from typing import Any

import simplejson

from ..errors import InputError
from ..records import Answer, Record
from .aozora import without_aozora_notation
from .fields import make_record, provenance, record_values
from .streams import NOT_TEXT, escape_non_text, is_text
from .wrapped import with_neighbours

JSONL_SUFFIXES = (".jsonl", ".ndjson", ".json")
MAX_NESTING = 100

# Unlike the standard library, it writes a Decimal as a number, with every digit.
_ENCODER = simplejson.JSONEncoder(ensure_ascii=False, allow_nan=True, namedtuple_as_object=False, default=str)
_TIME_OR_DATE = re.compile(r"\d+[-:/年月時]")
_TOO_DEEP = f"is nested more than {MAX_NESTING} deep"
# Valid in JSON, but Python's splitlines() and some editors break lines at them.
_LINE_BREAKS = {character: f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"}


def read_text(lines: Iterable[str], *, source: str) -> Iterator[Record]:
    """A record for every line, blank or not, apart from the legend and colophon of Aozora Bunko's texts."""
    return with_neighbours(without_aozora_notation(_line_records(lines, source)))


def _line_records(lines: Iterable[str], source: str) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        text, origin = line.rstrip("\r\n"), f"{source}:{number}"
        if is_text(text):
            yield Record(text, origin=origin, fields={"text": text})
        else:
            yield Record("", origin=origin, fields={"text": escape_non_text(text)}, error=NOT_TEXT)


def read_jsonl(
    lines: Iterable[str], *, source: str, labelled: bool, column: str | None = None
) -> Iterator[Record]:
    """A record for every line that is not blank."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        origin = f"{source}:{number}"
        try:
            fields = _parse(line)
        except InputError as error:
            fields = {"line": escape_non_text(line.rstrip("\r\n"))}
            yield Record("", origin=origin, fields=fields, error=str(error))
        else:
            yield object_record(fields, origin=origin, labelled=labelled, column=column)


def object_record(fields: Mapping[str, Any], *, origin: str, labelled: bool, column: str | None) -> Record:
    """The text is in the field ``column`` if the object has it, and otherwise in "text"."""
    values = {**fields, "text": fields[column]} if column is not None and column in fields else fields
    if _has_times(values):
        values = {**values, "start": None, "end": None}
    return make_record(values, fields=fields, origin=origin, labelled=labelled)


def _has_times(values: Mapping[str, Any]) -> bool:
    """Whether start and end are seconds, times or dates, in an object that names no term."""
    if "start" not in values or "end" not in values or values.keys() & {"lemma", "sense"}:
        return False
    bounds = values["start"], values["end"]
    return any(isinstance(bound, float | Decimal) or _TIME_OR_DATE.match(str(bound)) for bound in bounds)


def json_text(value: Any) -> str:
    return _ENCODER.encode(value)


def json_line(values: Mapping[str, Any]) -> str:
    """One line of JSON, with its line feed."""
    line = json_text(values)
    for character, escaped in _LINE_BREAKS.items():
        line = line.replace(character, escaped)
    return escape_non_text(line) + "\n"


def tagged_line(record: Record, answers: Sequence[Answer]) -> str:
    """The line that tagging writes: the input's fields, "senses", "source", and "error" for a bad record.

    A field of the user's that one of ours would replace is kept as ``input_NAME``.
    """
    values = dict(record.fields or record_values(record))
    ours: dict[str, Any] = {} if record.error else {"text": record.text}  # The offsets count in this text.
    ours["senses"] = [answer.to_json() for answer in answers]
    if record.error:
        ours["error"] = f"{record.origin}: {record.error}"
    for name, value in ours.items():
        if values.get(name) not in (None, value):
            values[free_key(name, "input_", values)] = values[name]
        values[name] = value
    for name, value in provenance(record).items():
        values[free_key(name, "wsd_", values)] = value
    return json_line(values)


def free_key(name: str, prefix: str, values: Mapping[str, Any]) -> str:
    """The name, with the prefix before it as often as it takes not to be among ``values``."""
    while name in values:
        name = prefix + name
    return name


def _exact_number(digits: str) -> float | Decimal:
    """A float, unless that would be written back with other digits."""
    number = float(digits)
    return number if repr(number) == digits else Decimal(digits)


_DECODER = json.JSONDecoder(strict=False, parse_float=_exact_number)


def _parse(line: str) -> dict[str, Any]:
    if not is_text(line):
        raise InputError(NOT_TEXT)
    try:
        value = _DECODER.decode(line)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except (ValueError, InvalidOperation) as error:
        reason = getattr(error, "msg", error)
        raise InputError(f"is not JSON ({reason}); write one whole object on each line") from None
    if not isinstance(value, dict):
        raise InputError('is not a JSON object; write one {"text": ...} on each line')
    if line.count("[") + line.count("{") > MAX_NESTING and _depth(value) > MAX_NESTING:
        raise InputError(_TOO_DEEP)
    return value


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        level = [child for item in level for child in (item.values() if isinstance(item, dict) else item)]
        depth += 1
    return depth
