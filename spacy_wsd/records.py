"""The plain types that everything passes around. Offsets count characters."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
"""Like ``map``. The function, the items and the results must be able to cross between processes."""


class Ruby(NamedTuple):
    """The reading that an author wrote beside some characters of a text."""

    start: int
    end: int
    reading: str

    def shifted(self, by: int) -> Ruby:
        return Ruby(self.start + by, self.end + by, self.reading)


class SheetRow(NamedTuple):
    """Where a record stands in a workbook. Rows are counted from 1."""

    sheet: str
    header: int
    number: int


@dataclass(frozen=True, slots=True)
class Record:
    """A text, with perhaps a marked span, a term and its acceptable senses."""

    text: str
    start: int | None = None
    end: int | None = None
    lemma: str | None = None
    senses: tuple[str, ...] = ()
    gloss: str | None = None
    genre: str | None = None
    id: str | None = None
    """The instance id of corpus formats, for key files."""
    origin: str = ""
    """Where it was read, as ``file:line``."""
    fields: Mapping[str, Any] = field(default_factory=dict)
    """The input's own fields or columns, in order, to be echoed in the output."""
    error: str | None = None
    """Why it cannot be used. Readers yield bad records rather than drop them."""
    lines: tuple[str, ...] = ()
    """The sentence's own lines in a CoNLL-U file, to be echoed in CoNLL-U output."""
    ruby: tuple[Ruby, ...] = ()
    sheet_row: SheetRow | None = None
    predicted: bool = False
    """Its senses stand in a column that tagging wrote, so they may be a model's own answers."""
    previous_line: str = ""
    next_line: str = ""
    """The neighbours of a line of plain text, where a word may run across the line break."""

    @property
    def span(self) -> tuple[int, int] | None:
        return None if self.start is None or self.end is None else (self.start, self.end)


class Answer(NamedTuple):
    """The sense of one mention. ``sense`` is None where the answer is withheld."""

    start: int
    end: int
    lemma: str
    sense: str | None = None
    gloss: str | None = None
    score: float = 0.0
    reading: str | None = None
    paraphrase: str | None = None
    basis: str = "dictionary"
    """``examples``, or ``dictionary`` for a word without any."""
    novel: bool = False
    """The context is unlike every labelled example, so this may be a new sense."""
    scores: tuple[tuple[str, float], ...] = ()
    """All candidates with their probabilities, best first."""
    commonest: str | None = None
    """The answer that the model would give without seeing the context."""
    gap: tuple[int, int] | None = None
    """The characters of other words that stand inside a split expression."""
    own: bool = False
    """It is one of the user's terms, which win over the dictionary's words."""
    withheld: str | None = None
    """Why there is no sense, in words."""
    surface_reading: str | None = None
    """The kana of exactly its characters, as spoken here. ``reading`` is that of the dictionary form."""

    @classmethod
    def from_values(cls, values: Mapping[str, Any]) -> Answer:
        """Restore ``_asdict()`` after JSON or msgpack, which turn tuples into lists."""
        gap = values.get("gap")
        return cls(**{**values, "scores": tuple(map(tuple, values["scores"])), "gap": gap and tuple(gap)})

    @property
    def characters(self) -> list[int]:
        """The offsets that belong to the mention."""
        low, high = self.gap or (self.end, self.end)
        return [*range(self.start, low), *range(high, self.end)]

    def to_json(self) -> dict[str, Any]:
        """The fields that users see."""
        values = self._asdict()
        del values["scores"], values["commonest"], values["gap"], values["own"]
        if not self.withheld:
            del values["withheld"]
        return values

    def shifted(self, by: int) -> Answer:
        gap = self.gap and (self.gap[0] + by, self.gap[1] + by)
        return self._replace(start=self.start + by, end=self.end + by, gap=gap) if by else self
