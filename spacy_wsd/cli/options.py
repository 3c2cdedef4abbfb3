"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

ModelName = Annotated[
    str, typer.Option("--model", "-m", help="A trained folder, dictionary or dictionary-encoder.")
]
ModelFolder = Annotated[str, typer.Argument(metavar="MODEL", help="A trained folder.")]
Threshold = Annotated[
    float,
    typer.Option(min=0, max=1, help="Withhold answers that score less, and novel uses of your terms."),
]
Unlabelled = Annotated[
    list[Path] | None,
    typer.Option("--unlabelled", help="A file or folder of unlabelled text. May be repeated."),
]
TextColumn = Annotated[
    str | None, typer.Option("--column", metavar="NAME", help="The column of a table that holds the text.")
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace an existing model.")]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=0, help="Cores to use; 0 for all. By default one, or on Ray all."),
]
Ray = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on Ray Data: local, auto or a cluster's address.")
]
Inputs = Annotated[list[Path], typer.Argument(help="Text, JSON Lines or table files, or folders.")]
Words = Annotated[
    list[str] | None,
    typer.Option("--word", "-w", help="A term of the model, or a word of the dictionary. May be repeated."),
]
GroupColumns = Annotated[
    list[str] | None,
    typer.Option("--by", metavar="COLUMN", help="A column to group by, or genre or file. May be repeated."),
]
DatePeriod = Annotated[Literal["day", "month", "year"], typer.Option(help="How --by groups dates.")]
