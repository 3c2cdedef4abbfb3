"""Turning the rows of a table into records."""

import datetime
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..records import Record
from .answer_columns import split_cell
from .cells import LIST_SEPARATOR, Uncalculated, is_empty, spelled
from .fields import make_record
from .layout import Layout, find_layout
from .marker import bracketed, unmark
from .tables import Row, Table

_CELL_REFERENCE = re.compile(r"=\$?[A-Za-z]{1,3}\$?\d+")
_EXCEL_ERRORS = ("#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!")
_WITH_COMBINING_MARKS = re.compile("[a-zA-Zぁ-ヿ][\u0300-\u036f\u3099\u309a]+")

Values = dict[str, Any]


def table_records(table: Table, *, labelled: bool | None) -> Iterator[Record]:
    """A record for each row, or for each labelled mention of a row that tagging wrote.

    Where senses are read, empty rows and repeats of the header are left out. Elsewhere they stay, so that
    the output lines up with the input.
    """
    layout = find_layout(table, labelled=labelled)
    has_senses = "sense" in layout.fields
    all_marked = len(table.sample) > 1 and all(bracketed(spelled(r.at(table.text))) for r in table.sample)
    titles = table.titles
    for row in table.rows():
        cells = list(row.cells.values())
        if has_senses and not row.error and (is_empty(cells) or list(map(spelled, cells)) == titles):
            continue
        own = {field: cells[position] for field, position in layout.fields.items()}
        own |= _offsets(own, {name: cells[at] for name, at in layout.sole_mention.items()})
        for values in _each_mention(own, {name: cells[at] for name, at in layout.mentions.items()}):
            record = _record(row, values, layout, error=row.error or _cell_error(own) or values.get("error"))
            if not record.error:
                record = unmark(record, any_spelling=layout.holds_examples, expected=all_marked)
            yield record


def composed(text: str) -> str:
    """The same text, however a system saves a line break in a cell, or が. Variant kanji stay as written."""
    text = _WITH_COMBINING_MARKS.sub(lambda match: unicodedata.normalize("NFC", match[0]), text)
    return text.replace("\r\n", "\n")


def _record(row: Row, cells: Values, layout: Layout, *, error: str | None) -> Record:
    values: Values = {field: spelled(value) for field, value in cells.items()}
    if labelled := "sense" in values:
        kept = {"text": values["text"]} if values.get("start") else {}  # Offsets count the text as it is.
        values = {field: composed(value) for field, value in values.items()} | kept
        values["sense"] = values["sense"].split(LIST_SEPARATOR)
    record = make_record(values, fields=row.cells, origin=row.origin, labelled=labelled)
    return replace(record, error=error or record.error, sheet_row=row.sheet_row, predicted=layout.predicted)


def _cell_error(cells: Values) -> str | None:
    for field in ("text", "lemma", "sense"):
        if isinstance(cells.get(field), Uncalculated):
            return f"the {field} is a formula that was never calculated; open the workbook and save it"
    sense = cells.get("sense")
    if isinstance(sense, datetime.date | datetime.time):
        return "Excel made the sense a date; format the column as text"
    if spelled(sense) in _EXCEL_ERRORS:
        return f"the sense is Excel's error {sense}; correct it"
    if _CELL_REFERENCE.fullmatch(spelled(sense).strip()):
        return "the sense is a formula that stayed text; copy the value instead"
    return None


def _offsets(own: Values, mention: Mapping[str, Any]) -> Values:
    """Those of the one mention that a row stands for, unless its text was edited after tagging."""
    start, end, surface = (spelled(mention.get(name)) for name in ("start", "end", "surface"))
    if start.isdecimal() and end.isdecimal() and spelled(own["text"])[int(start) : int(end)] == surface:
        return {"start": start, "end": end}
    return {}


def _each_mention(own: Values, listed: Mapping[str, Any]) -> list[Values]:
    """The row's values, once for each mention that an earlier tagging ``listed`` in it."""
    if not listed or not (senses := split_cell(own["sense"])):
        return [own]
    text = spelled(own["text"])
    starts, ends = split_cell(listed.get("start")), split_cell(listed.get("end"))
    terms = split_cell(listed.get("term")) or split_cell(listed.get("found"))
    if (lemma := spelled(own.get("lemma")).strip()) and not terms:
        terms = [lemma] * len(starts)
    elif listed.get("sense") != own["sense"] and (lemma or bracketed(text)):
        return [own]  # A person's label, of a term that the person named.
    if not terms:
        return [own]
    if len(terms) == 1:
        senses = [spelled(own["sense"])]
    if len(senses) != len(terms):
        return [own | {"error": f"lists {len(terms)} words, so it needs {len(terms)} senses, split by ' | '"}]
    mentions = [own | {"lemma": term, "sense": sense} for term, sense in zip(terms, senses, strict=True)]
    if len(starts) == len(ends) == len(terms) and not _are_stale(text, terms, starts):
        for mention, start, end in zip(mentions, starts, ends, strict=True):
            mention.update(start=start, end=end)
    return mentions


def _are_stale(text: str, terms: list[str], starts: list[str]) -> bool:
    """Whether the text was edited after tagging: a term is in it, but at none of its offsets."""
    places = {(term, start) for term, start in zip(terms, starts, strict=True) if term and term in text}
    confirmed = {term for term, start in places if start.isdecimal() and term[0] in text[int(start) :][:2]}
    return bool(places) and not confirmed
