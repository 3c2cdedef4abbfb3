"""Writing answers in the format that a file's name asks for."""

import logging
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
from .labels import a_few
from .sheets import tagged_rows, write_sheet
from .streams import suffix_of, write_lines
from .tables import TABLE_SUFFIXES, WORKBOOK_SUFFIXES

logger = logging.getLogger(__name__)

Pair = tuple[Record, Sequence[Answer]]


def write_tagged(
    path: Path | None, pairs: Iterable[Pair], *, workbook: Path | None = None, per_mention: bool = False
) -> None:
    """Stream records with their answers to a file, or as JSON Lines to standard output for None.

    ``workbook`` is the `copied_workbook`, if there is one. A table has a row for each record, or for each
    mention if ``per_mention``. A name that is not understood is refused before ``pairs`` is touched.
    """
    if path and workbook:
        from .workbook_copy import write_tagged_workbook  # openpyxl is slow to import.

        write_tagged_workbook(path, workbook, pairs)
    elif path is None or suffix_of(path) in JSONL_SUFFIXES:
        write_lines(path, starmap(tagged_line, pairs))
    elif suffix_of(path) in TABLE_SUFFIXES:
        always = ("sense", "score", *["term"] * per_mention)
        write_sheet(path, tagged_rows(pairs, per_mention=per_mention), always=always)
    elif is_key(path):
        write_lines(path, key_lines(mention for pair in pairs for mention in _mentions(*pair)))
    elif suffix_of(path) == ".conllu":
        write_lines(path, conllu_lines(_sentences(pairs)))
    else:
        raise InputError(f"{path}: end the output's name in .jsonl, .xlsx, .csv, .tsv, .key or .conllu.")


def copied_workbook(output: Path, files: Sequence[Path], *, may_copy: bool) -> Path | None:
    """The input of which ``output`` is to be a copy with columns added, if it is a single workbook.

    Where a workbook's rows go into a new one instead, a warning says what is left behind.
    """
    workbooks = [file for file in files if suffix_of(file) in WORKBOOK_SUFFIXES]
    if not workbooks or suffix_of(output) not in WORKBOOK_SUFFIXES:
        return None
    if may_copy and len(files) == 1 and suffix_of(output) in (".xlsx", suffix_of(files[0])):
        return files[0]
    logger.warning(
        "%s will be one new sheet of values, without the formulas, formats, comments and other sheets of %s.",
        *(output, a_few([str(file) for file in workbooks])),
    )
    return None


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
