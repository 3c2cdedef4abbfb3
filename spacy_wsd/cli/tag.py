"""``spacy-wsd tag``."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ..errors import InputError
from ..records import Answer, Record
from .options import Jobs, Ray, TextColumn, Threshold
from .progress import progress
from .startup import start_quickly

if TYPE_CHECKING:
    from ..formats.inputs import Source

_JAPANESE = re.compile("[ぁ-ヿ一-鿿ｦ-ﾟ]")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_SENTENCE_END = re.compile(r"[。．！？!?][」』）)]*\s*$")
_FILE_NAME = re.compile(r"[/\\*_]|\.\w+$", re.ASCII)
_GLOSSES_SHOWN = 3
_JMDICT_CREDIT = "Glosses: JMdict, © Electronic Dictionary Research and Development Group, CC BY-SA 4.0."


def tag(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(help="Files and folders, or Japanese sentences. By default, standard input."),
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            "-m",
            help="A trained folder, dictionary (the default) or dictionary-encoder. May be repeated.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .jsonl, .jsonl.gz, .xlsx, .csv, .tsv, .key or .conllu file."),
    ] = None,
    column: TextColumn = None,
    per_mention: Annotated[
        bool, typer.Option("--per-mention", help="Write a table with one row for each mention, to pivot.")
    ] = False,
    jobs: Jobs = None,
    ray: Ray = None,
    threshold: Threshold = 0.0,
    shape: Annotated[
        Literal["table", "jsonl"] | None,
        typer.Option("--format", help="What to print. By default, a table for a sentence or a terminal."),
    ] = None,
    text: Annotated[bool, typer.Option("--text", help="The arguments are text, not file names.")] = False,
) -> None:
    """Give the words of a text their senses. A stopped run with -o goes on where it was."""
    output = None if output == Path("-") else output
    if shape and output:
        raise typer.BadParameter("The name given to -o decides its format. Leave out --format.")
    inputs = inputs or ["-"]
    text = text or _are_sentences(inputs, sure=bool(output))
    source: Source = [{"text": sentence} for sentence in inputs] if text else inputs
    options: dict[str, Any] = {"model": model or [], "threshold": threshold, "jobs": jobs, "ray": ray}
    options["column"] = column
    if per_mention and not output:
        raise typer.BadParameter("--per-mention writes a table. Name one with -o.")
    start_quickly()
    if shape == "table" or (not shape and not output and (text or sys.stdout.isatty())):
        bad = _show(source, options)
    else:
        bad = _write(source, output, options | {"per_mention": per_mention})
    if bad:
        typer.echo(f"Records that could not be tagged: {bad:,}.", err=True)
        raise typer.Exit(1)


def _are_sentences(arguments: Sequence[str], *, sure: bool) -> bool:
    """A mistyped file name must not be tagged in the file's place. ``sure`` asks for a full stop."""
    for argument in arguments:
        if argument == "-" or os.path.lexists(argument) or not _JAPANESE.search(argument):
            return False
        if _SENTENCE_END.search(argument):
            continue
        if _FILE_NAME.search(argument):
            return False
        similar = get_close_matches(argument, [path.stem for path in Path().iterdir()], 1)
        if sure or similar or not _HIRAGANA.search(argument):
            raise InputError(f"{argument}: no such file or folder. To tag these words, add --text.")
    return True


def _write(source: Source, output: Path | None, options: dict[str, Any]) -> int:
    from ..corpus import run as tagging

    if output or not sys.stdout.isatty():
        options = {**options, "progress": progress}
    summary = tagging.tag(source, output, **options)
    if output:
        earlier = f", of which an earlier run had done {summary.resumed:,}" if summary.resumed else ""
        typer.echo(f"Wrote {summary.records:,} records to {output}{earlier}.", err=True)
    return summary.bad


def _show(source: Source, options: dict[str, Any]) -> int:
    from ..corpus.run import tag_stream

    # Away from a terminal nothing is folded, so that a mention stays on one line.
    console, bad = Console(width=None if sys.stdout.isatty() else 1000), 0
    shows_jmdict = False
    for part in _as_typed() if source == ["-"] and sys.stdin.isatty() else [source]:
        for record, answers in tag_stream(part, **options):
            bad += bool(record.error)
            if record.text.strip() and not record.error:
                console.print(_printable(record.text), style="bold", soft_wrap=True)
                console.print(_table(record, answers) if answers else "No word was found.\n")
            shows_jmdict |= any((answer.sense or "").startswith("jmdict:") for answer in answers)
    if shows_jmdict:
        typer.echo(_JMDICT_CREDIT, err=True)
    return bad


def _as_typed() -> Iterator[Source]:
    typer.echo(
        f"Type a sentence and press Enter. {'Ctrl-Z and Enter' if os.name == 'nt' else 'Ctrl-D'} ends.",
        err=True,
    )
    return ([{"text": line.rstrip("\r\n")}] for line in sys.stdin)


def _table(record: Record, answers: Iterable[Answer]) -> Table:
    columns = [Column(name, overflow="fold") for name in ("word", "reading", "sense", "gloss", "paraphrase")]
    columns[2].no_wrap = True
    table = Table(*columns, Column("score", no_wrap=True), box=box.SIMPLE_HEAD, collapse_padding=True)
    for answer in answers:
        cells = (
            record.text[answer.start : answer.end],
            answer.reading or "",
            answer.sense or "(no answer)",
            "; ".join((answer.gloss or "").split("; ")[:_GLOSSES_SHOWN]),
            answer.paraphrase or "",
            f"{answer.score:.2f}",
        )
        table.add_row(*map(_printable, cells))
    return table


def _printable(text: str) -> Text:
    """Neither markup nor a terminal's control codes take effect."""
    return Text(re.sub("[\x00-\x1f\x7f-\x9f]", " ", text))
