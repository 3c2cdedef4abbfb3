"""Sheets for a person to fill in: the first rows to label, the next ones, and a model's stored examples."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from ..errors import InputError
from ..finding.terms import TermFinder
from ..formats.choices import choice
from ..formats.inputs import Source, records_of, shared_column, strings
from ..formats.lengths import followed
from ..formats.tables import check_table_name
from ..formats.worksheet import Line, write_worksheet
from ..inventory.jmdict import JMdict
from ..learners.graph import Example
from ..model.core import Model
from ..model.folder import DICTIONARY, load_model
from ..model.term import LITERAL, Term
from ..parsing.sudachi import normalised
from ..progress import SILENT, Monitor
from ..ranking.dictionary import Dictionary
from ..ranking.evidence import Word
from ..records import Record
from ..training.observed import Observed, observe
from ..training.placement import known_forms
from ..training.sample import observe_leads, sample
from .selection import MAX_POOL, choose

logger = logging.getLogger(__name__)

ROWS = 10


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
    """Write varied, typical occurrences of each term in ``text``, for a person to label."""
    path = _check_sheet(output, overwrite)
    _check_rows(rows)
    names = list(dict.fromkeys(filter(None, map(str.strip, strings(terms)))))
    if not names:
        raise InputError("Name the terms to label, each in its dictionary form.")
    lines = []
    for name, seen in _pools(Model(), names, text, (), column, monitor):
        choices = _dictionary_choices(name)
        lines += [Line(_record(name, seen.examples[n]), choices) for n in choose(seen, rows)]
    advice = "Give each in its dictionary form, with a --term of its own."
    return _write(path, lines, f"No term is found in the text. {advice}")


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
    path = _check_sheet(output, overwrite)
    _check_rows(rows)
    loaded = load_model(model)
    names = _stored_terms(loaded, terms, model)
    if not (terms or (names := [name for name in names if loaded.terms[name].forms])):
        raise InputError(f"{model} has no terms of your own. Name the dictionary's words with --term.")
    lines = []
    for name, seen in _pools(loaded, names, unlabelled, skip, column, monitor):
        term = loaded.terms[name]
        choices = _term_choices(name, term)
        probabilities = term.probabilities(seen.features, loaded.settings.method)
        for n in choose(seen, rows, probabilities):
            guess, score = term.senses[probabilities[n].argmax()].id, float(probabilities[n].max())
            lines.append(Line(_record(name, seen.examples[n]), choices, guess, score))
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
    path = output and _check_sheet(output, overwrite)
    loaded = load_model(model)
    records = [
        _record(name, example)
        for name in _stored_terms(loaded, terms, model)
        for example in sorted(loaded.graphs[name].examples, key=lambda e: (not e.sense, e.sense))
        if example.sense or with_unlabelled
    ]
    if path:
        choices = cache(lambda name: _term_choices(name, loaded.terms[name]))
        write_worksheet(path, [Line(record, choices(record.lemma)) for record in records])
    return records


def _check_sheet(output: str | Path, overwrite: bool) -> Path:
    path = Path(output).expanduser()
    check_table_name(path)
    if path.exists() and not overwrite:
        raise InputError(
            f"{path} exists, and may hold your labels. Choose another name, or pass --overwrite."
        )
    return path


def _check_rows(rows: int) -> None:
    if not isinstance(rows, int) or not 1 <= rows <= MAX_POOL:
        raise InputError(f"The number of rows for a term must be from 1 to {MAX_POOL:,}, not {rows!r}.")


def _stored_terms(model: Model, terms: Iterable[str], source: str | Path) -> list[str]:
    names = strings(terms)
    if unknown := [name for name in names if name not in model.graphs]:
        raise InputError(f"{source} has no examples of {', '.join(unknown)}. For a new term, use `start`.")
    return names or list(model.graphs)


def _pools(
    model: Model, names: Sequence[str], text: Source, skip: Source, column: str | None, monitor: Monitor
) -> Iterator[tuple[str, Observed]]:
    """Each term's labelled examples, and a sample of the unlabelled ones to choose from."""
    column = shared_column(column, text, skip)
    skipped = {record.text for record in records_of(skip, labelled=False, column=column)}
    finder = TermFinder(known_forms(model, names, ()))
    records = followed(records_of(text, labelled=False, column=column), text, monitor.progress, "Reading")
    new = sample(records, names, finder, cap=MAX_POOL)
    for name in monitor.progress(names, "Choosing"):
        stored = model.graphs[name].examples if name in model.graphs else []
        labelled = [example for example in stored if example.sense]
        leads = [e for e in (*stored, *new.get(name, ())) if not e.sense and e.text not in skipped]
        taken = {example.place for example in labelled}
        parts = observe_leads(name, leads, model.views, finder, room=MAX_POOL, taken=taken)
        if any(part.examples for part in parts):
            yield name, Observed.join([*observe(name, labelled[:MAX_POOL], model.views), *parts])
        else:
            logger.warning("No unlabelled sentence has %s, so it gets no rows.", name)


def _record(name: str, example: Example) -> Record:
    text, first, last, sense = example[:4]
    return Record(text, first, last, name, (sense,) if sense else (), origin=example.origin)


def _write(path: Path, lines: Sequence[Line], if_empty: str) -> list[Record]:
    if not lines:
        raise InputError(if_empty)
    write_worksheet(path, lines)
    return [line.record for line in lines]


def _term_choices(name: str, term: Term) -> dict[str, str]:
    """Its senses; then the dictionary's others, unless its labels are all the user's own."""
    own = {sense.id: sense.id for sense in term.senses}
    return own | _dictionary_choices(name) if any(map(JMdict().entry_of, own)) else own


def _dictionary_choices(name: str) -> dict[str, str]:
    """JMdict's senses of the word, with the bundled model's paraphrases and its common senses first."""
    if not (candidates := _dictionary().candidates(Word(name, normalised(name)))):
        return {}
    weights = candidates.weights.copy()
    if term := candidates.term:
        weights[: len(term.senses)] *= term.prior
    ranked = (candidates.options[n] for n in (-weights).argsort(kind="stable"))
    options = [option for option in ranked if option.sense != LITERAL]
    several_readings = len({option.reading for option in options}) > 1
    choices = {}
    for option in options:
        parts = several_readings and option.reading, option.paraphrase, option.gloss
        choices[option.sense] = choice(option.sense, " / ".join(part for part in parts if part))
    return choices | ({LITERAL: LITERAL} if name in JMdict().expressions() else {})


@cache
def _dictionary() -> Dictionary:
    return Dictionary(load_model(DICTIONARY), JMdict())
