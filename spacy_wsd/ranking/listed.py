"""An inventory's senses as users see them, without any context."""

import numpy as np

from ..inventory.compiled import Inventory
from ..inventory.entries import Entry, Sense
from ..model.knowledge import bundled_jmdict, bundled_knowledge
from ..parsing.sudachi import normalised
from .protocol import Option


def listed_option(inventory: Inventory | None, word: str, id_: str) -> Option | None:
    """A sense of a word. Without an inventory, an own term may still use the bundled JMdict's ids."""
    if inventory is None:
        return listed_option(bundled_jmdict(), word, id_) if id_.startswith("jmdict:") else None
    # The word's own entries come first, since a table may give many senses one id.
    for entry in filter(None, (*inventory.lookup(word), inventory.entry_of(id_))):
        for sense in entry.senses:
            if sense.id == id_:
                return _option(word, entry, sense)
    return None


def word_options(word: str, inventory: Inventory) -> list[Option]:
    """Every sense of a word in its dictionary form, the commonest first."""
    norm, lexicon = normalised(word), bundled_knowledge().lexicon
    rows = dict.fromkeys([*inventory.rows_with(word), *inventory.rows_with(norm)])
    senses = [(entry, sense) for entry in map(inventory.entry, rows) for sense in entry.senses]
    number = lexicon.word_number(norm) if lexicon.word_number(word) < 0 else lexicon.word_number(word)
    shares = lexicon.shares(np.full(len(senses), number), np.array([sense.key for _, sense in senses], int))
    return [_option(word, *senses[n]) for n in (-shares).argsort(kind="stable")]


def _option(word: str, entry: Entry, sense: Sense) -> Option:
    readings = (
        [form for form in entry.readings if form.text == word] or entry.readings_of(word) or entry.readings
    )
    reading = next((form.text for form in readings if entry.allows(sense, form.text)), None)
    paraphrase = bundled_knowledge().lexicon.paraphrase(sense.key) if sense.key else None
    is_written_so = any(form.text == word for form in entry.spellings + entry.readings)
    lemma = word if is_written_so else entry.headword or word
    return Option(lemma, sense.id, sense.gloss, reading, paraphrase or sense.paraphrase)
