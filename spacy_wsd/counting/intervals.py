"""The 95% interval of a sense's share, from the model's own probabilities.

It allows for two errors. The model may lean towards or against a sense in every sentence alike, the more
so the fewer labels it has. And the mentions of a group are only a sample of what might have been written.
The constants were chosen on Tanaka words and idiom examples outside the benchmarks' test files.
"""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

Z_95 = 1.96
_LEAN = 2.0
_LEAST_LEAN = 1.2
_LEAN_WITHOUT_EXAMPLES = 2.0
_LEAST_DOUBT = 0.004


class Interval(NamedTuple):
    low: float
    high: float


def lean(sense: str, examples: Mapping[str, int]) -> float:
    """By how many logits the model may be off for a sense. ``examples`` counts each sense's labels."""
    if not (total := sum(examples.values())):
        return _LEAN_WITHOUT_EXAMPLES
    own = examples.get(sense, 0)
    return _LEAST_LEAN + _LEAN * math.sqrt(1 / (own + 0.5) + 1 / (total - own + 0.5))


class ExpectedCount:
    """The number of a sense's mentions to be expected if the model leans against it, and towards it."""

    __slots__ = "_factor", "high", "low"

    def __init__(self, lean: float) -> None:
        self._factor = math.exp(lean)
        self.low = self.high = 0.0

    @classmethod
    def joined(cls, parts: Iterable[ExpectedCount]) -> ExpectedCount:
        total = cls(0)
        for part in parts:
            total.low, total.high = total.low + part.low, total.high + part.high
        return total

    def add(self, probability: float) -> None:
        probability = min(max(probability, _LEAST_DOUBT), 1 - _LEAST_DOUBT)
        odds = probability / (1 - probability)
        self.low += odds / (odds + self._factor)
        self.high += odds / (odds + 1 / self._factor)

    def interval(self, count: int, total: int) -> Interval:
        """For a sense that was the answer for ``count`` of ``total`` mentions."""
        share, chance = count / total, wilson(count, total)
        below = math.hypot(max(0, share - self.low / total), share - chance.low)
        above = math.hypot(max(0, self.high / total - share), chance.high - share)
        return Interval(max(0.0, share - below), min(1.0, share + above))


def wilson(count: int, total: int) -> Interval:
    """Wilson's score interval. scipy's binomtest would also run a test, for each of very many rows."""
    centre = (count + Z_95**2 / 2) / (total + Z_95**2)
    half = Z_95 * math.sqrt(count * (total - count) / total + Z_95**2 / 4) / (total + Z_95**2)
    return Interval(centre - half, centre + half)
