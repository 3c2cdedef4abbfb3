"""``spacy-wsd edit``."""

from typing import Annotated

import typer

from .options import ModelFolder
from .progress import progress
from .train import Copy


def edit(
    model: ModelFolder,
    spelling: Annotated[
        list[str] | None, typer.Option(metavar="TERM=SPELLING", help="Also find a term in this spelling.")
    ] = None,
    drop_spelling: Annotated[
        list[str] | None, typer.Option(metavar="TERM=SPELLING", help="Undo --spelling.")
    ] = None,
    rename: Annotated[
        list[str] | None,
        typer.Option(metavar="OLD=NEW", help="Rename a sense. If the new name is taken, the two are merged."),
    ] = None,
    term: Annotated[list[str] | None, typer.Option(help="Rename senses only in this term.")] = None,
    output: Copy = None,
) -> None:
    """Give terms other spellings, and rename or merge senses. Each option may be repeated."""
    from ..formats.term_lists import terms_with_spellings
    from ..progress import Monitor
    from ..training import folders as training

    for value in (*(spelling or ()), *(drop_spelling or ()), *(rename or ())):
        if not all(part.strip() for part in value.partition("=")):
            raise typer.BadParameter(f"{value!r} needs a name on each side of =.")
    training.edit(
        model,
        spellings=terms_with_spellings(spelling or ()),
        drop_spellings=terms_with_spellings(drop_spelling or ()),
        rename={old.strip(): new.strip() for old, new in (value.split("=", 1) for value in rename or ())},
        terms=term or (),
        output=output,
        monitor=Monitor(progress),
    )
    typer.echo(f"Wrote {output or model}.")
