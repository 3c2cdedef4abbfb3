"""Everything that the experiments fit and answer, parsed once."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..evaluation.gold import gold_records
from ..features.views import Features, Views
from ..finding.occurrences import Occurrence
from ..formats.inputs import Source, records_of, shared_column
from ..formats.labels import check_labelled
from ..learners.graph import Example
from ..model.core import Model
from ..model.term import Term
from ..parsing.tokens import Tokens
from ..progress import Monitor
from ..records import Record
from ..training.changes import describe
from ..training.observed import Observed, observe
from ..training.placement import locate
from ..training.sample import example_of, observe_leads, rank, sample

logger = logging.getLogger(__name__)


class BothViews(Views):
    """The paper's features and the rich ones from one parse. The paper's slots come first."""

    def __call__(self, tokens: Tokens, occurrences: Sequence[Occurrence]) -> Features:
        paper, rich = (Views(rich, thesaurus=self.thesaurus)(tokens, occurrences) for rich in (False, True))
        keys, values = np.hstack([paper.keys, rich.keys]), np.hstack([paper.values, rich.values])
        return rich._replace(keys=keys, values=values)

    def only(self, features: Features, *, rich: bool) -> Features:
        """The topic is always the rich one. It serves the mark for new senses, which no trial reads."""
        slots = slice(self._paper_slots, None) if rich else slice(self._paper_slots)
        dense = features.dense if rich else features.dense[:, :0]
        return Features(features.keys[:, slots], features.values[:, slots], dense, features.topic)

    @cached_property
    def _paper_slots(self) -> int:
        """Every occurrence has the same number, so any word will tell."""
        (seen,) = observe("語", [Example("語", 0, 1)], Views(rich=False))
        return seen.features.keys.shape[1]


class HeldOutExamples(NamedTuple):
    """One word's test examples."""

    items: list[int]
    """Their places in ``Material.gold``."""
    features: Features


@dataclass(frozen=True)
class Material:
    views: BothViews
    labelled: dict[str, Observed]
    unlabelled: dict[str, dict[str, list[Observed]]]
    """By source, then by word."""
    gold: list[Record]
    questions: dict[str, HeldOutExamples]
    """Gold that is not among them counts as wrong."""


def read_material(
    train: Source,
    test: Source,
    sources: Mapping[str, Source],
    *,
    views: BothViews,
    cap: int,
    column: str | None = None,
    monitor: Monitor,
) -> Material:
    """Each source gives a word up to ``cap`` unlabelled examples, none from a sentence that tests it."""
    column = shared_column(column, train, test, *sources.values())
    streams = {name: records_of(source, labelled=False, column=column) for name, source in sources.items()}
    gold = gold_records(list(records_of(test, labelled=True, column=column)))
    labelled = _labelled(train, column, views, monitor)
    model = Model(
        terms={name: describe(Model(), name, Term(()), seen, {}) for name, seen in labelled.items()}
    )
    gold = locate(gold, model)
    questions = _questions(gold, labelled, views, monitor)
    labelled = {name: labelled[name] for name in questions}
    tested = {
        name: {example_of(gold[n]).text.strip() for n in items} for name, (items, _) in questions.items()
    }
    if repeated := sum(e.text.strip() in tested[name] for name in tested for e in labelled[name].examples):
        logger.warning("Training examples whose sentence also tests their word: %d.", repeated)
    unlabelled: dict[str, dict[str, list[Observed]]] = {}
    for source, records in streams.items():
        leads = sample(monitor.progress(records, "Searching"), model.terms, model.finder, cap=cap)
        found = unlabelled[source] = {}
        for name in monitor.progress(labelled, "Parsing"):
            fresh = [lead for lead in leads.get(name, ()) if lead.text.strip() not in tested[name]]
            taken = {example.place for example in labelled[name].examples}
            found[name] = observe_leads(name, fresh, views, model.finder, room=cap, taken=taken)
        if not any(part.examples for parts in found.values() for part in parts):
            logger.warning("%s has no new example of any word, so it changes nothing.", source)
    return Material(views, labelled, unlabelled, gold, questions)


def _labelled(train: Source, column: str | None, views: Views, monitor: Monitor) -> dict[str, Observed]:
    examples: dict[str, dict[tuple[str, int], Example]] = defaultdict(dict)
    for record in check_labelled(locate(records_of(train, labelled=True, column=column), Model())):
        example = example_of(record)
        examples[record.lemma or ""][example.place] = example
    parts = {
        name: list(observe(name, sorted(examples[name].values(), key=rank), views))
        for name in monitor.progress(sorted(examples), "Parsing")
    }
    return {name: Observed.join(own) for name, own in parts.items() if own}


def _questions(
    gold: Sequence[Record], labelled: Mapping[str, Observed], views: Views, monitor: Monitor
) -> dict[str, HeldOutExamples]:
    examples: dict[str, list[Example]] = defaultdict(list)
    for n, record in enumerate(gold):
        if record.lemma and record.lemma in labelled and record.span and not record.error:
            # The origin carries the item's number through the parse, which may drop examples.
            examples[record.lemma].append(example_of(record)._replace(sense=None, origin=str(n)))
    questions = {}
    for name in monitor.progress(sorted(examples), "Parsing"):
        if parts := list(observe(name, examples[name], views)):
            seen = Observed.join(parts)
            questions[name] = HeldOutExamples(
                [int(example.origin) for example in seen.examples], seen.features
            )
    asked = {n for items, _ in questions.values() for n in items}
    for record in (record for n, record in enumerate(gold) if n not in asked):
        reason = record.error or "marks no word that has training examples"
        logger.warning("%s: %s. It counts as wrong.", record.origin, reason)
    if len(asked) < 2:
        raise InputError(
            "Fewer than two test examples are of words that have training examples. "
            "Give both files the same terms."
        )
    return questions
