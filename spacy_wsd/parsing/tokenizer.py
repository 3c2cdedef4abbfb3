"""spaCy's Japanese tokenizer with the same output, but quicker, thread-safe and without a length limit."""

from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import LEMMA, MORPH, NORM, POS, TAG
from spacy.lang.ja import DetailedToken, JapaneseTokenizer, get_dtokens_and_spaces, resolve_pos
from spacy.lang.ja.tag_bigram_map import TAG_BIGRAM_MAP
from spacy.tokens import Doc
from sudachipy import SplitMode
from sudachipy.errors import SudachiError

from .chunks import analysable, parsed_pieces, split_text

_CACHED_WORDS = 50_000
_ATTRIBUTES = [POS, TAG, LEMMA, NORM, MORPH]
_FIRST_OF_PAIR = {first for first, _ in TAG_BIGRAM_MAP}  # tags whose part of speech may depend on the next
_ESCAPES = str.maketrans("=|", "__")


class _Word(NamedTuple):
    token: DetailedToken
    row: bytes
    """The values of `_ATTRIBUTES`, with the part of speech that the word has by itself."""


class FastTokenizer(JapaneseTokenizer):
    """Describes each word of Sudachi's dictionary once, instead of at every occurrence."""

    def __init__(self, stock: JapaneseTokenizer) -> None:
        """It keeps the stock one's Sudachi, which may have a user dictionary or a larger one."""
        self.vocab, self.split_mode, self.need_subtokens = stock.vocab, stock.split_mode, stock.need_subtokens
        self.tokenizer = self._source = stock.tokenizer
        self._lock = Lock()
        self._words: dict[tuple[Any, ...], _Word] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return FastTokenizer, (JapaneseTokenizer(self.vocab, self.split_mode),)

    def __call__(self, text: str) -> Doc:
        words: list[_Word] = []
        spaces: list[bool] = []
        with self._lock:
            if len(self._words) > _CACHED_WORDS or self._source is not self.tokenizer:
                self._words, self._source = {}, self.tokenizer
            for _, piece in parsed_pieces(analysable(text)):
                try:
                    parts = [self._analyse(piece)]
                except SudachiError:  # too long
                    parts = list(map(self._analyse, split_text(piece)))
                for more_words, more_spaces in parts:
                    words += more_words
                    spaces += more_spaces
            return self._make_doc(words, spaces)

    def _analyse(self, text: str) -> tuple[list[_Word], list[bool]]:
        known = self._words
        words = [
            known.get((surface, morpheme.word_id())) or self._look_up(morpheme)
            for morpheme in self.tokenizer.tokenize(text)
            if (surface := morpheme.surface())
        ]
        if text.split() == [text]:
            return words, [False] * len(words)
        word_of = {id(word.token): word for word in words}
        tokens, spaces = get_dtokens_and_spaces([word.token for word in words], text)
        return [word_of.get(id(token)) or self._word(token) for token in tokens], spaces

    def _look_up(self, morpheme: Any) -> _Word:
        key: tuple[Any, ...] = morpheme.surface(), morpheme.word_id()
        if morpheme.is_oov() or "数詞" in morpheme.part_of_speech():
            # Numerals are joined into words that share one id, and 二 is read ニ or フタ by its context.
            key += morpheme.reading_form(), morpheme.part_of_speech_id()
        if not (word := self._words.get(key)):
            word = self._word(_described(morpheme, self._sub_tokens(morpheme)))
            if not self.vocab.in_memory_zone:  # the strings that are added in one are freed when it ends
                self._words[key] = word
        return word

    def _sub_tokens(self, morpheme: Any) -> list[list[DetailedToken]] | None:
        """A compound in each shorter unit, for GiNZA's ``compound_splitter``."""
        if not self.need_subtokens or len(short := morpheme.split(SplitMode.A)) < 2:
            return None
        units = [short] if self.split_mode == "B" else [short, morpheme.split(SplitMode.B) or [morpheme]]
        return [[_described(part, None) for part in parts if part.surface()] for parts in units]

    def _word(self, token: DetailedToken) -> _Word:
        features = {"Inflection": token.inf, "Reading": (token.reading or "").translate(_ESCAPES)}
        morph = self.vocab.morphology.add({name: value for name, value in features.items() if value})
        strings = map(self.vocab.strings.add, (token.tag, token.lemma or token.surface, token.norm))
        pos, _ = resolve_pos(token.surface, token.tag, None)
        return _Word(token, np.array([pos, *strings, morph], np.uint64).tobytes())

    def _make_doc(self, words: list[_Word], spaces: list[bool]) -> Doc:
        tokens = [word.token for word in words]
        doc = Doc(self.vocab, words=[token.surface for token in tokens], spaces=spaces)
        if words:
            joined = bytearray().join([word.row for word in words])
            rows = np.frombuffer(joined, np.uint64).reshape(len(words), -1)
            _resolve_pairs(tokens, rows[:, _ATTRIBUTES.index(POS)])
            doc.from_array(_ATTRIBUTES, rows)
        if self.need_subtokens:
            doc.user_data["sub_tokens"] = [token.sub_tokens for token in tokens]
        return doc


def _described(morpheme: Any, sub_tokens: list[list[DetailedToken]] | None) -> DetailedToken:
    labels = morpheme.part_of_speech()
    return DetailedToken(
        surface=morpheme.surface(),
        tag="-".join([label for label in labels[:4] if label != "*"]),
        inf=";".join([label for label in labels[4:] if label != "*"]),
        lemma=morpheme.dictionary_form(),
        norm=morpheme.normalized_form(),
        reading=morpheme.reading_form(),
        sub_tokens=sub_tokens,
    )


def _resolve_pairs(tokens: list[DetailedToken], parts_of_speech: np.ndarray) -> None:
    """Apply spaCy's rules for two tags in a row. A token that one rule has settled starts no other."""
    settled = -1
    for n in [n for n, token in enumerate(tokens[:-1]) if token.tag in _FIRST_OF_PAIR]:
        if n != settled:
            parts_of_speech[n], following = resolve_pos(tokens[n].surface, tokens[n].tag, tokens[n + 1].tag)
            if following:
                parts_of_speech[n + 1], settled = following, n + 1
