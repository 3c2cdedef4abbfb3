"""Trying a spelling out on Sudachi, for the rules that cannot be sure by themselves."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from ..chunks import analysable
from ..sudachi import tag_of, tokenize
from .edits import Edit

CONTEXT_CHARS = 8
_LONGEST_TRIED = 100


class TriedWord(NamedTuple):
    start: int
    end: int
    """Offsets from the start of the characters in question."""
    norm: str
    tag: str
    is_known: bool

    @property
    def is_name(self) -> bool:
        return self.is_known and self.tag.startswith("名詞-固有名詞")


class TrialAnalysis:
    """Sudachi's analysis of some characters between their neighbours."""

    def __init__(self, before: str, middle: str, after: str) -> None:
        before, middle = before[-CONTEXT_CHARS:], middle[:_LONGEST_TRIED]
        # Sudachi leaves the first word out of a path's cost, so the same one must always come first.
        self._morphemes = tokenize(analysable(f"。{before}{middle}{after[:CONTEXT_CHARS]}。"))
        self._offset = 1 + len(before)
        self.length = len(middle)
        self.cost: int = self._morphemes.get_internal_cost()
        """Lower is likelier. A common word costs about 3,000, and an unknown one 15,000 or more."""

    @cached_property
    def words(self) -> list[TriedWord]:
        offset = self._offset
        return [
            TriedWord(m.begin() - offset, m.end() - offset, m.normalized_form(), tag_of(m), not m.is_oov())
            for m in self._morphemes
        ]

    def word_at(self, offset: int) -> TriedWord:
        return next(word for word in self.words if offset < word.end)

    @property
    def own_words(self) -> list[TriedWord]:
        """The words that touch the characters in question."""
        return [word for word in self.words if word.start < self.length and word.end > 0]

    @property
    def norms(self) -> list[str]:
        """The words' normalised forms, without symbols."""
        return [word.norm for word in self.words if "記号" not in word.tag]

    def joins(self, *tags: str) -> bool:
        """Whether a known word, with one of ``tags`` if any are given, begins earlier and runs into them."""
        word = self.word_at(0)
        return word.start < 0 and word.is_known and word.tag.startswith(tags or "")


def trial_at(text: str, start: int, end: int, instead: str | None = None) -> TrialAnalysis:
    """Try some characters of a text as they are, or with others in their place."""
    middle = text[start:end] if instead is None else instead
    return TrialAnalysis(text[max(0, start - CONTEXT_CHARS) : start], middle, text[end : end + CONTEXT_CHARS])


class Rule(NamedTuple):
    """A kind of spelling that is changed only where Sudachi reads the result much better."""

    pattern: re.Pattern[str]
    """It runs on all text, and is quickest if it begins with a character, not with a look-behind."""
    options: Callable[[re.Match[str]], Iterable[str]]
    """What may be meant by a match."""
    margin: int
    """By how much an option must lower the cost."""
    fits: Callable[[TrialAnalysis, TrialAnalysis], bool]
    """Whether the change from the first analysis to the second is one that the rule is for."""

    def edits(self, text: str) -> Iterator[Edit]:
        before, done = "", 0
        for match in self.pattern.finditer(text):
            start, end = match.span()
            before = (before + text[done:start])[-CONTEXT_CHARS:]
            meant = self._meant(before, match, text[end : end + CONTEXT_CHARS])
            if meant != match[0]:
                yield Edit(start, end, meant, joins_previous=True)
            before, done = before + meant, end

    def _meant(self, before: str, match: re.Match[str], after: str) -> str:
        if not (options := dict.fromkeys(self.options(match))):
            return match[0]
        written = TrialAnalysis(before, match[0], after)
        trials = {option: TrialAnalysis(before, option, after) for option in options}
        for option, trial in sorted(trials.items(), key=lambda pair: pair[1].cost):
            if trial.cost <= written.cost - self.margin and self.fits(written, trial):
                return option
        return match[0]
