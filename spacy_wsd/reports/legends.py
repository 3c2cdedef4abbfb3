"""How the page names and colours a word's senses."""

from collections.abc import Iterable
from typing import NamedTuple

from ..counting.tally import WordTally
from ..inventory.compiled import Inventory

COLOURS = 9
"""So many senses of a word have a colour and collocates; the rarer ones are grey."""
_LABEL_CHARS = 26


class Legend(NamedTuple):
    number: int
    label: str | None
    """None for the withheld answers."""
    meaning: str

    @property
    def colour(self) -> str:
        return "none" if self.label is None else f"c{self.number}" if self.number < COLOURS else "grey"


def make_legends(
    senses: Iterable[str | None], tally: WordTally, inventory: Inventory
) -> dict[str | None, Legend]:
    """The senses are numbered in order. There is always a legend for None, which comes last."""
    legends: dict[str | None, Legend] = {}
    taken: set[str] = set()
    for number, sense in enumerate(dict.fromkeys(filter(None, senses))):
        labels, meaning = _names(sense, tally, inventory)
        taken.add(label := next((one for one in labels if one not in taken), f"{labels[0]} ({number + 1})"))
        legends[sense] = Legend(number, label, meaning)
    return legends | {None: Legend(len(legends), None, "")}


def _names(sense: str, tally: WordTally, inventory: Inventory) -> tuple[list[str], str]:
    """Short labels to choose from, and a description. A dictionary's id would tell a reader nothing."""
    answer = tally.descriptions[sense].answer if sense in tally.descriptions else None
    gloss, paraphrase = (answer.gloss, answer.paraphrase) if answer else (tally.glosses.get(sense), None)
    entry = inventory.entry_of(sense)
    if not (listed := entry and next((other for other in entry.senses if other.id == sense), None)):
        return [_short(sense)], gloss or paraphrase or sense * (len(sense) > _LABEL_CHARS)
    paraphrase = paraphrase or listed.paraphrase
    gloss = gloss or listed.gloss or paraphrase or sense
    parts = [part if len(part) <= _LABEL_CHARS else part.split(" (")[0] for part in gloss.split("; ")]
    # A first gloss often fits only one use of the sense, as "aboard" does for 上.
    labels = [_short(label) for label in (paraphrase, *parts) if label]
    return labels, f"{gloss} [{sense}]"


def _short(label: str) -> str:
    return label if len(label) <= _LABEL_CHARS else label[: _LABEL_CHARS - 1] + "…"
