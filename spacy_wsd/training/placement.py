"""Completing records that lack their term or its offsets."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..finding.occurrences import Occurrence, marked_as_written, spanning, written_span
from ..finding.terms import TermFinder, forms_of_example, forms_of_name, inferred_lemma
from ..model.core import Model
from ..model.knowledge import bundled_jmdict
from ..parsing.ginza import parsed
from ..parsing.tokens import Tokens, dictionary_reading
from ..ranking.corrections import word_name
from ..records import Record
from .sample import example_of


def locate(records: Iterable[Record], model: Model) -> list[Record]:
    """Each labelled record with a span and the name of its term, or else with an error."""
    located = [_with_real_id(record) for record in with_spans(records, model)]
    unnamed = [
        n
        for n, record in enumerate(located)
        if _is_usable(record) and record.span and (not record.lemma or _is_listed(record, model))
    ]
    names = [_name(*found, model) for found in _occurrences([located[n] for n in unnamed])]
    for n, name in zip(unnamed, names, strict=True):
        located[n] = replace(located[n], lemma=name)
    in_kanji = _kanji_names(located, model)
    for n in unnamed:
        if located[n].lemma not in model.terms:
            located[n] = replace(located[n], lemma=in_kanji.get(located[n].lemma, located[n].lemma))
    return located


def _with_real_id(record: Record) -> Record:
    """A mistyped dictionary id would otherwise become a sense of the user's own."""
    if (
        _is_usable(record)
        and record.senses[0].startswith("jmdict:")
        and not bundled_jmdict().entry_of(record.senses[0])
    ):
        return replace(
            record, error=f"JMdict has no sense {record.senses[0]}; `spacy-wsd explain` lists a word's ids"
        )
    return record


def _kanji_names(records: Sequence[Record], model: Model) -> dict[str | None, str]:
    """Sudachi does not normalise かける to 掛ける, but a sense that both have shows them to be one term."""
    senses: dict[str, set[str]] = defaultdict(set)
    for record in records:
        senses[record.lemma or ""].update(record.senses)
    return {
        form: name
        for name in sorted(senses.keys() - {""})
        for form in forms_of_name(name) - {name}
        if not model.inventory and not senses[name].isdisjoint(senses.get(form, ()))
    }


def with_spans(records: Iterable[Record], model: Model) -> list[Record]:
    """Each labelled record that has only a lemma, with the span of that term, or else with an error."""
    located = [_checked(record) for record in records]
    unplaced = [
        n for n, record in enumerate(located) if _is_usable(record) and record.lemma and not record.span
    ]
    names = {located[n].lemma or "" for n in unplaced}
    finder = TermFinder(known_forms(model, names, [r for r in located if _is_usable(r) and r.span]))
    for n, spans in zip(unplaced, _spans([located[n] for n in unplaced], finder), strict=True):
        located[n] = _placed(located[n], spans)
    return located


def term_spans(text: str, name: str, model: Model) -> list[tuple[int, int]]:
    """Where a term occurs in a text, inflected or not."""
    return next(_spans([Record(text, lemma=name)], TermFinder(known_forms(model, [name], ()))))


def _spans(records: Sequence[Record], finder: TermFinder) -> Iterator[list[tuple[int, int]]]:
    for tokens, batch in parsed(records, lambda record: record.text):
        found = defaultdict(list)
        for at, terms in finder.find(tokens):
            for term in terms:
                found[int(tokens.doc[at.first]), term].append(written_span(tokens, at))
        for doc, record in batch:
            name = record.lemma or ""
            yield (
                found[doc, name]
                # As it stands, if Sudachi cut the text elsewhere; or in kanji, if the name is in kana.
                or [match.span() for match in re.finditer(re.escape(name), record.text)]
                or _read_as(name, tokens, doc)
            )


def _read_as(name: str, tokens: Tokens, doc: int) -> list[tuple[int, int]]:
    forms = forms_of_name(name)
    words = (spanning(tokens, i, i) for i in range(tokens.bounds[doc], tokens.bounds[doc + 1]))
    return [written_span(tokens, at) for at in words if _plain_reading(tokens, at.first) in forms]


def _plain_reading(tokens: Tokens, index: int) -> str:
    return dictionary_reading(tokens.words[index], tokens.lemmas[index], tokens.reading(index))


def _is_usable(record: Record) -> bool:
    return bool(record.senses and record.text.strip() and not record.error)


def known_forms(
    model: Model, names: Iterable[str], marked_records: Sequence[Record]
) -> dict[str, Counter[str]]:
    """How the terms are written: by their names, by the model, and by the records that mark them."""
    forms = {name: Counter(dict.fromkeys(forms_of_name(name), 0)) for name in names}
    for name in forms.keys() & model.terms.keys():
        forms[name].update(model.terms[name].forms)
    for tokens, at, record in _occurrences([record for record in marked_records if record.lemma in forms]):
        if at:
            forms[record.lemma or ""].update(forms_of_example(tokens, at))
    return forms


def _occurrences(records: Sequence[Record]) -> Iterator[tuple[Tokens, Occurrence | None, Record]]:
    """Of records with a span. Only the passage around it is parsed: a long text may have many records."""
    examples = ((example_of(record), record) for record in records)
    for tokens, batch in parsed(examples, lambda pair: pair[0].text):
        for doc, (example, record) in batch:
            yield tokens, marked_as_written(tokens, doc, example.start, example.end, record.lemma), record


def _checked(record: Record) -> Record:
    if record.span and not record.error and not record.text[slice(*record.span)].strip():
        return replace(record, error="marks nothing but space")
    return record


def _placed(record: Record, spans: Sequence[tuple[int, int]]) -> Record:
    if len(spans) == 1:
        return replace(record, start=spans[0][0], end=spans[0][1])
    problem = f"occurs {len(spans)} times in" if spans else "is not found in"
    return replace(
        record, error=f"{record.lemma} {problem} the sentence; put 【】 around the word that is meant"
    )


def _is_listed(record: Record, model: Model) -> bool:
    """Whether it is an example of a word of the inventory, under a name that the model does not use."""
    inventory = model.inventory
    return bool(inventory and record.lemma not in model.terms and inventory.entry_of(record.senses[0]))


def _name(tokens: Tokens, at: Occurrence | None, record: Record, model: Model) -> str | None:
    if not at:
        return record.lemma
    if model.inventory and model.inventory.entry_of(record.senses[0]):
        return word_name(tokens, at)
    terms = model.finder.terms_at(tokens, at)
    return max(sorted(terms), key=terms.__getitem__) if terms else inferred_lemma(tokens, at)
