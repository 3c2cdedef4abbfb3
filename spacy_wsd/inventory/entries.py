"""A dictionary entry, as the readers of inventories give it and as users look it up."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_KEYS_PER_ENTRY = 100

PARTS = (
    *("noun", "verb", "adjective", "adjectival", "adverb", "pronoun", "prenominal", "conjunction"),
    *("interjection", "prefix", "suffix", "counter", "auxiliary", "particle", "expression"),
    *("transitive", "intransitive", "suru", "no", "numeric"),
)
"""Parts of speech. ``suru`` is a noun that takes する, and ``no`` one that modifies with の."""
MARKS = "kana", "dead", "slang", "idiom", "field", "abbreviation", "name", "dialect"
"""``kana`` is usually written so, ``dead`` archaic or obscure, and ``field`` a term of some field."""


class Form(NamedTuple):
    text: str
    priority: float = 0.0
    """From 0 to 1: how common the inventory says that it is."""
    irregular: bool = False
    """It is irregular, outdated or rare."""
    hidden: bool = False
    """It is listed only so that it can be found, and is never shown."""
    only: tuple[str, ...] = ()
    """The spellings to which a reading is limited. A reading of no spelling names itself."""


class Sense(NamedTuple):
    id: str
    gloss: str | None = None
    paraphrase: str | None = None
    """A definition in Japanese."""
    parts: tuple[str, ...] = ()
    """From `PARTS`. Empty if unknown."""
    marks: tuple[str, ...] = ()
    """From `MARKS`."""
    only: tuple[str, ...] = ()
    """The spellings and readings to which it is limited."""
    cues: tuple[str, ...] = ()
    """Normalised words that speak for it, in the notation of `cues.CueTable`."""
    examples: int = 0
    """How many examples the inventory gives."""
    grammar: tuple[str, ...] = ()
    usage: tuple[str, ...] = ()
    """The parts of speech, and the marks of usage, field and dialect, in the inventory's own words."""
    key: int = 0
    """The `sense_key` of the same sense in the bundled JMdict, or 0 if it has none."""


class Entry(NamedTuple):
    spellings: tuple[Form, ...]
    readings: tuple[Form, ...]
    """In kana. Each list has the usual form first. Both are empty for a sense that many words share."""
    senses: tuple[Sense, ...]
    number: int = 0
    """JMdict's number for it, which is the same in every edition."""

    @property
    def headword(self) -> str:
        """The usual way to write it."""
        return self._usual(self.spellings, self.readings, self.senses[0])

    @property
    def priority(self) -> float:
        """That of its commonest form."""
        return max((form.priority for form in self.spellings + self.readings), default=0.0)

    def headword_of(self, sense: Sense) -> str:
        """The usual way to write it in one of its senses."""
        readings = [form for form in self.readings if self.allows(sense, form.text)]
        spellings = [form for form in self.spellings if self._fits(sense, form.text, readings)]
        return self._usual(spellings, readings, sense)

    def _fits(self, sense: Sense, spelling: str, readings: Sequence[Form]) -> bool:
        can_be_read = not self.readings or any(form in readings for form in self.readings_of(spelling))
        return can_be_read and self.allows(sense, spelling)

    @staticmethod
    def _usual(spellings: Sequence[Form], readings: Sequence[Form], sense: Sense) -> str:
        regular = [form for form in spellings if not (form.hidden or form.irregular)]
        in_kana = readings and (not regular or "kana" in sense.marks)
        forms = readings if in_kana else regular or spellings
        return next((form.text for form in forms if not form.hidden), forms[0].text if forms else "")

    def has(self, text: str) -> bool:
        """Whether this is one of its spellings or readings."""
        return any(form.text == text for form in self.spellings + self.readings)

    def senses_of(self, text: str) -> list[Sense]:
        """The senses that one of its spellings or readings can mean."""
        return [sense for sense in self.senses if self.allows(sense, text)] or list(self.senses)

    def reading_of(self, text: str, sense: Sense) -> str | None:
        """The usual reading of one of its forms in one of its senses."""
        forms = (
            [form for form in self.readings if form.text == text] or self.readings_of(text) or self.readings
        )
        return min(forms, key=lambda form: not self.allows(sense, form.text)).text if forms else None

    def readings_of(self, spelling: str) -> list[Form]:
        """The readings that the entry allows for one of its spellings."""
        return [form for form in self.readings if not form.hidden and spelling in (form.only or [spelling])]

    def allows(self, sense: Sense, *written: str) -> bool:
        """Whether a sense can be meant by a spelling and its reading, or by a reading alone."""
        for forms in (self.spellings, self.readings):
            texts = {form.text for form in forms if not form.hidden}
            limit, used = texts.intersection(sense.only), texts.intersection(written)
            if limit and used and limit.isdisjoint(used):
                return False
        return True


def sense_key(id_: str) -> int:
    """A ``jmdict:`` id as a number, under which the bundled model keeps what it knows of the sense."""
    entry, _, position = id_.removeprefix("jmdict:").partition(".")
    return literal_key(int(entry)) + int(position)


def literal_key[T: (int, np.ndarray)](number: T) -> T:
    """The key of an expression's literal reading, which is its sense 0."""
    return number * _KEYS_PER_ENTRY


def entry_number[T: (int, np.ndarray)](key: T) -> T:
    """JMdict's number for the entry of a sense's key."""
    return key // _KEYS_PER_ENTRY


def is_literal_key(keys: np.ndarray) -> np.ndarray:
    return keys % _KEYS_PER_ENTRY == 0


def bits(names: tuple[str, ...], *among: str) -> int:
    """Some of `PARTS` or `MARKS` as a mask."""
    return sum(1 << names.index(name) for name in set(among))
