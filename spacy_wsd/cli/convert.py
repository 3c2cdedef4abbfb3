"""The command that goes between formats."""

from pathlib import Path
from typing import Annotated

import typer

from .options import TextColumn


def convert(
    inputs: Annotated[list[Path], typer.Argument(help="Files or folders; - is standard input.")],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help="A .jsonl, .xlsx, .csv, .tsv, .key, .conllu, .txt or .spacy file."
        ),
    ],
    unlabelled: Annotated[
        bool, typer.Option("--unlabelled", help="Expect no senses, and read .txt as one text a line.")
    ] = False,
    column: TextColumn = None,
) -> None:
    """Write data in another format, and count what could not be read or aligned."""
    from ..corpus import convert as converting

    counts = converting.convert(inputs, output, labelled=not unlabelled, column=column)
    typer.echo(
        f"Records read: {counts.records:,}; with a sense: {counts.labelled:,}; "
        f"not aligned: {counts.unaligned:,}; unreadable: {counts.unreadable:,}. Wrote {output}."
    )
    if counts.unaligned or counts.unreadable:
        raise typer.Exit(1)
