"""Downloading the current JMdict."""

from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from ..errors import InputError

JMDICT_URL = "https://www.edrdg.org/pub/Nihongo/JMdict_e.gz"
MAX_DOWNLOAD_BYTES = 200_000_000

_TIMEOUT_SECONDS = 60
_BLOCK_BYTES = 1 << 16


class _SafeRedirects(HTTPRedirectHandler):
    """A download that starts with https goes on with it."""

    def redirect_request(self, req: Request, *arguments: Any, **options: Any) -> Request | None:
        request = super().redirect_request(req, *arguments, **options)
        if request and request.type not in ("https", req.type):
            raise ValueError(f"it redirects from {req.type} to {request.type}")
        return request


def download(url: str, path: Path) -> None:
    """Write what an http or https address holds to a file."""
    try:
        if urlsplit(url).scheme not in ("https", "http"):
            raise ValueError("the address must start with https:// or http://")
        opener = build_opener(_SafeRedirects)
        with opener.open(url, timeout=_TIMEOUT_SECONDS) as response, path.open("wb") as file:
            _check_size(int(response.headers.get("Content-Length", 0)))
            while block := response.read(_BLOCK_BYTES):
                _check_size(file.tell() + len(block))
                file.write(block)
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(
            f"Cannot download {url}: {error}. Try again, name another address with --url, "
            "or give a copy of the file to `spacy-wsd dictionary create`."
        ) from error


def _check_size(size: int) -> None:
    if size > MAX_DOWNLOAD_BYTES:
        raise ValueError(f"it is larger than {MAX_DOWNLOAD_BYTES:,} bytes")
