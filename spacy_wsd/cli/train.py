"""The commands that make and change models."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..learners import DEFAULT_METHOD, METHODS, get_method
from .options import ModelFolder, Overwrite, TextColumn, Unlabelled
from .progress import progress
from .quality import show_quality
from .startup import start_quickly

if TYPE_CHECKING:
    from ..model.core import Model
    from ..progress import Monitor


def _advanced(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="Advanced")


_METHODS = f"One of: {', '.join(METHODS)}."
NewModel = Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")]
Copy = Annotated[
    Path | None, typer.Option("--output", "-o", help="Write a new folder and leave MODEL as it is.")
]
NoCheck = Annotated[bool, typer.Option("--no-check", help="Do not end with cross-validation.")]
Like = Annotated[
    list[Path] | None,
    _advanced("A sample of the text to be tagged. Selects the unlabelled examples closest to it."),
]


def train(
    labelled: Annotated[
        list[Path], typer.Argument(help="Labelled examples: JSON Lines, a sheet or a corpus.")
    ],
    output: NewModel,
    unlabelled: Unlabelled = None,
    column: TextColumn = None,
    method: Annotated[str, typer.Option(help=_METHODS)] = DEFAULT_METHOD,
    encoder: Annotated[
        bool, typer.Option("--encoder", help="Add a transformer: more accurate, slower.")
    ] = False,
    seed: int = 0,
    overwrite: Overwrite = False,
    no_check: NoCheck = False,
    jobs: Annotated[int | None, _advanced("Cores that search the unlabelled text; 0 for all.")] = None,
    encoder_model: Annotated[str | None, _advanced("Another encoder's hub name or folder.")] = None,
    views: Annotated[str | None, _advanced("paper or rich, in place of the method's own features.")] = None,
    thesaurus: Annotated[Path | None, _advanced("A table of words and class codes.")] = None,
    vectors: Annotated[
        Path | None, _advanced("Word vectors in word2vec text format, as one more view.")
    ] = None,
    max_unlabelled: Annotated[
        int | None, _advanced("Sample each term's unlabelled examples down to this.")
    ] = None,
    select: Annotated[str | None, _advanced("Learn from all, random or closest unlabelled examples.")] = None,
    keep: Annotated[int | None, _advanced("How many --select keeps for each term.")] = None,
    like: Like = None,
    measure: Annotated[
        str | None, _advanced("For the paper's graph: jaccard, simpson, dice or cosine.")
    ] = None,
    edge_threshold: Annotated[
        float | None, _advanced("The paper's graph joins examples this similar.")
    ] = None,
) -> None:
    """Train a model of your own terms."""
    if not get_method(method).uses_torch:
        start_quickly()
    from ..features.views import DEFAULT_ENCODER
    from ..training import folders as training

    settings = _given(
        method=method,
        seed=seed,
        encoder=encoder_model or (DEFAULT_ENCODER if encoder else None),
        views=views,
        max_unlabelled=max_unlabelled,
        select=select,
        keep=keep,
        measure=measure,
        edge_threshold=edge_threshold,
    )
    model = training.train(
        labelled,
        output,
        unlabelled=unlabelled or (),
        like=like or (),
        column=column,
        thesaurus=thesaurus,
        vectors=vectors,
        overwrite=overwrite,
        on_quality=None if no_check else show_quality,
        monitor=_monitor(jobs),
        **settings,
    )
    _summarise(model, output)


def add(
    model: ModelFolder,
    labelled: Annotated[list[Path] | None, typer.Argument(help="New or corrected labelled examples.")] = None,
    unlabelled: Unlabelled = None,
    like: Like = None,
    column: TextColumn = None,
    output: Copy = None,
    no_check: NoCheck = False,
) -> None:
    """Add or relabel examples, and refit only their terms."""
    from ..training import folders as training

    if not (labelled or unlabelled or like):
        raise typer.BadParameter("Name labelled examples, or text with --unlabelled.")
    changed = training.add(
        model,
        labelled or (),
        unlabelled=unlabelled or (),
        like=like or (),
        column=column,
        output=output,
        on_quality=None if no_check else show_quality,
        monitor=_monitor(),
    )
    _summarise(changed, output or model)


def remove(
    model: ModelFolder,
    examples: Annotated[list[Path] | None, typer.Argument(help="Files of the sentences to remove.")] = None,
    term: Annotated[list[str] | None, typer.Option(help="Remove this whole term.")] = None,
    containing: Annotated[
        list[str] | None, typer.Option(help="Remove every example with this text in it.")
    ] = None,
    column: TextColumn = None,
    output: Copy = None,
) -> None:
    """Remove examples or terms. Their text leaves the stored files."""
    from ..training import folders as training

    changed = training.remove(
        model,
        examples=examples or (),
        terms=term or (),
        containing=containing or (),
        column=column,
        output=output,
        monitor=_monitor(),
    )
    _summarise(changed, output or model)


def rebuild(
    model: ModelFolder,
    method: Annotated[str | None, typer.Option(help=f"Change the method. {_METHODS}")] = None,
    output: Copy = None,
) -> None:
    """Refit every term from its stored sentences, as after an upgrade of GiNZA or Sudachi."""
    from ..training import folders as training

    _summarise(
        training.rebuild(model, output=output, monitor=_monitor(), **_given(method=method)), output or model
    )


def export(model: ModelFolder, output: NewModel, overwrite: Overwrite = False) -> None:
    """Copy a model or a saved pipeline without its sentences, for sharing. It gives the same answers."""
    from ..training import sharing

    sharing.export(model, output, overwrite=overwrite)
    typer.echo(f"Wrote {output}, which holds no sentence.")


def _given(**settings: Any) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def _monitor(jobs: int | None = None) -> Monitor:
    from ..corpus.mappers import mapper_for
    from ..progress import Monitor

    return Monitor(progress, mapper=mapper_for(jobs))


def _summarise(model: Model, folder: str | Path) -> None:
    senses = [example.sense for graph in model.graphs.values() for example in graph.examples]
    unlabelled = senses.count(None)
    typer.echo(
        f"{folder}: {len(model.graphs):,} term{'s' * (len(model.graphs) != 1)}, "
        f"with {len(senses) - unlabelled:,} labelled "
        f"and {unlabelled:,} unlabelled examples."
    )
