"""The one function from text to answers, behind the component and every command."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..parsing.ginza import parse, text_batches
from ..parsing.spelling import Respelled, respell
from ..parsing.tokens import Tokens
from ..readings.surface import SurfaceReader
from ..records import Answer, Ruby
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
    """Its parse, if the caller has one. It is used unless the spelling step changes the text."""
    ruby: tuple[Ruby, ...] = ()


class Tagged[Source](NamedTuple):
    """A passage's answers. Their offsets count from the start of the passage, as it is written."""

    passage: Passage[Source]
    doc: int
    """The number of its Doc among the batch's tokens, which are those of the respelled text."""
    found: list[Answer]
    marked: Answer | None


def tag_passages[Source](
    taggers: Sequence[Tagger], passages: Iterable[Passage[Source]], nlp: Language | None = None
) -> Iterator[tuple[Tokens, list[Tagged[Source]]]]:
    """Respell, parse, find and rank a batch at a time, in order. Where models overlap, `merge` decides.

    ``nlp`` parses what needs parsing, in place of the shared GiNZA.
    """
    for batch in text_batches(passages, lambda passage: passage.text):
        tokens, docs = _parsed(batch, nlp)
        marks = [
            (doc, _parsed_mark(passage.mark, tokens.spellings[doc]))
            for doc, passage in zip(docs, batch, strict=True)
            if passage.mark
        ]
        found, marked = _answers(taggers, tokens, marks)
        reader = SurfaceReader(tokens)
        for doc, spelling in enumerate(tokens.spellings):
            found[doc] = [_finished(each, doc, reader, spelling) for each in found[doc]]
        for_marks = iter(marked)
        tagged = []
        for doc, passage in zip(docs, batch, strict=True):
            answer = None
            if passage.mark and (own := next(for_marks)):
                answer = _finished(own[0], doc, reader, tokens.spellings[doc])
                answer = answer._replace(start=passage.mark.start, end=passage.mark.end)
            tagged.append(Tagged(passage, doc, found[doc], answer))
        yield tokens, tagged


def _answers(
    taggers: Sequence[Tagger], tokens: Tokens, marks: Sequence[tuple[int, Mark]]
) -> tuple[list[list[Answer]], list[list[Answer]]]:
    """The answers in each Doc, and the one answer or none for each mark."""
    found: list[list[Answer]] = [[] for _ in tokens.docs]
    marked: list[list[Answer]] = [[] for _ in marks]
    for tagger in taggers:
        answers = tagger.answers(tokens, marks)
        found = list(map(merge, found, answers.found, strict=True))
        for_marks = ([answer] if answer and answer.start < answer.end else [] for answer in answers.marked)
        marked = list(map(merge, marked, for_marks, strict=True))
    return found, marked


def _parsed(batch: Sequence[Passage], nlp: Language | None) -> tuple[Tokens, list[int]]:
    """The batch's tokens, and the number of each passage's Doc. A repeated text is parsed once."""
    number_of: dict[tuple[str, tuple[Ruby, ...], int], int] = {}
    spellings: list[Respelled] = []
    usable: list[Doc | None] = []
    numbers = []
    for passage in batch:
        key = passage.text, passage.ruby, id(passage.doc)
        if key not in number_of:
            number_of[key] = len(spellings)
            spellings.append(respell(passage.text, passage.ruby))
            usable.append(None if spellings[-1].is_changed else passage.doc)
        numbers.append(number_of[key])
    new = parse([own.text for own, doc in zip(spellings, usable, strict=True) if doc is None], nlp)
    if given := next((passage.doc for passage in batch if passage.doc is not None), None):
        new = (_with_vocab(doc, given.vocab) for doc in new)
    return Tokens([next(new) if doc is None else doc for doc in usable], spellings), numbers


def _with_vocab(doc: Doc, vocab: Vocab) -> Doc:
    """The Docs of a batch must share their strings."""
    return doc if doc.vocab is vocab else Doc(vocab).from_bytes(doc.to_bytes())


def _parsed_mark(mark: Mark, spelling: Respelled) -> Mark:
    if not spelling.is_changed:
        return mark
    start, end = spelling.parsed_span(mark.start, mark.end)
    return mark._replace(start=start, end=end)


def _finished(answer: Answer, doc: int, reader: SurfaceReader, spelling: Respelled) -> Answer:
    """The answer with its surface reading, and with the offsets of the text as it is written."""
    answer = answer._replace(surface_reading=reader.read(doc, answer))
    if not spelling.is_changed:
        return answer
    start, end = spelling.written_span(answer.start, answer.end)
    return answer._replace(start=start, end=end, gap=answer.gap and spelling.written_span(*answer.gap))
