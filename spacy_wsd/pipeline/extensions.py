"""Where senses are kept on a Doc, and the attributes that read them.

Each token of a mention holds it in ``token._.wsd``, as plain values with offsets from the token's start.
That survives serialisation, worker processes, slicing, joining and retokenising. The token's text is kept
too: spaCy copies all of a Doc's values into a slice, and joining slices would set them on other words.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..records import Answer, Ruby

_STORED = "wsd"
# Format 1 stored an answer's values in this order, without their names.
_FORMAT_1_FIELDS = (
    *("start", "end", "lemma", "sense", "gloss", "score", "reading", "paraphrase", "basis", "novel"),
    *("scores", "commonest", "gap", "own"),
)
_SPLIT_CHARS = 16  # how far back a part of a split token looks for what the whole one held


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
    withheld: str | None = None
    """Why ``id`` is None, in words."""
    surface_reading: str | None = None
    """The kana of exactly its characters, as spoken here. ``reading`` is that of the dictionary form."""

    @property
    def furigana(self) -> list[Ruby]:
        """The part of ``surface_reading`` that belongs over each kanji, with offsets in the Doc."""
        from ..readings.alignment import furigana  # spaCy imports this module for every pipeline

        parts = furigana(self.text, self.surface_reading) if self.surface_reading else []
        return [part.shifted(self.start) for part in parts]

    @property
    def span(self) -> Span:
        """The whole tokens that it touches."""
        return self.doc.char_span(self.start, self.end, alignment_mode="expand")

    @property
    def text(self) -> str:
        return _text(self.doc, self.start, self.end)


def _text(doc: Doc, start: int, end: int) -> str:
    span = doc.char_span(start, end, alignment_mode="expand")
    return span.text[start - span.start_char : end - span.start_char] if span else ""


def register_extensions() -> None:
    for owner, name, how in (
        (Token, _STORED, {"default": None}),
        (Doc, _STORED, {"default": None}),  # lets to_json name it even where no token has a sense
        (Token, "sense", {"getter": _token_sense}),
        (Token, "sense_id", {"getter": _token_sense_id}),
        (Token, "sense_scores", {"getter": _token_scores}),
        (Span, "senses", {"getter": _span_senses}),
        (Doc, "senses", {"getter": _doc_senses}),
    ):
        if not owner.has_extension(name):
            owner.set_extension(name, **how)


def _key(token_start: int) -> tuple[Any, ...]:
    """spaCy's own key for a token's extension. Going through ``token._`` would cost more than the tagging."""
    return "._.", _STORED, token_start, None


def _holders(doc: Doc) -> list[int]:
    """The offsets at which something is stored. After a merge, some lie inside a token."""
    keys = (key for key in doc.user_data if isinstance(key, tuple) and key[:2] == _key(0)[:2])
    return sorted(key[2] for key in keys if key[2] is not None and doc.user_data[key])


def write_answers(doc: Doc, answers: Iterable[Answer]) -> None:
    """In place of any that the Doc has."""
    starts, orths = doc.to_array(["IDX", "ORTH"]).T.tolist()
    held: dict[int, list[dict[str, Any]]] = {}
    for answer in answers:
        index, gap = bisect_right(starts, answer.start) - 1, answer.gap
        while index < len(starts) and (at := starts[index]) < answer.end:
            if not (gap and gap[0] <= at < gap[1]):
                held.setdefault(index, []).append(answer.shifted(-at)._asdict())
            index += 1
    data, strings = doc.user_data, doc.vocab.strings
    for at in _holders(doc):
        del data[_key(at)]
    for index, entries in held.items():
        data[_key(starts[index])] = strings[orths[index]], *entries


def write_span_group(doc: Doc, key: str) -> None:
    """Put each answered mention in ``doc.spans[key]``. Its sense is the label, and its lemma the id."""
    doc.spans[key] = [
        doc.char_span(answer.start, answer.end, answer.sense, alignment_mode="expand", span_id=answer.lemma)
        for answer in read_answers(doc)
        if answer.sense
    ]


def read_answers(doc: Doc) -> list[Answer]:
    """In text order."""
    if not (holders := _holders(doc)):
        return []
    text = doc.text
    genuine = (at for at in holders if text.startswith(doc.user_data[_key(at)][0], at))
    return _distinct(answer for at in genuine for answer in _held(doc, at, len(text)))


def _distinct(answers: Iterable[Answer]) -> list[Answer]:
    """Every token of a mention holds a copy of it."""
    return list({(answer.start, answer.end, answer.lemma): answer for answer in answers}.values())


def _held(doc: Doc, at: int, length: int) -> Iterator[Answer]:
    _, *stored = doc.user_data[_key(at)]
    for values in stored:
        named = values if isinstance(values, dict) else dict(zip(_FORMAT_1_FIELDS, values, strict=True))
        answer = Answer.from_values(named).shifted(at)
        if answer.start >= 0 and answer.end <= length:  # else a slice has cut it
            yield answer


def _mention(doc: Doc, answer: Answer) -> Mention:
    values = answer.to_json()
    return Mention(doc=doc, id=values.pop("sense"), scores=answer.scores, **values)


def _doc_senses(doc: Doc) -> list[Mention]:
    return [_mention(doc, answer) for answer in read_answers(doc)]


def _span_senses(span: Span) -> list[Mention]:
    """The mentions that lie wholly inside the span."""
    answers = (answer for token in span for answer in _covering(token))
    inside = (each for each in answers if span.start_char <= each.start and each.end <= span.end_char)
    return [_mention(span.doc, answer) for answer in _distinct(inside)]


def _covering(token: Token) -> list[Answer]:
    doc, start, end = token.doc, token.idx, token.idx + len(token)
    length = doc[-1].idx + len(doc[-1].text_with_ws)
    covering = []
    for at in range(max(0, start - _SPLIT_CHARS), end):
        if not (stored := doc.user_data.get(_key(at))) or not start < (stop := at + len(stored[0])) <= length:
            continue
        if stored[0] == (token.text if (at, stop) == (start, end) else _text(doc, at, stop)):
            covering += [each for each in _held(doc, at, length) if each.start < end and start < each.end]
    return covering


def _token_sense(token: Token) -> Mention | None:
    longest = max(_covering(token), key=lambda answer: answer.end - answer.start, default=None)
    return longest and _mention(token.doc, longest)


def _token_sense_id(token: Token) -> str:
    """Always a string, since `Matcher` can compare nothing else."""
    mention = _token_sense(token)
    return mention.id or "" if mention else ""


def _token_scores(token: Token) -> list[tuple[str, float]]:
    mention = _token_sense(token)
    return list(mention.scores) if mention else []
