"""The stored form of a model: one zip file of JSON and raw arrays. Reading it runs no code."""

import io
import json
import math
import zipfile
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveInt

from ..errors import ModelError, damaged
from ..features.dense import WordVectors
from ..features.views import Features
from ..inventory.compiled import Inventory, InventoryKind
from .array_pool import ArrayPlace, ArrayPool
from .core import Model
from .knowledge import BundledJMdict, bundled_jmdict
from .migrations import Stored, migrated
from .settings import Settings
from .term import Term, TermSense

FORMAT = 2
_HEADER, _ARRAYS, _STORE = "model.json", "arrays.bin", "examples.jsonl"
_ALWAYS_UNPACKED = 32 * 2**20
_MAX_GROWTH = 50
_LARGEST = 1e9  # of any weight, so that sums of them stay finite

_Counts = dict[str, NonNegativeInt]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Format(BaseModel):
    format: PositiveInt


class _Inventory(_Strict):
    kind: InventoryKind
    arrays: dict[str, ArrayPlace]


class _Vectors(_Strict):
    words: list[str]
    matrix: ArrayPlace


class _Term(_Strict):
    senses: tuple[TermSense, ...]
    forms: _Counts
    readings: _Counts
    arrays: dict[str, ArrayPlace]


class _Header(_Strict, _Format):
    versions: dict[str, str]
    settings: Settings
    inventory: _Inventory | Literal["jmdict"] | None
    """``jmdict`` names the bundled edition."""
    thesaurus: dict[str, list[str]] | None
    vectors: _Vectors | None
    terms: dict[str, _Term]


def model_to_bytes(model: Model) -> bytes:
    """The same model always gives the same bytes."""
    pool, vectors = ArrayPool(), model.vectors
    header = {
        "format": FORMAT,
        "versions": model.versions,
        "settings": asdict(model.settings),
        "inventory": model.inventory and _inventory_json(model.inventory, pool),
        "thesaurus": model.thesaurus,
        "vectors": vectors
        and {"words": vectors.words, "matrix": pool.place(vectors.matrix.astype(np.float32))},
        "terms": {name: _term_json(term, pool) for name, term in model.terms.items()},
    }
    text = json.dumps(header, ensure_ascii=False, separators=(",", ":"))
    members = {_HEADER: text.encode(), _ARRAYS: pool.getvalue()}
    if model.store is not None:
        members[_STORE] = model.store
    packed = _zipped(members, zipfile.ZIP_DEFLATED)
    too_small = sum(map(len, members.values())) > _unpacked_limit(len(packed))
    return _zipped(members, zipfile.ZIP_STORED) if too_small else packed


def _inventory_json(inventory: Inventory, pool: ArrayPool) -> Any:
    if isinstance(inventory, BundledJMdict):
        return "jmdict"
    return {"kind": inventory.kind, "arrays": pool.places(inventory.arrays)}


def _term_json(term: Term, pool: ArrayPool) -> dict[str, Any]:
    senses = [sense._asdict() for sense in term.senses]
    return {
        "senses": senses,
        "forms": term.forms,
        "readings": term.readings,
        "arrays": pool.places(term.arrays),
    }


def _zipped(members: dict[str, bytes], compression: int) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, data in members.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # the same bytes on every system
            archive.writestr(entry, data, compression)
    return output.getvalue()


def _unpacked_limit(packed: int) -> int:
    """A small file must not fill the memory. Real models unpack to under ten times their size."""
    return max(_ALWAYS_UNPACKED, _MAX_GROWTH * packed)


def is_foreign_zip(path: Path) -> bool:
    """Whether it is a sound zip file of something else. Other programs write a model.zip too."""
    try:
        with zipfile.ZipFile(path) as archive:
            return {_HEADER, _ARRAYS}.isdisjoint(archive.namelist())
    except zipfile.BadZipFile, RuntimeError, ValueError:
        return False


