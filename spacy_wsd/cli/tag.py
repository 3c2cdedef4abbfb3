"""``spacy-wsd tag``."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Threshold


def tag(
    inputs: Annotated[list[Path], typer.Argument(help="Files or folders.")],
    model: Annotated[list[str] | None, typer.Option("--model", "-m")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o")] = None,
    threshold: Threshold = 0.0,
) -> None:
    """Give the words of a text their senses."""
    from ..formats import write_tagged
    from ..model.answering import tag_records
    from ..model.folder import DICTIONARY, load_model
    from ..model.tagging import Tagger
    from ..workflows.inputs import check_output, read_records

    check_output(output, inputs)
    taggers = [Tagger(load_model(name), threshold=threshold) for name in model or [DICTIONARY]]
    write_tagged(output, tag_records(taggers, read_records(inputs, labelled=False)))
