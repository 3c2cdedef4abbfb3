"""Cue words: what speaks for a sense when it stands near the word."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from .columns import Arrays, Strings, bounds_of, pack_strings

CASES = "を", "が", "に", "で", "と", "から"
KINDS = "", *CASES, "~"
"""What stands before the colon of a cue: nothing for a typical companion, the case of a typical argument,
or ``~`` for a word that describes the sense."""
DESCRIBES = KINDS.index("~")


def describing(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"~:{word}" for word in dict.fromkeys(words))


def split_cues(text: str) -> tuple[str, ...]:
    """Read a list such as ``薄い を:バター 生地 に:肌``, in which a case holds until the next one."""
    cues, case = [], ""
    for item in re.split(r"[\s、,，;；|]+", text.replace("：", ":")):
        marker, _, word = item.rpartition(":")
        case = f"{marker}:" if marker in CASES else case
        if word:
            cues.append(case + word)
    return tuple(cues)


def kind_and_word(cue: str) -> tuple[int, str]:
    kind, colon, word = cue.partition(":")
    return (KINDS.index(kind), word) if colon and kind in KINDS else (0, cue)


def normalised_cues(cues: Iterable[str], normalised: Callable[[str], str]) -> tuple[str, ...]:
    return tuple(_cue(kind, normalised(word)) for kind, word in map(kind_and_word, cues))


def cues_by_word(cues: Iterable[str], words_of: Callable[[str], Iterable[str]]) -> tuple[str, ...]:
    """Cues are compared with single words, so one of several words becomes a cue for each."""
    return tuple(_cue(kind, word) for kind, text in map(kind_and_word, cues) for word in words_of(text))


def _cue(kind: int, word: str) -> str:
    return f"{KINDS[kind]}:{word}" if kind else word


class CueTable:
    """The cues of many senses. Each sense's are in the order of `KINDS`."""

    def __init__(self, arrays: Arrays) -> None:
        self.vocabulary = Strings(arrays["vocabulary"])
        self.words, self.kinds = arrays["words"], arrays["kinds"]
        self._counts = arrays["counts"]

    @staticmethod
    def pack(senses: Iterable[Sequence[str]]) -> Arrays:
        lists = [sorted(set(map(kind_and_word, cues))) for cues in senses]
        vocabulary = {word: n for n, word in enumerate(sorted({word for own in lists for _, word in own}))}
        return {
            "vocabulary": pack_strings(vocabulary),
            "words": np.array([vocabulary[word] for own in lists for _, word in own], np.uint32),
            "kinds": np.array([kind for own in lists for kind, _ in own], np.uint8),
            "counts": np.array(list(map(len, lists)), np.uint32),
        }

    @cached_property
    def bounds(self) -> np.ndarray:
        return bounds_of(self._counts)

    def __getitem__(self, sense: int) -> tuple[str, ...]:
        own = slice(*self.bounds[sense : sense + 2])
        return tuple(map(_cue, self.kinds[own].tolist(), self.vocabulary.take(self.words[own]), strict=False))

    def is_sound(self, senses: int) -> bool:
        return (
            len(self._counts) == senses
            and self.bounds[-1] == len(self.words) == len(self.kinds)
            and bool((self.words < len(self.vocabulary)).all() and (self.kinds < len(KINDS)).all())
        )
