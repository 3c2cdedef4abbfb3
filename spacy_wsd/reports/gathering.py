"""What a report says of each word, gathered in one pass: exact counts, and samples of a bounded size."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import PurePath
from typing import Any, NamedTuple

from ..cooccurrence.mentions import WordMention
from ..cooccurrence.settings import LIGHT_WORDS
from ..learners.graph import Example
from ..model.core import Model
from ..parsing.chunks import batches, sentence_around
from ..records import Answer, Record
from ..training.placement import with_spans
from ..training.sample import rank

DOUBTFUL_BELOW = 0.6
LINES = 400
_LINES_PER_LISTED_SENSE = 100  # the dictionary's thousands of senses are all sampled until the end
_LINES_PER_LIST = 20
_CONTEXT_CHARS = 60
_ONE_SIDED = 0.9  # a word whose commonest sense has more than this share is hardly ambiguous here
_LOCATED_CHARS = 100_000


class Context(NamedTuple):
    """A mention in its sentence, which is cut short if it is long."""

    before: str
    word: str
    after: str

    @classmethod
    def of(cls, text: str, start: int, end: int) -> Context:
        low, high = sentence_around(text, start, end)
        before, after = text[low:start], text[end:high].rstrip()
        return cls(
            before if len(before) <= _CONTEXT_CHARS else "…" + before[-_CONTEXT_CHARS:],
            text[start:end][:_CONTEXT_CHARS],
            after if len(after) <= _CONTEXT_CHARS else after[:_CONTEXT_CHARS] + "…",
        )

    def example(self) -> Example:
        return Example("".join(self), len(self.before), len(self.before) + len(self.word))


class Line(NamedTuple):
    context: Context
    sense: str | None
    scores: tuple[tuple[str, float], ...]
    """The two best candidates."""
    novel: bool
    gold: str | None
    origin: str
    """Without the folder, which is no business of the report's readers."""


class Lowest:
    """The lines with the lowest keys, one for each key. With hashes for keys, that is a fair sample."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._keys: list[Any] = []
        self.lines: list[Line] = []

    def offer(self, key: Any, make: Callable[[], Line]) -> None:
        place = bisect_left(self._keys, key)
        if place < self._size and self._keys[place : place + 1] != [key]:
            self._keys.insert(place, key)
            self.lines.insert(place, make())
            del self._keys[self._size :], self.lines[self._size :]


class Findings:
    """Of one word."""

    def __init__(self) -> None:
        self.counts: Counter[str | None] = Counter()
        self.answers: dict[str | None, Answer] = {}
        """One for each sense, which describes it."""
        self.is_marked = False
        self.n_novel = self.n_unsure = 0
        self.confusion: Counter[tuple[str, str | None]] = Counter()
        """By gold sense and answer."""
        self.knows_gold = False
        """Whether any gold label is a sense of the word: a column called 分類 may hold something else."""
        self.samples: dict[str | None, Lowest] = {}
        self.unsure, self.novel, self.mistakes = (Lowest(_LINES_PER_LIST) for _ in range(3))

    def add(self, mention: WordMention) -> None:
        answer, record = mention.answer, mention.record
        context = Context.of(mention.text, answer.start, answer.end)
        gold = self._gold(answer, record.senses) if record.span and record.senses else None
        key = rank(context.example())

        def line() -> Line:
            origin = PurePath(record.origin).name
            return Line(context, answer.sense, answer.scores[:2], answer.novel, gold, origin)

        self.counts[answer.sense] += 1
        if answer.sense not in self.answers:
            self.answers[answer.sense] = answer
            self.samples[answer.sense] = Lowest(LINES if answer.own else _LINES_PER_LISTED_SENSE)
        self.is_marked |= bool(record.span)
        self.samples[answer.sense].offer(key, line)
        if answer.novel:
            self.n_novel += 1
            self.novel.offer(key, line)
        elif answer.score < DOUBTFUL_BELOW:
            self.n_unsure += 1
            self.unsure.offer((round(answer.score, 3), key), line)
        if gold and gold != answer.sense:
            self.mistakes.offer(key, line)

    def _gold(self, answer: Answer, acceptable: tuple[str, ...]) -> str:
        gold = answer.sense if answer.sense and answer.sense in acceptable else acceptable[0]
        self.confusion[gold, answer.sense] += 1
        self.knows_gold |= any(sense in acceptable for sense, _ in answer.scores)
        return gold

    @property
    def n_right(self) -> int:
        return sum(count for (gold, answer), count in self.confusion.items() if gold == answer)

    @property
    def n_wrong(self) -> int:
        return self.confusion.total() - self.n_right

    @property
    def is_own(self) -> bool:
        return next(iter(self.answers.values())).own

    @property
    def is_ambiguous(self) -> bool:
        return max(self.counts.values()) <= _ONE_SIDED * self.counts.total()


def by_interest(found: Mapping[str, Findings], *, are_chosen: bool) -> list[str]:
    """Own terms, marked words, and then words that are ambiguous in this text, each by frequency."""

    def interest(word: str) -> tuple[bool, bool, bool, int, str]:
        own = found[word]
        is_dull = not (are_chosen or own.is_own or own.is_marked) and (
            word in LIGHT_WORDS or not own.is_ambiguous
        )
        return not own.is_own, not own.is_marked, is_dull, -own.counts.total(), word

    return sorted(found, key=interest)


def with_gold_placed(records: Iterable[Record], model: Model) -> Iterator[Record]:
    """A labelled row of a sheet names its term without marking it."""
    for batch in batches(records, lambda record: len(record.text), _LOCATED_CHARS):
        yield from with_spans(batch, model)
