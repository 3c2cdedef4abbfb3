"""Line breaks inside a word, as in text from a PDF or an e-mail."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...records import Record
from ..kana import JAPANESE
from .edits import Edit
from .trials import TrialAnalysis

_LINE = re.compile(r"[^\r\n]+")
_BREAKS = "\n", "\r\n", "\r"
_LETTER = re.compile(f"[{JAPANESE}]")
_PUNCTUATION = re.compile("[、。，．！？]")
_SHORTEST_PROSE_LINE = 6
_PROSE_MARGIN = 6000
_LIST_MARGIN = 12_000  # the end of one item and the start of the next often spell a word by chance


def unwrapped(text: str) -> Iterator[Edit]:
    """Take out the line breaks that split a word, with the indentation after them."""
    for line, next_line in pairwise(_LINE.finditer(text)):
        if text[line.end() : next_line.start()] in _BREAKS and _overhang(line[0], next_line[0]):
            yield Edit(line.end(), next_line.end() - len(next_line[0].lstrip()), "")


def with_whole_words(record: Record) -> tuple[int, str]:
    """A line of a file, mended so that a wrapped word belongs to the line on which it begins.

    The number is how many characters were taken off its start.
    """
    skipped = _overhang(record.previous_line, record.text)
    rest = record.next_line[: _overhang(record.text, record.next_line)]
    return skipped, record.text[skipped:] + rest.lstrip()


def _overhang(line: str, next_line: str) -> int:
    """Where in the next line a word from this one ends, with its auxiliary. It is 0 if no word is split."""
    if not (_LETTER.match(line[-1:]) and _LETTER.match(rest := next_line.lstrip())):
        return 0
    is_prose = len(line) >= _SHORTEST_PROSE_LINE and _PUNCTUATION.search(line + next_line)
    joined, apart = TrialAnalysis(line, "", rest), TrialAnalysis(line, "。", rest)
    if apart.cost - joined.cost < (_PROSE_MARGIN if is_prose else _LIST_MARGIN) or not joined.joins():
        return 0
    following = joined.word_at(joined.word_at(0).end)
    has_ending = following.tag.startswith(("助動詞", "助詞-接続助詞"))
    return len(next_line) - len(rest) + (following.end if has_ending else following.start)
