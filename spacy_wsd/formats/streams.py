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

# Each Japanese codec is the widest of its family, which has ① or half-width kana.
_ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp932": "Shift_JIS",
    "euc_jis_2004": "EUC-JP",
    "iso2022_jp_ext": "ISO-2022-JP",
}
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_CONTROLS_IN_TEXT = 0.03
"""The greatest share of control characters in a text. Compressed data has about 8%."""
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
    """Stream the `decoded_lines` of a file."""
    with open_bytes(path) as stream:
        yield from decoded_lines(stream, name=path)


def decoded_lines(stream: IO[bytes], *, name: str | Path) -> Iterator[str]:
    """Stream lines, with their ends, of text in any of the encodings that Japanese files come in.

    A damaged line does not end the file: it is yielded, and fails `is_text`. A file that starts as binary
    data does, or that has more damaged lines than whole ones at its start, is refused.
    """
    head = stream.read(_SAMPLE_BYTES)
    rest_of_line = stream.readline(3 * MAX_LINE_CHARACTERS + 3)
    if len(rest_of_line) == 3 * MAX_LINE_CHARACTERS + 3 and b"\r" not in rest_of_line:
        raise _too_long(name, head.count(b"\n") + 1)
    head += rest_of_line
    # An odd byte at the end is half of a UTF-16 line feed.
    sample = head.removesuffix(b"\n") if len(head) % 2 else head
    match = from_bytes(sample, cp_isolation=list(_ENCODINGS), threshold=1.0).best()
    encoding = match.encoding if match else "utf_8"
    _check_readable(sample, encoding, name)
    whole = io.BufferedReader(_Replay(head, stream))
    text = io.TextIOWrapper(whole, encoding, "surrogateescape", newline="")
    number = 1
    try:
        while line := text.readline(MAX_LINE_CHARACTERS + 1):
            if len(line) > MAX_LINE_CHARACTERS:
                raise _too_long(name, number)
            # Files that were joined end to end have byte order marks further down, too.
            yield line.removeprefix("\ufeff")
            number += 1
    except UnicodeError as error:
        raise InputError(f"{name}: {NOT_TEXT}.") from error


def _too_long(name: str | Path, number: int) -> InputError:
    return InputError(
        f"{name}:{number}: the line is longer than {MAX_LINE_CHARACTERS:,} characters. "
        "Put one sentence or paragraph on each line."
    )


def _check_readable(sample: bytes, encoding: str, name: str | Path) -> None:
    text = sample.decode(encoding, "surrogateescape")
    if len(_CONTROL.findall(text)) > _CONTROLS_IN_TEXT * len(text) + 3:
        raise InputError(f"{name}: is not a text file. Leave it out, or save its text as UTF-8.")
    lines = [] if is_text(text) else [line for line in text.splitlines() if not line.isascii()]
    if 2 * sum(map(is_text, lines)) < len(lines):
        offset, label = max(
            (_readable_bytes(sample, codec), _ENCODINGS[codec]) for codec in _ENCODINGS if codec != "utf_16"
        )
        line = len(sample[: offset + 1].splitlines())
        raise InputError(
            f"{name}:{line}: holds a byte that is not text in {label}, so the file cannot be read. "
            "Mend that line, or save the file as UTF-8."
        )


def _readable_bytes(sample: bytes, encoding: str) -> int:
    try:
        sample.decode(encoding)
    except UnicodeDecodeError as error:
        return error.start
    return len(sample) - 1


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
