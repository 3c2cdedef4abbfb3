"""The commands that write a sheet to label or correct."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Inputs, ModelFolder, ModelName, TextColumn, Unlabelled, Words
from .progress import progress
from .startup import start_quickly
from .tables import show

_GROUPS_SHOWN = 40
_OUTPUT = typer.Option(
    "--output", "-o", help="The sheet to write: .xlsx, or without drop-downs .csv or .tsv."
)
Rows = Annotated[int, typer.Option("--rows", "-n", help="How many rows for each term.")]
OnlyTerms = Annotated[list[str] | None, typer.Option("--term", "-t", help="Only this term. May be repeated.")]
Replace = Annotated[bool, typer.Option("--overwrite", help="Replace an existing sheet.")]


def start(
    text: Annotated[list[Path], typer.Argument(help="Files or folders of text.")],
    output: Annotated[Path, _OUTPUT],
    term: Annotated[
        list[str] | None,
        typer.Option(
            "--term", "-t", help="A term in its dictionary form, or TERM=SPELLING. May be repeated."
        ),
    ] = None,
    terms: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A file with such a term on each line."),
    ] = None,
    column: TextColumn = None,
    rows: Rows = 10,
    overwrite: Replace = False,
) -> None:
    """Write the first rows to label: varied, typical uses of your terms in your text."""
    start_quickly()
    from ..formats import mark
    from ..formats.inputs import check_output
    from ..formats.streams import read_lines
    from ..labelling import sheets as labelling
    from ..progress import Monitor

    check_output(output, [terms] if terms else [])
    named = [*(term or ()), *(read_lines(terms) if terms else ())]
    chosen = labelling.start(
        text, output, terms=named, column=column, rows=rows, overwrite=overwrite, monitor=Monitor(progress)
    )
    groups = [(r.lemma, r.fields["group size"], mark(r.text, *r.span or (0, 0))) for r in chosen]
    show(("term", "group size", "typical use"), groups[:_GROUPS_SHOWN])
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
    from ..labelling import sheets as labelling
    from ..progress import Monitor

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


def check(
    inputs: Inputs,
    output: Annotated[Path, _OUTPUT],
    model: ModelName = "dictionary",
    column: TextColumn = None,
    words: Words = None,
    rows: Rows = 50,
    seed: Annotated[int, typer.Option(help="Another number draws other rows.")] = 0,
    overwrite: Replace = False,
) -> None:
    """Write a random sample of the model's answers, to learn how far its counts can be trusted."""
    start_quickly()
    from ..labelling import checking
    from ..progress import Monitor

    drawn = checking.check(
        inputs,
        output,
        model=model,
        column=column,
        words=words or (),
        rows=rows,
        seed=seed,
        overwrite=overwrite,
        monitor=Monitor(progress),
    )
    typer.echo(
        f"Wrote {len(drawn):,} rows to {output}. Fill in the sense column, also where the guess is right, "
        f"then run `count` on the same text with --checked {output}"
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
