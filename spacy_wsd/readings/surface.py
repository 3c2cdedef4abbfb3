"""The reading of exactly a mention's characters, as they are spoken in their sentence."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ..parsing.kana import compound_forms
from ..parsing.spelling import Respelled
from ..parsing.sudachi import readings_of
from ..parsing.tokens import Kind, Tokens, inflects, kind_of
from ..records import Answer, Ruby
from .alignment import MAX_CHARS, NEEDS_READING, aligned
from .inflection import ReadWord, written_reading
from .numbers import counted, number_reading
from .voicing import CONTEXT_CHARS, in_compound

_STRETCH = re.compile("[ーぁぃぅぇぉっ〜～]")
_ROUGH_NUMBER = re.compile("[一二三四五六七八九]{2}")  # 二三 is two or three, not 23
_ASKS_NUMBER = "何", "数"


class SurfaceReader:
    """Reads the mentions of a batch. Offsets are those of the parsed text."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._bounds: list[int] = tokens.bounds.tolist()
        self._starts: list[int] = tokens.start.tolist()
        self._ends: list[int] = tokens.end.tolist()

    def read(self, doc: int, answer: Answer) -> str:
        """The author's ruby comes first, then the entry's reading, and Sudachi's where there is neither."""
        spelling = self._tokens.spellings[doc]
        reading = text = spelling.text[answer.start : answer.end]
        if NEEDS_READING.search(text):
            reading = self._spoken(doc, answer, text)
            if ruby := self._tokens.ruby[doc]:
                reading = _with_ruby(spelling.text, answer, reading, ruby)
        return _with_stretches(spelling, answer, reading) if spelling.is_changed else reading

    def _spoken(self, doc: int, answer: Answer, text: str) -> str:
        tokens = self._tokens
        low, high = self._bounds[doc], self._bounds[doc + 1]
        first = bisect_right(self._ends, answer.start, low, high)
        last = bisect_left(self._starts, answer.end, low, high) - 1
        words = tuple([self._word(index, answer) for index in range(first, last + 1)])
        reading = sudachis = "".join([word.reading for word in words])
        if answer.reading:
            is_inflected = inflects(tokens.tags[last]) and self._ends[last] == answer.end
            reading = written_reading(words, answer.lemma, answer.reading, is_inflected=is_inflected)
        before = tokens.spellings[doc].text[max(0, answer.start - CONTEXT_CHARS) : answer.start]
        if self._starts[first] < answer.start:  # Sudachi knows how the compound around it is read
            return sudachis if before[-1].isnumeric() else _as_heard(reading, sudachis)
        if last < high - 1 and self._is_number(last) and self._is_counter(last + 1, answer.end):
            earlier = "".join(word.reading for word in words[:-1])
            if reading.startswith(earlier):  # as だい is in 第1
                return earlier + self._as_number(last, low, reading.removeprefix(earlier))
        if reading and first > low and self._ends[first - 1] == answer.start:
            if self._is_number(first - 1) and not self._is_number(first):
                return self._as_counter(first, low, text, reading)
            if _begins_compound(tokens.tags[first - 1]):
                return in_compound(before, text, reading) or _as_heard(reading, sudachis)
        return _as_heard(reading, sudachis) if answer.end < self._ends[last] else reading

    def _word(self, index: int, answer: Answer) -> ReadWord:
        tokens, start = self._tokens, self._starts[index]
        word = _read_word(tokens.words[index], tokens.reading(index), tokens.norms[index], tokens.tags[index])
        if start < answer.start or answer.end < self._ends[index]:
            word = _part_of(word, max(0, answer.start - start), answer.end - start)
        return word._replace(in_gap=True) if answer.gap and start in range(*answer.gap) else word

    def _is_number(self, index: int) -> bool:
        return kind_of(self._tokens.tags[index]) == Kind.NUMBER or self._tokens.words[index] in _ASKS_NUMBER

    def _is_counter(self, index: int, at: int) -> bool:
        tag = self._tokens.tags[index]
        return self._starts[index] == at and ("助数詞" in tag or tag.startswith("接尾辞"))

    def _as_counter(self, index: int, low: int, text: str, reading: str) -> str:
        digits = self._digits(index - 1)
        return counted(digits, text, reading, is_date=self._follows_month(index - 1, low)).counter

    def _as_number(self, index: int, low: int, reading: str) -> str:
        tokens = self._tokens
        digits, counter = self._digits(index), tokens.reading(index + 1)
        if _ROUGH_NUMBER.fullmatch(tokens.words[index]):
            return reading
        if not counter or tokens.reading(index) in ("ひと", "ふた"):
            return tokens.reading(index)
        is_date = self._follows_month(index, low)
        return counted(digits, tokens.words[index + 1], counter, is_date=is_date).number or reading

    def _digits(self, index: int) -> str:
        word = self._tokens.words[index]
        return word if word in _ASKS_NUMBER else self._tokens.norms[index]

    def _follows_month(self, index: int, low: int) -> bool:
        return index > low and self._tokens.words[index - 1].endswith("月")


