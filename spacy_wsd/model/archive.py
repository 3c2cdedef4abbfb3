"""The stored form of a model: one zip file of JSON and raw arrays. Reading it runs no code."""

import io
import json
import math
import zipfile
import zlib
from dataclasses import asdict, fields
from typing import Any

import numpy as np

from ..errors import InputError, ModelError
from ..features.dense import WordVectors
from ..inventory.jmdict import JMdict
from ..inventory.listed import ListedInventory
from .core import Model
from .settings import Settings
from .term import Term, TermSense

FORMAT = 1
MAX_BYTES = 8 * 2**30
_DTYPES = ("|i1", "<u4", "<f2", "<f4")
_HEADER, _ARRAYS, _STORE = "model.json", "arrays.bin", "examples.jsonl"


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
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, data in ((_HEADER, text.encode()), (_ARRAYS, pool.getvalue()), (_STORE, model.store)):
            if data is not None:
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return output.getvalue()


def _listed(inventory: ListedInventory) -> list[Any]:
    return [getattr(inventory, field.name) for field in fields(inventory)]


def model_from_bytes(data: bytes, source: str = "the model") -> Model:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ModelError(f"{source} unpacks to more than {MAX_BYTES >> 30} GB, which is the limit.")
            header = json.loads(archive.read(_HEADER))
            if header["format"] > FORMAT:
                raise ModelError(
                    f"{source} has format {header['format']}, and this release reads up to {FORMAT}. "
                    "Upgrade spacy-wsd."
                )
            store = archive.read(_STORE) if _STORE in archive.namelist() else None
            return _model(header, archive.read(_ARRAYS), store)
    except (
        zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, LookupError, TypeError,
        AttributeError, InputError, ValueError,
    ) as error:  # fmt: skip
        raise ModelError(f"{source} is damaged ({error}). Restore a copy, or train it again.") from error


def _model(header: dict[str, Any], pool: bytes, store: bytes | None) -> Model:
    def array(dtype: str, offset: int, *shape: int) -> np.ndarray:
        if dtype not in _DTYPES:
            raise ValueError(f"unknown array type {dtype!r}")
        return np.frombuffer(pool, dtype, math.prod(shape), offset).reshape(shape)

    inventory, vectors = header["inventory"], header["vectors"]
    return Model(
        settings=Settings(**header["settings"]),
        terms={
            name: Term(
                tuple(TermSense(*sense) for sense in senses),
                forms,
                readings,
                {key: array(*place) for key, place in arrays.items()},
            )
            for name, (senses, forms, readings, arrays) in header["terms"].items()
        },
        store=store,
        inventory=JMdict() if inventory == "jmdict" else inventory and ListedInventory(*inventory),
        thesaurus=header["thesaurus"],
        vectors=vectors and WordVectors(vectors[0], array(*vectors[1])),
        versions=header["versions"],
    )
