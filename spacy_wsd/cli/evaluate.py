"""``spacy-wsd evaluate``."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from .options import ModelName, TextColumn, Threshold
from .progress import progress
from .startup import start_quickly
from .tables import show


def evaluate(
    test: Annotated[list[Path], typer.Argument(help="Labelled examples that the model was not trained on.")],
    model: ModelName = "dictionary",
    column: TextColumn = None,
    by: Annotated[Literal["term", "genre", "basis"], typer.Option(help="What the rows are.")] = "term",
    threshold: Threshold = 0.0,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the rows as .csv, .tsv or .xlsx.")
    ] = None,
) -> None:
    """Measure accuracy for each word and overall, beside that of the most frequent sense."""
    start_quickly()
    from ..evaluation import gold as evaluation
    from ..formats.inputs import check_output
    from ..progress import Monitor

    check_output(output, test)
    result = evaluation.evaluate(test, model, column=column, threshold=threshold, monitor=Monitor(progress))
    groups = {
        "term": lambda item: item.record.lemma,
        "genre": lambda item: item.record.genre,
        "basis": lambda item: item.answer and item.answer.basis,
    }
    rows = [
        (name, each.items, each.accuracy, each.most_frequent) for name, each in result.by(groups[by]).items()
    ]
    show((by, "items", "accuracy", "most frequent sense"), rows, output)
    overall = result.overall
    typer.echo(
        f"Accuracy {overall.accuracy:.2%} on {overall.items:,} items; most frequent sense "
        f"{overall.most_frequent:.2%}; calibration error {result.calibration_error:.3f}; "
        f"unanswered {overall.unanswered:,}."
    )
    if result.seen:
        counts = ", ".join(f"{term} {count:,}" for term, count in sorted(result.seen.items()))
        typer.echo(
            f"Test sentences also in the training or unlabelled data: {result.seen.total():,} ({counts})."
        )
    if result.unreadable:
        raise typer.Exit(1)