def model_from_bytes(data: bytes, source: str = "the model") -> Model:
    """Every term is tried out, so that a fault shows now and not at some later text."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if (size := sum(member.file_size for member in archive.infolist())) > _unpacked_limit(len(data)):
                raise ValueError(f"{len(data):,} bytes would unpack to {size:,}")
            text = _unpacked(archive, _HEADER)
            if (found := _Format.model_validate_json(text).format) > FORMAT:
                raise ModelError(
                    f"{source} has format {found}, and this release reads up to {FORMAT}. Upgrade spacy-wsd."
                )
            store = _unpacked(archive, _STORE) if _STORE in archive.namelist() else None
            model = _model(migrated(Stored(json.loads(text), _unpacked(archive, _ARRAYS), store)))
        _try_out(model)
        return model
    except (
        zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, LookupError, TypeError, ValueError,
        ArithmeticError, AttributeError,
    ) as error:  # fmt: skip
        raise damaged(source, error) from error


def _unpacked(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more than the stated size is unpacked, which zipfile ensures only in this way."""
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} has an unknown compression")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def _model(stored: Stored) -> Model:
    header = _Header.model_validate(stored.header)

    def arrays(places: dict[str, ArrayPlace]) -> dict[str, np.ndarray]:
        return {name: place.read(stored.pool) for name, place in places.items()}

    inventory = bundled_jmdict() if header.inventory == "jmdict" else None
    if isinstance(header.inventory, _Inventory):
        inventory = Inventory(header.inventory.kind, arrays(header.inventory.arrays))
        inventory.check()
    return Model(
        settings=header.settings,
        terms={
            name: Term(term.senses, term.forms, term.readings, arrays(term.arrays))
            for name, term in header.terms.items()
        },
        store=stored.store,
        inventory=inventory,
        thesaurus=header.thesaurus,
        vectors=WordVectors(header.vectors.words, header.vectors.matrix.read(stored.pool))
        if header.vectors
        else None,
        versions=header.versions,
    )


def _try_out(model: Model) -> None:
    with np.errstate(all="raise", under="ignore"):
        for name, term in model.terms.items():
            if not _works(term, model.settings.method):
                raise ValueError(f"the numbers of {name} do not fit together")
    if model.vectors:
        count, _ = model.vectors.matrix.shape
        if not (0 < count == len(model.vectors.words) and _is_moderate(model.vectors.matrix)):
            raise ValueError("its word vectors do not fit their words")


def _is_moderate(array: np.ndarray) -> bool:
    return array.dtype.kind != "f" or float(np.abs(array).max(initial=0)) < _LARGEST


def _works(term: Term, method: str) -> bool:
    """Whether it gives probabilities to an occurrence that has every feature."""
    if not term.senses or any(
        sense.examples < 0 or not 0 <= (sense.share or 0) <= 1 for sense in term.senses
    ):
        return False
    if not (arrays := term.arrays):
        return True
    keys = np.append(arrays.get("keys", [0]), [0])[None]
    width, topics = (len(arrays.get(name, ())) for name in ("dense", "centroids"))
    dense, topic = np.ones((1, width), np.float32), np.ones((1, topics), np.float32)
    features = Features(keys, np.ones(keys.shape, np.float32), dense, topic)
    return (
        all(map(_is_moderate, arrays.values()))
        and abs(term.probabilities(features, method).sum() - 1) < 0.01
        and term.familiarity(features).shape == (1,)
        and math.isfinite(term.novel_below)
        and ("contexts" not in arrays or _corrections_fit(term, topics))
    )


def _corrections_fit(term: Term, width: int) -> bool:
    senses = term.arrays["context_senses"]
    shapes = term.arrays["contexts"].shape, senses.shape, term.arrays["corrects"].shape
    is_known = senses.dtype.kind == "u" and senses.max() < len(term.senses)
    return bool(is_known) and shapes == ((len(senses), width), (len(senses),), (len(senses),))
