"""A model's dictionary, to be asked about an id, a word or a place in a text."""

from functools import lru_cache
from operator import index
from pathlib import Path

from spacy.tokens import Doc

from ..errors import InputError, ModelError
from ..model.folder import DICTIONARY, load_model
from ..parsing.chunks import parsed_pieces
from ..parsing.piecewise import pieces, text_cuts
from ..ranking.listed import Listed, word_senses
from ..tagging.passages import Passage, tag_passages
from ..tagging.tagger import Tagger
from .alternatives import Alternative, WeighedPassage
from .definitions import Definition, definition_of

_KEPT_PASSAGES = 8


class Dictionary:
    """``model`` is the bundled model, a copy of it, or a folder made from JMdict or WordNet."""

    def __init__(self, model: str | Path = DICTIONARY) -> None:
        self._tagger = Tagger(load_model(model))
        if not self._tagger.dictionary:
            raise ModelError(f"{model} has only your own terms. Name a model of a whole dictionary.")
        self._inventory = self._tagger.dictionary.index.inventory
        self._recent = lru_cache(_KEPT_PASSAGES)(self._weighed)

    def sense(self, id_: str, word: str = "") -> Definition | None:
        """The sense with an id, or None. ``word`` is kept as its headword if the entry has that form."""
        if (row := self._inventory.sense_row(id_)) < 0:
            return None
        entries = [*self._inventory.lookup(word), self._inventory.entry_holding(row)]
        listed = (Listed(entry, sense) for entry in entries for sense in entry.senses if sense.id == id_)
        return definition_of(next(listed), word)

    def lookup(self, word: str) -> list[Definition]:
        """Every sense of a word that is given in its dictionary form, the commonest first."""
        return [definition_of(listed, word) for listed in word_senses(word, self._inventory)]

    def at(self, text: str | Doc, offset: int) -> list[Alternative]:
        """Every entry that may hold the character at ``offset``, the likeliest first.

        A Doc's own parse is used. The last few strings stay parsed, so another offset in one is quick.
        """
        offset, length = index(offset), len(text if isinstance(text, str) else text.text)
        if not 0 <= offset < length:
            raise InputError(f"The offset {offset} lies outside the text, which has {length:,} characters.")
        if isinstance(text, str):
            passages = (Passage(None, start, piece) for start, piece in parsed_pieces(text))
        else:
            passages = (
                Passage(None, text[i].idx, part.text, doc=part) for i, part in pieces(text, text_cuts(text))
            )
        passage = next(each for each in passages if offset < each.offset + len(each.text))
        weighed = self._recent(passage) if passage.doc is None else self._weighed(passage)
        return [each.shifted(passage.offset) for each in weighed.at(offset - passage.offset)]

    def _weighed(self, passage: Passage[None]) -> WeighedPassage:
        [(tokens, [tagged])] = tag_passages([self._tagger], [passage])
        return WeighedPassage(self._tagger, tokens, tagged.found)
