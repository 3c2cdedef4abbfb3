"""SRT and WebVTT subtitles: a record for each cue."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, islice

from ..errors import InputError
from ..records import Record
from .markup import read_fragment
from .streams import MAX_SENTENCE_LINES, check_sentence_lines, escape_non_text

SUBTITLE_SUFFIXES = (".srt", ".vtt")

_TIME = r"(?:\d+:)?\d{1,2}:\d{1,2}(?:[.,:]\d{1,3})?"
_TIMING = re.compile(rf"\s*({_TIME})\s*-->\s*{_TIME}")
_NOT_A_CUE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)(\s|\Z)")
_POSITIONS_AND_TIMES = re.compile(rf"\{{\\[^{{}}]*\}}|<{_TIME}>")

Line = tuple[int, str]


def read_subtitles(lines: Iterable[str], *, source: str) -> Iterator[Record]:
    """A cue's lines are joined, since a sentence often runs over them. Its field "time" is its start."""
    time: str | None = None
    for is_blank, group in groupby(enumerate(lines, 1), key=lambda line: not line[1].strip()):
        block = [] if is_blank else list(islice(group, MAX_SENTENCE_LINES + 1))
        if not block:
            continue
        check_sentence_lines(f"{source}:{block[0][0]}", len(block))
        timings = {n: match[1] for n, (_, text) in enumerate(block) if (match := _TIMING.match(text))}
        if not timings and not _NOT_A_CUE.match(block[0][1]):
            yield _stray_text(block, time, source)
        for first, following in zip(timings, [*list(timings)[1:], len(block)], strict=False):
            # Where the blank line is missing, the next cue's number ends this one's text.
            is_numbered = following < len(block) and block[following - 1][1].strip().isdecimal()
            time = timings[first]
            if payload := block[first + 1 : following - is_numbered]:
                yield _cue(payload, time, source)


def _stray_text(block: list[Line], time: str | None, source: str) -> Record:
    """Text without a time is the rest of the cue above it, in which someone left a blank line."""
    origin = f"{source}:{block[0][0]}"
    if time is None:
        raise InputError(f"{origin}: expected a cue's times, such as 00:00:01,000 --> 00:00:02,500.")
    if any("->" in text for _, text in block[:2]):
        fields = {"text": escape_non_text("".join(text for _, text in block).strip())}
        return Record("", origin=origin, fields=fields, error="has times that cannot be read")
    return _cue(block, time, source)


def _cue(payload: list[Line], time: str, source: str) -> Record:
    markup = _POSITIONS_AND_TIMES.sub("", "".join(text for _, text in payload)).replace("\\N", "\n")
    record = read_fragment(markup)
    fields = {"time": time, "text": "", **record.fields}
    return replace(record, origin=f"{source}:{payload[0][0]}", fields=fields)
