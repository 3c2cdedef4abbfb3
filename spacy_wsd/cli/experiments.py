"""``spacy-wsd experiments``."""

from pathlib import Path
from typing import Annotated

import typer

from .options import TextColumn
from .progress import progress


def experiments(
    train: Annotated[Path, typer.Argument(help="Labelled training examples: a file or folder.")],
    test: Annotated[Path, typer.Argument(help="Labelled test examples: a file or folder.")],
    genres: Annotated[list[Path], typer.Argument(help="Unlabelled text: a file or folder for each genre.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the results.")] = Path(
        "results/paper"
    ),
    same_source: Annotated[
        str, typer.Option(metavar="PATH", help="Unlabelled text from the source of the labelled examples.")
    ] = "",
    column: TextColumn = None,
    seeds: Annotated[int, typer.Option(min=1, help="How many times each model is trained.")] = 3,
    max_unlabelled: Annotated[
        int, typer.Option(min=1, help="Unlabelled examples for a word, from each genre.")
    ] = 150,
    thesaurus: Annotated[Path | None, typer.Option(help="A table of words and class codes.")] = None,
) -> None:
    """Redo the experiments of Yatabe and Sasaki (2019): compare genres of unlabelled text, and methods."""
    from ..experiments.experiment import run_experiments
    from ..progress import Monitor

    run_experiments(
        train,
        test,
        genres,
        output,
        column=column,
        seeds=seeds,
        cap=max_unlabelled,
        same_source=Path(same_source) if same_source else None,  # the project file passes '' for none
        thesaurus=thesaurus,
        monitor=Monitor(progress),
    )
    typer.echo(f"Wrote the tables and the plot to {output}. Start with report.md.")
