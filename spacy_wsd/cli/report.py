"""``spacy-wsd report``."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from .options import DatePeriod, GroupColumns, Inputs, ModelName, TextColumn, Threshold, Words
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
    by: GroupColumns = None,
    period: DatePeriod = "month",
    threshold: Threshold = 0.0,
    title: Annotated[str | None, typer.Option(help="The page's heading.")] = None,
    language: Annotated[
        Literal["en", "ja"], typer.Option(help="The language of the page's own words.")
    ] = "en",
    training_sentences: Annotated[
        bool, typer.Option("--training-sentences", help="Draw the model's own examples, text and all.")
    ] = False,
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
        by=by or (),
        period=period,
        language=language,
        training_sentences=training_sentences,
        monitor=Monitor(progress),
    )
    mentions = sum(sum(senses.values()) for senses in counts.values())
    typer.echo(f"Wrote {output}. Words: {len(counts):,}; mentions: {mentions:,}.")
