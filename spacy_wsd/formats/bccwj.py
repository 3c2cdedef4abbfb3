"""BCCWJ's short-unit tables: one word a line, without senses."""

from collections.abc import Iterable, Iterator

from ..records import Record
from .streams import NOT_TEXT, check_sentence_lines, is_text

_COLUMNS = 25
_SUBCORPUS, _SAMPLE, _BOUNDARY, _SURFACE = 0, 1, 9, 22


def is_bccwj(line: str) -> bool:
    cells = line.split("\t")
    return len(cells) >= _COLUMNS and cells[_BOUNDARY] in ("B", "I")


def read_bccwj(lines: Iterable[str], *, source: str) -> Iterator[Record]:
    """A record for each sentence, with the subcorpus as its genre."""
    sample: list[str] = []
    words: list[str] = []
    first, error = 0, None

    def sentence() -> Record:
        return Record("".join(words), genre=sample[_SUBCORPUS], origin=f"{source}:{first}", error=error)

    for number, line in enumerate(lines, 1):
        if not (is_bccwj(line) and is_text(line)):
            problem = f"is not a short unit of {_COLUMNS} columns" if is_text(line) else NOT_TEXT
            if line.strip() and not words:
                yield Record("", origin=f"{source}:{number}", error=problem)
            elif line.strip():
                error = error or f"line {number} {problem}"
            continue
        cells = line.split("\t")
        if cells[_BOUNDARY] == "B" or cells[: _SAMPLE + 1] != sample:
            if words:
                yield sentence()
            sample, words, first, error = cells[: _SAMPLE + 1], [], number, None
        words.append(cells[_SURFACE])
        check_sentence_lines(f"{source}:{first}", len(words))
    if words:
        yield sentence()
