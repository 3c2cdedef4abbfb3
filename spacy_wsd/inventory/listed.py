"""An inventory that is held in memory and saved with its model."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from .entries import Entry, Form, Sense


class ListedInventory:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = list(entries)
        self._by_form: dict[str, list[Entry]] = defaultdict(list)
        self._by_sense = {sense.id: entry for entry in reversed(self.entries) for sense in entry.senses}
        self._expressions: set[str] = set()
        for entry in self.entries:
            forms = {form.text for form in entry.spellings + entry.readings}
            for form in forms:
                self._by_form[form].append(entry)
            if any("expression" in sense.parts for sense in entry.senses):
                self._expressions |= forms

    def lookup(self, form: str) -> list[Entry]:
        return self._by_form.get(form, [])

    def entry_of(self, sense: str) -> Entry | None:
        return self._by_sense.get(sense)

    def expressions(self) -> set[str]:
        return self._expressions

    @classmethod
    def from_json(cls, entries: list[Any]) -> "ListedInventory":
        """From ``entries`` as JSON holds them: lists in place of tuples."""
        return cls(
            Entry(
                tuple(Form(*form) for form in spellings),
                tuple(Form(*form) for form in readings),
                tuple(Sense(id_, gloss, text, *map(tuple, rest)) for id_, gloss, text, *rest in senses),  # type: ignore[arg-type]
            )
            for spellings, readings, senses in entries
        )
