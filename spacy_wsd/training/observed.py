"""Parsing a term's examples, and keeping what fitting needs of the parse."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..features.views import Features, Views
from ..finding.occurrences import Occurrence, marked_as_written, written_span
from ..finding.terms import TermFinder, forms_of_example
from ..learners.graph import Example
from ..parsing.ginza import parsed

ANYWHERE = -1
"""The offsets of an example that stands for every occurrence of the term in its text."""


class Written(NamedTuple):
    forms: set[str]
    reading: str


@dataclass(frozen=True)
class Observed:
    """One term's examples, with a row of features for each."""

    examples: list[Example]
    features: Features
    written: list[Written]

    def take(self, rows: Sequence[int] | np.ndarray) -> Observed:
        return Observed(
            [self.examples[n] for n in rows], self.features.take(rows), [self.written[n] for n in rows]
        )

    @staticmethod
    def join(parts: Sequence[Observed]) -> Observed:
        return Observed(
            [example for part in parts for example in part.examples],
            Features.stack([part.features for part in parts]),
            [written for part in parts for written in part.written],
        )


def observe(
    name: str, examples: Iterable[Example], views: Views, finder: TermFinder | None = None
) -> Iterator[Observed]:
    """A batch at a time, in order. ``finder`` places the examples whose offsets are ``ANYWHERE``."""
    finder = finder and finder.only(name)
    for tokens, batch in parsed(examples, lambda example: example.text):
        found: dict[int, list[Occurrence]] = {}
        if finder and any(example.start == ANYWHERE for _, example in batch):
            for at, _ in finder.find(tokens):
                found.setdefault(int(tokens.doc[at.first]), []).append(at)
        placed: list[tuple[Example, Occurrence]] = []
        for doc, example in batch:
            if example.start == ANYWHERE:
                for at in found.get(doc, ()):
                    start, end = written_span(tokens, at)
                    placed.append((example._replace(start=start, end=end), at))
            elif occurrence := marked_as_written(tokens, doc, example.start, example.end, name):
                placed.append((example, occurrence))
        if placed:
            yield Observed(
                [example for example, _ in placed],
                views(tokens, [at for _, at in placed]),
                [Written(forms_of_example(tokens, at), tokens.reading(at.first)) for _, at in placed],
            )
