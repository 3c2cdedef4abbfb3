"""JSON Lines, and plain text: one record a line."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..errors import InputError
from ..records import Answer, Record
from .fields import make_record, record_values
from .streams import NOT_TEXT, escape_non_text, is_text

JSONL_SUFFIXES = (".jsonl", ".ndjson", ".json")
MAX_NESTING = 100

_TOO_DEEP = f"is nested more than {MAX_NESTING} deep"
# Valid in JSON, but Python's splitlines() and some editors break lines at them.
_LINE_BREAKS = {character: f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"}


def read_text(lines: Iterable[str], *, source: str) -> Iterator[Record]:
    """A record for every line, blank or not."""
    for number, line in enumerate(lines, 1):
        text, origin = line.rstrip("\r\n"), f"{source}:{number}"
        if is_text(text):
            yield Record(text, origin=origin, fields={"text": text})
        else:
            yield Record("", origin=origin, fields={"text": escape_non_text(text)}, error=NOT_TEXT)


def read_jsonl(lines: Iterable[str], *, source: str, labelled: bool) -> Iterator[Record]:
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
            yield make_record(fields, fields=fields, origin=origin, labelled=labelled)


def json_line(values: Mapping[str, Any]) -> str:
    """One line of JSON, with its line feed."""
    line = json.dumps(values, ensure_ascii=False, default=str)
    for character, escaped in _LINE_BREAKS.items():
        line = line.replace(character, escaped)
    return escape_non_text(line) + "\n"


def tagged_line(record: Record, answers: Sequence[Answer]) -> str:
    """The line that tagging writes: the input's fields, "senses", and "error" for a bad record."""
    values = dict(record.fields or record_values(record))
    if not record.error:
        values["text"] = record.text  # What the offsets count in, whatever a table calls it.
    values["senses"] = [answer.to_json() for answer in answers]
    if record.error:
        values["error"] = f"{record.origin}: {record.error}"
    return json_line(values)


def _parse(line: str) -> dict[str, Any]:
    if not is_text(line):
        raise InputError(NOT_TEXT)
    try:
        value = json.loads(line, strict=False)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except ValueError as error:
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
