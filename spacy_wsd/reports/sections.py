"""One word's findings, arranged as the page shows them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from ..cooccurrence.relations import LOOSE_RELATIONS
from ..cooccurrence.senses import Collocate, SenseTable
from ..inventory.entries import Inventory
from ..inventory.jmdict import JMdict
from ..tagging.tagger import Tagger
from .gathering import LINES, Findings, Line
from .picture import MAX_NODES, Picture, input_picture, stored_picture

COLOURS = 9
"""So many senses of a word have a colour and collocates; the rarer ones are grey."""
_RELATIONS = 5
_COLLOCATES = 6
_COMMON = 100  # a sense that is this frequent can do without the collocates that it met once
_CONFUSED_SENSES = 12
_LABEL_CHARS = 26


class Legend(NamedTuple):
    """How a sense is shown."""

    number: int
    label: str
    meaning: str
    frequency: int

    @property
    def colour(self) -> str:
        return f"c{self.number}" if self.number < COLOURS else "grey"


class Confusion(NamedTuple):
    senses: list[str | None]
    cells: Counter[tuple[str, str | None]]
    n_hidden: int
    """Items of rarer senses, for which the table has no room."""


@dataclass(frozen=True)
class Section:
    word: str
    found: Findings
    senses: list[str | None]
    """Those that were found, most frequent first, and then the rest of an own term's."""
    legends: dict[str | None, Legend]
    """For these, and for any other sense that the page names."""
    collocates: dict[str | None, dict[str, list[Collocate]]]
    lines: list[Line]
    picture: Picture | None
    confusion: Confusion | None

    @property
    def is_sampled(self) -> bool:
        return len(self.lines) < self.found.counts.total()


def make_section(word: str, found: Findings, table: SenseTable, tagger: Tagger) -> Section:
    model, term = tagger.model, next(iter(found.answers.values())).lemma
    glosses = {sense.id: sense.gloss for sense in model.terms[term].senses} if found.is_own else {}
    counted = [sense.id for sense in table.senses(word)]
    senses = list(dict.fromkeys([*counted, *glosses]))
    samples = [found.samples[sense].lines for sense in counted]
    lines = _in_turn(samples, LINES)
    if found.is_own and model.store and term in model.graphs:
        picture = stored_picture(tagger, term, model.graphs[term])
    else:
        picture = input_picture(model, word, _in_turn(samples[:COLOURS], MAX_NODES))
    named = chain(
        senses,
        (gold for gold, _ in found.confusion),
        (node.sense for node in (picture.nodes if picture else ())),
        (sense for line in (*lines, *found.unsure.lines, *found.novel.lines) for sense, _ in line.scores),
    )
    return Section(
        word,
        found,
        senses,
        _legends(word, dict.fromkeys(named), found, glosses, model.inventory or JMdict()),
        {sense: _collocates(table, word, sense, found.counts[sense]) for sense in counted[:COLOURS]},
        lines,
        picture,
        _confusion(found.confusion, senses) if found.knows_gold else None,
    )


def _in_turn(samples: list[list[Line]], limit: int) -> list[Line]:
    """One from each sense in turn, so that a rare sense is seen too. The start of a fair sample is fair."""
    return list(islice(filter(None, chain.from_iterable(zip_longest(*samples))), limit))


def _collocates(
    table: SenseTable, word: str, sense: str | None, frequency: int
) -> dict[str, list[Collocate]]:
    groups = table.collocates(word, sense, top=_COLLOCATES, min_together=1 + (frequency >= _COMMON))
    return dict(sorted(islice(groups.items(), _RELATIONS), key=lambda group: group[0] in LOOSE_RELATIONS))


def _confusion(cells: Counter[tuple[str, str | None]], order: list[str | None]) -> Confusion:
    uses = Counter(dict.fromkeys(order, 0))
    for (gold, answer), count in cells.items():
        uses.update({gold: count})
        uses.update({answer: count})
    common = dict((+uses).most_common(_CONFUSED_SENSES))
    hidden = sum(count for pair, count in cells.items() if not common.keys() >= set(pair))
    return Confusion([sense for sense in uses if sense in common], cells, hidden)


def _legends(
    word: str,
    senses: Iterable[str | None],
    found: Findings,
    glosses: dict[str, str | None],
    inventory: Inventory,
) -> dict[str | None, Legend]:
    legends: dict[str | None, Legend] = {}
    taken: set[str] = set()
    for number, sense in enumerate(senses):
        labels, meaning = _names(word, sense, inventory, glosses.get(sense or ""))
        if (answer := found.answers.get(sense)) and answer.paraphrase and answer.paraphrase not in meaning:
            meaning = f"{answer.paraphrase}　{meaning}"
        taken.add(label := next((one for one in labels if one not in taken), f"{labels[0]} ({number + 1})"))
        legends[sense] = Legend(number, label, meaning, found.counts[sense])
    return legends


def _names(
    word: str, sense: str | None, inventory: Inventory, own_gloss: str | None
) -> tuple[list[str], str]:
    """Short labels to choose from, and a description. A dictionary's id would tell a reader nothing."""
    if sense is None:
        return ["no answer"], "withheld by the threshold"
    if not (entry := inventory.entry_of(sense)):
        return [_short(sense)], own_gloss or sense * (len(sense) > _LABEL_CHARS)
    listed = next(other for other in entry.senses if other.id == sense)
    gloss = own_gloss or listed.gloss or listed.paraphrase or sense
    labels = [part if len(part) <= _LABEL_CHARS else part.split(" (")[0] for part in gloss.split("; ")]
    if (forms := [form.text for form in (*entry.spellings, *entry.readings)]) and word not in forms:
        labels.insert(0, entry.headword)
    return list(map(_short, labels)), f"{gloss} [{sense}]"


def _short(label: str) -> str:
    return label if len(label) <= _LABEL_CHARS else label[: _LABEL_CHARS - 1] + "…"
