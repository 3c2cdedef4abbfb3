"""EPUB books: the pages of the spine, in reading order."""

import posixpath
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from ..errors import InputError
from ..records import Record
from .markup import read_html
from .streams import decoded_lines
from .zips import open_zip, parse_member

_ENCRYPTION = "META-INF/encryption.xml"
_PAGE_TYPES = ("application/xhtml+xml", "text/html")


def read_epub(path: Path) -> Iterator[Record]:
    """A record for each paragraph. Its origin names the page inside the book, and the line there."""
    try:
        archive = open_zip(path)
        for page in _pages(archive, path):
            with archive.open(page) as stream:
                source = f"{path}[{page}]"
                yield from read_html(decoded_lines(stream, name=source), source=source)
    # An XML error is a SyntaxError, and a password or an unknown compression gives a RuntimeError.
    except (BadZipFile, EOFError, LookupError, RuntimeError, SyntaxError, zlib.error) as error:
        raise InputError(f"{path}: not a readable EPUB book ({error}).") from error


def _pages(archive: ZipFile, path: Path) -> list[str]:
    """The spine's pages, each once, without the table of contents."""
    package = parse_member(archive, "META-INF/container.xml").findall(".//{*}rootfile")[0].attrib["full-path"]
    root = parse_member(archive, package)
    items = {item.get("id"): item for item in root.iterfind("{*}manifest/{*}item")}
    spine = [items[entry.get("idref")] for entry in root.iterfind("{*}spine/{*}itemref")]
    pages = [_member_name(item.attrib["href"], package) for item in spine if _is_text_page(item)]
    if _ENCRYPTION in archive.namelist():
        locked = parse_member(archive, _ENCRYPTION).iterfind(".//{*}CipherReference")
        if not {unquote(entry.get("URI", "")) for entry in locked}.isdisjoint(pages):
            raise InputError(f"{path}: the book is encrypted (DRM), so its text cannot be read.")
    return list(dict.fromkeys(pages))


def _is_text_page(item: Any) -> bool:
    return item.get("media-type") in _PAGE_TYPES and "nav" not in item.get("properties", "").split()


def _member_name(link: str, package: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(package), unquote(link.partition("#")[0])))
