"""A second opinion for senses that have only descriptions: how well each fits the topic of the
sentence, and the other parts of a compound that holds the word.

The shared ranker matches single words near the occurrence, which a short description seldom has.
"""

from collections.abc import Iterable
from functools import lru_cache, partial

import numpy as np
from spacy.strings import hash_string

from ..features.dense import WordVectors, ginza_vectors, topic_view, unit
from ..features.neighbours import Neighbours
from ..finding.occurrences import Occurrence
from ..finding.words import softmax_within
from ..inventory.compiled import Inventory
from ..inventory.cues import kind_and_word
from ..parsing.sudachi import analyse
from ..parsing.tokens import NONE, Tokens
from .questions import Questions

_CACHED_SENSES = 20_000
# Fitted on the tuning half of assets/wordnet, and on assets/labels with the lexicon's paraphrases as a table.
_TOPIC_WEIGHT, _PARTNER_WEIGHT = 3.5, 4.0


def pooled(cues: Iterable[str], vectors: WordVectors, *, but: str = "") -> np.ndarray:
    """One unit vector for some cue words. The table lists frequent words first, and they count for less."""
    hashes = [hash_string(word) for _, word in map(kind_and_word, cues) if word != but]
    rows = vectors.rows(np.array(hashes, np.uint64))
    rows = rows[rows != NONE]
    return unit(np.log(2 + rows[None] / 30).astype(np.float32) @ vectors.table[rows])[0]


class TopicVote:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._described = lru_cache(_CACHED_SENSES)(self._description)

    def __call__(self, tokens: Tokens, questions: Questions, probability: np.ndarray) -> np.ndarray:
        """The probability of each option after the vote."""
        vectors, question = ginza_vectors(tokens), questions.question
        near = Neighbours(tokens, questions.occurrences)
        partners = map(partial(_partners, tokens), questions.occurrences, near.compound.tolist(), strict=True)
        contexts = _TOPIC_WEIGHT * unit(topic_view(near, vectors))
        contexts += _PARTNER_WEIGHT * np.stack([pooled(own, vectors) for own in partners])
        options = zip(questions.row.tolist(), questions.entry.tolist(), strict=True)
        described = np.stack([self._described(row, entry, vectors) for row, entry in options])
        fit = np.vecdot(contexts[question], described)
        return softmax_within(question, np.log(probability.clip(1e-12)) + fit)

    def _description(self, row: int, entry: int, vectors: WordVectors) -> np.ndarray:
        return pooled(self._inventory.cues[row], vectors, but=self._inventory.headwords[entry])


def _partners(tokens: Tokens, at: Occurrence, adjacent: list[int]) -> list[str]:
    """The other words of a compound, also where Sudachi makes one token of it."""
    before = tokens.words[at.first][: max(0, at.start - tokens.start[at.first])]
    after = tokens.words[at.last][at.end - tokens.start[at.last] :]
    inside = [word.norm for part in (before, after) if part for word in analyse(part)]
    return inside + [tokens.norms[i] for i in adjacent if i != NONE]
