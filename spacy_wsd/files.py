"""Writing files so that a killed run never leaves half of one, and a rewritten file stays what it was."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from glob import escape
from pathlib import Path
from tempfile import gettempdir
from uuid import uuid4

_TAG_DIGITS = 8
_OWNER_ONLY, _USUAL_MODE = 0o600, 0o666


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield an empty scratch file with the same suffixes, which becomes ``path`` if the block succeeds."""
    folder = folder_of(path)
    folder.mkdir(parents=True, exist_ok=True)
    scratch = folder / f".{uuid4().hex[:_TAG_DIGITS]}.{path.name}"
    try:
        create_draft(scratch, of=path)
        yield scratch
        put_in_place(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)


def folder_of(path: Path) -> Path:
    """The folder for drafts of ``path``: that of the file which it really names."""
    if path.exists() and not path.is_file():  # A device or a pipe.
        return Path(gettempdir())
    return path.resolve().parent if path.is_symlink() else path.parent


def create_draft(draft: Path, *, of: Path) -> None:
    """Create ``draft`` if it is missing. The file that it will replace may be private, and then so is it."""
    if not draft.exists():
        draft.touch(_OWNER_ONLY if of.exists() else _USUAL_MODE)


def put_in_place(draft: Path, path: Path) -> None:
    """Give ``path`` the content of ``draft``, and keep its permissions, its owner and the links to it."""
    with draft.open("rb+") as written:
        os.fsync(written.fileno())
    if path.exists() and (not path.is_file() or path.stat().st_nlink > 1):
        # Renaming would cut a file off from its other names, and would replace a pipe.
        with draft.open("rb") as content, path.open("wb") as target:
            shutil.copyfileobj(content, target)
        return
    if path.exists():
        _copy_access(path, draft)
    try:
        draft.replace(path.resolve() if path.is_symlink() else path)
    except PermissionError as error:  # Windows does not replace a file that is open.
        advice = "Permission denied (if the file is open in Excel or another program, close it)"
        raise PermissionError(error.errno, advice, str(path)) from error


def remove_drafts(path: Path) -> None:
    """Delete the scratch files that killed runs have left for ``path``."""
    for draft in folder_of(path).glob(f".{'[0-9a-f]' * _TAG_DIGITS}.{escape(path.name)}"):
        draft.unlink()


def _copy_access(original: Path, draft: Path) -> None:
    if hasattr(os, "chown"):
        status = original.stat()
        with suppress(OSError):  # Only root may give a file away, and only to its own groups may a user.
            os.chown(draft, -1, status.st_gid)
            os.chown(draft, status.st_uid, -1)
    shutil.copystat(original, draft)
    os.utime(draft)
