"""``spacy-wsd dictionary``: making models that tag every word."""

from pathlib import Path
from typing import Annotated

import typer

from .progress import progress

app = typer.Typer(help="Make a model that tags every word.", no_args_is_help=True)


@app.command()
def build(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for both models.")],
    assets: Path = Path("assets"),
    corpus: Annotated[Path, typer.Option(help="The folder that `corpora build` filled.")] = Path("corpus"),
) -> None:
    """Train the bundled models, dictionary and dictionary-encoder, from a checkout."""
    from ..model.training import Monitor
    from ..workflows.bundling import build_bundled

    for folder in build_bundled(assets, corpus, output, monitor=Monitor(progress)):
        typer.echo(f"Wrote {folder}.")
