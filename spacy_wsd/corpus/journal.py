"""The finished batches of a run, kept in hidden files beside its output, so that a stopped run can go on.

One file holds the batches' bytes end to end. The other has a line for each: the key of what it was made
from, its size and its checksum. Whatever a kill or a power cut leaves half written fails that check.
"""

import json
import logging
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from ..errors import InputError, WsdError
from ..files import create_draft, folder_of, put_in_place, remove_drafts
from ..records import Answer

logger = logging.getLogger(__name__)

_LOCK_SECONDS = 1  # for the workers of a killed run to end


class Piece(NamedTuple):
    """What became of a batch of records."""

    data: bytes
    errors: list[str | None]
    """For each record, why it could not be used."""
    answers: list[list[Answer]] | None = None
    """For each record, if they are wanted as objects and the piece does not come from the journal."""


class Journal:
    """Call `recall` for each batch until it gives None, and then `append` each of the rest."""

    def __init__(self, output: Path) -> None:
        self.output = output
        self._data, self._index = _beside(output, "partial"), _beside(output, "index")
        self._data_end = self._index_end = 0

    def recall(self, key: str) -> Piece | None:
        """The next piece of an earlier run, if it is whole and was made from the same things."""
        if not (self._index.exists() and self._data.exists()):
            return None
        with self._index.open("rb") as index, self._data.open("rb") as stored:
            index.seek(self._index_end)
            stored.seek(self._data_end)
            line = index.readline()
            try:
                made_from, size, checksum, errors = json.loads(line)
                data = stored.read(size)
            except ValueError, TypeError:
                return None
        if made_from != key:
            logger.warning(
                "The input, model or options differ from the unfinished run for %s. Starting again%s.",
                *(self.output, " where they differ" if self._index_end else ""),
            )
        if made_from != key or zlib.crc32(data) != checksum or not line.endswith(b"\n"):
            return None
        self._data_end += size
        self._index_end += len(line)
        return Piece(data, errors)

    def append(self, key: str, piece: Piece) -> None:
        line = json.dumps([key, len(piece.data), zlib.crc32(piece.data), piece.errors]).encode() + b"\n"
        with self._writing():
            self._data_end = _write_at(self._data, self._data_end, piece.data)
            self._index_end = _write_at(self._index, self._index_end, line)

    def publish(self, ending: bytes) -> None:
        """Make the pieces, and then ``ending``, the output."""
        with self._writing():
            _write_at(self._data, self._data_end, ending)
            put_in_place(self._data, self.output)

    def discard(self) -> None:
        self._index.unlink(missing_ok=True)
        self._data.unlink(missing_ok=True)

    def stopped(self) -> None:
        if self._index_end:
            logger.warning(
                "%s is not written yet. The same command goes on from what is kept in %s.",
                *(self.output, self._data),
            )

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            for draft in (self._data, self._index):
                create_draft(draft, of=self.output)
            yield
        except OSError as error:
            raise WsdError(f"Cannot write {self.output}: {error.strerror}.") from error


@contextmanager
def journal_of(output: Path) -> Iterator[Journal]:
    """Be the only writer of ``output``. The journal is removed if the block succeeds."""
    folder_of(output).mkdir(parents=True, exist_ok=True)
    journal, lock_file = Journal(output), _beside(output, "lock")
    try:
        lock = FileLock(lock_file, thread_local=False).acquire(timeout=_LOCK_SECONDS)
    except Timeout as error:
        raise InputError(f"Another run is writing {output}. Wait for it, or choose another name.") from error
    with lock:
        remove_drafts(output)
        try:
            yield journal
        except BaseException:
            journal.stopped()
            raise
        else:
            journal.discard()
        finally:
            with suppress(OSError):  # Windows keeps an open file
                lock_file.unlink()


def _beside(output: Path, suffix: str) -> Path:
    return folder_of(output) / f".{output.name}.{suffix}"


def _write_at(path: Path, offset: int, data: bytes) -> int:
    with path.open("ab") as stream:
        stream.truncate(offset)
        stream.write(data)
    return offset + len(data)
