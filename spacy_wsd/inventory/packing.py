"""Turning entries into the arrays of an `Inventory`."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from .columns import Arrays, named, pack_strings
from .compiled import HIDDEN, IRREGULAR, NO_READING, READING, SEPARATOR, Inventory, InventoryKind
from .cues import CueTable
from .entries import MARKS, PARTS, Entry, bits

_mask = cache(bits)


def compile_inventory(kind: InventoryKind, entries: Iterable[Entry]) -> Inventory:
    listed = list(entries)
    arrays = {
        "numbers": np.array([entry.number for entry in listed], np.uint32),
        **_form_arrays(listed),
        **_sense_arrays(listed),
        **_variant_arrays(listed),
    }
    return Inventory(kind, arrays)


def _form_arrays(entries: list[Entry]) -> Arrays:
    forms = [
        (form, flag)
        for entry in entries
        for own, flag in ((entry.spellings, 0), (entry.readings, READING))
        for form in own
    ]
    return {
        "form_counts": np.array([len(entry.spellings + entry.readings) for entry in entries], np.uint32),
        "headwords": pack_strings(entry.headword for entry in entries),
        "forms": pack_strings(form.text for form, _ in forms),
        "form_limits": pack_strings(SEPARATOR.join(form.only) for form, _ in forms),
        "priorities": np.array([round(100 * form.priority) for form, _ in forms], np.uint8),
        "flags": np.array(
            [flag | IRREGULAR * f.irregular | HIDDEN * f.hidden for f, flag in forms], np.uint8
        ),
    }


def _sense_arrays(entries: list[Entry]) -> Arrays:
    senses = [sense for entry in entries for sense in entry.senses]
    notes: dict[tuple[str, ...], int] = {}
    numbered = [[notes.setdefault(note, len(notes)) for note in (s.grammar, s.usage)] for s in senses]
    return {
        "sense_counts": np.array([len(entry.senses) for entry in entries], np.uint32),
        "ids": pack_strings(sense.id for sense in senses),
        "glosses": pack_strings(sense.gloss or "" for sense in senses),
        "paraphrases": pack_strings(sense.paraphrase or "" for sense in senses),
        "sense_limits": pack_strings(SEPARATOR.join(sense.only) for sense in senses),
        "parts": np.array([_mask(PARTS, *sense.parts) for sense in senses], np.uint32),
        "marks": np.array([_mask(MARKS, *sense.marks) for sense in senses], np.uint8),
        "examples": np.array([sense.examples for sense in senses], np.uint32),
        "keys": np.array([sense.key for sense in senses], np.uint32),
        "notes": pack_strings(map(SEPARATOR.join, notes)),
        "sense_notes": np.array(numbered, np.uint32).reshape(-1, 2),
        **named("cues", CueTable.pack(sense.cues for sense in senses)),
    }


def _variant_arrays(entries: list[Entry]) -> Arrays:
    """Forms are counted within their entry here, which makes the arrays compress well."""
    variants = [list(_variants(entry)) for entry in entries]
    table = np.array([variant for own in variants for variant in own], np.uint32).reshape(-1, 3)
    return {
        "variant_counts": np.array(list(map(len, variants)), np.uint32),
        "variant_forms": table[:, 0].copy(),
        "variant_readings": table[:, 1].copy(),
        "variant_barred": table[:, 2].copy(),
    }


def _variants(entry: Entry) -> Iterator[tuple[int, int, int]]:
    """Each form with each of its readings, and a mask of the first 32 senses that they cannot mean."""
    forms = entry.spellings + entry.readings
    limited = [(n, sense) for n, sense in enumerate(entry.senses[:32]) if sense.only]
    for n, form in enumerate(forms):
        readings = [form] if n >= len(entry.spellings) else entry.readings_of(form.text) or entry.readings[:1]
        if not readings:
            yield n, NO_READING, 0
        for reading in readings:
            barred = sum(1 << k for k, sense in limited if not entry.allows(sense, form.text, reading.text))
            is_all = barred.bit_count() == len(entry.senses)
            yield n, forms.index(reading, len(entry.spellings)), 0 if is_all else barred