def _as_heard(reading: str, sudachis: str) -> str:
    """Sudachi's reading if it is the same one with a sound change, and otherwise the entry's."""
    return sudachis if sudachis != reading and sudachis in compound_forms(reading) else reading


@lru_cache(1000)
def _begins_compound(tag: str) -> bool:
    return tag.startswith(("名詞", "接尾辞-名詞的", "接頭辞")) and not tag.endswith("副詞可能")


@lru_cache(100_000)
def _read_word(text: str, reading: str, norm: str, tag: str) -> ReadWord:
    """Sudachi reads a number digit by digit, calls a symbol きごう, and may give an unknown word no kana."""
    if not NEEDS_READING.search(text):
        return ReadWord(text, text)
    if kind_of(tag) == Kind.NUMBER and len(norm) > 1:
        reading = number_reading(norm) or reading
    elif not reading or NEEDS_READING.search(reading):
        reading = "".join(map(_character_reading, text))
    return ReadWord(text, reading)


def _character_reading(character: str) -> str:
    return next(iter(readings_of(character)), character) if NEEDS_READING.match(character) else character


def _part_of(word: ReadWord, start: int, end: int) -> ReadWord:
    text = word.text[start:end]
    parts = aligned(word.text, word.reading) if len(word.text) <= MAX_CHARS else ()
    if any(part.start < cut < part.end for part in parts for cut in (start, end)) and readings_of(text):
        return ReadWord(text, readings_of(text)[0])
    return ReadWord(text, "".join(_read_through(word.text, start, start + len(text), parts)))


def _read_through(text: str, start: int, end: int, parts: Sequence[Ruby]) -> Iterator[str]:
    """The readings of those parts that lie within the span, and of the characters between them."""
    starting_at = {part.start: part for part in parts if part.end <= end}
    while start < end:
        part = starting_at.get(start) or Ruby(start, start + 1, _character_reading(text[start]))
        yield part.reading
        start = part.end


def _with_ruby(text: str, answer: Answer, reading: str, ruby: Sequence[Ruby]) -> str:
    given: list[Ruby] = []
    nearest = bisect_right(ruby, answer.start, key=lambda each: each.end)
    for each in ruby[nearest : bisect_left(ruby, answer.end, key=lambda each: each.start)]:
        is_inside = answer.start <= each.start and each.end <= answer.end
        given += [each] if is_inside else _aligned_at(text, each)
    if not given:
        return reading
    own = _aligned_at(text, Ruby(answer.start, answer.end, reading))
    kept = [part for part in own if not any(g.start < part.end and part.start < g.end for g in given)]
    return "".join(_read_through(text, answer.start, answer.end, [*kept, *given]))


def _aligned_at(text: str, ruby: Ruby) -> list[Ruby]:
    if max(ruby.end - ruby.start, len(ruby.reading)) > MAX_CHARS:
        return []
    return [part.shifted(ruby.start) for part in aligned(text[ruby.start : ruby.end], ruby.reading)]


def _with_stretches(spelling: Respelled, answer: Answer, reading: str) -> str:
    """The spelling step takes out stretched sounds, but they are spoken: 長ーい is ながーい."""
    start, end = spelling.written_span(answer.start, answer.end)
    written, parsed = spelling.written[start:end], spelling.text[answer.start : answer.end]
    if len(_STRETCH.findall(written)) <= len(_STRETCH.findall(parsed)) or "(" in written or "（" in written:
        return reading
    parts = _aligned_at(spelling.text, Ruby(answer.start, answer.end, reading))
    moved = [
        Ruby(spelling.starts[part.start], spelling.starts[part.end - 1] + 1, part.reading) for part in parts
    ]
    return "".join(_read_through(spelling.written, start, end, moved))
