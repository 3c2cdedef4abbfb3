"""The words of a context that match a sense's cue words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from spacy.strings import hash_string

from ..features.dense import ginza_vectors, unit
from ..inventory.cues import kind_and_word
from ..inventory.entries import Sense
from ..model.knowledge import bundled_knowledge
from ..parsing.tokens import NONE, Tokens

_ALIKE = 0.6


class MatchedCue(NamedTuple):
    word: str
    start: int
    end: int
    cue: str
    similarity: float
    """The cosine of their word vectors. It is 1 for the cue word itself."""


def matched_cues(tokens: Tokens, spans: dict[int, tuple[int, int]], sense: Sense) -> list[MatchedCue]:
    """Each of the tokens in ``spans`` that is a cue of the sense or is near to one, the nearest first."""
    listed = bundled_knowledge().lexicon.notes(sense.key)
    cues = [word for _, word in map(kind_and_word, listed.cues or sense.cues)]
    if not (cues and spans):
        return []
    words = [tokens.norms[i] for i in spans]
    cosines = _vectors(tokens, words) @ _vectors(tokens, cues).T
    is_same = np.array(words)[:, None] == np.array(cues)
    text, matches = tokens.spellings[0].written, []
    for (start, end), own in zip(spans.values(), np.where(is_same, 2, cosines), strict=True):
        if own.max() >= _ALIKE:
            matches.append(
                MatchedCue(text[start:end], start, end, cues[own.argmax()], min(float(own.max()), 1))
            )
    return sorted(matches, key=lambda match: -match.similarity)


def _vectors(tokens: Tokens, words: Sequence[str]) -> np.ndarray:
    """As the shared ranker sees them. A word without a vector gets zeros."""
    vectors = ginza_vectors(tokens)
    rows = vectors.rows(np.array(list(map(hash_string, words)), np.uint64))
    return unit(vectors.table[rows] @ bundled_knowledge().ranker["axes"]) * (rows != NONE)[:, None]
