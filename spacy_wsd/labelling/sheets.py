"""Sheets for a person to fill in: the first rows to label, the next ones, and a model's stored examples."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..finding.other_spellings import EDIT_ADVICE, OtherSpellings
from ..finding.terms import TermFinder, forms_of_name
from ..formats.inputs import Source, check_output, paths_among, records_of, shared_column, strings
from ..formats.lengths import followed
from ..formats.marker import mark
from ..formats.tables import check_table_name
from ..formats.term_lists import terms_with_spellings
from ..formats.worksheet import WorksheetLine, write_worksheet
from ..learners.graph import Example
from ..model.core import Model
from ..model.folder import load_model
from ..parsing.ginza import remembering_parses
from ..progress import SILENT, Monitor
from ..ranking.listed import bundled_examples, word_senses
from ..records import Record
from ..tagging.records import tag_records
from ..tagging.tagger import Tagger
from ..training.observed import Observed, observe
from ..training.placement import known_forms
from ..training.sample import observe_leads, sample
from .choices import dictionary_choices, term_choices
from .neighbours import neighbouring_rows
from .selection import MAX_POOL, choose, groups_around

logger = logging.getLogger(__name__)

ROWS = 10
_SIMILAR_ROWS = 2


@remembering_parses()
def start(
    text: Source,
    output: str | Path,
    *,
    terms: Iterable[str],
    column: str | None = None,
    rows: int = ROWS,
    overwrite: bool = False,
    monitor: Monitor = SILENT,
) -> list[Record]:
    """Group the uses of each term in ``text``, and write a typical one of each group for a person to label.

    A term may be followed by its other spellings, as in ``ライン=LINE``. The ``fields`` of a returned record
    hold its group's size, two more of the group, and the rows before and after it in the input.
    """
    path = check_sheet(output, overwrite, text)
    check_rows(rows)
    if not (spellings := terms_with_spellings(strings(terms))):
        raise InputError("Name the terms to label, each in its dictionary form.")
    forms = {
        name: {form: 0 for spelling in (name, *others) for form in forms_of_name(spelling)}
        for name, others in spellings.items()
    }
    records = [
        record
        for name, seen in _pools(Model(), forms, text, (), column, monitor)
        for record in _typical(name, seen, rows, spellings[name])
    ]
    around = neighbouring_rows(text, column, {record.origin for record in records})
    choices = cache(dictionary_choices)
    lines = [
        WorksheetLine(
            replace(record, fields={**record.fields, **around.get(record.origin, {})}), choices(record.lemma)
        )
        for record in records
    ]
    advice = "Give each in its dictionary form, with a --term of its own."
    return _write(path, lines, f"No term is found in the text. {advice}")


@remembering_parses()
def suggest(
    model: str | Path,
    output: str | Path,
    *,
    unlabelled: Source = (),
    column: str | None = None,
    terms: Iterable[str] = (),
    rows: int = ROWS,
    skip: Source = (),
    overwrite: bool = False,
    monitor: Monitor = SILENT,
) -> list[Record]:
    """Write the occurrences whose labels would help most, from the model's unlabelled examples and from
    ``unlabelled``, but none of the sentences in ``skip``. The model is not changed."""
    path = check_sheet(output, overwrite, unlabelled, skip)
    check_rows(rows)
    loaded = load_model(model)
    names = strings(terms) or [name for name, term in loaded.terms.items() if term.is_own]
    if not names:
        raise InputError(f"{model} has no terms of your own. Name the dictionary's words with --term.")
    _known_terms(loaded, names, model)
    lines = []
    for name, seen in _pools(loaded, known_forms(loaded, names, ()), unlabelled, skip, column, monitor):
        choices = _choices(loaded, name)
        senses, probabilities = _probabilities(loaded, name, seen)
        for n in choose(seen, rows, probabilities):
            guess, score = senses[probabilities[n].argmax()], float(probabilities[n].max())
            lines.append(WorksheetLine(_record(name, seen.examples[n]), choices, guess, score))
    return _write(path, lines, "There is nothing left to label. Name more text with --unlabelled.")


def examples(
    model: str | Path,
    output: str | Path | None = None,
    *,
    terms: Iterable[str] = (),
    with_unlabelled: bool = False,
    overwrite: bool = False,
) -> list[Record]:
    """The stored examples by term and sense. `add` takes the sheet back corrected, and `remove` its rows."""
    path = output and check_sheet(output, overwrite)
    loaded = load_model(model)
    if not (names := _known_terms(loaded, terms, model) or list(loaded.graphs)) and loaded.inventory:
        raise InputError(f"{model} has no examples of your own. Name the dictionary's words with --term.")
    records = [
        _record(name, example)
        for name in names
        for example in sorted(_examples_of(loaded, name), key=lambda e: (not e.sense, e.sense))
        if example.sense or with_unlabelled
    ]
    if path:
        choices = cache(lambda name: _choices(loaded, name))
        write_worksheet(path, [WorksheetLine(record, choices(record.lemma)) for record in records])
    return records


def check_sheet(output: str | Path, overwrite: bool, *inputs: Source) -> Path:
    path = Path(output).expanduser()
    check_table_name(path)
    check_output(path, [each for source in inputs for each in paths_among(source)])
    if path.exists() and not overwrite:
        raise InputError(
            f"{path} exists, and may hold your labels. Choose another name, or pass --overwrite."
        )
    return path


def check_rows(rows: int) -> None:
    if not isinstance(rows, int) or not 1 <= rows <= MAX_POOL:
        raise InputError(f"The number of rows for a term must be from 1 to {MAX_POOL:,}, not {rows!r}.")


def _known_terms(model: Model, terms: Iterable[str], source: str | Path) -> list[str]:
    names = strings(terms)
    if unknown := [name for name in names if not (name in model.terms or _listed_keys(model, name))]:
        raise InputError(f"{source} has no examples of {', '.join(unknown)}. For a new term, use `start`.")
    return names


def _listed_keys(model: Model, name: str) -> dict[str, int]:
    """The senses that the model's dictionary gives a word which is no own term, with the lexicon's keys."""
    if not model.inventory or (name in model.terms and model.terms[name].is_own):
        return {}
    return {listed.sense.id: listed.sense.key for listed in word_senses(name, model.inventory)}


def _examples_of(model: Model, name: str) -> list[Example]:
    """The user's examples, or without any the bundled ones."""
    if name in model.graphs:
        return model.graphs[name].examples
    return list(bundled_examples(_listed_keys(model, name)))


