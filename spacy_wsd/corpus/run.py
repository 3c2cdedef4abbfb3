"""Tagging a corpus of any size."""

import logging
import sys
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain
from operator import length_hint
from pathlib import Path

from ..errors import InputError
from ..finding.other_spellings import OtherSpellings
from ..formats.inputs import Source, check_output, input_files, items_of, paths_among, records_of
from ..formats.jsonl import JSONL_SUFFIXES
from ..formats.lengths import followed
from ..formats.streams import suffix_of
from ..formats.tables import TABLE_SUFFIXES
from ..formats.tagged import Pair, copied_workbook, write_tagged
from ..model.folder import DICTIONARY
from ..parsing.chunks import batches
from ..progress import Progress, unfollowed
from ..records import Mapper, Record
from .job import Encoding, TaggingJob, answers_of, as_answers, as_gzipped_lines, as_lines
from .journal import Journal, Piece, journal_of
from .mappers import mapper_for

logger = logging.getLogger(__name__)

Models = str | Path | Sequence[str | Path]
Done = tuple[list[Record], Piece]

# A score's last digits depend on its batch, so batches depend on nothing but the input and models.
BATCH_CHARS = 15_000
FILTERED_BATCH_CHARS = 60_000  # where few of the texts are parsed


@dataclass
class Summary:
    records: int = 0
    bad: int = 0
    """Records that are in the output with an error in place of their senses."""
    resumed: int = 0
    """Records that an earlier, unfinished run had tagged."""


def tag(
    inputs: Source,
    output: str | Path | None = None,
    *,
    model: Models = DICTIONARY,
    column: str | None = None,
    per_mention: bool = False,
    threshold: float = 0.0,
    jobs: int | None = None,
    ray: str | None = None,
    progress: Progress = unfollowed,
) -> Summary:
    """Write every record with its senses, in the format of ``output``'s name or as JSON Lines to stdout.

    ``output`` appears only when it is complete. After a kill, the same call goes on where it stopped.
    ``column`` names the text column of tables. With ``per_mention``, a table has a row for each mention.
    ``jobs`` and ``ray`` are those of `mapper_for`, and do not change the output.
    """
    if per_mention and not (output and suffix_of(Path(output)) in TABLE_SUFFIXES):
        raise InputError(f"One row for each mention needs an output ending in {', '.join(TABLE_SUFFIXES)}.")
    run = _Run(inputs, column, model, threshold, mapper_for(jobs, ray), progress)
    if output is None:
        sys.stdout.flush()
        for _, piece in run.pieces(as_lines):
            sys.stdout.buffer.write(piece.data)
            sys.stdout.buffer.flush()
        return run.summary
    output = Path(output).expanduser()
    check_output(output, run.paths)
    with journal_of(output) as journal:
        if suffix_of(output) in JSONL_SUFFIXES:
            encode = as_gzipped_lines if output.suffix.lower() == ".gz" else as_lines
            deque(run.pieces(encode, journal), maxlen=0)
            journal.publish(encode([]))  # a file of no bytes is not a gzip file
        else:
            may_copy = not per_mention and length_hint(items_of(inputs)) == 1
            workbook = copied_workbook(output, input_files(run.paths), may_copy=may_copy)
            with closing(run.pairs(journal)) as pairs:  # so that an error stops the workers at once
                write_tagged(output, pairs, workbook=workbook, per_mention=per_mention)
    return run.summary


def tag_stream(
    inputs: Source,
    *,
    model: Models = DICTIONARY,
    column: str | None = None,
    threshold: float = 0.0,
    jobs: int | None = None,
    ray: str | None = None,
) -> Iterator[Pair]:
    """Each record with its answers, in order. A bad record has an ``error`` and no answers."""
    return _Run(inputs, column, model, threshold, mapper_for(jobs, ray), unfollowed).pairs()


class _Run:
    def __init__(
        self,
        inputs: Source,
        column: str | None,
        model: Models,
        threshold: float,
        mapper: Mapper,
        progress: Progress,
    ) -> None:
        self.summary = Summary()
        self.paths = paths_among(inputs)
        self._records = followed(
            records_of(inputs, labelled=False, column=column), inputs, progress, "Tagging"
        )
        self._models = [model] if isinstance(model, str | Path) else model or [DICTIONARY]
        self._threshold = threshold
        self._mapper = mapper

    def pairs(self, journal: Journal | None = None) -> Generator[Pair]:
        for batch, piece in self.pieces(as_answers if journal else None, journal):
            found = answers_of(piece.data) if piece.answers is None else piece.answers
            for record, error, answers in zip(batch, piece.errors, found, strict=True):
                yield replace(record, error=error) if error else record, answers

    def pieces(self, encode: Encoding | None, journal: Journal | None = None) -> Iterator[Done]:
        job = TaggingJob(self._models, self._threshold, encode)
        other_spellings = OtherSpellings(job.own_forms)
        size = BATCH_CHARS if job.parses_every_text else FILTERED_BATCH_CHARS
        todo = batches(map(other_spellings.look, self._records), lambda record: len(record.text), size)
        for batch, piece in self._resumed(job, todo, journal) if journal else self._mapped(job, todo):
            self._count(batch, piece)
            yield batch, piece
        other_spellings.warn()

    def _resumed(self, job: TaggingJob, todo: Iterator[list[Record]], journal: Journal) -> Iterator[Done]:
        for first in todo:
            if piece := journal.recall(job.key(first)):
                self.summary.resumed += len(first)
                yield first, piece
                continue
            for batch, piece in self._mapped(job, chain([first], todo)):
                journal.append(job.key(batch), piece)
                yield batch, piece

    def _mapped(self, job: TaggingJob, todo: Iterable[list[Record]]) -> Iterator[Done]:
        under_way: deque[list[Record]] = deque()

        def handed_out() -> Iterator[list[Record]]:
            for batch in todo:
                under_way.append(batch)
                yield batch

        for piece in self._mapper(job, handed_out()):
            yield under_way.popleft(), piece

    def _count(self, batch: list[Record], piece: Piece) -> None:
        self.summary.records += len(batch)
        for record, error in zip(batch, piece.errors, strict=True):
            if error:
                self.summary.bad += 1
                logger.warning("%s: %s.", record.origin, error)
