"""The model's answers against the input's labels, scored as `evaluate` scores them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from ..counting.groups import FileNames
from ..evaluation.scores import Item, score_records
from ..parsing.chunks import batches
from ..records import Record
from ..tagging.tagger import Tagger
from ..training.sample import rank
from .gathering import LINES_PER_LIST
from .lines import Context, Line, Lowest

_BATCH_CHARS = 100_000


class Grades:
    """Of one term."""

    def __init__(self) -> None:
        self.confusion: Counter[tuple[str, str | None]] = Counter()
        """By label and answer."""
        self.mistakes = Lowest(LINES_PER_LIST)

    @property
    def right(self) -> int:
        return sum(count for (gold, answer), count in self.confusion.items() if gold == answer)

    @property
    def total(self) -> int:
        return self.confusion.total()


class Grading:
    def __init__(self, tagger: Tagger, files: FileNames) -> None:
        self._tagger = tagger
        self._files = files
        self._terms: dict[str, Grades] = defaultdict(Grades)
        self._knows_a_label = False

    @property
    def terms(self) -> dict[str, Grades]:
        """Empty if no label is a sense of its word: a column called 分類 may hold something else."""
        return dict(self._terms) if self._knows_a_label else {}

    def graded(self, records: Iterable[Record]) -> Iterator[Record]:
        """The same records. Senses that tagging wrote are not labels."""
        for batch in batches(records, lambda record: len(record.text), _BATCH_CHARS):
            if gold := [record for record in batch if record.senses and not record.predicted]:
                for item in score_records(self._tagger, gold).items:
                    self._add(item)
            yield from batch

    def _add(self, item: Item) -> None:
        record, answer = item.record, item.answer
        sense, scores = (answer.sense, answer.scores) if answer else (None, ())
        gold = sense if sense and item.correct else record.senses[0]
        self._knows_a_label |= any(candidate in record.senses for candidate, _ in scores)
        grades = self._terms[record.lemma or ""]
        grades.confusion[gold, sense] += 1
        if not item.correct:
            context = Context.of(record.text, *record.span or (0, 0))
            line = Line(context, sense, scores[:2], self._files.origin(record), gold)
            grades.mistakes.offer(rank(context.example()), lambda: line)
