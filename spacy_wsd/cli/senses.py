"""``spacy-wsd cooccur senses``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..cooccurrence import settings as defaults
from .cooccurrence import MinTogether
from .options import Inputs, ModelName, TextColumn, Threshold, Words
from .progress import progress
from .tables import show

if TYPE_CHECKING:
    from ..cooccurrence.senses import CountedSense, SenseTable

_SIMILAR = "similar"
_RELATIONS_PRINTED = 8


def senses(
    inputs: Inputs,
    model: ModelName = "dictionary",
    column: TextColumn = None,
    words: Words = None,
    measure: Annotated[
        str, typer.Option(help="count, pmi, ppmi, ppmi-discounted, log-likelihood, logdice or jaccard.")
    ] = defaults.RANKING,
    top: Annotated[int, typer.Option(min=1, help="How many words in each list.")] = defaults.SENSE_TOP,
    min_together: MinTogether = 1,
    threshold: Threshold = 0.0,
    quick: Annotated[
        bool, typer.Option("--quick", help="Parse only the text around the words. Similar words suffer.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write .csv, .tsv or .xlsx instead.")
    ] = None,
) -> None:
    """Tag texts, and list each sense's collocates by particle or relation, and its similar words."""
    from ..cooccurrence.association import get_association
    from ..cooccurrence.tagged_corpus import SenseCooccurrence
    from ..formats.inputs import check_output
    from ..formats.tables import check_table_name
    from ..model.folder import BUNDLED
    from ..progress import Monitor

    # Parsing may take an hour, so whatever can be refused is refused first.
    if model in BUNDLED and not words:
        raise typer.BadParameter("Name a word of the dictionary with --word, or your own model with -m.")
    get_association(measure)
    check_output(output, inputs)
    if output:
        check_table_name(output)
    table = SenseCooccurrence.from_files(
        inputs,
        model=model,
        column=column,
        words=words or (),
        threshold=threshold,
        parse_all=not quick,
        monitor=Monitor(progress),
    )
    options = {"measure": measure, "min_together": min_together}
    lists = {
        (word, sense): _rows(table, word, sense.id, top, options)
        for word in table.words
        for sense in table.senses(word)
    }
    if output:
        header = [
            "word",
            "sense",
            "gloss",
            "frequency",
            "relation",
            "other word",
            "together",
            "score",
            "shared",
        ]
        show(header, [(word, *sense, *row) for (word, sense), rows in lists.items() for row in rows], output)
    else:
        for (word, sense), rows in lists.items():
            _print(word, sense, rows)


def _rows(
    table: SenseTable, word: str, sense: str | None, top: int, options: dict[str, Any]
) -> list[tuple[Any, ...]]:
    from ..cooccurrence.senses import spelt_out

    groups = table.collocates(word, sense, top=top, **options)
    rows: list[tuple[Any, ...]] = [(relation, *one, None) for relation in groups for one in groups[relation]]
    for other, score, shared in table.similar(word, sense, top=top):
        rows.append((_SIMILAR, other, None, score, "、".join(map(spelt_out, shared))))
    return rows or [(None,) * 5]


def _print(word: str, sense: CountedSense, rows: list[tuple[Any, ...]]) -> None:
    gloss = f" ({sense.gloss})" if sense.gloss else ""
    typer.echo(f"\n{word}  {sense.id or 'no answer'}{gloss}: {sense.frequency:,}")
    lists: dict[str, list[str]] = {}
    for relation, other, together, *_ in rows:
        if relation:
            lists.setdefault(relation, []).append(f"{other} {together:,}" if together else other)
    if shown := [
        pair for n, pair in enumerate(lists.items()) if n < _RELATIONS_PRINTED or pair[0] == _SIMILAR
    ]:
        show(["relation", "words"], [(relation, ", ".join(found)) for relation, found in shown])
