"""What stands in for the frequencies that Japanese WordNet lacks."""

from functools import lru_cache

import numpy as np
from spacy.strings import hash_string

from ..features.dense import WordVectors, ginza_vectors, unit
from ..finding.words import softmax_within
from ..inventory.compiled import Inventory
from ..inventory.cues import kind_and_word
from ..inventory.entries import PARTS, bits
from ..parsing.tokens import NONE, Tokens
from .questions import Questions

_CACHED_SENSES = 20_000
# Fitted on the tuning half of assets/wordnet, and rounded.
_FITTING_PART = 4.0
_LIKE_THE_WORD = 7.5
_EXAMPLES = 0.8
# WordNet's parts of speech that fit Sudachi's, by the first mark here that the tag contains.
_FITTING = {
    "副詞可能": ("noun", "adverb"),
    "形状詞可能": ("noun", "adjective"),
    "名詞": ("noun",),
    "動詞": ("verb",),
    "副詞": ("adverb",),
    "接続詞": ("adverb",),
}


class WordNetPrior:
    """A synset is likely if its part of speech fits, it has examples, and its words are like the word."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._likeness = lru_cache(_CACHED_SENSES)(self._like_the_word)

    def __call__(self, tokens: Tokens, questions: Questions) -> np.ndarray:
        """The probability of each option."""
        arrays, vectors, question = self._inventory.arrays, ginza_vectors(tokens), questions.question
        words = ["".join(tokens.norms[i] for i in at.own_tokens()) for at in questions.occurrences]
        options = zip(questions.row.tolist(), question.tolist(), strict=True)
        likeness = np.array([self._likeness(row, words[n], vectors) for row, n in options])
        fitting = np.array([bits(PARTS, *_fitting(tokens, at.last)) for at in questions.occurrences])
        logits = (
            _LIKE_THE_WORD * likeness
            + _EXAMPLES * np.log1p(arrays["examples"][questions.row])
            + _FITTING_PART * (arrays["parts"][questions.row] & fitting[question] > 0)
        )
        return softmax_within(question, logits)

    def _like_the_word(self, row: int, word: str, vectors: WordVectors) -> float:
        cues = [cue for _, cue in map(kind_and_word, self._inventory.cues[row]) if cue != word]
        described, own = unit(np.stack([_pooled(cues, vectors), _pooled([word], vectors)]))
        return float(described @ own)


def _pooled(words: list[str], vectors: WordVectors) -> np.ndarray:
    """The table lists frequent words first, and they count for less."""
    rows = vectors.rows(np.array(list(map(hash_string, words)), np.uint64))
    rows = rows[rows != NONE]
    return np.log(2 + rows / 30).astype(np.float32) @ vectors.table[rows]


def _fitting(tokens: Tokens, index: int) -> tuple[str, ...]:
    tag = tokens.tags[index]
    if "サ変" in tag and tokens.norms[index + 1] in ("為る", "出来る"):
        return ("verb",)
    return next((parts for mark, parts in _FITTING.items() if mark in tag), ("adjective",))
