"""``spacy-wsd dictionary``: making models that tag every word."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .options import Overwrite
from .progress import progress
from .tables import show

if TYPE_CHECKING:
    from ..model.core import Model

Folder = Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")]
Encoder = Annotated[bool, typer.Option("--encoder", help="Add a transformer, which is slower.")]

app = typer.Typer(help="Make a model that tags every word.", no_args_is_help=True)


@app.command()
def create(
    inventory: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="Japanese WordNet's tab file, JMdict's XML or a table of senses."
        ),
    ],
    output: Folder,
    encoder: Encoder = False,
    overwrite: Overwrite = False,
) -> None:
    """Make a model that tags the words of another dictionary, or of your own table."""
    from ..progress import Monitor
    from ..training.inventories import create_dictionary

    model = create_dictionary(
        inventory, output, encoder=encoder, overwrite=overwrite, monitor=Monitor(progress)
    )
    _summarise(model, output)


@app.command()
def update(
    output: Folder,
    url: Annotated[str | None, typer.Option(help="By default, EDRDG's JMdict_e.gz over https.")] = None,
    encoder: Encoder = False,
    overwrite: Overwrite = False,
) -> None:
    """Download the current JMdict, and make a model that tags its words with all the bundled knowledge."""
    from ..inventory.download import JMDICT_URL
    from ..progress import Monitor
    from ..training.inventories import update_dictionary

    model = update_dictionary(
        output, url=url or JMDICT_URL, encoder=encoder, overwrite=overwrite, monitor=Monitor(progress)
    )
    _summarise(model, output)
    typer.echo("JMdict is the property of EDRDG, and is used under CC BY-SA 4.0.")


def _summarise(model: Model, output: Path) -> None:
    from ..model.knowledge import bundled_knowledge

    assert model.inventory
    ids = model.inventory.ids
    if model.inventory.kind == "jmdict":
        kept = bundled_knowledge().lexicon.coverage(model.inventory.arrays["keys"])
        typer.echo(f"{output}: {len(ids):,} senses, with ids such as {ids[0]}.")
        typer.echo(
            f"The bundled knowledge carries over for {kept.senses:.1%} of the senses that it describes, "
            f"and for {kept.uses:.1%} of their words' uses."
        )
    else:
        learned = sum(term.has_examples for term in model.terms.values())
        typer.echo(f"{output}: {len(ids):,} senses. Words trained on examples: {learned:,}.")


@app.command()
def build(
    output: Folder,
    assets: Path = Path("assets"),
    corpus: Annotated[Path, typer.Option(help="The folder that `corpora build` filled.")] = Path("corpus"),
) -> None:
    """Train the bundled model, which serves as dictionary and dictionary-encoder, from a checkout."""
    from ..building.bundle import build_bundled
    from ..progress import Monitor

    build_bundled(assets, corpus, output, monitor=Monitor(progress))
    typer.echo(f"Wrote {output}.")


@app.command()
def check(
    lexicon: Annotated[Path, typer.Argument(exists=True, help="The lexicon's folder, or one of its files.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write .csv, .tsv or .xlsx.")] = None,
) -> None:
    """List the lexicon's sentences that cross-validation finds doubtful."""
    from ..building.lexicon_check import doubtful_sentences
    from ..progress import Monitor

    rows = [
        (trial.example.origin, word, trial.example.text, trial.sense, trial.score, trial.answer)
        for word, trial in doubtful_sentences(lexicon, monitor=Monitor(progress))
    ]
    show(("line", "word", "sentence", "sense", "score", "model's answer"), rows, output)


@app.command("show")
def show_word(
    word: Annotated[str, typer.Argument(help="In its dictionary form.")],
    assets: Path = Path("assets"),
    corpus: Annotated[Path, typer.Option(help="The folder that `corpora build` filled.")] = Path("corpus"),
) -> None:
    """Show a word's lexicon entry, and its labels with their sentences, from a checkout."""
    from ..building.word_sources import lexicon_entry, word_labels

    senses = lexicon_entry(word, assets)
    rows = [(sense.origin, sense.id, sense.share, sense.paraphrase, " ".join(sense.cues)) for sense in senses]
    show(("line", "sense", "share", "paraphrase", "cues"), rows)
    show(("line", "senses", "sentence"), list(word_labels(senses[0].word, assets, corpus)))
