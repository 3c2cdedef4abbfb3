"""Furigana: sharing a word's reading out among its kanji."""

import heapq
import re
from collections.abc import Iterator
from functools import lru_cache

from ..errors import InputError
from ..parsing.kana import HIRAGANA, KANJI, KATAKANA, compound_forms
from ..parsing.spelling import respell
from ..parsing.sudachi import hiragana, readings_of
from ..records import Ruby

MAX_CHARS = 100
# Kanji, digits and letters, and the small ケ of 一ヶ月.
NEEDS_READING = re.compile(f"[{KANJI}ヵヶ]|[^\\W_{HIRAGANA}{KATAKANA}ーゝゞヽヾ]")
_ONE_UNIT = re.compile(f"[{KANJI}ヵヶ]|[\\d,.]*\\d|[A-Za-zＡ-Ｚａ-ｚ]+")
_OKURIGANA = re.compile(f"[{HIRAGANA}]{{0,3}}")
_NO_BEGINNING = "ぁぃぅぇぉゃゅょっんー"
_LONGEST_GROUP = 8
_KANA_PER_CHAR = 6
# What each way of pairing characters with kana costs. A kanji's own reading and a matching kana are free.
# Each kana that is given to an unknown reading costs 1 more, so that the longest known reading wins.
_UNKNOWN_KANJI = 200
_GROUP = 300
_MISMATCH = 500
_DROPPED = 600


def furigana(text: str, reading: str) -> list[Ruby]:
    """The part of ``reading`` that belongs over each kanji of ``text``, with offsets in ``text``.

    Kanji that are read only together, as in 今日, share one part. So do the digits of a number.
    """
    if len(text) > MAX_CHARS or len(reading) > 3 * MAX_CHARS:
        raise InputError(f"Furigana is aligned for a word or phrase of at most {MAX_CHARS} characters.")
    spelling = respell(text)
    parts = aligned(spelling.text, reading)
    return [Ruby(*spelling.written_span(part.start, part.end), part.reading) for part in parts]


@lru_cache(50_000)
def aligned(text: str, reading: str) -> tuple[Ruby, ...]:
    """The cheapest way to pair the characters with the kana, by Dijkstra's search."""
    plain_text, kana = hiragana(text), hiragana(reading)
    queue: list[tuple[int, int, int, tuple[Ruby, ...]]] = [(0, 0, 0, ())]
    seen = set()
    while queue:
        cost, at, said, parts = heapq.heappop(queue)
        if (at, said) == (len(text), len(kana)):
            return parts
        if (at, said) in seen or at == len(text):
            continue
        seen.add((at, said))
        if NEEDS_READING.match(text, at):
            for more, end, stop in _kanji_steps(text, at, kana, said):
                heapq.heappush(queue, (cost + more, end, stop, (*parts, Ruby(at, end, reading[said:stop]))))
        else:
            is_same = plain_text[at] == kana[said : said + 1]
            heapq.heappush(queue, (cost + _MISMATCH * (not is_same), at + 1, said + 1, parts))
            heapq.heappush(queue, (cost + _DROPPED, at + 1, said, parts))
    return (Ruby(0, len(text), reading),) if reading and NEEDS_READING.search(text) else ()


def _kanji_steps(text: str, at: int, kana: str, said: int) -> Iterator[tuple[int, int, int]]:
    """The cost, and the new places in text and kana, of each way to read on from a kanji."""
    if said >= len(kana) or kana[said] in _NO_BEGINNING:
        return
    end = at
    for units in range(1, _LONGEST_GROUP + 1):
        if not NEEDS_READING.match(text, end):
            return
        end = unit.end() if (unit := _ONE_UNIT.match(text, end)) else end + 1
        kanji = text[at - 1] if text[at] == "々" and at else text[at]
        own = _own_readings(kanji, _OKURIGANA.findall(text, end)[0]) if end == at + 1 else ()
        unknown = _UNKNOWN_KANJI if units == 1 else _GROUP
        for stop in range(said + 1, min(len(kana), said + _KANA_PER_CHAR * (end - at)) + 1):
            yield (0 if kana[said:stop] in own else unknown + stop - said), end, stop


@lru_cache(10_000)
def _own_readings(kanji: str, okurigana: str) -> frozenset[str]:
    """How the kanji is read alone, or as the stem of a word that goes on in ``okurigana``."""
    endings = (okurigana[:length] for length in range(len(okurigana) + 1))
    stems = (reading.removesuffix(ending) for ending in endings for reading in readings_of(kanji + ending))
    return frozenset(form for stem in stems for form in compound_forms(stem))
