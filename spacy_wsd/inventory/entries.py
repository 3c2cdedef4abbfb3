"""What every inventory of senses provides."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol


class Form(NamedTuple):
    text: str
    priority: float = 0.0
    """From 0 to 1: how common the inventory says that it is."""
    irregular: bool = False


class Sense(NamedTuple):
    id: str
    gloss: str | None = None
    paraphrase: str | None = None
    """A definition in Japanese."""
    parts: tuple[str, ...] = ()
    """Parts of speech, from: noun verb adjective adjectival adverb pronoun prenominal conjunction
    interjection prefix suffix counter auxiliary particle expression. Empty if unknown."""
    marks: tuple[str, ...] = ()
    """From: kana (usually so written), dead (archaic or obscure), slang, idiom."""
    only: tuple[str, ...] = ()
    """The spellings and readings to which it is limited."""
    cues: tuple[str, ...] = ()
    """The normalised content words of its Japanese definition, examples and synonyms."""
    examples: int = 0
    """How many examples the inventory gives."""


class Entry(NamedTuple):
    spellings: tuple[Form, ...]
    readings: tuple[Form, ...]
    """In kana. Each list has the usual form first. Both are empty for a sense that many words share."""
    senses: tuple[Sense, ...]

    @property
    def headword(self) -> str:
        in_kana = not self.spellings or (self.readings and "kana" in self.senses[0].marks)
        forms = self.readings if in_kana else self.spellings
        return forms[0].text if forms else ""


class Inventory(Protocol):
    @property
    def kind(self) -> str:
        """``jmdict``, ``wordnet`` or ``table``."""

    def lookup(self, form: str) -> Sequence[Entry]:
        """The entries that have this spelling or reading."""

    def entry_of(self, sense: str) -> Entry | None:
        """The entry that holds this sense id."""

    def expressions(self) -> Collection[str]:
        """The forms that may run over several words."""
