"""The commands that write a sheet to label or correct."""

from pathlib import Path
from typing import Annotated

import typer

from .options import ModelFolder, TextColumn, Unlabelled
from .progress import progress
from .startup import start_quickly
from .tables import show

_OUTPUT = typer.Option(
    "--output", "-o", help="The sheet to write: .xlsx, or without drop-downs .csv or .tsv."
)
Rows = Annotated[int, typer.Option("--rows", "-n", help="How many rows for each term.")]
OnlyTerms = Annotated[list[str] | None, typer.Option("--term", "-t", help="Only this term. May be repeated.")]
Replace = Annotated[bool, typer.Option("--overwrite", help="Replace an existing sheet.")]


def start(
    text: Annotated[list[Path], typer.Argument(help="Files or folders of text.")],
    term: Annotated[
        list[str], typer.Option("--term", "-t", help="A term in its dictionary form. May be repeated.")
    ],
    output: Annotated[Path, _OUTPUT],
    column: TextColumn = None,
    rows: Rows = 10,
    overwrite: Replace = False,
) -> None:
    """Write the first rows to label: varied, typical uses of your terms in your text."""
    start_quickly()
    from ..formats.inputs import check_output
    from ..labelling import sheets as labelling
    from ..progress import Monitor

    check_output(output, text)
    chosen = labelling.start(
        text, output, terms=term, column=column, rows=rows, overwrite=overwrite, monitor=Monitor(progress)
    )
    typer.echo(f"Wrote {len(chosen):,} rows to {output}. Fill in the sense column, then run `train` on it.")


def suggest(
    model: ModelFolder,
    output: Annotated[Path, _OUTPUT],
    unlabelled: Unlabelled = None,
    column: TextColumn = None,
    term: OnlyTerms = None,
    rows: Rows = 10,
    skip: Annotated[
        list[Path] | None, typer.Option(help="An earlier sheet, whose sentences are not to be offered again.")
    ] = None,
    overwrite: Replace = False,
) -> None:
    """Write the rows whose labels would help most, with the model's guesses."""
    start_quickly()
    from ..formats.inputs import check_output
    from ..labelling import sheets as labelling
    from ..progress import Monitor

    check_output(output, [*(unlabelled or ()), *(skip or ())])
    chosen = labelling.suggest(
        model,
        output,
        unlabelled=unlabelled or (),
        column=column,
        terms=term or (),
        rows=rows,
        skip=skip or (),
        overwrite=overwrite,
        monitor=Monitor(progress),
    )
    typer.echo(
        f"Wrote {len(chosen):,} rows to {output}. Fill in the sense column, also where the guess is right, "
        f"then run: spacy-wsd add {model} {output}"
    )


def examples(
    model: ModelFolder,
    output: Annotated[Path | None, _OUTPUT] = None,
    term: OnlyTerms = None,
    everything: Annotated[bool, typer.Option("--all", help="List the unlabelled examples too.")] = False,
    overwrite: Replace = False,
) -> None:
    """List the stored examples, to correct them with `add` or take them out with `remove`."""
    start_quickly()
    from ..formats import mark
    from ..labelling import sheets as labelling

    records = labelling.examples(
        model, output, terms=term or (), with_unlabelled=everything, overwrite=overwrite
    )
    if output:
        typer.echo(f"Wrote {len(records):,} rows to {output}.")
    else:
        rows = [(r.lemma, mark(r.text, *r.span or (0, 0)), "".join(r.senses), r.origin) for r in records]
        show(("term", "text", "sense", "source"), rows)
