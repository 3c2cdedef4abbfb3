"""Senses in displaCy."""

from html import escape
from typing import Any

from spacy import displacy
from spacy.tokens import Doc

from .extensions import read_answers

_LABEL_CHARS = 28


def render(doc: Doc, **options: Any) -> str:
    """Show each mention with its first gloss: in a notebook, or else as the HTML that is returned.

    ``options`` go to ``displacy.render``.
    """
    marks: list[dict[str, Any]] = []
    for answer in sorted(read_answers(doc), key=lambda answer: (answer.start, -answer.end)):
        if answer.sense and (not marks or marks[-1]["end"] <= answer.start):
            label = (answer.gloss or answer.sense).split("; ")[0][:_LABEL_CHARS]
            marks.append(
                {"start": answer.start, "end": answer.end, "label": escape(label)}
            )  # displaCy does not
    return displacy.render({"text": doc.text, "ents": marks}, style="ent", manual=True, **options)
