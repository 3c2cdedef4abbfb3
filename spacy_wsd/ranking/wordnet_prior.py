"""What stands in for the frequencies that Japanese WordNet lacks."""

from functools import lru_cache

import numpy as np

from ..features.dense import WordVectors, ginza_vectors
from ..finding.words import softmax_within
from ..inventory.compiled import Inventory
from ..inventory.cues import DESCRIBES, kind_and_word
from ..inventory.entries import PARTS, bits
from ..inventory.lexicon import Lexicon
from ..parsing.tokens import Tokens
from .questions import Questions
from .topic_vote import pooled

_CACHED_SENSES = 20_000
# Fitted on the tuning half of assets/wordnet, and rounded.
_FITTING_PART = 4.0
_LIKE_THE_WORD = 7.5
_LIKE_ITS_SENSES = 3.0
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
    """A synset is likely if its part of speech fits, it has examples, and it is like the usual meaning."""

    def __init__(self, inventory: Inventory, lexicon: Lexicon) -> None:
        self._inventory = inventory
        self._lexicon = lexicon
        self._meaning = lru_cache(_CACHED_SENSES)(self._usual_meaning)
        self._likeness = lru_cache(_CACHED_SENSES)(self._like_the_word)

    def __call__(self, tokens: Tokens, questions: Questions) -> np.ndarray:
        """The probability of each option."""
        arrays, vectors, question = self._inventory.arrays, ginza_vectors(tokens), questions.question
        words = ["".join(tokens.norms[i] for i in at.own_tokens()) for at in questions.occurrences]
        options = zip(questions.row.tolist(), question.tolist(), strict=True)
        likeness = np.array([self._likeness(row, words[n], vectors) for row, n in options])
        fitting = np.array([bits(PARTS, *_fitting(tokens, at.last)) for at in questions.occurrences])
        logits = (
            likeness
            + _EXAMPLES * np.log1p(arrays["examples"][questions.row])
            + _FITTING_PART * (arrays["parts"][questions.row] & fitting[question] > 0)
        )
        return softmax_within(question, logits)

    def _like_the_word(self, row: int, word: str, vectors: WordVectors) -> float:
        return float(pooled(self._inventory.cues[row], vectors, but=word) @ self._meaning(word, vectors))

    def _usual_meaning(self, word: str, vectors: WordVectors) -> np.ndarray:
        """The word's own vector, and the descriptions of its senses in the lexicon, each by its share."""
        meaning = _LIKE_THE_WORD * pooled([word], vectors)
        for key, share in self._lexicon.shares_of(word).items():
            cues = [cue for cue in self._lexicon.notes(key).cues if kind_and_word(cue)[0] == DESCRIBES]
            meaning += _LIKE_ITS_SENSES * share * pooled(cues, vectors, but=word)
        return meaning


def _fitting(tokens: Tokens, index: int) -> tuple[str, ...]:
    tag = tokens.tags[index]
    if "サ変" in tag and tokens.norms[index + 1] in ("為る", "出来る"):
        return ("verb",)
    return next((parts for mark, parts in _FITTING.items() if mark in tag), ("adjective",))