def _choices(model: Model, name: str) -> dict[str, str]:
    own = term_choices(name, model.terms[name]) if name in model.terms else {}
    return own | dictionary_choices(name, model.inventory) if _listed_keys(model, name) else own


def _pools(
    model: Model,
    forms: Mapping[str, Mapping[str, int]],
    text: Source,
    skip: Source,
    column: str | None,
    monitor: Monitor,
) -> Iterator[tuple[str, Observed]]:
    """Each term's labelled examples, and a sample of the unlabelled ones to choose from."""
    column = shared_column(column, text, skip)
    skipped = {record.text for record in records_of(skip, labelled=False, column=column)}
    finder = TermFinder(forms)
    records = followed(records_of(text, labelled=False, column=column), text, monitor.progress, "Reading")
    other_spellings = OtherSpellings(forms)
    new = sample(map(other_spellings.look, records), forms, finder, cap=MAX_POOL)
    other_spellings.warn(EDIT_ADVICE if model.terms else "--term")
    for name in monitor.progress(list(forms), "Choosing"):
        stored = _examples_of(model, name)
        labelled = [example for example in stored if example.sense]
        leads = [e for e in (*stored, *new.get(name, ())) if not e.sense and e.text not in skipped]
        taken = {example.place for example in labelled}
        parts = observe_leads(name, leads, model.views, finder, room=MAX_POOL, taken=taken)
        if any(part.examples for part in parts):
            yield name, Observed.join([*observe(name, labelled[:MAX_POOL], model.views), *parts])
        else:
            logger.warning("No unlabelled sentence has %s, so it gets no rows.", name)


def _typical(name: str, seen: Observed, count: int, spellings: Sequence[str]) -> Iterator[Record]:
    """The chosen rows. Each spelling gets one, since a model learns a term's spellings from its examples."""
    chosen = choose(seen, count)
    for forms in map(forms_of_name, spellings):
        spelt_so = [n for n, written in enumerate(seen.written) if forms & written.forms]
        if set(spelt_so).isdisjoint(chosen):
            chosen += spelt_so[:1]
    for row, others in zip(chosen, groups_around(seen, chosen), strict=True):
        similar = "\n".join(mark(*seen.examples[n][:3]) for n in others[:_SIMILAR_ROWS])
        fields = {"group size": 1 + len(others), "similar": similar or None}
        yield replace(_record(name, seen.examples[row]), fields=fields)


def _probabilities(model: Model, name: str, seen: Observed) -> tuple[list[str], np.ndarray]:
    """The senses, and a row of their probabilities for each example.

    An inventory has its say only in tagging, which needs another parse.
    """
    term = model.terms.get(name)
    if term and term.is_own and not model.is_table:
        return [sense.id for sense in term.senses], term.probabilities(seen.features, model.settings.method)
    records = (Record(example.text, example.start, example.end, name) for example in seen.examples)
    scores = [dict(own[0].scores) for _, own in tag_records([Tagger(model)], records, only_marked=True)]
    senses = list(dict.fromkeys(sense for own in scores for sense in own))
    return senses, np.array([[own.get(sense, 0.0) for sense in senses] for own in scores])


def _record(name: str, example: Example) -> Record:
    text, first, last, sense = example[:4]
    return Record(text, first, last, name, (sense,) if sense else (), origin=example.origin)


def _write(path: Path, lines: Sequence[WorksheetLine], if_empty: str) -> list[Record]:
    if not lines:
        raise InputError(if_empty)
    write_worksheet(path, lines)
    return [line.record for line in lines]
