"""Writing answers in the format that a file's name asks for."""

from collections.abc import Iterable, Sequence
from itertools import starmap
from pathlib import Path

from ..errors import InputError
from ..records import Answer, Record
from .jsonl import tagged_line
from .sheets import write_tagged_sheet
from .streams import suffix_of, write_lines
from .tables import TABLE_SUFFIXES

JSONL_SUFFIXES = (".jsonl", ".ndjson", ".json")


def write_tagged(path: Path | None, pairs: Iterable[tuple[Record, Sequence[Answer]]]) -> None:
    """Stream records with their answers to a file, or as JSON Lines to standard output for None.

    A name that is not understood is refused before ``pairs`` is touched.
    """
    if path is None or suffix_of(path) in JSONL_SUFFIXES:
        write_lines(path, starmap(tagged_line, pairs))
    elif suffix_of(path) in TABLE_SUFFIXES:
        write_tagged_sheet(path, pairs)
    else:
        raise InputError(f"{path}: end the output's name in .jsonl, .xlsx, .csv, .tsv, .key or .conllu.")
