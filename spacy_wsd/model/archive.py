"""The stored form of a model: one zip file of JSON and raw arrays. Reading it runs no code."""

import io
import json
import math
import zipfile
import zlib
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveInt

from ..errors import ModelError, damaged
from ..features.dense import WordVectors
from ..features.views import Features
from ..inventory.jmdict import JMdict
from ..inventory.listed import ListedInventory
from .core import Model
from .settings import Settings
from .term import Term, TermSense

FORMAT = 1
_HEADER, _ARRAYS, _STORE = "model.json", "arrays.bin", "examples.jsonl"
_ALWAYS_UNPACKED = 32 * 2**20
_MAX_GROWTH = 50
_LARGEST = 1e9  # of any weight, so that sums of them stay finite

_Place = list[Literal["|i1", "<u4", "<f2", "<f4"] | NonNegativeInt]
"""An array's type, its offset among the arrays, and its shape."""
_Counts = dict[str, NonNegativeInt]


class _Format(BaseModel):
    format: PositiveInt


class _Header(_Format):
    model_config = ConfigDict(extra="forbid")

    versions: dict[str, str]
    settings: Settings
    inventory: ListedInventory | Literal["jmdict"] | None
    thesaurus: dict[str, list[str]] | None
    vectors: tuple[list[str], _Place] | None
    terms: dict[str, tuple[tuple[TermSense, ...], _Counts, _Counts, dict[str, _Place]]]


def model_to_bytes(model: Model) -> bytes:
    """The same model always gives the same bytes."""
    pool = io.BytesIO()

    def place(array: np.ndarray) -> list[Any]:
        pool.write(bytes(-pool.tell() % array.itemsize))
        offset = pool.tell()
        pool.write(array.astype(array.dtype.newbyteorder("<")).tobytes())
        return [array.dtype.newbyteorder("<").str, offset, *array.shape]

    inventory = model.inventory
    header = {
        "format": FORMAT,
        "versions": model.versions,
        "settings": asdict(model.settings),
        "inventory": _listed(inventory) if isinstance(inventory, ListedInventory) else inventory and "jmdict",
        "thesaurus": model.thesaurus,
        "vectors": model.vectors and [model.vectors.words, place(model.vectors.matrix.astype(np.float32))],
        "terms": {
            name: [term.senses, term.forms, term.readings, {key: place(a) for key, a in term.arrays.items()}]
            for name, term in model.terms.items()
        },
    }
    text = json.dumps(header, ensure_ascii=False, separators=(",", ":"))
    members = {_HEADER: text.encode(), _ARRAYS: pool.getvalue()}
    if model.store is not None:
        members[_STORE] = model.store
    packed = _zipped(members, zipfile.ZIP_DEFLATED)
    too_small = sum(map(len, members.values())) > _unpacked_limit(len(packed))
    return _zipped(members, zipfile.ZIP_STORED) if too_small else packed


def _listed(inventory: ListedInventory) -> dict[str, Any]:
    return {field.name: getattr(inventory, field.name) for field in fields(inventory)}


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


def model_from_bytes(data: bytes, source: str = "the model", *, trusted: bool = False) -> Model:
    """Unless ``trusted``, every term is tried out, so that a fault shows now and not at some later text."""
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
            model = _model(_Header.model_validate_json(text), _unpacked(archive, _ARRAYS), store)
        if not trusted:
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


def _model(header: _Header, pool: bytes, store: bytes | None) -> Model:
    def array(dtype: Any, offset: Any, *shape: Any) -> np.ndarray:
        if max(shape) > len(pool):
            raise ValueError(f"an array has the shape {shape}")
        return np.ndarray(shape, dtype, pool, offset)

    return Model(
        settings=header.settings,
        terms={
            name: Term(senses, forms, readings, {key: array(*place) for key, place in arrays.items()})
            for name, (senses, forms, readings, arrays) in header.terms.items()
        },
        store=store,
        inventory=JMdict() if isinstance(header.inventory, str) else header.inventory,
        thesaurus=header.thesaurus,
        vectors=header.vectors and WordVectors(header.vectors[0], array(*header.vectors[1])),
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
    plain, second, topics = (len(arrays.get(name, ())) for name in ("dense", "second", "centroids"))
    dense, topic = np.ones((1, plain + second), np.float32), np.ones((1, topics), np.float32)
    features = Features(keys, np.ones(keys.shape, np.float32), dense, topic)
    return (
        all(map(_is_moderate, arrays.values()))
        and abs(term.probabilities(features, method).sum() - 1) < 0.01
        and term.familiarity(features).shape == (1,)
        and math.isfinite(term.novel_below)
    )
