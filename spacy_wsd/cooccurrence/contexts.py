"""Texts and Docs as the word lists and dependency pairs that the co-occurrence toolkit counts."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, pairwise
from typing import TYPE_CHECKING

import numpy as np

from ..errors import SetupError
from ..parsing.chunks import SENTENCE_END
from ..parsing.spelling import respell
from ..parsing.sudachi import morphemes
from .settings import CountSettings
from .tally import Bunsetsu, Words

if TYPE_CHECKING:
    from spacy.tokens import Doc

_NO_WORD = ""
"""Takes no position, unlike a word that is filtered out."""
# White space, control and joining characters, and variation selectors, which Sudachi may tag as nouns.
_INVISIBLE = re.compile("[\\s\x00-\x1f\u200b-\u200f\ufeff\ufe00-\ufe0f\U000e0100-\U000e01ef]*")


class WordFilter:
    """Gives a token the form to count, or None if it is filtered out."""

    def __init__(self, settings: CountSettings) -> None:
        self._form = settings.form
        self._tags = tuple(settings.pos)
        self._stop_words = frozenset(settings.stop_words)

    def __call__(self, surface: str, lemma: str, norm: str, tag: str) -> str | None:
        if _INVISIBLE.fullmatch(surface):
            return _NO_WORD
        # A stop list says する, whether the form counted is し or 為る.
        if not tag.startswith(self._tags) or lemma in self._stop_words:
            return None
        return {"surface": surface, "lemma": lemma, "norm": norm}[self._form] or surface


def text_units(texts: Iterable[str], settings: CountSettings) -> Iterator[Words]:
    """The words of each sentence, or of each text in the document context, by Sudachi alone."""
    choose = WordFilter(settings)
    known: dict[tuple[str, int], str | None] = {}
    for text in texts:
        sentences = []
        for start, end in pairwise([0, *_sentence_ends(text), len(text)]):
            words = []
            for m in morphemes(text[start:end]):
                key = m.surface(), m.word_id()
                if key not in known:
                    tag = "-".join(m.part_of_speech())
                    known[key] = choose(key[0], m.dictionary_form(), m.normalized_form(), tag)
                words.append(known[key])
            sentences.append(words)
        yield from _units(sentences, settings)


def doc_units(docs: Iterable[Doc], settings: CountSettings) -> Iterator[Words]:
    """The same for Docs, by their own sentence boundaries if they have any."""
    choose = WordFilter(settings)
    for doc in docs:
        if len(doc) and not doc.has_annotation("TAG"):
            raise SetupError(
                "A Doc has no tags. Make it from text with a Japanese pipeline, or use from_tokens."
            )
        if doc.has_annotation("SENT_START"):
            sentences: Iterable[Iterable] = doc.sents
        else:
            sentences = _split_at(doc, _sentence_ends(doc.text))
        words = ([choose(t.text, t.lemma_, t.norm_, t.tag_) for t in sentence] for sentence in sentences)
        yield from _units(words, settings)


def doc_bunsetsu(docs: Sequence[Doc], settings: CountSettings) -> Bunsetsu:
    """The words and the joined bunsetsu of a batch of parsed Docs."""
    from ..parsing.tokens import NONE, Tokens  # imports spaCy, which the other contexts do without

    tokens = Tokens(docs)
    chosen = map(WordFilter(settings), tokens.words, tokens.lemmas, tokens.norms, tokens.tags, strict=False)
    heads = np.unique(tokens.bunsetsu_head)
    heads = heads[(heads != NONE) & (tokens.governor[heads] != NONE)]
    words = [word or None for word in chosen][: len(tokens)]
    return Bunsetsu(
        words, tokens.bunsetsu_head[: len(tokens)], np.column_stack([heads, tokens.governor[heads]])
    )


def other_forms(word: str) -> list[str]:
    """The lemmas and normalised forms of the parts of what a user typed."""
    return [
        form for m in morphemes(respell(word).text) for form in (m.dictionary_form(), m.normalized_form())
    ]


def _sentence_ends(text: str) -> list[int]:
    return [match.end() for match in SENTENCE_END.finditer(text) if match.end() < len(text)]


def _split_at(doc: Doc, ends: list[int]) -> Iterator[Iterable]:
    return (tokens for _, tokens in groupby(doc, lambda token: bisect_right(ends, token.idx)))


def _units(sentences: Iterable[Words], settings: CountSettings) -> Iterator[Words]:
    units = [chain.from_iterable(sentences)] if settings.context == "document" else sentences
    return filter(None, ([word for word in unit if word != _NO_WORD] for unit in units))
