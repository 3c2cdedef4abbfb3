"""``spacy-wsd report``."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Inputs, ModelName, TextColumn, Threshold, Words
from .progress import progress
from .startup import start_quickly


def report(
    inputs: Inputs,
    output: Annotated[Path, typer.Option("--output", "-o", help="The .html file to write.")],
    model: ModelName = "dictionary",
    column: TextColumn = None,
    words: Words = None,
    top: Annotated[
        int | None, typer.Option(min=1, help="How many words to show: by default 20, or every --word.")
    ] = None,
    threshold: Threshold = 0.0,
    title: Annotated[str | None, typer.Option(help="The page's heading.")] = None,
) -> None:
    """Write one page, for a browser: counts, sentences, collocates and doubts for each sense."""
    start_quickly()
    from ..progress import Monitor
    from ..reports.report import report

    counts = report(
        inputs,
        output,
        model=model,
        column=column,
        words=words or (),
        top=top,
        threshold=threshold,
        title=title,
        monitor=Monitor(progress),
    )
    mentions = sum(sum(senses.values()) for senses in counts.values())
    typer.echo(f"Wrote {output}. Words: {len(counts):,}; mentions: {mentions:,}.")
