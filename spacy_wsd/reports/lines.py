"""Mentions as lines of a concordance, and samples of them that do not grow with the input."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..learners.graph import Example
from ..parsing.chunks import sentence_around

_CONTEXT_CHARS = 60


class Context(NamedTuple):
    """A mention in its sentence, which is cut short if it is long."""

    before: str
    word: str
    after: str

    @classmethod
    def of(cls, text: str, start: int, end: int) -> Context:
        low, high = sentence_around(text, start, end)
        before, after = text[low:start], text[end:high].rstrip()
        return cls(
            before if len(before) <= _CONTEXT_CHARS else "…" + before[-_CONTEXT_CHARS:],
            text[start:end][:_CONTEXT_CHARS],
            after if len(after) <= _CONTEXT_CHARS else after[:_CONTEXT_CHARS] + "…",
        )

    def example(self) -> Example:
        return Example("".join(self), len(self.before), len(self.before) + len(self.word))


@dataclass
class Line:
    context: Context
    sense: str | None
    scores: tuple[tuple[str, float], ...]
    """The two best candidates."""
    origin: str
    """Without the folders that no reader needs to find the file."""
    gold: str | None = None
    lemmas: tuple[str, ...] = ()
    """The dictionary forms of the words around it, so that a search for 焼く finds 焼いた."""
    repeats: int = 1
    """How often the input has this sentence."""


class Lowest:
    """The lines with the lowest keys, one for each key. With hashes for keys, that is a fair sample."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._keys: list[Any] = []
        self.lines: list[Line] = []

    def offer(self, key: Any, make: Callable[[], Line]) -> None:
        place = bisect_left(self._keys, key)
        if self._keys[place : place + 1] == [key]:
            self.lines[place].repeats += 1
        elif place < self._size:
            self._keys.insert(place, key)
            self.lines.insert(place, make())
            del self._keys[self._size :], self.lines[self._size :]
