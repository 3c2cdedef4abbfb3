"""Explaining the answers for a token, or for the words of a text."""

from collections.abc import Sequence
from pathlib import Path

from spacy.tokens import Span, Token

from ..errors import InputError
from ..formats.marker import unmark
from ..model.core import Model
from ..model.folder import DICTIONARY, load_model
from ..parsing.chunks import analysable
from ..records import Answer, Record
from ..tagging.records import tag_records
from ..tagging.tagger import Tagger
from ..training.placement import term_spans
from .reasons import Explanation, explain_answer


def explain(
    text: str | Token | Span, word: str | None = None, *, model: str | Path | Model = DICTIONARY
) -> list[Explanation]:
    """For a token or span; or in a text, for each occurrence of ``word``, or for the one in 【】.

    With none of these, for every own term and ambiguous word. What the model does not know is left out.
    """
    tagger = Tagger(model if isinstance(model, Model) else load_model(model))
    plain, spans = _places(text, word, tagger.model)
    [(_, found)] = tag_records([tagger], [Record(plain)])
    if spans:
        answers = [_answer_at(tagger, Record(plain, *span, word), found) for span in spans]
    else:
        answers = [answer for answer in found if answer.own or len(answer.scores) > 1]
    return [explain_answer(tagger, plain, answer) for answer in dict.fromkeys(answers) if answer.scores]


def _places(text: str | Token | Span, word: str | None, model: Model) -> tuple[str, list[tuple[int, int]]]:
    if not isinstance(text, str):
        start = text.idx if isinstance(text, Token) else text.start_char
        return text.doc.text, [(start, start + len(text.text))]
    # The reader of tables takes brackets in a row without a term for a marker only if it has a sense.
    record = unmark(Record(analysable(text), lemma=word, senses=("",)))
    if record.error:
        raise InputError("The text marks more than one word with 【】. Mark one, or name the word.")
    if record.span or not word:
        return record.text, [record.span] if record.span else []
    if not (spans := term_spans(record.text, word, model)):
        raise InputError(f"{word} is not found in the text. Put 【】 around the word that is meant.")
    return record.text, spans


def _answer_at(tagger: Tagger, record: Record, found: Sequence[Answer]) -> Answer:
    """The longest mention there, as a token's sense is; or else the answer for exactly that span."""
    wanted = set(range(*record.span or (0, 0)))
    if there := [answer for answer in found if not wanted.isdisjoint(answer.characters)]:
        return max(
            there,
            key=lambda answer: (len(wanted.intersection(answer.characters)), answer.end - answer.start),
        )
    [(_, [answer])] = tag_records([tagger], [record], only_marked=True)
    return answer
