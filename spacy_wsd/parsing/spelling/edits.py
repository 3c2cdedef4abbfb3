"""A text with changed spelling, which remembers where each of its characters was written."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...records import Ruby
from ..sudachi import hiragana


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    """What replaces those characters."""
    joins_previous: bool = False
    """Whether deleted characters count as part of the one before them, as a variation selector does."""


class Respelled(NamedTuple):
    text: str
    """What is parsed."""
    written: str
    """What the user wrote."""
    starts: Sequence[int]
    ends: Sequence[int]
    """For each character of ``text``, the bounds of what it stands for in ``written``."""
    written_ruby: tuple[Ruby, ...] = ()
    """The readings that the author gave, by offsets in ``written``."""

    @classmethod
    def unchanged(cls, text: str, ruby: Iterable[Ruby] = ()) -> Respelled:
        return cls(text, text, range(len(text)), range(1, len(text) + 1), tuple(ruby))

    @property
    def is_changed(self) -> bool:
        return self.text != self.written

    @property
    def ruby(self) -> list[Ruby]:
        """The readings that the author gave: in hiragana, in order, by offsets in ``text``."""
        moved = (
            Ruby(*self.parsed_span(ruby.start, ruby.end), hiragana(ruby.reading))
            for ruby in self.written_ruby
        )
        return sorted(ruby for ruby in moved if ruby.start < ruby.end)

    def written_span(self, start: int, end: int) -> tuple[int, int]:
        """Where some characters of ``text``, at least one, stand in ``written``."""
        return self.starts[start], self.ends[end - 1]

    def parsed_span(self, start: int, end: int) -> tuple[int, int]:
        """What a span of ``written`` has become in ``text``. It is empty if it was all deleted."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def edited(self, edits: Iterable[Edit]) -> Respelled:
        """Apply edits of ``text``, which come in order and do not overlap."""
        parts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for edit in edits:
            parts += self.text[done : edit.start], edit.text
            # Characters are replaced one for one, and the last takes what is left over on either side.
            sources = [min(edit.start + n, edit.end - 1) for n in range(len(edit.text))]
            starts += [*self.starts[done : edit.start], *(self.starts[source] for source in sources)]
            ends += [*self.ends[done : edit.start], *(self.ends[source] for source in sources)]
            if ends and (edit.text or edit.joins_previous):
                ends[-1] = self.ends[edit.end - 1]
            done = edit.end
        if not parts:
            return self
        return self._replace(
            text="".join(parts) + self.text[done:],
            starts=[*starts, *self.starts[done:]],
            ends=[*ends, *self.ends[done:]],
        )
