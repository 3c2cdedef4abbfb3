"""Writing records in another format."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..formats.cells import spelled
from ..formats.columns import DEFINITE_NAMES, find_columns, is_name_of
from ..formats.conllu import conllu_lines
from ..formats.fields import by_sentence, record_values
from ..formats.inputs import Paths, check_output, read_records
from ..formats.jsonl import JSONL_SUFFIXES, free_key, json_line
from ..formats.keys import is_key, key_lines
from ..formats.marker import without_brackets
from ..formats.rows import composed
from ..formats.sheets import write_sheet
from ..formats.streams import suffix_of, write_lines
from ..formats.tables import TABLE_SUFFIXES
from ..records import Record

logger = logging.getLogger(__name__)


@dataclass
class Converted:
    records: int = 0
    labelled: int = 0
    unaligned: int = 0
    """Labelled records with an error. They are written too, so that evaluation still counts them."""
    unreadable: int = 0
    """Other records with an error."""


def convert(paths: Paths, output: Path, *, labelled: bool, column: str | None = None) -> Converted:
    """Write the records in the format that ``output``'s suffix names, logging each bad one."""
    check_output(output, paths)
    counts = Converted()
    records = _counting(read_records(paths, labelled=labelled, column=column), counts)
    suffix = suffix_of(output)
    if suffix in JSONL_SUFFIXES:
        write_lines(output, (json_line(_values(record)) for record in records))
    elif suffix in TABLE_SUFFIXES:
        write_sheet(output, ((_values(record), {}) for record in records))
    elif is_key(output):
        write_lines(output, key_lines(records))
    elif suffix == ".conllu":
        write_lines(output, conllu_lines((group[0], group) for group in _sentences(records)))
    elif suffix == ".txt":
        write_lines(output, (" ".join(group[0].text.splitlines()) + "\n" for group in _sentences(records)))
    elif suffix == ".spacy":
        _write_docs(output, records)
    else:
        raise InputError(
            f"{output}: end the name in .jsonl, .xlsx, .csv, .tsv, .key, .conllu, .txt or .spacy."
        )
    return counts


def _sentences(records: Iterable[Record]) -> Iterator[list[Record]]:
    return by_sentence(records, lambda record: record)


def _counting(records: Iterable[Record], counts: Converted) -> Iterator[Record]:
    for record in records:
        counts.records += 1
        counts.labelled += bool(record.senses)
        if record.error:
            counts.unaligned += bool(record.senses)
            counts.unreadable += not record.senses
            logger.warning("%s: %s", record.origin, record.error)
        yield record


def _values(record: Record) -> dict[str, Any]:
    """Our fields under our names, and then the user's own."""
    values = record_values(record)
    read_as = _fields_by_column(record)
    for name, value in record.fields.items():
        field = read_as.get(name)
        if value in (None, "") or field in values or field == "sense":
            continue
        # A bad record's offsets stay, so that it is still bad when it is read again.
        values[free_key(field if field and record.error else name, "input_", values)] = value
    return values | ({"error": record.error} if record.error else {})


def _fields_by_column(record: Record) -> dict[str, str]:
    """The field that each column stands for. A likely name is not enough where the record shows otherwise."""
    names = list(record.fields)
    columns = {field: names[position] for field, position in find_columns(names).items()}
    if "sense" in columns and not (record.senses or is_name_of("sense", columns["sense"], DEFINITE_NAMES)):
        del columns["sense"]
    if record.text:
        text = _unmarked(record.text)
        holders = [name for name in names if _unmarked(record.fields[name]) == text]
        if holders and columns.get("text") not in holders:  # It was named with --column.
            columns["text"] = holders[0]
    return {name: field for field, name in columns.items()}


def _unmarked(cell: Any) -> str:
    return without_brackets(composed(spelled(cell)))


def _write_docs(output: Path, records: Iterable[Record]) -> None:
    from ..formats.docbin import docs_from_records, write_docbin
    from ..parsing.ginza import shared_ginza

    write_docbin(output, docs_from_records(records, shared_ginza()))
