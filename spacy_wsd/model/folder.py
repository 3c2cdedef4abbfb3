"""Models on disk. A folder holds one file, which is replaced whole, so a reader never sees half a model."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from zipfile import BadZipFile, ZipFile

from filelock import FileLock, Timeout

from ..errors import ModelError, damaged
from ..features.views import DEFAULT_ENCODER
from ..files import replacing
from ..parsing.ginza import parser_versions
from .archive import is_foreign_zip, model_from_bytes, model_to_bytes
from .core import Model
from .knowledge import bundled_jmdict, bundled_knowledge
from .settings import Settings

logger = logging.getLogger(__name__)

MODEL_FILE = "model.zip"
DICTIONARY = "dictionary"
BUNDLED = {DICTIONARY: None, "dictionary-encoder": DEFAULT_ENCODER}
"""The names of the bundled model, each with its encoder."""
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
    if isinstance(name, str) and name in BUNDLED:
        return [int(bundled_knowledge().made_with["assets"], 16)]
    folder = Path(name).expanduser()
    with _or_error("read", folder):
        try:
            with ZipFile(check_model(folder) / MODEL_FILE) as archive:
                return [member.CRC for member in archive.infolist()]
        except (BadZipFile, RuntimeError, ValueError) as error:
            raise damaged(str(folder), error) from error


@cache
def _bundled(name: str) -> Model:
    fitted = {package: bundled_knowledge().made_with[package] for package in parser_versions()}
    if fitted != parser_versions():
        logger.warning(
            "The bundled model was fitted with %s, and %s is installed. It may be a little less accurate.",
            *(fitted, parser_versions()),
        )
    return Model(settings=Settings(encoder=BUNDLED[name]), inventory=bundled_jmdict())


def _read(folder: Path) -> Model:
    with _or_error("read", folder):
        data = (check_model(folder) / MODEL_FILE).read_bytes()
    return model_from_bytes(data, str(folder))


@contextmanager
def _or_error(action: str, folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ModelError(
            f"Cannot {action} {folder}: {error.strerror or error}. Put that right, or name another folder."
        ) from error


def check_model(folder: Path) -> Path:
    if folder.name == MODEL_FILE and folder.is_file():
        raise ModelError(f"{folder} is a file. Name the folder that holds it: {folder.parent}")
    if not (folder / MODEL_FILE).is_file():
        raise ModelError(
            f"{folder} is not a model: it has no {MODEL_FILE}. "
            f"Name a folder that `spacy-wsd train` wrote, or one of: {', '.join(BUNDLED)}."
        )
    return folder


def check_destination(folder: Path, *, overwrite: bool) -> None:
    """Refuse a folder that is read-only or holds something else; without ``overwrite``, a model too."""
    file = folder / MODEL_FILE
    with _or_error("write to", folder):
        if file.is_file() and not is_foreign_zip(file):
            if not overwrite:
                raise ModelError(
                    f"{folder} already holds a model. Choose another folder, or pass --overwrite."
                )
        elif folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*"))):
            raise ModelError(f"{folder} exists and is not a model. Choose a new or empty folder.")
        TemporaryFile(
            dir=next(path for path in (folder, *folder.parents) if path.exists()), prefix="."
        ).close()


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Be the folder's only writer. Hold it from reading a model to saving its successor."""
    with _or_error("write to", folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(folder.resolve() / _LOCK_FILE, blocking=False, is_singleton=True).acquire()
        except Timeout as error:
            raise ModelError(
                f"Another program is changing {folder}. Try again when it has finished."
            ) from error
    with held:
        yield


def save_model(model: Model, folder: str | Path, *, overwrite: bool = False) -> None:
    folder = Path(folder).expanduser()
    check_destination(folder, overwrite=overwrite)
    with writing(folder), _or_error("write to", folder):
        check_destination(folder, overwrite=overwrite)
        for left_by_a_kill in folder.glob(f".*.{MODEL_FILE}"):  # it may hold text that is now removed
            left_by_a_kill.unlink()
        with replacing(folder / MODEL_FILE) as scratch:
            scratch.write_bytes(model_to_bytes(model))
