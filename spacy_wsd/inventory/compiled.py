"""An inventory of senses as flat arrays, so that it loads at once and no word needs a query."""

from functools import cached_property
from typing import Any, Literal

import numpy as np

from .columns import Arrays, Strings, bounds_of, positions_in, section
from .cues import CueTable
from .entries import MARKS, PARTS, Entry, Form, Sense
from .hashes import string_hashes, text_hash

type InventoryKind = Literal["jmdict", "wordnet", "table"]

READING, IRREGULAR, HIDDEN = 1, 2, 4
"""The flags of a form."""
NO_READING = 2**16
SEPARATOR = "\x1f"

_OF_ENTRY = "numbers", "headwords", "form_counts", "sense_counts", "variant_counts"
_OF_FORM = "forms", "form_limits", "priorities", "flags"
_OF_SENSE = (
    "ids",
    "glosses",
    "paraphrases",
    "sense_limits",
    "parts",
    "marks",
    "examples",
    "keys",
    "sense_notes",
)
_OF_VARIANT = "variant_forms", "variant_readings", "variant_barred"
_STRINGS = "headwords", "forms", "form_limits", "ids", "glosses", "paraphrases", "sense_limits", "notes"
_BYTES = *_STRINGS, "priorities", "flags", "marks", "cues.vocabulary", "cues.kinds"


class Inventory:
    """Entries, forms, senses and variants are each numbered through the whole inventory.

    A variant is a form with one of its readings.
    """

    def __init__(self, kind: InventoryKind, arrays: Arrays) -> None:
        self.kind = kind
        self.arrays = arrays
        self._strings = {name: Strings(arrays[name]) for name in _STRINGS}
        self.headwords, self.forms = self._strings["headwords"], self._strings["forms"]
        self.ids, self.glosses = self._strings["ids"], self._strings["glosses"]
        self.paraphrases = self._strings["paraphrases"]
        self.form_bounds = bounds_of(arrays["form_counts"])
        self.sense_bounds = bounds_of(arrays["sense_counts"])
        self.cues = CueTable(section(arrays, "cues"))

    def __reduce__(self) -> tuple[Any, ...]:
        return Inventory, (self.kind, self.arrays)

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return len(self.sense_bounds) - 1

    def lookup(self, form: str) -> list[Entry]:
        """The entries that have exactly this spelling or reading."""
        return list(map(self.entry, self.rows_with(form)))

    def rows_with(self, form: str) -> list[int]:
        """The positions of the entries that `lookup` gives."""
        hashes, forms = self._by_form
        key = np.uint64(text_hash(form))
        alike = forms[hashes.searchsorted(key) : hashes.searchsorted(key, "right")]
        same = alike[[text == form for text in self.forms.take(alike)]]
        return np.unique(self.form_bounds.searchsorted(same, "right") - 1).tolist()

    def entry_of(self, sense: str) -> Entry | None:
        """The entry that holds a sense id. A table's ids mean something only beside their word."""
        if (row := self.sense_row(sense)) < 0:
            return None
        if self.kind == "wordnet":  # a synset belongs to no one word
            return Entry((), (), (self.sense(row),))
        return self.entry_holding(row)

    def entry_holding(self, sense_row: int) -> Entry:
        return self.entry(int(self.sense_bounds.searchsorted(sense_row, "right")) - 1)

    def sense_row(self, sense: str) -> int:
        """The position of a sense id, or -1."""
        hashes, rows = self._by_id
        found = int(positions_in(hashes, np.array([text_hash(sense)], np.uint64))[0])
        return (
            int(rows[found]) if self.kind != "table" and found >= 0 and self.ids[rows[found]] == sense else -1
        )

    def entry(self, row: int) -> Entry:
        forms = range(*self.form_bounds[row : row + 2])
        flags = self.arrays["flags"]
        return Entry(
            spellings=tuple(self._form(n) for n in forms if not flags[n] & READING),
            readings=tuple(self._form(n) for n in forms if flags[n] & READING),
            senses=tuple(map(self.sense, range(*self.sense_bounds[row : row + 2]))),
            number=int(self.arrays["numbers"][row]),
        )

    def sense(self, row: int) -> Sense:
        parts, marks = int(self.arrays["parts"][row]), int(self.arrays["marks"][row])
        grammar, usage = self.arrays["sense_notes"][row].tolist()
        return Sense(
            id=self.ids[row],
            gloss=self.glosses[row] or None,
            paraphrase=self.paraphrases[row] or None,
            parts=tuple(part for n, part in enumerate(PARTS) if parts >> n & 1),
            marks=tuple(mark for n, mark in enumerate(MARKS) if marks >> n & 1),
            only=self._list("sense_limits", row),
            cues=self.cues[row],
            examples=int(self.arrays["examples"][row]),
            grammar=self._list("notes", grammar),
            usage=self._list("notes", usage),
            key=int(self.arrays["keys"][row]),
        )

    def _form(self, row: int) -> Form:
        flags = int(self.arrays["flags"][row])
        return Form(
            text=self.forms[row],
            priority=int(self.arrays["priorities"][row]) / 100,
            irregular=bool(flags & IRREGULAR),
            hidden=bool(flags & HIDDEN),
            only=self._list("form_limits", row),
        )

    def _list(self, name: str, row: int) -> tuple[str, ...]:
        return tuple(filter(None, self._strings[name][row].split(SEPARATOR)))

    @cached_property
    def form_hashes(self) -> np.ndarray:
        return string_hashes(self.forms)

    @cached_property
    def _by_form(self) -> tuple[np.ndarray, np.ndarray]:
        order = self.form_hashes.argsort()
        return self.form_hashes[order], order

    @cached_property
    def _by_id(self) -> tuple[np.ndarray, np.ndarray]:
        hashes = string_hashes(self.ids)
        order = hashes.argsort(kind="stable")
        return hashes[order], order

    def check(self) -> None:
        """Raise ValueError unless the arrays fit together, so that damage shows now and not at some text."""
        arrays = self.arrays
        for name, array in arrays.items():
            rest = (2,) if name == "sense_notes" else ()
            if array.dtype != (np.uint8 if name in _BYTES else np.uint32) or array.shape[1:] != rest:
                raise ValueError(f"its inventory's {name} has the wrong type or shape")
        sizes = {
            _OF_ENTRY: len(self),
            _OF_FORM: self.form_bounds[-1],
            _OF_SENSE: self.sense_bounds[-1],
            _OF_VARIANT: arrays["variant_counts"].sum(),
        }
        for names, size in sizes.items():
            if any(len(self._strings.get(name, arrays[name])) != size for name in names):
                raise ValueError("the parts of its inventory differ in length")
        forms = np.repeat(arrays["form_counts"], arrays["variant_counts"])
        readings = arrays["variant_readings"]
        if not (
            len(self) > 0
            and arrays["sense_counts"].all()
            and arrays["form_counts"].all()
            and (arrays["variant_forms"] < forms).all()
            and ((readings < forms) | (readings == NO_READING)).all()
            and (arrays["sense_notes"] < len(self._strings["notes"])).all()
            and self.cues.is_sound(len(self.ids))
        ):
            raise ValueError("its inventory refers to something that it lacks")
