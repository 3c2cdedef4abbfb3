"""Writing answers in the format that a file's name asks for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import starmap
from pathlib import Path

from ..errors import InputError
from ..records import Answer, Record
from .conllu import conllu_lines
from .fields import by_sentence
from .jsonl import JSONL_SUFFIXES, tagged_line
from .keys import is_key, key_lines
from .sheets import write_tagged_sheet
from .streams import suffix_of, write_lines
from .tables import TABLE_SUFFIXES

Pair = tuple[Record, Sequence[Answer]]


def write_tagged(path: Path | None, pairs: Iterable[Pair]) -> None:
    """Stream records with their answers to a file, or as JSON Lines to standard output for None.

    A name that is not understood is refused before ``pairs`` is touched.
    """
    if path is None or suffix_of(path) in JSONL_SUFFIXES:
        write_lines(path, starmap(tagged_line, pairs))
    elif suffix_of(path) in TABLE_SUFFIXES:
        write_tagged_sheet(path, pairs)
    elif is_key(path):
        write_lines(path, key_lines(mention for pair in pairs for mention in _mentions(*pair)))
    elif suffix_of(path) == ".conllu":
        write_lines(path, conllu_lines(_sentences(pairs)))
    else:
        raise InputError(f"{path}: end the output's name in .jsonl, .xlsx, .csv, .tsv, .key or .conllu.")


def _mentions(record: Record, answers: Sequence[Answer]) -> list[Record]:
    """The answer for a marked span, or else all answers, as records. With no answer, one without a sense."""
    mentions = [
        replace(
            record,
            start=answer.start,
            end=answer.end,
            lemma=answer.lemma,
            senses=(answer.sense,) if answer.sense else (),
            id=record.id if record.span else record.id and f"{record.id}:{answer.start}-{answer.end}",
        )
        for answer in (answers[:1] if record.span else answers)
    ]
    return mentions or [replace(record, senses=())]


def _sentences(pairs: Iterable[Pair]) -> Iterator[tuple[Record, list[Record]]]:
    for group in by_sentence(pairs, lambda pair: pair[0]):
        yield group[0][0], [mention for pair in group for mention in _mentions(*pair)]
