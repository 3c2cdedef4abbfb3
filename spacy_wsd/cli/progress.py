"""Progress bars and warnings, on standard error."""

import logging
from collections.abc import Collection, Iterable
from typing import TypeVar

import typer
from rich.console import Console
from rich.progress import track

T = TypeVar("T")


def progress(items: Collection[T], description: str) -> Iterable[T]:
    console = Console(stderr=True)
    return track(
        items, description, len(items), console=console, transient=True, disable=not console.is_terminal
    )


class StderrHandler(logging.Handler):
    """It looks the stream up each time, since a progress bar replaces it."""

    def emit(self, record: logging.LogRecord) -> None:
        typer.echo(f"{record.levelname.capitalize()}: {record.getMessage()}", err=True)
