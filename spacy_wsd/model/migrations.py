"""Opening models that earlier releases stored. Each step takes a header to the next format."""

import logging
import re
import zlib
from collections.abc import Callable, Iterator
from math import prod
from typing import Any, NamedTuple

import numpy as np
from pydantic import TypeAdapter

from ..inventory.cues import describing
from ..inventory.editions import with_keys
from ..inventory.entries import Entry, Form, Sense
from ..inventory.packing import compile_inventory
from ..learners.graph import dump_graphs, load_graphs
from .array_pool import ArrayPool
from .knowledge import DATA, bundled_jmdict, bundled_knowledge

logger = logging.getLogger(__name__)

_MANY_ENTRIES = 20_000


class Stored(NamedTuple):
    header: dict[str, Any]
    pool: bytes
    store: bytes | None


def migrated(stored: Stored) -> Stored:
    """Raises what a damaged model would."""
    while step := _STEPS.get(stored.header["format"]):
        stored = step(stored)
    return stored


def _from_format_1(stored: Stored) -> Stored:
    """Values get names, an inventory is compiled, and a dictionary keeps only the user's own changes."""
    old, store = stored.header, stored.store
    inventory, vectors, terms = old["inventory"], old["vectors"], old["terms"]
    pool = ArrayPool(stored.pool)
    if inventory == "jmdict" or (inventory and inventory["kind"] == "jmdict"):
        bundled = set(map(int, (DATA / "format-1-words.txt").read_text("ascii").split()))
        terms = {name: term for name, term in terms.items() if _is_users(term, stored.pool, bundled)}
        store = store and dump_graphs(
            {name: graph for name, graph in load_graphs(store).items() if name in terms}
        )
    if isinstance(inventory, dict):
        if len(inventory["entries"]) > _MANY_ENTRIES:
            logger.warning(
                "This model's dictionary is converted from format 1 each time it is opened, which is slow. "
                "To convert it for good, run `spacy-wsd rebuild` on it."
            )
        arrays = compile_inventory(inventory["kind"], _entries(inventory)).arrays
        inventory = {"kind": inventory["kind"], "arrays": pool.places(arrays)}
    header = {
        **old,
        "format": 2,
        "settings": {name: value for name, value in old["settings"].items() if name != "cascade"},
        "inventory": inventory,
        "vectors": vectors and {"words": vectors[0], "matrix": _place(*vectors[1])},
        "terms": {name: _term(*term) for name, term in terms.items()},
    }
    return Stored(header, pool.getvalue(), store)


def _place(dtype: str, offset: int, *shape: int) -> dict[str, Any]:
    return {"dtype": dtype, "offset": offset, "shape": shape}


def _term(senses: list[list], forms: dict, readings: dict, arrays: dict[str, list]) -> dict[str, Any]:
    names = "id", "gloss", "paraphrase", "share", "examples"
    return {
        "senses": [dict(zip(names, sense, strict=True)) for sense in senses],
        "forms": forms,
        "readings": readings,
        # The encoder's second opinion on a dictionary word is now the bundled model's.
        "arrays": {name: _place(*place) for name, place in arrays.items() if not name.startswith("second")},
    }


def _is_users(term: list, pool: bytes, bundled: set[int]) -> bool:
    """Format 1 copied every bundled word into the model. ``bundled`` has the checksums of their arrays."""
    _, forms, _, arrays = term
    data = (pool[at : at + np.dtype(dtype).itemsize * prod(shape)] for dtype, at, *shape in arrays.values())
    return bool(forms) or (bool(arrays) and zlib.crc32(b"".join(data)) not in bundled)


def _entries(inventory: dict[str, Any]) -> Iterator[Entry]:
    read_entry = TypeAdapter(tuple[tuple[Form, ...], tuple[Form, ...], list[int]]).validate_json
    senses = list(map(TypeAdapter(Sense).validate_json, inventory["senses"]))
    senses = [sense._replace(cues=describing(sense.cues)) for sense in senses]
    entries = (
        Entry(spellings, readings, tuple(senses[n] for n in own))
        for spellings, readings, own in map(read_entry, inventory["entries"])
    )
    if inventory["kind"] != "jmdict":
        return entries
    numbered = (entry._replace(number=int(re.split("[:.]", entry.senses[0].id)[1])) for entry in entries)
    return with_keys(numbered, bundled_jmdict(), bundled_knowledge().lexicon)


_STEPS: dict[int, Callable[[Stored], Stored]] = {1: _from_format_1}
