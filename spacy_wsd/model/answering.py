"""Answers for records, whose text is parsed here, and only where an answer may come of it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..parsing.chunks import PASSAGE_CHARS, SENTENCE_END, batches, passage_around, passages
from ..records import Answer, Record
from .observing import parsed
from .tagging import Mark, Tagger, merge

_BATCH_CHARS = 100_000


class _Passage(NamedTuple):
    record: int
    offset: int
    text: str
    marked: bool


def tag_records(
    taggers: Sequence[Tagger], records: Iterable[Record], *, only_marked: bool = False
) -> Iterator[tuple[Record, list[Answer]]]:
    """In order. The answer for a record's span comes first, without a sense if no model knows the word."""
    for batch in batches(records, lambda record: len(record.text), _BATCH_CHARS):
        yield from zip(batch, _answers(taggers, batch, only_marked), strict=True)


def _answers(taggers: Sequence[Tagger], records: Sequence[Record], only_marked: bool) -> list[list[Answer]]:
    found: list[list[Answer]] = [[] for _ in records]
    for_marks: dict[int, list[Answer]] = {}
    for tokens, batch in parsed(_passages(taggers, records, only_marked), lambda passage: passage.text):
        marks = {p.record: (p, _mark(doc, records[p.record], p.offset)) for doc, p in batch if p.marked}
        in_docs: list[list[Answer]] = [[] for _ in tokens.docs]
        for tagger in taggers:
            if not only_marked:
                in_docs = list(map(merge, in_docs, tagger.find(tokens)))
            answers = tagger.answer(tokens, [mark for _, mark in marks.values()])
            for (n, (passage, _)), answer in zip(marks.items(), answers, strict=True):
                for_marks[n] = merge(for_marks.get(n, []), [answer.shifted(passage.offset)] if answer else [])
        for doc, passage in batch:
            if not passage.marked:
                found[passage.record] += [answer.shifted(passage.offset) for answer in in_docs[doc]]
    return [
        _marked_first(record, for_marks[n], found[n]) if n in for_marks else found[n]
        for n, record in enumerate(records)
    ]


def _passages(taggers: Sequence[Tagger], records: Sequence[Record], only_marked: bool) -> Iterator[_Passage]:
    cut = passages_or_sentences(taggers)
    for n, record in enumerate(records):
        if record.error:
            continue
        if record.span:
            yield _Passage(n, *passage_around(record.text, *record.span), marked=True)
        for offset, text in () if only_marked else cut(record.text):
            if any(tagger.may_answer(text) for tagger in taggers):
                yield _Passage(n, offset, text, marked=False)


def passages_or_sentences(taggers: Sequence[Tagger]) -> Callable[[str], Iterable[tuple[int, str]]]:
    """Where only terms are sought, a long text is parsed in just the sentences that may hold one."""
    forms = "".join(form for tagger in taggers for form in tagger.model.finder.terms)
    if any(tagger.dictionary for tagger in taggers) or SENTENCE_END.search(forms):  # as in Yahoo!ニュース
        return passages
    return lambda text: _sentences(text) if len(text) > PASSAGE_CHARS else passages(text)


def _sentences(text: str) -> Iterator[tuple[int, str]]:
    for offset, passage in passages(text):
        ends = [match.end() for match in SENTENCE_END.finditer(passage)]
        for start, end in pairwise([0, *ends, len(passage)]):
            if start < end:
                yield offset + start, passage[start:end]


def _mark(doc: int, record: Record, offset: int) -> Mark:
    start, end = record.span or (0, 0)
    return Mark(doc, start - offset, end - offset, record.lemma)


def _marked_first(record: Record, for_mark: Sequence[Answer], found: Sequence[Answer]) -> list[Answer]:
    start, end = record.span or (0, 0)
    unknown = Answer(
        start,
        end,
        record.lemma or record.text[start:end],
        None,
        None,
        0.0,
        None,
        None,
        "dictionary",
        True,
        (),
    )
    first = for_mark[0] if for_mark else unknown
    repeats = (
        (start <= other.start and other.end <= end)
        or (other.lemma == first.lemma and other.start <= start < other.end)
        for other in found
    )
    return [first, *(other for other, repeat in zip(found, repeats, strict=True) if not repeat)]
