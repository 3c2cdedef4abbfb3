"""Checks on labelled records, before they are trained on."""

import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from ..errors import InputError
from ..records import Record

logger = logging.getLogger(__name__)

_ROWS_NAMED_IN_LOG = 5
_LABELS_COMPARED = 100
_RARE = 2
_ALIKE = 0.75


def check_labelled(
    records: Iterable[Record], known: Mapping[str, Sequence[str]] | None = None
) -> list[Record]:
    """The records that have a sense. Raises one InputError that names every unusable record.

    ``known`` gives the labels of the terms that the model already has.
    """
    usable, problems, unlabelled = [], [], []
    for record in records:
        if problem := _problem(record):
            problems.append(f"{record.origin}: {problem}")
        elif record.senses:
            usable.append(record)
        else:
            unlabelled.append(record.origin)
    for doubt in (*_repeats(usable), *_shifted(usable), *_likely_typos(usable, known or {})):
        logger.warning("%s", doubt)
    if problems:
        count = "1 row" if len(problems) == 1 else f"{len(problems):,} rows"
        raise InputError("\n  ".join([f"{count} cannot be used:", *problems]))
    if unlabelled:
        logger.warning("Rows without a sense are left out: %d (%s).", len(unlabelled), a_few(unlabelled))
    return usable


def _problem(record: Record) -> str | None:
    if record.error or not record.senses:
        return record.error
    if not record.text.strip():
        return "has a sense but no text"
    if not record.span and not record.lemma:
        return "does not say which term is meant; give a lemma (単語), or start and end, or 【】 in a table"
    return None


def a_few(origins: Sequence[str]) -> str:
    return ", ".join(origins[:_ROWS_NAMED_IN_LOG]) + ", ..." * (len(origins) > _ROWS_NAMED_IN_LOG)


def _repeats(records: Iterable[Record]) -> Iterator[str]:
    latest: dict[tuple[str | None, str, int | None], Record] = {}
    copies = []
    for record in records:
        place = record.lemma, record.text, record.start
        if (earlier := latest.get(place)) and earlier.senses[0] != record.senses[0]:
            yield (
                f"{record.origin}: the label {record.senses[0]!r} conflicts with {earlier.senses[0]!r} at "
                f"{earlier.origin}, for the same word in the same sentence. The later row is used."
            )
        elif earlier:
            copies.append(record.origin)
        latest[place] = record
    if copies:
        yield f"Rows that repeat an earlier one count once: {len(copies)} ({a_few(copies)})."


def _shifted(records: Iterable[Record]) -> Iterator[str]:
    if wrong := [record for record in records if _misses_its_term(record)]:
        yield (
            f"{a_few([record.origin for record in wrong])}: the offsets seem to miss the term, and mark "
            f"{wrong[0].text[wrong[0].start : wrong[0].end]!r} for {wrong[0].lemma}. "
            "Count characters from 0, with the end just past the term."
        )


def _misses_its_term(record: Record) -> bool:
    """Whether a span looks moved or one short. It may always be another spelling, so this is only a doubt."""
    if not (record.span and record.lemma and record.lemma in record.text):
        return False
    marked = record.text[record.start : record.end]
    if record.text.startswith(record.lemma, record.start):
        return marked == record.lemma[:-1]
    return len(marked) == len(record.lemma) and marked[0] != record.lemma[0]


def _likely_typos(records: Iterable[Record], known: Mapping[str, Sequence[str]]) -> Iterator[str]:
    terms: dict[str, list[str]] = defaultdict(list)
    labels: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for record in records:
        terms[record.lemma or ""].append(record.origin)
        labels[record.lemma or ""][record.senses[0]].append(record.origin)
    spellings = {_folded(term): term for term in known}
    for term in sorted(terms, key=lambda term: -len(terms[term])):
        if term not in known and (usual := spellings.setdefault(_folded(term), term)) != term:
            yield f"{a_few(terms[term])}: the term {term!r} looks like {usual!r}. It is a term of its own."
    for term, origins in labels.items():
        surer = list(known.get(term, ()))
        for label in sorted(
            (label for label in origins if label not in surer), key=lambda x: -len(origins[x])
        ):
            if meant := next((other for other in surer if _alike(label, other, len(origins[label]))), None):
                yield (
                    f"{a_few(origins[label])}: the label {label!r} of {term} looks like a typo for "
                    f"{meant!r}. It is trained as a sense of its own."
                )
            if len(surer) < _LABELS_COMPARED:
                surer.append(label)


def _folded(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def _alike(label: str, other: str, uses: int) -> bool:
    one, two = _folded(label), _folded(other)
    if one == two:
        return True
    numbered_alike = re.findall(r"\d+", one) == re.findall(r"\d+", two)
    return (
        uses <= _RARE
        and numbered_alike
        and (one[:-1] == two or SequenceMatcher(None, one, two).ratio() >= _ALIKE)
    )
