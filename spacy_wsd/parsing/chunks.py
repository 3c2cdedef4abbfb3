"""Cutting text into pieces that Sudachi accepts."""

import re
from collections.abc import Iterator

# Sudachi takes 65,535 bytes after normalisation, which turns one character into 33 bytes at most.
SAFE_CHARS = 1900

SENTENCE_END = re.compile(r"[。！？!?]+[」』）)]*\s*|\n\s*")
_CUTS = (SENTENCE_END, re.compile(r"[、，,．\s]+"))
_SURROGATE = re.compile("[\ud800-\udfff]")


def analysable(text: str) -> str:
    """Lone surrogates have no UTF-8 form. They are replaced one for one, so that offsets hold."""
    return _SURROGATE.sub("\ufffd", text)


def split_text(text: str, limit: int = SAFE_CHARS) -> Iterator[str]:
    """Pieces of at most ``limit`` characters that join to ``text``, cut at sentence ends where there are any."""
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
