"""From the reading of a dictionary form to the reading of the characters that are written."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..parsing.kana import HIRAGANA, compound_forms
from ..parsing.sudachi import hiragana, readings_of
from .alignment import NEEDS_READING

_OKURIGANA = re.compile(f"[{HIRAGANA}ー]*$")
_NOT_KANA = re.compile(f"[^{HIRAGANA}ー]+")
_OLD_ENDINGS = str.maketrans("はひふへ", "わいうえ")  # Sudachi knows some verbs in their old spelling
_LONGEST_PATTERN = 6


class ReadWord(NamedTuple):
    """A token, or the part of one that a mention covers."""

    text: str
    reading: str
    """Sudachi's."""
    in_gap: bool = False
    """It stands inside a split expression, but is no part of it."""


@lru_cache(100_000)
def written_reading(words: tuple[ReadWord, ...], lemma: str, reading: str, *, is_inflected: bool) -> str:
    """How the words are read, given that they are a form of ``lemma``, which is read ``reading``."""
    text = "".join(word.text for word in words)
    ends_in_stem = not _okurigana(text) and (is_inflected or lemma == text + "る")
    has_gap = any(word.in_gap for word in words)
    if not (ends_in_stem or has_gap) and _can_spell(text, reading):
        return reading
    parts, is_confirmed = _word_by_word(words, hiragana(reading))
    if not (is_confirmed or has_gap) and (by_stem := _by_stem(text, lemma, reading)):
        return by_stem
    return "".join(parts)


def _okurigana(text: str) -> str:
    return _OKURIGANA.findall(text)[0]


def _can_spell(text: str, reading: str) -> bool:
    """Whether the kana of the text are found in the reading, with something for each run of kanji."""
    kana = _NOT_KANA.split(hiragana(text.replace("ヶ", "箇").replace("ヵ", "箇")))
    return len(kana) <= _LONGEST_PATTERN and bool(re.fullmatch(".+".join(kana), hiragana(reading)))


def _word_by_word(words: tuple[ReadWord, ...], reading: str) -> tuple[list[str], bool]:
    """Give each word the one of its readings that comes next in ``reading``, and say if all had one."""
    parts, said, is_confirmed = [], 0, True
    for word, next_word in zip(words, (*words[1:], None), strict=True):
        own = word.reading
        if word.in_gap or not NEEDS_READING.search(word.text):
            said += len(own) * (not word.in_gap and reading.startswith(hiragana(own), said))
        elif _is_irregular(word, reading):
            pass
        elif found := _next_in(reading, said, word, next_word):
            own, said = found
        else:
            is_confirmed = False
        parts.append(own)
    return parts, is_confirmed


def _is_irregular(word: ReadWord, reading: str) -> bool:
    """The stems of 来る and いい change as they inflect, and Sudachi knows how."""
    stem = word.text.removesuffix(_okurigana(word.text))
    if stem.endswith("来"):
        return word.reading.removesuffix(_okurigana(word.text)).endswith(("こ", "き")) and "くる" in reading
    return stem.endswith(("良", "好", "善")) and reading.endswith("いい") and not word.text.endswith("い")


def _next_in(reading: str, said: int, word: ReadWord, next_word: ReadWord | None) -> tuple[str, int] | None:
    """The one of the word's readings whose stem is found in ``reading``, and where that stem ends."""
    okurigana = _okurigana(word.text)
    stems = {
        own.removesuffix(okurigana)
        for own in (word.reading, *readings_of(word.text))
        if own.endswith(okurigana)
    }
    forms = {form for stem in stems if stem for form in compound_forms(stem)}
    # Only a particle that was changed or left out may stand between two words of an expression.
    places = [
        (at, form)
        for at in range(said, said + 3 if said else 1)
        for form in forms
        if reading.startswith(form, at)
    ]
    if not places:
        return None
    next_kana = (okurigana or (next_word.text if next_word else ""))[:1]

    def fit(at: int, stem: str) -> tuple[int, bool, int]:
        return -at, reading.startswith(next_kana, at + len(stem)), len(stem)

    at, stem = max(places, key=lambda place: fit(*place))
    if not reading.startswith(okurigana[:1], at + len(stem)):
        okurigana = okurigana[:1].translate(_OLD_ENDINGS) + okurigana[1:]
    return stem + okurigana, at + len(stem)


def _by_stem(text: str, lemma: str, reading: str) -> str | None:
    """For a reading that Sudachi's dictionary lacks: the lemma's okurigana gives way to the text's."""
    ending = _okurigana(lemma) if NEEDS_READING.search(lemma) else lemma[-1:]
    stem, okurigana = reading.removesuffix(ending), _okurigana(text)
    return stem + okurigana if _can_spell(text.removesuffix(okurigana), stem) else None
