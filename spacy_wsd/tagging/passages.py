"""The one function from text to answers, behind the component and every command."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from ..parsing.ginza import parse, text_batches
from ..parsing.tokens import Tokens
from ..records import Answer
from .overlaps import merge
from .tagger import Mark, Tagger


class Passage[Source](NamedTuple):
    """A text that is parsed as one: a whole record or Doc, or a piece of a very long one."""

    source: Source
    """The caller's note of where it belongs."""
    offset: int
    """Where it starts in its source."""
    text: str
    mark: Mark | None = None
    doc: Doc | None = None
    """Its parse, if the caller has one."""


class Tagged[Source](NamedTuple):
    """A passage's answers. Their offsets count from the start of the passage."""

    passage: Passage[Source]
    doc: int
    """The number of its Doc among the batch's tokens."""
    found: list[Answer]
    marked: Answer | None


def tag_passages[Source](
    taggers: Sequence[Tagger], passages: Iterable[Passage[Source]]
) -> Iterator[tuple[Tokens, list[Tagged[Source]]]]:
    """Parse, find and rank a batch at a time, in order. Where models overlap, `merge` decides."""
    for batch in text_batches(passages, lambda passage: passage.text):
        tokens, docs = _parsed(batch)
        marks = [(doc, passage.mark) for doc, passage in zip(docs, batch, strict=True) if passage.mark]
        found: list[list[Answer]] = [[] for _ in tokens.docs]
        marked: list[list[Answer]] = [[] for _ in marks]
        for tagger in taggers:
            answers = tagger.answers(tokens, marks)
            found = list(map(merge, found, answers.found, strict=True))
            marked = list(
                map(merge, marked, ([answer] if answer else [] for answer in answers.marked), strict=True)
            )
        for_marks = (next(iter(own), None) for own in marked)
        yield (
            tokens,
            [
                Tagged(passage, doc, found[doc], next(for_marks) if passage.mark else None)
                for doc, passage in zip(docs, batch, strict=True)
            ],
        )


def _parsed(batch: Sequence[Passage]) -> tuple[Tokens, list[int]]:
    """The batch's tokens, and the number of each passage's Doc. A repeated text is parsed once."""
    texts = list(dict.fromkeys(passage.text for passage in batch if passage.doc is None))
    docs = list(parse(texts)) if texts else []
    number_of = {text: n for n, text in enumerate(texts)}
    numbers = []
    for passage in batch:
        numbers.append(number_of[passage.text] if passage.doc is None else len(docs))
        if passage.doc is not None:
            docs.append(passage.doc)
    return Tokens(docs), numbers
