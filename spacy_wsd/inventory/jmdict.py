"""JMdict's marks, as the forms and senses of an entry."""

import re
from collections.abc import Iterable
from functools import cache

from .entries import Form, Sense

# JMdict's descriptions of its codes, by the first phrase here that they contain.
_PARTS = {
    "expressions": "expression",
    "takes the aux": "suru",
    "auxiliary": "auxiliary",
    "copula": "auxiliary",
    "suffix": "suffix",
    "prefix": "prefix",
    "counter": "counter",
    "pronoun": "pronoun",
    "adverb (": "adverb",
    "adverb taking": "adverb",
    "prenominally": "prenominal",
    "pre-noun": "prenominal",
    "genitive": "no",
    "adjectival nouns": "adjectival",
    "'taru'": "adjectival",
    "na-adjective": "adjectival",
    "noun": "noun",
    "numeric": "numeric",
    "adjective": "adjective",
    "intransitive": "intransitive",
    "transitive": "transitive",
    "verb": "verb",
    "conjunction": "conjunction",
    "interjection": "interjection",
    "particle": "particle",
}
_MARKS = {
    "kana alone": "kana",
    "archai": "dead",
    "obscure": "dead",
    "obsolete": "dead",
    "rare": "dead",
    "slang": "slang",
    "idiomatic": "idiom",
    "abbreviation": "abbreviation",
}
_UNUSUAL = re.compile("irregular|dated|obsolete|rarely")
# Glosses start with a capital only for proper nouns, and for "I".
_PROPER = re.compile(r"(?!I\b)[A-Z]")


def make_form(text: str, priorities: Iterable[str], notes: Iterable[str], only: Iterable[str] = ()) -> Form:
    """From JMdict's priority marks, such as ichi1 or nf12, its notes on the form, and its restrictions."""
    priority = 0.0
    for mark in priorities:
        priority += (49 - int(mark[2:])) / 160 if mark.startswith("nf") else 0.35 if mark[-1] == "1" else 0.15
    said = " ".join(notes)
    return Form(text, min(priority, 1.0), bool(_UNUSUAL.search(said)), "search-only" in said, tuple(only))


def make_sense(
    id_: str,
    gloss: str,
    *,
    parts: tuple[str, ...],
    misc: tuple[str, ...],
    fields: tuple[str, ...],
    dialects: tuple[str, ...],
    only: tuple[str, ...],
) -> Sense:
    """From JMdict's descriptions of the parts of speech and marks."""
    flags = {"field": fields, "dialect": dialects, "name": _PROPER.match(gloss)}
    coded_parts, marks = _codes(parts, misc)
    marks += tuple(mark for mark, is_set in flags.items() if is_set)
    return Sense(id_, gloss, None, coded_parts, marks, only, grammar=parts, usage=misc + fields + dialects)


@cache
def _codes(parts: tuple[str, ...], marks: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    def coded(descriptions: tuple[str, ...], codes: dict[str, str]) -> tuple[str, ...]:
        found = (next((codes[key] for key in codes if key in text), "") for text in descriptions)
        return tuple(sorted(set(found) - {""}))

    return coded(parts, _PARTS), coded(marks, _MARKS)
