"""How well each word of a context matches the cue words of each candidate sense."""

from typing import NamedTuple

import numpy as np
from spacy.strings import hash_string

from ..features.dense import WordVectors, unit
from ..features.neighbours import Neighbours
from ..inventory.columns import firsts, ranges
from ..inventory.compiled import Inventory
from ..inventory.cues import CASES, DESCRIBES
from ..inventory.lexicon import UNKNOWN, Lexicon
from ..parsing.tokens import NONE
from .questions import LITERAL_ROW, Questions

CONTEXT_WORDS = 10
WRITTEN_MATCHES = 6
"""So many of the first features of a match come from written cues. The rest come from descriptions."""

_SAME_WORD = 1.25  # more than any cosine, since many words share a vector
_ANOTHERS = 0.1
_QUESTIONS_AT_ONCE = 24
_CASE_MASKS = {hash_string(case): 2 << n for n, case in enumerate(CASES)}
_SUBJECT_OR_OBJECT = _CASE_MASKS[hash_string("を")] | _CASE_MASKS[hash_string("が")]
_CASE_MASKS |= dict.fromkeys(map(hash_string, "はもの"), _SUBJECT_OR_OBJECT)
_CASE_MASKS[hash_string("へ")] = _CASE_MASKS[hash_string("に")]
_PARTICLES, _PARTICLE_MASKS = np.array(list(_CASE_MASKS), np.uint64), np.array(list(_CASE_MASKS.values()))


class Matches(NamedTuple):
    context: np.ndarray
    """(questions, `CONTEXT_WORDS`, features): each word's place in the parse. The first is 0 for no word."""
    words: np.ndarray
    """(options, `CONTEXT_WORDS`, features): how near each word is to the sense's cues."""
    counts: np.ndarray
    """(options, 2): the numbers of written cues and of describing words."""


