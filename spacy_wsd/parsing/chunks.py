"""Cutting text into pieces, and gathering texts into batches, by their length."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

# Sudachi takes 65,535 bytes after normalisation, which turns one character into 33 bytes at most.
SAFE_CHARS = 1900
PASSAGE_CHARS = 400
WHOLE_CHARS = 16_383  # the most kana that the stock tokenizer accepts
_CHARS_PER_ITEM = 10  # so that a run of empty texts ends a batch too

SENTENCE_END = re.compile(r"[。！？!?]+[」』）)]*\s*|\n\s*")
_CUTS = (SENTENCE_END, re.compile(r"[、，,．\s]+"))
_SURROGATE = re.compile("[\ud800-\udfff]")


def analysable(text: str) -> str:
    """Lone surrogates have no UTF-8 form. They are replaced one for one, so that offsets hold."""
    return _SURROGATE.sub("\ufffd", text)


def split_text(text: str, limit: int = SAFE_CHARS) -> Iterator[str]:
    """Pieces of at most ``limit`` characters that join to ``text``, cut at sentence ends if possible."""
    start = 0
    while len(text) - start > limit:
        stop = start + limit
        for cut in _CUTS:
            if ends := [match.end() for match in cut.finditer(text, start, stop)]:
                stop = ends[-1]
                break
        yield text[start:stop]
        start = stop
    if start < len(text):
        yield text[start:]


def parsed_pieces(text: str) -> Iterator[tuple[int, str]]:
    """The parts of a text that are parsed apart, with their offsets. Only a very long text has several."""
    return passages(text, SAFE_CHARS if len(text) > WHOLE_CHARS else WHOLE_CHARS)


def passages(text: str, limit: int = PASSAGE_CHARS) -> Iterator[tuple[int, str]]:
    """A few sentences at a time, each with its offset."""
    offset = 0
    for piece in split_text(text, limit):
        yield offset, piece
        offset += len(piece)


def passage_around(text: str, start: int, end: int) -> tuple[int, str]:
    """The whole of a short text. Of a long one, the sentences near the span, with their offset."""
    if len(text) <= PASSAGE_CHARS:
        return 0, text
    low, high = max(0, start - PASSAGE_CHARS // 2), end + PASSAGE_CHARS // 2
    if low and (before := SENTENCE_END.search(text, low, start)):
        low = before.end()
    if high < len(text):
        high = max((after.end() for after in SENTENCE_END.finditer(text, end, high)), default=high)
    return low, text[low:high]


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    """The bounds of the sentence that holds the span."""
    low = max((match.end() for match in SENTENCE_END.finditer(text, 0, start)), default=0)
    return low, match.end() if (match := SENTENCE_END.search(text, end)) else len(text)


def batches[T](items: Iterable[T], length: Callable[[T], int], chars: int) -> Iterator[list[T]]:
    """Runs of items whose lengths add up to about ``chars``."""
    batch: list[T] = []
    total = 0
    for item in items:
        batch.append(item)
        total += length(item) + _CHARS_PER_ITEM
        if total >= chars:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
