"""An inventory that is saved with its model."""

import json
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Literal

from pydantic import TypeAdapter

from ..errors import damaged
from .entries import Entry, Form, Sense

Kind = Literal["jmdict", "wordnet", "table"]

_dumps = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_Forms = tuple[Form, ...]
_load_entry = TypeAdapter(tuple[_Forms, _Forms, list[int]], config={"allow_inf_nan": False}).validate_json
_load_sense = TypeAdapter(Sense).validate_json


@dataclass(frozen=True, repr=False)
class ListedInventory:
    """It stays in its stored form, lists of strings, so that a large one loads fast and takes little room."""

    kind: Kind
    entries: list[str]
    senses: list[str]
    """As JSON. An entry names its senses by position, since many words share a WordNet synset."""
    by_form: list[str]
    by_id: list[str]
    """Sorted lines of a key, a tab and the position of an entry."""
    phrases: list[str]

    @classmethod
    def of(cls, kind: Kind, entries: Iterable[Entry], phrases: Iterable[str] = ()) -> ListedInventory:
        """``phrases`` are forms that run over several words, beside those of the expressions."""
        stored, by_form, by_id, phrases = [], [], [], set(phrases)
        senses: dict[Sense, int] = {}
        for n, entry in enumerate(entries):
            positions = [senses.setdefault(sense, len(senses)) for sense in entry.senses]
            stored.append(_dumps([entry.spellings, entry.readings, positions]))
            forms = {form.text for form in entry.spellings + entry.readings}
            by_form += [f"{form}\t{n}" for form in forms]
            if kind != "table":  # whose ids, such as 1 and 2, mean something only beside their word
                by_id += [f"{sense.id}\t{n}" for sense in entry.senses]
            if any("expression" in sense.parts for sense in entry.senses):
                phrases |= forms
        return cls(kind, stored, list(map(_dumps, senses)), sorted(by_form), sorted(by_id), sorted(phrases))

    def lookup(self, form: str) -> list[Entry]:
        return self._entries(self.by_form, form)

    def entry_of(self, sense: str) -> Entry | None:
        entry = next(iter(self._entries(self.by_id, sense, most=1)), None)
        if entry and self.kind == "wordnet":  # a synset belongs to no one word
            return Entry((), (), tuple(own for own in entry.senses if own.id == sense))
        return entry

    def expressions(self) -> frozenset[str]:
        return self._expressions

    @cached_property
    def _expressions(self) -> frozenset[str]:
        return frozenset(self.phrases)

    def _entries(self, index: list[str], key: str, most: int | None = None) -> list[Entry]:
        try:
            return [self._entry(n) for n in sorted(islice(_positions(index, key), most))]
        except (LookupError, ValueError) as error:
            raise damaged("The model's inventory", error) from error

    def _entry(self, position: int) -> Entry:
        spellings, readings, senses = _load_entry(self.entries[position])
        if not senses:
            raise ValueError("an entry has no sense")
        return Entry(spellings, readings, tuple(_load_sense(self.senses[n]) for n in senses))


def _positions(index: list[str], key: str) -> Iterator[int]:
    for line in index[bisect_left(index, f"{key}\t") : bisect_left(index, f"{key}\n")]:
        found, _, position = line.rpartition("\t")
        if found == key:
            yield int(position)
