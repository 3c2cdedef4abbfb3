"""``spacy-wsd count``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .options import DatePeriod, GroupColumns, Inputs, ModelName, TextColumn, Threshold, Words
from .progress import progress
from .startup import start_quickly
from .tables import show

if TYPE_CHECKING:
    from ..counting.checked import Check

_ROWS_SHOWN = 100
_ONLY_IN_FILES = ("headword", "paraphrase", "example", "precision", "recall")


def count(
    inputs: Inputs,
    model: ModelName = "dictionary",
    by: GroupColumns = None,
    period: DatePeriod = "month",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the table as .csv, .tsv or .xlsx.")
    ] = None,
    column: TextColumn = None,
    words: Words = None,
    threshold: Threshold = 0.0,
    checked: Annotated[
        Path | None,
        typer.Option(help="A filled sheet from `check`: shows the errors, and corrects the shares for them."),
    ] = None,
) -> None:
    """Count each sense, with its share and a 95% interval. With the dictionary, this is a vocabulary list."""
    start_quickly()
    from ..counting import table
    from ..progress import Monitor

    counts = table.count(
        inputs,
        output,
        model=model,
        by=by or (),
        period=period,
        column=column,
        words=words or (),
        threshold=threshold,
        checked=checked,
        monitor=Monitor(progress),
    )
    if output:
        typer.echo(f"Wrote {len(counts.rows):,} rows to {output}.")
    else:
        shown = [name for name in counts.columns if name not in _ONLY_IN_FILES or name in (by or ())]
        show(shown, [[_cell(row[name]) for name in shown] for row in counts.rows[:_ROWS_SHOWN]])
        if len(counts.rows) > _ROWS_SHOWN:
            typer.echo(f"These are the first of {len(counts.rows):,} rows. Write them all with -o FILE.")
    if counts.check:
        _show_check(counts.check)


def _show_check(check: Check) -> None:
    checked = sum(each.labelled for each in check.senses)
    typer.echo(f"The model is right on {checked - len(check.mistakes):,} of the {checked:,} checked rows.")
    rows = [
        (s.term, s.sense, f"{_cell(s.precision)} of {s.answered}", f"{_cell(s.recall)} of {s.labelled}")
        for s in check.senses
    ]
    show(("term", "sense", "precision", "recall"), rows)
    if check.mistakes:
        show(("term", "text", "answer", "sense", "source"), [list(map(_cell, row)) for row in check.mistakes])


def _cell(value: Any) -> Any:
    return "-" if value is None else f"{value:6.1%}" if isinstance(value, float) else value
