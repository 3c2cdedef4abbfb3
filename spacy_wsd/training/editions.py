"""Carrying what the bundled model has learned over to another edition of JMdict."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from ..inventory.entries import Entry, Sense
from ..inventory.jmdict import JMdict
from ..inventory.listed import ListedInventory
from ..learners.graph import dump_graphs
from ..model.core import Model
from ..model.term import TermSense

_SAME_SENSE = 0.5  # the share of the words of two glosses that both have


def for_edition(bundled: Model, entries: Mapping[int, Entry]) -> Model:
    """The model with these entries as its inventory, and their ids for the senses that they still have.

    A learned sense that they lack keeps its own id and gloss, so no id ever takes another's meaning.
    """
    glosses: dict[str, str | None] = {}
    renamed: dict[str, str] = {}
    learned = {sense.id for term in bundled.terms.values() for sense in term.senses}
    for old in set(filter(None, map(JMdict().entry_of, learned))):
        glosses.update({sense.id: sense.gloss for sense in old.senses})
        if new := entries.get(int(re.split("[:.]", old.senses[0].id)[1])):
            renamed.update(same_senses(old.senses, new.senses))

    def carried(sense: TermSense) -> TermSense:
        if sense.id in renamed:
            return sense._replace(id=renamed[sense.id])
        return sense._replace(gloss=sense.gloss or glosses.get(sense.id))

    inventory = ListedInventory.of("jmdict", entries.values())
    terms = {
        name: replace(term, senses=tuple(map(carried, term.senses)))
        for name, term in bundled.terms.items()
        if inventory.lookup(name) or any(sense.id in renamed for sense in term.senses)
    }
    graphs = {
        name: replace(
            graph, examples=[e._replace(sense=renamed.get(e.sense or "", e.sense)) for e in graph.examples]
        )
        for name, graph in bundled.graphs.items()
        if name in terms
    }
    return replace(bundled, terms=terms, store=dump_graphs(graphs), inventory=inventory)


def same_senses(old: Sequence[Sense], new: Sequence[Sense]) -> Iterator[tuple[str, str]]:
    """The ids of each sense in two editions of an entry: one to one, the likest glosses first."""
    pairs = [(_overlap(one, other), one.id, other.id) for one, other in product(old, new)]
    taken: set[str] = set()
    for overlap, *ids in sorted(pairs, key=lambda pair: -pair[0]):
        if (overlap >= _SAME_SENSE or len(pairs) == 1) and taken.isdisjoint(ids):
            taken.update(ids)
            yield ids[0], ids[1]


def _overlap(one: Sense, other: Sense) -> float:
    first, second = (set(re.findall(r"\w+", (sense.gloss or "").lower())) - {"to"} for sense in (one, other))
    return len(first & second) / max(1, len(first | second))
