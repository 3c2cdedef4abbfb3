"""The commands that get the public corpora and build data sets from them."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="Fetch the public corpora, and build the benchmarks from them.", no_args_is_help=True)

_ASSETS, _OUTPUT = Path("assets"), Path("corpus")
Assets = Annotated[Path, typer.Option(exists=True, file_okay=False, help="The project's assets folder.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The folder for the corpora.")]


@app.command()
def fetch(
    folder: Annotated[
        str, typer.Option("--from", metavar="FOLDER", help="Take local copies; if empty, download.")
    ] = "",
    assets: Assets = _ASSETS,
    output: Output = _OUTPUT,
) -> None:
    """Download the public corpora, or take them from a folder, and verify them."""
    from ..building import sources

    names = sources.fetch(assets=assets, output=output, folder=Path(folder) if folder else None)
    typer.echo(f"Ready in {output / 'sources'}: {', '.join(names)}")


@app.command()
def build(assets: Assets = _ASSETS, output: Output = _OUTPUT) -> None:
    """Build the benchmarks and the unlabelled genres from the fetched corpora."""
    from ..building import datasets

    for path, lines in datasets.build(assets=assets, output=output):
        typer.echo(f"{path}" if lines is None else f"{path}: {lines:,} lines")
