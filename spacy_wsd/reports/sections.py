"""One word's findings, arranged as the page shows them."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from ..cooccurrence.relations import LOOSE_RELATIONS
from ..cooccurrence.senses import Collocate, SenseTable
from ..counting.groups import Group
from ..counting.tally import SenseCount, WordTally
from ..model.knowledge import bundled_jmdict
from ..tagging.tagger import Tagger
from .gathering import LINES, Findings
from .grading import Grades
from .legends import COLOURS, Legend, make_legends
from .lines import Line
from .picture import MAX_NODES, Picture, input_picture, stored_picture

_RELATIONS = 5
_COLLOCATES = 6
_COMMON = 100  # a sense that is this frequent can do without the collocates that it met once
_CONFUSED_SENSES = 12
_GROUPS = 60


class ConfusedSenses(NamedTuple):
    senses: list[str | None]
    n_hidden: int
    """Items of rarer senses, for which the table has no room."""


@dataclass(frozen=True)
class Section:
    name: str
    tally: WordTally
    found: Findings
    grades: Grades | None
    shares: list[SenseCount]
    groups: dict[Group, list[SenseCount]]
    """The shares in each group, or in the largest ones if they are many."""
    legends: dict[str | None, Legend]
    """For every sense that the section names."""
    collocates: dict[str | None, dict[str, list[Collocate]]]
    lines: list[Line]
    picture: Picture | None

    @property
    def anchor(self) -> str:
        """By the word, so that a link still leads to it when the page is made again."""
        return "word-" + re.sub(r"\s", "_", self.name)

    @property
    def total(self) -> int:
        return self.tally.counts.total()

    @property
    def is_sampled(self) -> bool:
        return sum(line.repeats for line in self.lines) < self.total

    @property
    def confusion(self) -> ConfusedSenses:
        cells = self.grades.confusion if self.grades else Counter()
        uses: Counter[str | None] = Counter()
        for (gold, answer), count in cells.items():
            uses[gold] += count
            uses[answer] += count
        common = dict(uses.most_common(_CONFUSED_SENSES))
        hidden = sum(count for pair, count in cells.items() if not common.keys() >= set(pair))
        return ConfusedSenses([sense for sense in self.legends if sense in common], hidden)


@dataclass(frozen=True)
class SectionMaker:
    tagger: Tagger
    table: SenseTable
    training_sentences: bool
    """Whether an own term's picture is of the model's examples, and not of the input's sentences."""

    def __call__(
        self, word: str, name: str, tally: WordTally, found: Findings, grades: Grades | None
    ) -> Section:
        counted = [sense for sense in tally.senses if tally.counts[sense]]
        samples = [found.samples[sense].lines for sense in counted]
        lines, picture = _in_turn(samples, LINES), self._picture(word, tally, samples)
        named = chain(
            tally.senses,
            chain.from_iterable(grades.confusion if grades else ()),
            (node.sense for node in (picture.nodes if picture else ())),
            (sense for line in (*found.unsure.lines, *found.novel.lines) for sense, _ in line.scores),
        )
        largest = set(sorted(tally.groups, key=lambda group: -tally.group_counts(group).total())[:_GROUPS])
        return Section(
            name=name,
            tally=tally,
            found=found,
            grades=grades,
            shares=list(tally.shares()),
            groups={group: list(tally.shares(group)) for group in tally.groups if group and group in largest},
            legends=make_legends(named, tally, self.tagger.model.inventory or bundled_jmdict()),
            collocates={s: self._collocates(word, s, tally.counts[s]) for s in counted[:COLOURS] if s},
            lines=lines,
            picture=picture,
        )

    def _picture(self, word: str, tally: WordTally, samples: list[list[Line]]) -> Picture | None:
        model, term = self.tagger.model, next(iter(tally.descriptions.values())).answer.lemma
        if self.training_sentences and tally.is_own and model.store and term in model.graphs:
            return stored_picture(self.tagger, term, model.graphs[term])
        return input_picture(model, word, _in_turn(samples, MAX_NODES))

    def _collocates(self, word: str, sense: str, frequency: int) -> dict[str, list[Collocate]]:
        groups = self.table.collocates(word, sense, top=_COLLOCATES, min_together=1 + (frequency >= _COMMON))
        return dict(sorted(islice(groups.items(), _RELATIONS), key=lambda group: group[0] in LOOSE_RELATIONS))


def _in_turn(samples: list[list[Line]], limit: int) -> list[Line]:
    """One from each sense in turn, so that a rare sense is seen too. The start of a fair sample is fair."""
    return list(islice(filter(None, chain.from_iterable(zip_longest(*samples))), limit))
