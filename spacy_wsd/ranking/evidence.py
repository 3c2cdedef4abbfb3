"""What an inventory's own marks say for each sense of a token: evidence to weigh, never a filter."""

import math
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..inventory.entries import Entry, Form
from ..parsing.sudachi import hiragana

_KANJI = re.compile("[㐀-鿿々]")
# The inventory's parts of speech that fit Sudachi's, by the first mark here that the tag contains.
_FITTING = {
    "助数詞": {"counter", "suffix", "noun"},
    "接尾辞": {"suffix", "counter"},
    "接頭辞": {"prefix"},
    "代名詞": {"pronoun"},
    "副詞可能": {"noun", "adverb"},
    "形状詞可能": {"noun", "adjectival"},
    "名詞": {"noun"},
    "助動詞": {"auxiliary"},
    "感動詞": {"interjection", "expression"},
    "動詞": {"verb"},
    "形容詞": {"adjective"},
    "形状詞": {"adjectival"},
    "副詞": {"adverb"},
    "連体詞": {"prenominal"},
    "接続詞": {"conjunction"},
    "助詞": {"particle"},
}
# Each clue's weight for a word that the model knows nothing of, and beside what it has learned of a word.
# They are rounded from conditional logistic regressions on assets/labels, cross-validated for the second.
WEIGHTS = {
    "written so": (0.4, 0.9),
    "normalised so": (1.3, 0.0),
    "priority of the form": (0.8, 0.0),
    "common entry": (1.1, 0.3),
    "first form": (1.0, 0.0),
    "irregular form": (-0.8, 0.0),
    "read so": (1.0, 0.7),
    "kana, though not usually": (-1.6, -0.1),
    "kanji, though usually kana": (-0.3, 0.0),
    "part of speech fits": (0.3, 0.2),
    "role fits": (1.9, 1.2),
    "limited to other forms": (-1.1, -0.4),
    "first sense": (0.4, 0.0),
    "log of its position": (-1.1, -0.1),
    "dead": (-2.0, 0.0),
    "slang": (-0.8, 0.0),
}
ALONE, BESIDE_TERM = np.array(list(WEIGHTS.values())).T


class Word(NamedTuple):
    lemma: str
    norm: str
    tag: str = ""
    reading: str = ""
    role: str = ""
    """``counter`` after a number, ``suffix`` after a noun, ``auxiliary`` in auxiliary use."""


@cache
def _fitting(tag: str) -> set[str]:
    return next((parts for mark, parts in _FITTING.items() if mark in tag), {"expression"})


def _form(entry: Entry, text: str) -> tuple[Form, bool] | None:
    """The entry's form with this text, and whether it is the first of its kind."""
    for forms in (entry.spellings, entry.readings):
        for form in forms:
            if form.text == text:
                return form, form is forms[0]
    return None


def clues(word: Word, entries: Sequence[Entry]) -> np.ndarray:
    """A row for each sense of each entry, and a column for each of ``WEIGHTS``."""
    in_kanji, fitting, rows = bool(_KANJI.search(word.lemma)), _fitting(word.tag), []
    for entry in entries:
        written, normalised = _form(entry, word.lemma), _form(entry, word.norm)
        form, first = written or normalised or (Form(""), False)
        of_entry = (
            bool(written),
            bool(normalised),
            form.priority,
            any(form.priority for form in entry.spellings + entry.readings),
            first,
            form.irregular,
            any(hiragana(form.text) == word.reading for form in entry.readings),
        )
        for position, sense in enumerate(entry.senses, 1):
            in_kana = "kana" in sense.marks
            of_sense = (
                not (in_kanji or in_kana) and bool(entry.spellings),
                in_kanji and in_kana,
                not fitting.isdisjoint(sense.parts),
                word.role in sense.parts,
                bool(sense.only) and word.lemma not in sense.only and word.reading not in sense.only,
                position == 1,
                math.log(position),
                "dead" in sense.marks,
                "slang" in sense.marks,
            )
            rows.append(of_entry + of_sense)
    return np.array(rows, np.float64).reshape(-1, len(WEIGHTS))
