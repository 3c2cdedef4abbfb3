"""Getting the upstream files that assets/corpora/sources.json names, and checking them.

The files of each source are kept in one zip file. No archive is ever unpacked onto the disk.
"""

import bz2
import hashlib
import io
import json
import logging
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import IO
from urllib.request import urlopen

from ..errors import InputError
from ..files import replacing
from ..formats.streams import check_unpacked_size, read_limited

logger = logging.getLogger(__name__)

Files = Mapping[str, bytes]

_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Source:
    name: str
    file: str
    """Its name in a local folder."""
    sha256: str
    """See `digest`."""
    url: str | None = None
    """None if it can only come from a local folder; it is then optional."""
    members: str = ".*"
    """A pattern for the paths to take from an archive, below its top folder."""
    first: int | None = None
    """Take only this many of them, in order of their paths."""
    tenths_from: int = 0
    """Take only the files whose stem has ``crc32 % 10`` of at least this. The others are test data."""
    listing: str | None = None
    """A file of paths to download one by one from under ``url``, for a repository too large to take whole."""
    rolling: bool = False
    """Upstream replaces it, so another checksum is no error."""


def fetch(*, assets: Path, output: Path, folder: Path | None = None) -> list[str]:
    """Put every source under ``output/sources``, from ``folder`` or the network, and return their names.

    Sources that are already there and right are kept. One InputError names all that failed.
    """
    ready, problems = [], []
    for name, values in json.loads((assets / "corpora/sources.json").read_bytes()).items():
        source = Source(name, **values)
        try:
            if _fetch_one(source, assets=assets, output=output, folder=folder):
                ready.append(name)
        except (InputError, OSError, EOFError, HTTPException, tarfile.TarError, zlib.error) as error:
            problems.append(f"{name} ({folder / source.file if folder else source.url}): {error}")
    if problems:
        advice = "Try again, or name a folder that holds good copies with --from."
        raise InputError("\n  ".join(["Could not fetch:", *problems]) + f"\n{advice}")
    return ready


def digest(files: Files) -> str:
    """The SHA-256 of what ``sha256sum`` prints for the files in order. GitHub's archives themselves vary."""
    lines = (f"{hashlib.sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files))
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def stored_path(output: Path, name: str) -> Path:
    return output / "sources" / f"{name}.zip"


def stored_files(output: Path, name: str) -> Files:
    """The files of a fetched source, in order of their paths."""
    path = stored_path(output, name)
    try:
        with zipfile.ZipFile(path) as archive:
            return {member: archive.read(member) for member in sorted(archive.namelist())}
    except (FileNotFoundError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} is missing or damaged. Run `spacy-wsd corpora fetch` first.") from error


def _fetch_one(source: Source, *, assets: Path, output: Path, folder: Path | None) -> bool:
    if _is_stored(source, output):
        return True
    if folder and (source.url or (folder / source.file).exists()):
        with (folder / source.file).open("rb") as stream:
            files = _unpack(source, stream)
    elif not source.url:
        logger.warning("%s cannot be downloaded. To use it, put it in a folder for --from.", source.file)
        return False
    elif source.listing:
        paths = (assets / "corpora" / source.listing).read_text("utf-8").split()
        files = {path: _download(source.url + path) for path in paths}
    else:
        files = _unpack(source, io.BytesIO(_download(source.url)))
    _verify(source, files)
    with (
        replacing(stored_path(output, source.name)) as scratch,
        zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, content in files.items():
            archive.writestr(name, content)
    return True


def _is_stored(source: Source, output: Path) -> bool:
    try:
        return digest(stored_files(output, source.name)) == source.sha256
    except InputError:
        return False


def _verify(source: Source, files: Files) -> None:
    if not any(files.values()):
        raise InputError("it holds none of the expected files")
    if (found := digest(files)) == source.sha256:
        return
    if not source.rolling:
        raise InputError(f"its SHA-256 is {found}, but should be {source.sha256}")
    logger.warning(
        "%s is not the export that the benchmarks were made from: figures will differ.", source.file
    )


def _download(url: str) -> bytes:
    logger.info("Downloading %s", url)
    with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
        return read_limited(response, name=url)


def _unpack(source: Source, stream: IO[bytes]) -> Files:
    if ".tar." in source.file:
        return dict(sorted(_members(source, stream))[: source.first])
    if source.file.endswith(".bz2"):
        return {source.file.removesuffix(".bz2"): read_limited(bz2.BZ2File(stream), name=source.file)}
    return {source.file: read_limited(stream, name=source.file)}


def _members(source: Source, stream: IO[bytes]) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(fileobj=stream) as archive:
        for member in archive:
            check_unpacked_size(source.file, member.offset_data + member.size)
            name = member.name.removeprefix("./").split("/", 1)[-1]
            wanted = member.isfile() and re.fullmatch(source.members, name)
            is_test = zlib.crc32(Path(name).stem.encode()) % 10 < source.tenths_from
            if wanted and not is_test and (content := archive.extractfile(member)):
                yield name, content.read()
