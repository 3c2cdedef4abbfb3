"""spaCy's Japanese tokenizer with the same output, but quicker, thread-safe and without a length limit."""

import re
from threading import Lock
from typing import Any

import numpy as np
from spacy.attrs import LEMMA, MORPH, NORM, POS, TAG
from spacy.lang.ja import DetailedToken, JapaneseTokenizer, get_dtokens_and_spaces, resolve_pos
from spacy.tokens import Doc, MorphAnalysis
from spacy.vocab import Vocab
from sudachipy.errors import SudachiError

from .chunks import analysable, split_text

_CACHED_WORDS = 50_000


class FastTokenizer(JapaneseTokenizer):
    """Analyses each word of Sudachi's dictionary once, instead of at every occurrence."""

    def __init__(self, vocab: Vocab, split_mode: str | None = None) -> None:
        super().__init__(vocab, split_mode)
        self._lock = Lock()
        self._words: dict[tuple[str, str, int, int], DetailedToken] = {}
        self._rows: dict[tuple[str, ...], tuple[int, int, int, int]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return FastTokenizer, (self.vocab, self.split_mode)

    def __call__(self, text: str) -> Doc:
        text = analysable(text)
        with self._lock:
            if len(self._words) > _CACHED_WORDS:
                self._words.clear()
                self._rows.clear()
            try:
                tokens, spaces = self._analyse(text)
            except SudachiError:  # too long
                tokens, spaces = [], []
                for piece in split_text(text):
                    more_tokens, more_spaces = self._analyse(piece)
                    tokens += more_tokens
                    spaces += more_spaces
            return self._make_doc(tokens, spaces)

    def _analyse(self, text: str) -> tuple[list[DetailedToken], list[bool]]:
        tokens = []
        for morpheme in self.tokenizer.tokenize(text):
            # Numerals are joined into words that share one id, and 二 is read ニ or フタ by its context.
            key = (
                morpheme.surface(),
                morpheme.reading_form(),
                morpheme.word_id(),
                morpheme.part_of_speech_id(),
            )
            if key[0]:
                if key not in self._words:
                    self._words[key] = self._get_dtokens([morpheme])[0]
                tokens.append(self._words[key])
        if text.split() == [text]:
            return tokens, [False] * len(tokens)
        return get_dtokens_and_spaces(tokens, text)

    def _make_doc(self, tokens: list[DetailedToken], spaces: list[bool]) -> Doc:
        doc = Doc(self.vocab, words=[token.surface for token in tokens], spaces=spaces)
        # Strings added in a memory zone are freed when it ends, so their hashes must not be kept.
        known = {} if self.vocab.in_memory_zone else self._rows
        rows, next_pos = [], None
        for token, next_tag in zip(tokens, [token.tag for token in tokens[1:]] + [None], strict=False):
            pos, next_pos = (next_pos, None) if next_pos else resolve_pos(token.surface, token.tag, next_tag)
            key = token[:6]
            if key not in known:
                known[key] = self._intern(token)
            rows.append((pos, *known[key]))
        if rows:
            doc.from_array([POS, TAG, LEMMA, NORM, MORPH], np.array(rows, dtype=np.uint64))
        if self.need_subtokens:
            doc.user_data["sub_tokens"] = [token.sub_tokens for token in tokens]
        return doc

    def _intern(self, token: DetailedToken) -> tuple[int, int, int, int]:
        features = {"Inflection": token.inf, "Reading": re.sub("[=|]", "_", token.reading or "")}
        morph = MorphAnalysis(self.vocab, {name: value for name, value in features.items() if value})
        add = self.vocab.strings.add
        return add(token.tag), add(token.lemma or token.surface), add(token.norm), morph.key
