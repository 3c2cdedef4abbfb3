"""About how many records the inputs hold, so that a progress bar can tell the time left."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from ..progress import Progress
from .bccwj import is_bccwj
from .frames import is_frame
from .inputs import Source, input_files, items_of, paths_among, read_records
from .markup import HTML_SUFFIXES
from .streams import STDIN, open_bytes, read_lines, suffix_of
from .subtitles import SUBTITLE_SUFFIXES
from .tables import WORKBOOK_SUFFIXES

_NOT_BY_LINE = (".xml", ".spacy", ".conllu", ".epub", *HTML_SUFFIXES, *SUBTITLE_SUFFIXES)
_BLOCK_BYTES = 1 << 20


def followed[T](records: Iterable[T], source: Source, progress: Progress, description: str) -> Iterable[T]:
    """The records of ``source``, through ``progress``. They are counted only if it asks."""
    return progress(_Hinted(records, source), description)


class _Hinted[T]:
    def __init__(self, records: Iterable[T], source: Source) -> None:
        self._records, self._source = records, source

    def __iter__(self) -> Iterator[T]:
        return iter(self._records)

    def __length_hint__(self) -> int:
        """0 if it cannot be known, as for a pipe."""
        files, items = input_files(paths_among(self._source)), items_of(self._source)
        if not (isinstance(items, Sequence) and all(file != STDIN and file.is_file() for file in files)):
            return 0
        others = (len(item) if is_frame(item) else 1 for item in items if not isinstance(item, str | Path))
        return sum(others) + sum(map(_count, files))


def _count(file: Path) -> int:
    if suffix_of(file) in WORKBOOK_SUFFIXES:
        from .xlsx import count_rows

        return count_rows(file)
    if suffix_of(file) in _NOT_BY_LINE or is_bccwj(next(read_lines(file), "")):
        return sum(1 for _ in read_records(file, labelled=False))
    with open_bytes(file) as stream:
        lines, last = 0, b"\n"
        for last in iter(partial(stream.read, _BLOCK_BYTES), b""):
            lines += last.count(b"\n")
    return lines + (not last.endswith(b"\n"))
