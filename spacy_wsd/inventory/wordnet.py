"""Japanese WordNet, in the tab format of the Open Multilingual Wordnet."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..formats.streams import NOT_TEXT, is_text, read_lines

_PARTS = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}
# A definition or an example has its number before its text.
_LINE = re.compile(r"(\d{8}-[nvasr]) *\t *([\w:]+) *\t(?:\d+ *\t)?([^\t]*)")
_KEPT = ("jpn:lemma", "jpn:def", "jpn:exe", "eng:def")


class Synset(NamedTuple):
    id: str
    part: str
    words: list[str]
    definition: str
    english: str
    examples: list[str]


def read_wordnet(path: Path) -> list[Synset]:
    """The synsets that have a Japanese word."""
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for number, line in enumerate(map(str.strip, read_lines(path)), 1):
        if not is_text(line):
            raise InputError(f"{path}:{number}: {NOT_TEXT}.")
        if match := _LINE.fullmatch(line):
            key, kind, text = match.groups()
            if kind in _KEPT and (kind == "jpn:lemma" or not text.isdigit()):  # else only its number is there
                found[key][kind].append(" ".join(text.split()))
        elif line and not line.startswith("#"):
            raise InputError(
                f"{path}:{number}: expected a synset such as 02121620-n, a kind such as jpn:lemma and a "
                "text, between tabs, as in wn-data-jpn.tab of the Open Multilingual Wordnet."
            )
    synsets = [synset for key in sorted(found) if (synset := _synset(key, found[key])).words]
    if not synsets:
        raise InputError(
            f"{path}: found no jpn:lemma line. Use wn-data-jpn.tab of the Open Multilingual Wordnet."
        )
    return synsets


def _synset(key: str, texts: dict[str, list[str]]) -> Synset:
    # The word of 勉強+する is 勉強, as it is to Sudachi.
    words = dict.fromkeys(re.sub(r"\+[ぁ-ん]+$", "", lemma) for lemma in texts["jpn:lemma"])
    japanese, english = "; ".join(texts["jpn:def"]), "; ".join(texts["eng:def"])
    return Synset(
        f"wordnet:{key}", _PARTS[key[-1]], list(filter(None, words)), japanese, english, texts["jpn:exe"]
    )
