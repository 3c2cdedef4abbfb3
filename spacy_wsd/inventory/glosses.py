"""The English of JMdict's glosses, in forms that can be compared."""

import re

_WORD = re.compile(r"[a-z]{3,}")
_NOTE = re.compile(r" ?\([^)]*\)")
_STOP_WORDS = frozenset(
    _WORD.findall(
        "the and for with from one someone something etc esp usu used being that this not out off who which "
        "into can has have are all any per non way get make take put thing person oneself about over down"
    )
)


def plain_glosses(gloss: str | None) -> list[str]:
    """Each gloss of a sense in lower case, without its notes in brackets or a verb's "to"."""
    return [each.removeprefix("to ") for each in _NOTE.sub("", gloss or "").lower().split("; ")]


def english_words(gloss: str | None) -> list[str]:
    """The words that carry meaning, in lower case."""
    return [word for word in _WORD.findall((gloss or "").lower()) if word not in _STOP_WORDS]