class CueMatcher:
    """A sense has the lexicon's cues, or else the inventory's."""

    def __init__(
        self, inventory: Inventory, lexicon: Lexicon, vectors: WordVectors, axes: np.ndarray
    ) -> None:
        self._lexicon = lexicon
        self._vectors = vectors
        reduced = (vectors.table @ axes.astype(np.float64)).astype(np.float32)  # the same on any threads
        self._table = np.vstack([unit(reduced), np.zeros(axes.shape[1], np.float32)])
        tables = lexicon.cues, inventory.cues
        vocabularies = [
            np.array(list(map(hash_string, own.vocabulary.tolist())), np.uint64) for own in tables
        ]
        pairs = list(zip(vocabularies, tables, strict=True))
        self._hashes = np.concatenate([hashes.astype(np.uint32)[own.words] for hashes, own in pairs])
        self._rows = np.concatenate(
            [vectors.rows(hashes).astype(np.int32)[own.words] for hashes, own in pairs]
        )
        self._kinds = np.concatenate([own.kinds for own in tables])
        self._bounds = np.append(lexicon.cues.bounds[:-1], inventory.cues.bounds + lexicon.cues.bounds[-1])
        self._listed = len(lexicon.cues.bounds) - 1

    def __call__(self, near: Neighbours, questions: Questions) -> Matches:
        context, cases, indices = self._context(near)
        listed = self._lexicon.sense_rows(questions.key)
        sense = np.where(listed == UNKNOWN, self._listed + questions.row, listed)
        stop = np.where((listed == UNKNOWN) & (questions.row == LITERAL_ROW), sense, sense + 1)
        option, cue = ranges(self._bounds[sense], self._bounds[stop])
        question, kinds = questions.question[option], self._kinds[cue]
        likeness = self._likeness(near, indices, question, cue)

        size, describes = len(questions.row), kinds == DESCRIBES
        both = _best(likeness, option * 2 + describes, 2 * size).reshape(size, 2, -1)
        written, described = both[:, 0], both[:, 1]
        cased = np.flatnonzero((kinds > 0) & ~describes)
        in_case = (cases[question[cased]] >> kinds[cased, None] & 1).astype(bool)
        by_case = _best(np.where(in_case, likeness[cased].clip(0.01), 0), option[cased], size)

        def behind(values: np.ndarray) -> np.ndarray:
            return values - questions.maximum(values)[questions.question]

        mean = questions.total(written) / np.maximum(questions.total((written != 0) * np.float32(1)), 1)
        words = [written, behind(written), (written - mean[questions.question]) * (written != 0)]
        words += [by_case, behind(by_case), by_case > 0, described, behind(described)]
        counts = np.bincount(option * 2 + describes, minlength=2 * size).reshape(size, 2)
        return Matches(context, np.stack(words, axis=2, dtype=np.float32), counts)

    def _context(self, near: Neighbours) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The words tied to each occurrence, then the nearest others: their features, cases and tokens."""
        tokens, topic = near.tokens, near.topic

        def among(tied: np.ndarray) -> np.ndarray:
            return (topic[:, :, None] == tied[:, None, :]).any(axis=2)

        is_dependent, is_governor = (
            among(np.hstack([near.dependents, near.modifiers])),
            topic == near.governor,
        )
        is_partner, distance = among(near.compound), near.distance(topic)
        is_tied = is_dependent | is_governor | is_partner
        order = np.where(topic == NONE, np.inf, distance / near.relevance - 1000 * is_tied).argsort(
            kind="stable"
        )
        chosen = np.arange(len(topic))[:, None], order[:, :CONTEXT_WORDS]
        # Where the word is repeated, the other clause speaks for the other occurrence.
        indices = np.where((near.relevance > _ANOTHERS) | is_tied, topic, NONE)[chosen]
        is_noun = tokens.tag_flags["is_noun"][indices]
        rows = self._vectors.token_rows(tokens)[indices]
        features = [
            indices != NONE,
            *(flags[chosen] for flags in (is_dependent, is_governor, is_partner)),
            is_noun,
            distance[chosen] ** -0.5,
            near.relevance[chosen],
            np.log(2 + np.where(rows == NONE, 20_000, rows)) / 5 - 1,
        ]
        cases = np.where(
            is_dependent[chosen], _cases(near)[indices], is_governor[chosen] * is_noun * _SUBJECT_OR_OBJECT
        )
        return np.stack(features, axis=2, dtype=np.float32), cases, indices

    def _likeness(
        self, near: Neighbours, indices: np.ndarray, question: np.ndarray, cue: np.ndarray
    ) -> np.ndarray:
        """(cues, `CONTEXT_WORDS`): cosines. A few neighbouring questions share each matrix product."""
        norms = near.tokens.norm
        rows = self._vectors.token_rows(near.tokens)
        likeness = np.empty((len(cue), CONTEXT_WORDS), np.float32)
        starts = range(0, len(indices), _QUESTIONS_AT_ONCE)
        bounds = question.searchsorted([*starts, len(indices)]).tolist()
        for start, low, high in zip(starts, bounds, bounds[1:], strict=False):
            words, columns = np.unique(indices[start : start + _QUESTIONS_AT_ONCE], return_inverse=True)
            own = slice(low, high)
            cues: np.ndarray = self._table.take(self._rows[cue[own]], axis=0)
            context: np.ndarray = self._table.take(rows[words], axis=0)
            products = cues @ context.T
            places = columns[question[own] - start] + np.arange(len(cues))[:, None] * len(words)
            products.take(places, out=likeness[own], mode="clip")
        likeness[norms.astype(np.uint32)[indices][question] == self._hashes[cue, None]] = _SAME_WORD
        return likeness


def _cases(near: Neighbours) -> np.ndarray:
    """For each token, a mask of the cases that its bunsetsu may have. に of には counts, and not は."""
    tokens = near.tokens
    masks = (tokens.orth[:, None] == _PARTICLES) @ _PARTICLE_MASKS
    last, earlier = masks[tokens.marker], masks[tokens.marker - 1]
    return np.where(tokens.marker == NONE, _SUBJECT_OR_OBJECT, np.where(earlier > 0, earlier, last))


def _best(likeness: np.ndarray, groups: np.ndarray, size: int) -> np.ndarray:
    """The greatest of each group's rows, or zeros for a group without any."""
    best = np.zeros((size, CONTEXT_WORDS), np.float32)
    if len(groups):
        heads = np.flatnonzero(firsts(groups))
        best[groups[heads]] = np.maximum.reduceat(likeness, heads)
    return best
