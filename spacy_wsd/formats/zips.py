"""Zip files of XML parts, which is what workbooks and EPUB books are."""

import io
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from lxml import etree

from .streams import check_unpacked_size, read_bytes


def open_zip(path: Path, content: bytes | None = None) -> ZipFile:
    """The file, or its ``content``, as a zip file in memory. One that unpacks to too much is refused."""
    archive = ZipFile(io.BytesIO(read_bytes(path) if content is None else content))
    check_unpacked_size(path, sum(member.file_size for member in archive.infolist()))
    return archive


def parse_member(archive: ZipFile, name: str) -> Any:
    """The root element of an XML member. Entities are not expanded."""
    return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))
