"""Showing a result in the terminal, or writing it as a table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

_FORMATS = {float: ",.3f", int: ","}


def show(header: Sequence[str], rows: Sequence[Sequence[Any]], output: Path | None = None) -> None:
    if output:
        from ..formats import write_table

        write_table(output, header, rows)
        typer.echo(f"Wrote {len(rows):,} rows to {output}.")
    elif rows:
        table = Table()
        for name, value in zip(header, rows[0], strict=True):
            table.add_column(
                Text(name), justify="left" if isinstance(value, str) else "right", overflow="fold"
            )
        for row in rows:
            table.add_row(*(Text(format(value, _FORMATS.get(type(value), ""))) for value in row))
        Console().print(table)
    else:
        typer.echo("Nothing was found.")
