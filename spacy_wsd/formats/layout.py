"""Deciding what each column of a table holds. An ordinary column is never taken for terms or offsets."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ..errors import InputError
from .answer_columns import find_answer_columns
from .cells import spelled
from .columns import COLUMN_NAMES, DEFINITE_NAMES, find_columns, is_name_of, missing_column
from .marker import bracketed, without_brackets
from .tables import Table

_OTHER_FIELDS = {field: names for field, names in COLUMN_NAMES.items() if field != "text"}
_ROWS_TO_JUDGE = 4
_OFFSET = re.compile(r"\s*(\d{1,12})(?:[.,]0*)?\s*")


class Layout(NamedTuple):
    """Where a table keeps the fields of its records."""

    fields: Mapping[str, int]
    """The position of each field that the table has. The sense is among them only if it is to be read."""
    mentions: Mapping[str, int]
    """The positions of the columns in which an earlier tagging listed each row's mentions."""
    holds_examples: bool
    """Whether its rows are examples of terms, in which 【】 may mark a term in any spelling."""
    predicted: bool
    """Whether the sense column is one that tagging wrote."""
    sole_mention: Mapping[str, int]
    """The positions of the columns that name a row's mention, if tagging wrote a row for each."""


def find_layout(table: Table, *, labelled: bool | None) -> Layout:
    """With ``labelled`` None, senses are read if they are a person's labels."""
    groups = find_answer_columns(table.titles, table.sample)
    taken = {table.text, *(position for group in groups for position in group.values())}
    titles = ["" if position in taken else title for position, title in enumerate(table.titles)]
    fields = {"text": table.text, **find_columns(titles, _OTHER_FIELDS)}
    definite = {field for field, at in fields.items() if is_name_of(field, titles[at], DEFINITE_NAMES)}
    answers = groups[-1] if groups else {}

    has_labels = "sense" in fields and bool(definite & {"sense", "lemma"} or (labelled and not answers))
    predicted = bool(labelled) and not has_labels and "sense" in answers
    unwanted = set()
    if "lemma" not in definite and not (has_labels and _terms_fit_markers(table, fields)):
        unwanted.add("lemma")
    if not _has_offsets(
        table, {f: at for f, at in fields.items() if f not in unwanted}, definite, has_labels
    ):
        unwanted |= {"start", "end"}
    if labelled is False or not has_labels:
        unwanted |= {"sense", "gloss"}
    fields = {field: position for field, position in fields.items() if field not in unwanted}
    for position in fields.values():
        if position != table.text and titles.count(titles[position]) > 1:
            raise InputError(f"{table.source}: two columns are called {titles[position]}. Rename one.")
    if predicted:
        fields["sense"] = answers["sense"]
    if labelled and "sense" not in fields:
        raise InputError(f"{table.source}: {missing_column('sense', table.titles)}")
    mentions = answers if "sense" in fields and "start" not in fields else {}
    per_mention = answers.keys() >= {"surface", "start", "end"} and fields.keys().isdisjoint(
        {"sense", "start"}
    )
    sole_mention = answers if per_mention else {}
    return Layout(fields, mentions, has_labels or predicted, predicted and "score" in answers, sole_mention)


def _terms_fit_markers(table: Table, fields: Mapping[str, int]) -> bool:
    """False if the rows mark their terms with 【】, and the supposed term column names other words."""
    if "lemma" not in fields:
        return False
    rows = [(spelled(row.at(table.text)), spelled(row.at(fields["lemma"]))) for row in table.sample]
    fits = [set(term) & set("".join(bracketed(text))) for text, term in rows]
    return not all(bracketed(text) for text, _ in rows) or any(fits)


def _has_offsets(table: Table, fields: Mapping[str, int], definite: set[str], has_labels: bool) -> bool:
    """Whether start and end count characters, rather than hours, pages or the like."""
    if definite & {"start", "end"}:
        return True
    if "lemma" not in fields or not fields.keys() >= {"start", "end"}:
        return has_labels
    rows = [[spelled(row.at(fields[f])).strip() for f in ("lemma", "start", "end")] for row in table.sample]
    texts = [spelled(row.at(table.text)) for row in table.sample]
    votes = [
        _touch_term(text, term, start, end)
        for text, (term, start, end) in zip(texts, rows, strict=True)
        if term and term[0] in text and (start or end)
    ]
    # An example may mark another spelling of its term, so a few misses prove nothing.
    if not votes or (has_labels and len(votes) < _ROWS_TO_JUDGE):
        return has_labels
    return 2 * sum(votes) > len(votes)


def _touch_term(text: str, term: str, start: str, end: str) -> bool:
    """One character of slack lets offsets that are counted from 1 be read, and then reported as such."""
    low, high = _OFFSET.fullmatch(start), _OFFSET.fullmatch(end)
    if not (low and high):
        return False
    around = slice(max(int(low[1]) - 1, 0), int(high[1]) + 1)
    return term[0] in text[around] + without_brackets(text)[around]
