"""Readings in brackets after kanji, as in 呟(つぶや)いた, which become ruby."""

import re
from functools import lru_cache

from ...records import Ruby
from ..kana import HIRAGANA, KANJI, KATAKANA, compound_forms
from ..sudachi import hiragana, readings_of
from .edits import Edit, Respelled

_NOTE = re.compile(f"[(（《](?<=[{KANJI}].)([{HIRAGANA}{KATAKANA}ー]{{1,30}})[)）》]")
_KANJI_BEFORE = re.compile(f"[{KANJI}ヶ]+$")
_LONGEST_BASE = 12
_LONGEST_OKURIGANA = 3
_SKIPPED_BY_SUDACHI = 4


def without_furigana(spelling: Respelled) -> Respelled:
    """Kana in brackets are furigana only if the kanji before them can be read so. Others are an aside."""
    text, edits, ruby = spelling.text, [], []
    for note in _NOTE.finditer(text):
        at, reading = note.start(), hiragana(note[1])
        kanji = _KANJI_BEFORE.findall(text, max(0, at - _LONGEST_BASE), at)[0]
        after = text[note.end() : note.end() + _LONGEST_OKURIGANA]
        if base := next((kanji[n:] for n in range(len(kanji)) if _can_read(kanji[n:], reading, after)), ""):
            ruby.append(Ruby(*spelling.written_span(at - len(base), at), reading))
            edits.append(Edit(*note.span(), ""))
        elif len(reading) <= _SKIPPED_BY_SUDACHI and note[0][0] != "《":
            # In round brackets, Sudachi would make the aside a part of the word before it.
            edits.append(Edit(*note.span(), f"〔{note[1]}〕"))
    return (
        spelling._replace(written_ruby=(*spelling.written_ruby, *ruby)).edited(edits) if edits else spelling
    )


@lru_cache(10_000)
def _can_read(kanji: str, reading: str, after: str) -> bool:
    """Whether the reading is that of dictionary words, the last of which may go on in ``after``."""
    for length in range(len(after) + 1):
        okurigana = after[:length]
        if any(
            reading + hiragana(okurigana) in compound_forms(own) for own in readings_of(kanji + okurigana)
        ):
            return True
    return any(
        reading.startswith(form) and _can_read(kanji[cut:], reading.removeprefix(form), after)
        for cut in range(1, len(kanji))
        for own in readings_of(kanji[:cut])
        for form in compound_forms(own)
    )
