"""The cue words of a table's senses: the user's, those of the descriptions, and any from the lexicon."""

from collections.abc import Sequence

import numpy as np

from ..inventory.cues import DESCRIBES, cues_by_word, describing, kind_and_word
from ..inventory.table import TableSense
from ..model.knowledge import bundled_knowledge
from ..parsing.sudachi import normalised
from .descriptions import cue_words


def table_cues(senses: Sequence[TableSense]) -> list[tuple[str, ...]]:
    """For each sense of one word."""
    own = [
        describing(cue_words(dict.fromkeys([sense.id, sense.gloss, sense.paraphrase])))
        + cues_by_word(sense.cues, lambda cue: cue_words([cue]) or [normalised(cue)])
        for sense in senses
    ]
    borrowed = _borrowed(senses[0].word, own) if len(senses) > 1 else {}
    return [cues + borrowed.get(n, ()) for n, cues in enumerate(own)]


def _borrowed(word: str, own: Sequence[Sequence[str]]) -> dict[int, tuple[str, ...]]:
    """Each of the word's senses in the lexicon lends its cues to the one that shares most words with it."""
    lexicon, norm = bundled_knowledge().lexicon, normalised(word)
    described = [_words(cues) - {norm} for cues in own]
    borrowed: dict[int, tuple[str, ...]] = {}
    for key in lexicon.shares_of(word) or lexicon.shares_of(norm):
        cues = lexicon.notes(key).cues
        shared = np.array([len(words & _words(cues)) for words in described])
        if (shared == shared.max()).sum() == 1:
            best = int(shared.argmax())
            borrowed[best] = borrowed.get(best, ()) + tuple(
                c for c in cues if kind_and_word(c)[0] != DESCRIBES
            )
    return borrowed


def _words(cues: Sequence[str]) -> set[str]:
    return {word for _, word in map(kind_and_word, cues)}
