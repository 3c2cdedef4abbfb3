"""Each sense's count in each group, gathered in one pass."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..cooccurrence.mentions import WordMention
from ..model.core import Model
from ..parsing.chunks import sentence_around
from ..records import Answer
from ..tagging.own_terms import term_options
from .groups import Group, natural_order
from .intervals import ExpectedCount, Interval, lean

_EXAMPLE_CHARS = range(12, 61)
_LONGEST_EXAMPLE = 200


class SenseCount(NamedTuple):
    sense: str | None
    """None for the withheld answers."""
    mentions: int
    share: float
    interval: Interval | None


class Description(NamedTuple):
    """A sense's clearest mention."""

    clarity: tuple[bool, float]
    answer: Answer
    sentence: str


class _GroupTally:
    def __init__(self) -> None:
        self.counts: Counter[str | None] = Counter()
        self.expected: dict[str, ExpectedCount] = {}


class WordTally:
    """Of one word."""

    def __init__(self, model: Model, answer: Answer) -> None:
        term = model.terms[answer.lemma] if answer.own else None
        self.is_own = answer.own
        options = term_options(model, answer.lemma) if term else []
        self.glosses = {option.sense: option.gloss for option in options}
        """Of every sense of an own term, found or not."""
        self._examples = {sense.id: sense.examples for sense in term.senses} if term else {}
        self.counts: Counter[str | None] = Counter()
        self.descriptions: dict[str | None, Description] = {}
        self._groups: dict[Group, _GroupTally] = defaultdict(_GroupTally)

    def add(self, mention: WordMention, group: Group) -> None:
        answer = mention.answer
        self.counts[answer.sense] += 1
        self._groups[group].counts[answer.sense] += 1
        expected = self._groups[group].expected
        for sense, probability in answer.scores:
            if sense not in expected:
                expected[sense] = ExpectedCount(lean(sense, self._examples))
            expected[sense].add(probability)
        low, high = sentence_around(mention.text, answer.start, answer.end)
        clarity = high - low in _EXAMPLE_CHARS, round(answer.score, 2)
        if answer.sense not in self.descriptions or clarity > self.descriptions[answer.sense].clarity:
            low = max(low, answer.start - _LONGEST_EXAMPLE // 2)
            sentence = mention.text[low : min(high, low + _LONGEST_EXAMPLE)].strip()
            self.descriptions[answer.sense] = Description(clarity, answer, sentence)

    @property
    def senses(self) -> list[str | None]:
        """The most frequent first; then an own term's other senses; then None, if an answer was withheld."""
        found = sorted(filter(None, self.counts), key=lambda sense: (-self.counts[sense], sense))
        return [*dict.fromkeys([*found, *self.glosses]), *[None] * (None in self.counts)]

    @property
    def groups(self) -> list[Group]:
        return sorted(self._groups, key=natural_order)

    def group_counts(self, group: Group) -> Counter[str | None]:
        return self._groups[group].counts

    def shares(self, group: Group | None = None) -> Iterator[SenseCount]:
        """For each of ``senses``, in one group or in all together."""
        parts = list(self._groups.values()) if group is None else [self._groups[group]]
        counts = self.counts if group is None else parts[0].counts
        total = counts.total()
        for sense in self.senses:
            expected = ExpectedCount.joined(part.expected[sense] for part in parts if sense in part.expected)
            interval = expected.interval(counts[sense], total) if sense else None
            yield SenseCount(sense, counts[sense], counts[sense] / total, interval)


class MentionTally:
    def __init__(self, model: Model) -> None:
        self._model = model
        self.words: dict[str, WordTally] = {}

    def add(self, mention: WordMention, group: Group = ()) -> None:
        if mention.word not in self.words:
            self.words[mention.word] = WordTally(self._model, mention.answer)
        self.words[mention.word].add(mention, group)
