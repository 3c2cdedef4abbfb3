"""Learning the finder's weights: a conditional random field over the proposals, fitted by AdaGrad."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..finding.features import GENERAL, SLOT_BITS, unit_slots
from ..finding.lattice import probabilities
from ..finding.proposals import Proposals
from ..finding.words import Lattice, against_gaps
from ..inventory.columns import Arrays, bounds_of
from ..model.knowledge import FINDER_STEP
from .constraints import bonuses
from .labelled import LabelledText, LabelSource

_RATE = 0.25
_DAMPING = 1.0  # as if each weight had already met this much gradient, so that rare features stay small
_WEIGHTS: dict[LabelSource, float] = {"tanaka": 0.25, "wikipedia": 0.4, "running": 0.3, "all-words": 1.0}
_TENSOR_WIDTH, _TENSOR_RATE = 256, 0.005
_AS_NEW = 0.15  # how often an entry's own weights are hidden, so that entries without any are found too
_UNUSED = -1
_NEGLIGIBLE = 0.002


class Lesson(NamedTuple):
    """One batch of one source, cut down to the proposals about which its labels say something."""

    source: LabelSource
    found: Proposals
    slots: np.ndarray
    unit_slots: np.ndarray
    lengths: np.ndarray
    bonus: np.ndarray
    tensor: np.ndarray | None
    """GiNZA's vector for each unit, if the source tells names from words."""


def lesson_of(lattice: Lattice, texts: Sequence[tuple[int, LabelledText]]) -> Lesson:
    found, units, bonus = lattice.found, lattice.units, bonuses(lattice, texts)
    size = len(units.text) + 2
    is_crossed = np.cumsum(
        np.bincount(found.start + 1, minlength=size) - np.bincount(found.end, minlength=size)
    )
    cluster = np.cumsum(is_crossed == 0)[found.start]
    kept = np.flatnonzero(np.isin(cluster, cluster[bonus != 0]))
    found = found.take(kept)
    slots = lattice.slots(found).astype(np.int32), unit_slots(units).astype(np.int32)
    source = texts[0][1].source
    tensor = units.tokens.tensor[units.token] if source in ("all-words", "wikipedia") else None
    return Lesson(source, found, *slots, units.end - units.start, bonus[kept], tensor)


class FinderLearner:
    """The Tanaka corpus cuts words by rules of its own, so it has further weights that are not kept."""

    def __init__(self) -> None:
        self._weights = np.zeros(2 << SLOT_BITS, np.float32)
        self._squares = np.full(2 << SLOT_BITS, _DAMPING, np.float32)
        self._tensor, self._tensor_squares = np.zeros((2, _TENSOR_WIDTH), np.float32)
        self._gradient = np.zeros(2 << SLOT_BITS, np.float32)

    def learn(self, lessons: Sequence[Lesson], *, seed: int) -> None:
        """Go through the lessons once, in a random order."""
        random = np.random.default_rng(seed)
        for n in random.permutation(len(lessons)).tolist():
            if len(lessons[n].bonus):
                self._step(lessons[n], random)

    def arrays(self) -> Arrays:
        """The weights in their stored form. The smallest are dropped, which halves the file."""
        levels = np.round(self._weights[: 1 << SLOT_BITS] / FINDER_STEP).clip(-127, 127)
        return {"levels": np.where(np.abs(levels) > 1, levels, 0).astype(np.int8), "tensor": self._tensor}

    def _step(self, lesson: Lesson, random: np.random.Generator) -> None:
        found, slots, gap_slots = lesson.found, lesson.slots, lesson.unit_slots
        as_new = random.random(len(lesson.bonus)) < _AS_NEW
        slots = np.vstack([slots[:GENERAL], np.where(as_new, _UNUSED, slots[GENERAL:])])
        if lesson.source == "tanaka":
            slots = np.vstack([slots, slots[:GENERAL] + (1 << SLOT_BITS)])
        own, as_gap = (self._weights[each].sum(axis=0, dtype=np.float64) for each in (slots, gap_slots))
        if lesson.tensor is not None:
            as_gap += lesson.tensor @ self._tensor
        scores = against_gaps(found, own, as_gap, lesson.lengths)
        wanted = _WEIGHTS[lesson.source] * (
            probabilities(found, scores + lesson.bonus) - probabilities(found, scores)
        )
        bounds = bounds_of(lesson.lengths)
        size = bounds[-1] + 1
        covered = np.cumsum(np.bincount(found.start, wanted, size) - np.bincount(found.end, wanted, size))
        as_gap = -np.diff(np.append(0, covered.cumsum())[bounds]) / np.maximum(lesson.lengths, 1)
        if lesson.tensor is not None:
            pull = as_gap @ lesson.tensor
            self._tensor_squares += pull**2
            self._tensor += _TENSOR_RATE * pull / np.sqrt(self._tensor_squares + _DAMPING)
        touched = []
        for own, amounts in ((slots, wanted), (gap_slots, as_gap)):
            rows = np.abs(amounts) > _NEGLIGIBLE
            touched.append(own[:, rows].ravel())
            np.add.at(self._gradient, touched[-1], np.tile(amounts[rows].astype(np.float32), len(own)))
        places = np.concatenate(touched)
        gradient = self._gradient[places]
        self._squares[places] += gradient**2
        self._weights[places] += _RATE * gradient / np.sqrt(self._squares[places])
        self._gradient[places] = self._weights[_UNUSED] = 0
