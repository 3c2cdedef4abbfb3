"""Opening files, gzipped or not, as bytes or as lines of text."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from charset_normalizer import from_bytes

from ..errors import InputError
from ..files import replacing

STDIN = Path("-")
MAX_LINE_CHARACTERS = 20_000_000
MAX_SENTENCE_LINES = 1_000_000
"""For formats with a token on each line."""
MAX_UNPACKED_BYTES = 1 << 30
"""For formats that cannot be streamed."""
NOT_TEXT = "holds bytes that are not text; save the file as UTF-8"

_SAMPLE_BYTES = 1 << 18
_SURROGATE = re.compile("[\ud800-\udfff]")


def suffix_of(path: Path) -> str:
    """The lower-case suffix that names the format: ``.csv`` for ``A.CSV.gz``."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_text(text: str) -> bool:
    """False if `read_lines` could not decode part of it, or if it holds half a character."""
    return not _SURROGATE.search(text)


def escape_non_text(text: str) -> str:
    """Spell out what `is_text` objects to, so that it can be written."""
    return text.encode("utf-8", "backslashreplace").decode()


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, or standard input for ``-``, and unpack it if it is gzipped."""
    with ExitStack() as stack:
        stream: Any = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
        magic = stream.read(2)
        stream = io.BufferedReader(_Replay(magic, stream))
        if magic == b"\x1f\x8b":
            stream = gzip.GzipFile(fileobj=stream)
        try:
            yield stream
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{path}: the compressed data is damaged or cut short ({error}).") from error


def read_bytes(path: Path) -> bytes:
    """A whole file, unpacked."""
    with open_bytes(path) as stream:
        return read_limited(stream, name=path)


def read_limited(stream: IO[bytes], *, name: str | Path) -> bytes:
    content = io.BytesIO()
    while block := stream.read(_SAMPLE_BYTES):
        content.write(block)
        check_unpacked_size(name, content.tell())
    return content.getvalue()


def check_unpacked_size(name: str | Path, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"{name}: unpacks to more than {MAX_UNPACKED_BYTES:,} bytes. Split the file.")


def check_sentence_lines(origin: str, count: int) -> None:
    if count > MAX_SENTENCE_LINES:
        raise InputError(f"{origin}: the sentence has more than {MAX_SENTENCE_LINES:,} lines. Split it.")


def read_lines(path: Path) -> Iterator[str]:
    """Stream the lines of a file in UTF-8, UTF-16 or CP932, with their line ends.

    A damaged line does not end the file: it is yielded, and fails `is_text`.
    """
    with open_bytes(path) as stream:
        head = stream.read(_SAMPLE_BYTES) + stream.readline(3 * MAX_LINE_CHARACTERS)
        # An odd byte at the end is half of a UTF-16 line feed.
        sample = head.removesuffix(b"\n") if len(head) % 2 else head
        match = from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp932"], threshold=1.0).best()
        whole = io.BufferedReader(_Replay(head, stream))
        text = io.TextIOWrapper(whole, match.encoding if match else "utf_8", "surrogateescape", newline="")
        number = 1
        try:
            while line := text.readline(MAX_LINE_CHARACTERS + 1):
                if len(line) > MAX_LINE_CHARACTERS:
                    raise InputError(
                        f"{path}:{number}: the line is longer than {MAX_LINE_CHARACTERS:,} characters. "
                        "Put one sentence or paragraph on each line."
                    )
                # Files that were joined end to end have byte order marks further down, too.
                yield line.removeprefix("\ufeff")
                number += 1
        except UnicodeError as error:
            raise InputError(f"{path}: {NOT_TEXT}.") from error


def write_lines(path: Path | None, lines: Iterable[str]) -> None:
    """Write lines that have their ends as UTF-8: gzipped for ``.gz``, to standard output for None."""
    encoded = (line.encode("utf-8", "backslashreplace") for line in lines)
    if path is None:
        sys.stdout.buffer.writelines(encoded)
        sys.stdout.buffer.flush()
        return
    with create_bytes(path) as stream:
        stream.writelines(encoded)


@contextmanager
def create_bytes(path: Path) -> Iterator[IO[bytes]]:
    """A stream that replaces ``path`` when complete. Equal content gives equal bytes, even gzipped."""
    with replacing(path) as scratch, ExitStack() as stack:
        stream: Any = stack.enter_context(scratch.open("wb"))
        if path.suffix.lower() == ".gz":
            stream = stack.enter_context(gzip.GzipFile("", "wb", 6, stream, mtime=0))
        yield stream


class _Replay(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, rest: Any) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._head.readinto(buffer) or self._rest.readinto(buffer)
