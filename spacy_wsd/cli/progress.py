"""Progress bars and warnings, on standard error."""

import logging
from collections.abc import Iterable, Iterator
from operator import length_hint
from time import monotonic
from typing import TypeVar

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

T = TypeVar("T")

_REDRAW_SECONDS = 0.2
_shown: list[Progress] = []


def progress[T](items: Iterable[T], description: str) -> Iterable[T]:
    console = Console(stderr=True)
    return _with_bar(items, description, console) if console.is_terminal else items


def _with_bar[T](items: Iterable[T], description: str, console: Console) -> Iterator[T]:
    """It is drawn without a thread, since workers may be forked while it shows."""
    columns = description, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), "left"
    bar = Progress(*columns, console=console, transient=True, auto_refresh=False, redirect_stdout=False)
    task = bar.add_task(description, total=length_hint(items) or None)
    _shown.append(bar)
    with bar:
        drawn = 0.0
        for done, item in enumerate(items):
            if monotonic() - drawn > _REDRAW_SECONDS:
                bar.update(task, completed=done, refresh=True)
                drawn = monotonic()
            yield item


def clear_progress() -> None:
    """Take down any bar that an error left standing, and show the cursor again."""
    while _shown:
        if (bar := _shown.pop()).live.is_started:
            bar.stop()


class StderrHandler(logging.Handler):
    """It looks the stream up each time, since a progress bar replaces it."""

    def emit(self, record: logging.LogRecord) -> None:
        level = f"{record.levelname.capitalize()}: " if record.levelno > logging.INFO else ""
        typer.echo(level + record.getMessage(), err=True)
