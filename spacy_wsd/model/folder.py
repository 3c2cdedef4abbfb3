"""Models on disk. A folder holds one file, which is replaced whole, so a reader never sees half a model."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from zipfile import ZipFile

from filelock import FileLock, Timeout

from ..errors import ModelError
from ..files import replacing
from ..parsing.ginza import parser_versions
from .archive import model_from_bytes, model_to_bytes
from .core import Model

logger = logging.getLogger(__name__)

MODEL_FILE = "model.zip"
DICTIONARY = "dictionary"
BUNDLED = {name: Path(__file__).parents[1] / "data" / name for name in (DICTIONARY, "dictionary-encoder")}
_LOCK_FILE = ".lock"


def load_model(name: str | Path) -> Model:
    """From a folder, or ``dictionary`` or ``dictionary-encoder``. A Path is always a folder."""
    if isinstance(name, str) and name in BUNDLED:
        return _bundled(name)
    model = _read(Path(name).expanduser())
    if model.versions != parser_versions():
        logger.warning(
            "%s was fitted with %s, and %s is installed. Run: spacy-wsd rebuild %s",
            *(name, dict(model.versions), parser_versions(), name),
        )
    return model


def model_checksums(name: str | Path) -> list[int]:
    """They change when the model does."""
    folder = BUNDLED[name] if isinstance(name, str) and name in BUNDLED else Path(name).expanduser()
    with ZipFile(check_model(folder) / MODEL_FILE) as archive:
        return [member.CRC for member in archive.infolist()]


@cache
def _bundled(name: str) -> Model:
    return _read(BUNDLED[name])


def _read(folder: Path) -> Model:
    return model_from_bytes((check_model(folder) / MODEL_FILE).read_bytes(), str(folder))


def check_model(folder: Path) -> Path:
    if not (folder / MODEL_FILE).is_file():
        raise ModelError(
            f"{folder} is not a model: it has no {MODEL_FILE}. "
            f"Name a folder that `spacy-wsd train` wrote, or one of: {', '.join(BUNDLED)}."
        )
    return folder


def check_destination(folder: Path, *, overwrite: bool) -> None:
    """Refuse a folder that holds something else, and unless ``overwrite`` one that holds a model."""
    if (folder / MODEL_FILE).exists():
        if not overwrite:
            raise ModelError(f"{folder} already holds a model. Choose another folder, or pass --overwrite.")
    elif folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*"))):
        raise ModelError(f"{folder} exists and is not a model. Choose a new or empty folder.")


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Be the folder's only writer. Hold it from reading a model to saving its successor."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder.resolve() / _LOCK_FILE, blocking=False, is_singleton=True):
            yield
    except Timeout as error:
        raise ModelError(f"Another program is changing {folder}. Try again when it has finished.") from error


def save_model(model: Model, folder: str | Path, *, overwrite: bool = False) -> None:
    folder = Path(folder).expanduser()
    check_destination(folder, overwrite=overwrite)
    with writing(folder):
        check_destination(folder, overwrite=overwrite)
        for left_by_a_kill in folder.glob(f".*.{MODEL_FILE}"):  # it may hold text that is now removed
            left_by_a_kill.unlink()
        with replacing(folder / MODEL_FILE) as scratch:
            scratch.write_bytes(model_to_bytes(model))
