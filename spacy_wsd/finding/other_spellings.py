"""Pointing out words in a text that are read like one of the user's terms, but are not taken for it."""

import logging
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from ..parsing.sudachi import morphemes, normalised, readings_of
from ..records import Record
from .terms import forms_of_name

logger = logging.getLogger(__name__)

EDIT_ADVICE = "spacy-wsd edit MODEL --spelling"
_LATIN_WORD = re.compile(r"[A-Z]?[a-z]{2,30}|[A-Z]{2,30}(?![a-z])")  # AmazonPrime is two
_WITHOUT_KANJI = re.compile(r"[ァ-ヺーA-Za-z]{2,}")
_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_MOST_WARNINGS = 10


class OtherSpellings:
    """Give `look` every record, then call `warn`. It needs no parse.

    It finds Latin words, as LINE for ライン. For a term in katakana or Latin letters it also finds the kana
    and the usual kanji, as 西瓜 for スイカ. A term in kanji has too many mere homophones for that.
    """

    def __init__(self, forms: Mapping[str, Collection[str]]) -> None:
        """``forms`` gives the forms in which each term is already found."""
        self._forms = {name: set(own) for name, own in forms.items()}
        self._read_as: dict[str, list[str]] = defaultdict(list)
        self._spelt_as: dict[str, list[str]] = defaultdict(list)
        for name in forms:
            for reading in _readings(name):
                self._read_as[reading].append(name)
                spellings = {reading, reading.translate(_TO_KATAKANA), normalised(reading)}
                for spelling in spellings if _WITHOUT_KANJI.fullmatch(name) else ():
                    if self._is_new(spelling, name):
                        self._spelt_as[spelling].append(name)
        self._any_spelling = re.compile("|".join(map(re.escape, self._spelt_as)) or "(?!)")
        self.rows: Counter[tuple[str, str]] = Counter()
        """For each term and other spelling, how many records have that."""
        self._first: dict[tuple[str, str], str] = {}

    def look(self, record: Record) -> Record:
        """Gives the record back, so that it can be mapped over a stream."""
        if not self._read_as or record.span:
            return record
        text = unicodedata.normalize("NFKC", record.text)
        found = {
            (name, word)
            for word in set(_LATIN_WORD.findall(text))
            for reading in _readings(word)
            for name in self._read_as.get(reading, ())
            if self._is_new(word, name)
        }
        if self._any_spelling.search(text):  # すいか is also the end of 安いか
            words = {morpheme.surface() for morpheme in morphemes(text)}
            found |= {(name, word) for word in words for name in self._spelt_as.get(word, ())}
        for pair in sorted(found):
            self.rows[pair] += 1
            self._first.setdefault(pair, record.origin)
        return record

    def warn(self, advice: str = EDIT_ADVICE) -> None:
        """``advice`` is the command or option that takes TERM=SPELLING."""
        for (name, word), rows in self.rows.most_common(_MOST_WARNINGS):
            logger.warning(
                "%s may be another spelling of %s, but is not taken for it (rows: %d, first %s). "
                "To include it, use: %s %s=%s",
                *(word, name, rows, self._first[name, word], advice, name, word),
            )

    def _is_new(self, word: str, name: str) -> bool:
        return self._forms[name].isdisjoint(forms_of_name(word))


def _readings(word: str) -> tuple[str, ...]:
    return readings_of(word.lower())  # Sudachi's keys are in lower case
