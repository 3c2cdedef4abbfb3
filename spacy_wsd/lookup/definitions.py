"""One sense of a word, as a dictionary shows it."""

import re
from typing import NamedTuple

from ..inventory.entries import Form
from ..ranking.listed import Listed

# A gloss may have a semicolon of its own, in brackets.
_BETWEEN_GLOSSES = re.compile(r"; (?![^()]*\))")


class Definition(NamedTuple):
    id: str
    headword: str
    reading: str | None = None
    glosses: tuple[str, ...] = ()
    paraphrase: str | None = None
    """A short definition in Japanese."""
    parts_of_speech: tuple[str, ...] = ()
    usage: tuple[str, ...] = ()
    """Marks of usage, field and dialect. These and the parts of speech are in the dictionary's own words."""
    spellings: tuple[str, ...] = ()
    readings: tuple[str, ...] = ()
    """The forms in which the word can have this sense, the usual ones first."""
    is_common: bool = False
    """The dictionary marks the word as a frequent one."""


def definition_of(listed: Listed, word: str = "") -> Definition:
    """``word`` becomes the headword if it is one of the entry's forms."""
    entry, sense, option = listed.entry, listed.sense, listed.option(word)

    def shown(forms: tuple[Form, ...]) -> tuple[str, ...]:
        return tuple(form.text for form in forms if not form.hidden and entry.allows(sense, form.text))

    return Definition(
        id=sense.id,
        headword=option.lemma,
        reading=option.reading,
        glosses=tuple(_BETWEEN_GLOSSES.split(sense.gloss)) if sense.gloss else (),
        paraphrase=option.paraphrase,
        parts_of_speech=sense.grammar or sense.parts,
        usage=sense.usage,
        spellings=shown(entry.spellings),
        readings=shown(entry.readings),
        is_common=entry.priority > 0,
    )
