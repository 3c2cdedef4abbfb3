"""All of JMdict, from the SQLite file of the ``jamdict-data`` package."""

import os
import re
import sqlite3
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from threading import get_ident

import jamdict_data

from .entries import Entry, Form, Sense

# JMdict's descriptions of its codes, by the first phrase here that they contain.
_PARTS = {
    "expressions": "expression",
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
    "adjectival nouns": "adjectival",
    "'taru'": "adjectival",
    "na-adjective": "adjectival",
    "noun": "noun",
    "numeric": "noun",
    "adjective": "adjective",
    "transitive": "",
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
}
_SENSE_ID = re.compile(r"jmdict:(\d{1,9})\.\d+")


def _joined(table: str, key: str, separator: str = "|") -> str:
    # The index on the key returns rows in the order of insertion, which is JMdict's own.
    return f"(SELECT group_concat(text, '{separator}') FROM {table} WHERE {key} = row.ID)"


_ENTRY = f"""
SELECT 0, text, {_joined("KJP", "kid")}, {_joined("KJI", "kid")}, NULL, NULL FROM Kanji row WHERE idseq = ?1
UNION ALL
SELECT 1, text, {_joined("KNP", "kid")}, {_joined("KNI", "kid")}, NULL, NULL FROM Kana row WHERE idseq = ?1
UNION ALL
SELECT 2, {_joined("SenseGloss", "sid", "; ")}, {_joined("pos", "sid")}, {_joined("misc", "sid")},
    {_joined("stagk", "sid")}, {_joined("stagr", "sid")} FROM Sense row WHERE idseq = ?1
"""
_LOOKUP = "SELECT idseq FROM Kanji WHERE text = ?1 UNION SELECT idseq FROM Kana WHERE text = ?1"
_EXPRESSIONS = """
WITH listed AS (
    SELECT idseq FROM Sense WHERE ID IN (SELECT sid FROM pos WHERE text = ?)
)
SELECT text FROM Kanji WHERE idseq IN listed UNION ALL SELECT text FROM Kana WHERE idseq IN listed
"""


def make_form(text: str, priorities: Iterable[str], notes: Iterable[str]) -> Form:
    """From JMdict's priority marks, such as ichi1 or nf12, and its notes on the spelling."""
    priority = 0.0
    for mark in priorities:
        priority += (49 - int(mark[2:])) / 160 if mark.startswith("nf") else 0.35 if mark[-1] == "1" else 0.15
    return Form(text, min(priority, 1.0), any("irregular" in note or "dated" in note for note in notes))


def make_sense(
    entry: int, number: int, gloss: str, parts: tuple[str, ...], marks: tuple[str, ...], only: tuple[str, ...]
) -> Sense:
    """From JMdict's descriptions of the parts of speech and marks."""
    return Sense(f"jmdict:{entry}.{number}", gloss, None, *_codes(parts, marks), only)


@cache
def _codes(parts: tuple[str, ...], marks: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    def coded(descriptions: tuple[str, ...], codes: dict[str, str]) -> tuple[str, ...]:
        found = (next((codes[key] for key in codes if key in text), "") for text in descriptions)
        return tuple(sorted(set(found) - {""}))

    return coded(parts, _PARTS), coded(marks, _MARKS)


@lru_cache(16)
def _connection(process: int, thread: int) -> sqlite3.Connection:
    """One for each process and thread: a connection must not be used across a fork."""
    uri = Path(jamdict_data.JAMDICT_DB_PATH).as_uri() + "?mode=ro&immutable=1"
    connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
    connection.execute("PRAGMA cache_size = -32000")
    return connection


def _query(sql: str, *values: object) -> list[tuple]:
    return _connection(os.getpid(), get_ident()).execute(sql, values).fetchall()


def _split(joined: str | None) -> tuple[str, ...]:
    return tuple(joined.split("|")) if joined else ()


@lru_cache(20_000)
def _entry(number: int) -> Entry:
    forms: tuple[list[Form], list[Form]] = [], []
    senses: list[Sense] = []
    for table, text, first, second, spellings, readings in _query(_ENTRY, number):
        if table < 2:
            forms[table].append(
                make_form(text, _split(first), _split(second)) if first or second else Form(text)
            )
        else:
            only = _split(spellings) + _split(readings)
            senses.append(make_sense(number, len(senses) + 1, text, _split(first), _split(second), only))
    return Entry(tuple(forms[0]), tuple(forms[1]), tuple(senses))


@lru_cache(20_000)
def _numbers(form: str) -> list[tuple]:
    return _query(_LOOKUP, form)


@cache
def _expressions() -> frozenset[str]:
    return frozenset(text for (text,) in _query(_EXPRESSIONS, "expressions (phrases, clauses, etc.)"))


class JMdict:
    """Holds no state, so it can be pickled and forked."""

    kind = "jmdict"

    def lookup(self, form: str) -> list[Entry]:
        return [_entry(number) for (number,) in _numbers(form)]

    def entry_of(self, sense: str) -> Entry | None:
        match = _SENSE_ID.fullmatch(sense)
        entry = _entry(int(match[1])) if match else None
        return entry if entry and any(known.id == sense for known in entry.senses) else None

    def expressions(self) -> frozenset[str]:
        return _expressions()
