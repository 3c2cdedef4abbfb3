"""``spacy-wsd``. Commands import their work when they run, so that ``--help`` is quick."""

import io
import logging
import sys
from importlib.metadata import version
from typing import Annotated, TextIO

import typer

from ..errors import WsdError
from . import (
    convert,
    cooccurrence,
    corpora,
    count,
    dictionary,
    edit,
    evaluate,
    experiments,
    explain,
    labelling,
    report,
    senses,
    tag,
    train,
)
from .progress import StderrHandler, clear_progress

app = typer.Typer(
    help="Tell which sense a Japanese word has in its sentence.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(tag.tag)
app.command()(train.train)
app.command()(evaluate.evaluate)
app.command()(count.count)
app.command()(report.report)
app.command()(explain.explain)
for sheet_command in (labelling.start, labelling.suggest, labelling.check, labelling.examples):
    app.command(rich_help_panel="Label")(sheet_command)
for command in (train.add, edit.edit, train.remove, train.rebuild, train.export):
    app.command(rich_help_panel="Change a model")(command)
app.command(rich_help_panel="Data")(convert.convert)
app.command(rich_help_panel="Data")(experiments.experiments)
cooccurrence.app.command()(senses.senses)
app.add_typer(cooccurrence.app, name="cooccur", rich_help_panel="Data")
app.add_typer(corpora.app, name="corpora", rich_help_panel="Data")
app.add_typer(dictionary.app, name="dictionary", rich_help_panel="Data")


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"spacy-wsd {version('spacy-wsd')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Those that belong to no command."""


def _write_any_character(stream: TextIO) -> None:
    """Windows gives a file or pipe the local code page, which lacks some or all Japanese characters."""
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        _write_any_character(stream)
    logging.getLogger("spacy_wsd").handlers = [StderrHandler()]
    logging.getLogger("spacy_wsd.formats").setLevel(logging.INFO)
    try:
        app(prog_name="spacy-wsd")
    except (WsdError, OSError, MemoryError) as error:
        typer.echo(f"Error: {str(error) or 'out of memory. Split the input.'}", err=True)
        sys.exit(1)
    finally:
        clear_progress()
