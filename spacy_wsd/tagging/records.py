"""Answers for records. Only text that may give an answer is parsed."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from ..parsing.chunks import batches, parsed_pieces
from ..parsing.spelling import with_whole_words
from ..records import Answer, Record, Ruby
from .passages import Passage, tag_passages
from .tagger import Mark, Tagger

_BATCH_CHARS = 100_000


def tag_records(
    taggers: Sequence[Tagger], records: Iterable[Record], *, only_marked: bool = False
) -> Iterator[tuple[Record, list[Answer]]]:
    """Yield each record with its answers, in order.

    The answer for a marked span comes first. It has no sense if no model knows the word.
    """

    def is_needed(text: str) -> bool:
        return not only_marked and any(tagger.may_answer(text) for tagger in taggers)

    for batch in batches(records, lambda record: len(record.text), _BATCH_CHARS):
        found: list[list[Answer]] = [[] for _ in batch]
        marked: dict[int, Answer] = {}
        passages = (each for n, record in enumerate(batch) for each in passages_of(record, n, is_needed))
        for _, tagged in tag_passages(taggers, passages):
            for each in tagged:
                n, offset = each.passage.source, each.passage.offset
                if not only_marked:
                    found[n] += [answer.shifted(offset) for answer in each.found] if offset else each.found
                if each.passage.mark:
                    marked[n] = each.marked.shifted(offset) if each.marked else _unknown(batch[n])
        for n, record in enumerate(batch):
            own = _within_line(found[n], record.text) if record.next_line else found[n]
            yield record, _marked_first(marked[n], own) if n in marked else own


def passages_of[Source](
    record: Record, source: Source, is_needed: Callable[[str], bool]
) -> Iterator[Passage[Source]]:
    """The pieces of a usable record that hold its marked span, or for which ``is_needed`` is true."""
    skipped, whole = with_whole_words(record)
    for at, text in () if record.error else parsed_pieces(whole):
        offset, mark = skipped + at, None
        if record.span and 0 <= (start := record.span[0] - offset) < len(text):
            mark = Mark(start, record.span[1] - offset, record.lemma)
        if mark or is_needed(text):
            yield Passage(source, offset, text, mark, ruby=_ruby_within(record, offset, len(text)))


def _ruby_within(record: Record, offset: int, length: int) -> tuple[Ruby, ...]:
    inside = (ruby for ruby in record.ruby if offset <= ruby.start and ruby.end <= offset + length)
    return tuple(ruby.shifted(-offset) for ruby in inside)


def _within_line(answers: Sequence[Answer], line: str) -> list[Answer]:
    """A word that runs into the next line is reported with the line on which it begins."""
    end = len(line)
    return [
        answer._replace(end=end, gap=None) if answer.end > end else answer
        for answer in answers
        if answer.start < end
    ]


def _unknown(record: Record) -> Answer:
    start, end = record.span or (0, 0)
    lemma = record.lemma or record.text[start:end]
    return Answer(start=start, end=end, lemma=lemma, novel=True, withheld="the model does not know the word")


def _marked_first(marked: Answer, found: Sequence[Answer]) -> list[Answer]:
    def repeats(other: Answer) -> bool:
        inside = marked.start <= other.start and other.end <= marked.end
        return inside or (other.lemma == marked.lemma and other.start <= marked.start < other.end)

    return [marked, *(other for other in found if not repeats(other))]
