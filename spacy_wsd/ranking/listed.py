"""An inventory's senses as users see them, without any context."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..inventory.compiled import Inventory
from ..inventory.entries import Entry, Sense
from ..inventory.hashes import widened
from ..inventory.lexicon import UNKNOWN
from ..learners.graph import Example
from ..model.knowledge import bundled_jmdict, bundled_knowledge
from ..parsing.sudachi import normalised
from .protocol import Option

_EXAMPLE_ORIGIN = "dictionary"


class Listed(NamedTuple):
    """A sense with the entry that holds it."""

    entry: Entry
    sense: Sense

    def option(self, word: str = "") -> Option:
        """The headword is ``word`` if the entry shows that form, and otherwise the sense's usual one."""
        entry, sense = self
        is_shown = any(form.text == word and not form.hidden for form in entry.spellings + entry.readings)
        lemma = word if is_shown else entry.headword_of(sense) or word
        paraphrase = bundled_knowledge().lexicon.notes(sense.key).paraphrase or sense.paraphrase
        return Option(lemma, sense.id, sense.gloss, entry.reading_of(lemma, sense), paraphrase)


def listed_sense(inventory: Inventory | None, word: str, id_: str) -> Listed | None:
    """A sense of a word. Without an inventory, an own term may still use the bundled JMdict's ids."""
    if inventory is None:
        return listed_sense(bundled_jmdict(), word, id_) if id_.startswith("jmdict:") else None
    # The word's own entries come first, since a table may give many senses one id.
    entries = sorted(inventory.lookup(word), key=lambda entry: entry.headword != word)
    for entry in filter(None, (*entries, inventory.entry_of(id_))):
        for sense in entry.senses:
            if sense.id == id_:
                return Listed(entry, sense)
    return None


def listed_option(inventory: Inventory | None, word: str, id_: str) -> Option | None:
    listed = listed_sense(inventory, word, id_)
    return listed.option(word) if listed else None


def word_senses(word: str, inventory: Inventory) -> list[Listed]:
    """Every sense that a word in its dictionary form can have, the commonest first."""
    norm, lexicon = normalised(word), bundled_knowledge().lexicon
    rows = dict.fromkeys(row for form in (word, widened(word), norm) for row in inventory.rows_with(form))
    entries = sorted(map(inventory.entry, rows), key=lambda entry: (not entry.has(word), -entry.priority))
    senses: dict[str, Listed] = {}
    for entry in entries:
        for sense in entry.senses_of(word):
            senses.setdefault(sense.id, Listed(entry, sense))
    listed = list(senses.values())
    number = lexicon.word_number(norm) if lexicon.word_number(word) == UNKNOWN else lexicon.word_number(word)
    shares = lexicon.shares(np.full(len(listed), number), np.array([each.sense.key for each in listed], int))
    return [listed[n] for n in (-shares).argsort(kind="stable")]


def word_options(word: str, inventory: Inventory) -> list[Option]:
    return [listed.option(word) for listed in word_senses(word, inventory)]


def bundled_examples(keys: Mapping[str, int]) -> Iterator[Example]:
    """The lexicon's sentences for some senses. ``keys`` has the lexicon's key for each id."""
    for id_, key in keys.items():
        for sentence in bundled_knowledge().lexicon.notes(key).sentences:
            start, end = sentence.index("["), sentence.index("]") - 1
            yield Example(sentence.replace("[", "").replace("]", ""), start, end, id_, _EXAMPLE_ORIGIN)
