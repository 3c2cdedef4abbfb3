"""Where senses are kept on a Doc, and the attributes that read them.

Each token of a mention holds it in ``token._.wsd``, as plain values with offsets from the token's start.
That survives serialisation, worker processes, slicing, joining and retokenising.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..records import Answer

_STORED = "wsd"


@dataclass(frozen=True)
class Mention:
    """A word or expression with its sense. ``start`` and ``end`` count characters."""

    doc: Doc = field(repr=False)
    start: int
    end: int
    lemma: str
    id: str | None
    """None where the answer is withheld."""
    gloss: str | None
    score: float
    reading: str | None
    paraphrase: str | None
    basis: str
    novel: bool
    scores: tuple[tuple[str, float], ...] = field(repr=False)

    @property
    def span(self) -> Span:
        """The whole tokens that it touches."""
        return self.doc.char_span(self.start, self.end, alignment_mode="expand")

    @property
    def text(self) -> str:
        span = self.span
        return span.text[self.start - span.start_char : self.end - span.start_char]


def register_extensions() -> None:
    for owner, name, how in (
        (Token, _STORED, {"default": None}),
        (Doc, _STORED, {"default": None}),  # lets to_json name it even where no token has a sense
        (Token, "sense", {"getter": _token_sense}),
        (Token, "sense_scores", {"getter": _token_scores}),
        (Doc, "senses", {"getter": _doc_senses}),
    ):
        if not owner.has_extension(name):
            owner.set_extension(name, **how)


def _key(token_start: int) -> tuple[Any, ...]:
    """spaCy's own key for a token's extension. Going through ``token._`` would cost more than the tagging."""
    return "._.", _STORED, token_start, None


def _starts(doc: Doc) -> list[int]:
    return doc.to_array("IDX").tolist()


def write_answers(doc: Doc, answers: Iterable[Answer]) -> None:
    """In place of any that the Doc has."""
    starts = _starts(doc)
    held: dict[int, list[tuple[Any, ...]]] = {}
    for answer in answers:
        start, end, *values, gap, own = answer
        index = bisect_right(starts, start) - 1
        while index < len(starts) and (at := starts[index]) < end:
            if not (gap and gap[0] <= at < gap[1]):
                held.setdefault(at, []).append(
                    (start - at, end - at, *values, gap and (gap[0] - at, gap[1] - at), own)
                )
            index += 1
    data = doc.user_data
    for at in starts:
        if at in held:
            data[_key(at)] = tuple(held[at])
        else:
            data.pop(_key(at), None)


def read_answers(doc: Doc) -> list[Answer]:
    """In text order."""
    data = doc.user_data
    holders = [at for at in _starts(doc) if _key(at) in data]
    return list({answer[:3]: answer for at in holders for answer in _held(doc, at)}.values())


def _held(doc: Doc, at: int) -> Iterator[Answer]:
    for start, end, *values, scores, commonest, gap, own in doc.user_data.get(_key(at)) or ():
        if at + start >= 0 and at + end <= doc[-1].idx + len(doc[-1]):  # else a slice has cut it
            gap = gap and (gap[0] + at, gap[1] + at)
            yield Answer._make(
                (at + start, at + end, *values, tuple(map(tuple, scores)), commonest, gap, own)
            )


def _mention(doc: Doc, answer: Answer) -> Mention:
    return Mention(doc, *answer[:-3])  # type: ignore[arg-type]


def _doc_senses(doc: Doc) -> list[Mention]:
    return [_mention(doc, answer) for answer in read_answers(doc)]


def _token_sense(token: Token) -> Mention | None:
    longest = max(_held(token.doc, token.idx), key=lambda answer: answer.end - answer.start, default=None)
    return longest and _mention(token.doc, longest)


def _token_scores(token: Token) -> list[tuple[str, float]]:
    mention = _token_sense(token)
    return list(mention.scores) if mention else []
