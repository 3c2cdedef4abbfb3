"""Finding a word's row, and ranking words."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from .settings import check_positive

_SUGGESTIONS = 5


class Scored(NamedTuple):
    word: str
    score: float


class Vocabulary:
    """Words in the order of their rows, most frequent first.

    ``rare`` holds the counts of words that were left out; ``respell`` offers other forms of a word.
    """

    def __init__(
        self,
        words: Sequence[str],
        *,
        rare: Mapping[str, int] | None = None,
        respell: Callable[[str], Iterable[str]] | None = None,
    ) -> None:
        self.words = words
        self.rows = {word: row for row, word in enumerate(words)}
        self._rare = rare or {}
        self._respell = respell

    def row(self, word: str) -> int:
        if word in self.rows:
            return self.rows[word]
        if word in self._rare:
            raise InputError(f"{word!r} has a count of {self._rare[word]}, which is below the minimum count.")
        if near := self._near_spellings(word):
            raise InputError(f"{word!r} is not among the words counted. Near spellings: {', '.join(near)}.")
        raise InputError(
            f"{word!r} is not among the words counted, and none is spelt like it. "
            "Check the part of speech filter, the stop list and the word form."
        )

    def ranked(self, rows: np.ndarray, scores: np.ndarray, top: int) -> list[Scored]:
        return [Scored(self.words[rows[i]], float(scores[i])) for i in best_first(scores, top)]

    def _near_spellings(self, word: str) -> list[str]:
        plain = unicodedata.normalize("NFKC", word).strip()
        forms = [plain, *(self._respell(plain) if self._respell else ())]
        letters = set(plain.lower())
        likeness = {
            other: SequenceMatcher(None, other.lower(), plain.lower()).ratio()
            for other in self.words
            if len(plain) <= 3 * len(other) and not letters.isdisjoint(other.lower())
        }
        alike = sorted((other for other in likeness if likeness[other] >= 0.5), key=lambda w: -likeness[w])
        return list(dict.fromkeys(form for form in [*forms, *alike] if form in self.rows))[:_SUGGESTIONS]


def best_first(scores: np.ndarray, top: int) -> np.ndarray:
    """The positions of the highest scores. The earlier position wins a tie."""
    check_positive(top=top)
    least = np.partition(scores, -top)[-top] if top < len(scores) else -np.inf
    contenders = np.flatnonzero(scores >= least)
    return contenders[np.argsort(-scores[contenders], kind="stable")[:top]]
