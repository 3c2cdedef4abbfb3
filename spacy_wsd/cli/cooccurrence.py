"""``spacy-wsd cooccur``: count once, then ask questions of the saved counts."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..cooccurrence import settings as defaults
from ..cooccurrence.settings import CountSettings
from .options import Inputs, Jobs, Ray, TextColumn
from .progress import progress
from .tables import show

if TYPE_CHECKING:
    from ..cooccurrence.corpus import Cooccurrence

app = typer.Typer(help="Co-occurrence and word similarity from your own texts.", no_args_is_help=True)

_ASSOCIATIONS = "count, pmi, ppmi, ppmi-discounted, pmi-tokens, log-likelihood, logdice or jaccard."
CountsFile = Annotated[Path, typer.Argument(metavar="COUNTS", help="A file from `cooccur count`.")]
NewCounts = Annotated[Path, typer.Option("--output", "-o", help="The file of counts to write.")]
TableFile = Annotated[Path | None, typer.Option("--output", "-o", help="Write .csv, .tsv or .xlsx instead.")]
MinCount = Annotated[int | None, typer.Option(min=1, help="Leave rarer words out of the results.")]
MinTogether = Annotated[int, typer.Option(min=1, help="Leave out pairs that occur less often.")]
Top = Annotated[int, typer.Option(min=1, help="The number of rows.")]
Association = Annotated[str, typer.Option(help=_ASSOCIATIONS)]
Weighting = Annotated[str, typer.Option(help=f"The values of a word's vector: {_ASSOCIATIONS}")]
Threshold = Annotated[float, typer.Option(help="Keep only co-occurring words with this weighting or more.")]


@app.command()
def count(
    inputs: Inputs,
    output: NewCounts,
    column: TextColumn = None,
    context: Annotated[str, typer.Option(help=", ".join(defaults.CONTEXTS))] = CountSettings.context,
    window: Annotated[int, typer.Option(help="The greatest distance, in words.")] = CountSettings.window,
    form: Annotated[str, typer.Option(help=", ".join(defaults.FORMS))] = CountSettings.form,
    pos: Annotated[
        str,
        typer.Option(help="Comma-separated: content, all, noun, verb, ... or tags such as 名詞-固有名詞."),
    ] = ",".join(CountSettings.pos),
    stop_words: Annotated[Path | None, typer.Option(help="A file of words to leave out, one a line.")] = None,
    min_count: MinCount = None,
    whole_files: Annotated[
        bool, typer.Option("--whole-files", help="A document is a file, rather than a line or row.")
    ] = False,
    jobs: Jobs = None,
    ray: Ray = None,
) -> None:
    """Count which words occur together."""
    from ..cooccurrence.corpus import Cooccurrence
    from ..corpus.mappers import mapper_for
    from .cooccurrence_files import read_word_list

    if output.resolve() in [path.resolve() for path in inputs]:
        raise typer.BadParameter(f"{output} is one of the inputs. Name another file.")
    counts = Cooccurrence.from_files(
        inputs,
        column=column,
        whole_files=whole_files,
        mapper=mapper_for(jobs, ray),
        progress=progress,
        context=context,
        window=window,
        form=form,
        pos=pos.replace(",", " ").split(),
        stop_words=read_word_list(stop_words) if stop_words else (),
        min_count=min_count,
    )
    _save(counts, output)


@app.command()
def merge(parts: Annotated[list[Path], typer.Argument(help="Files of counts.")], output: NewCounts) -> None:
    """Add up counts that were made with the same options."""
    from ..cooccurrence.corpus import Cooccurrence
    from ..cooccurrence.counts import read_counts

    _save(Cooccurrence.merge(map(read_counts, parts)), output)


@app.command()
def words(
    path: CountsFile, top: Top = defaults.TOP, min_count: MinCount = None, output: TableFile = None
) -> None:
    """List the most frequent words."""
    counts = _load(path, min_count)
    show(["word", "frequency"], [(word, counts.frequency(word)) for word in counts.words[:top]], output)


@app.command()
def collocates(
    path: CountsFile,
    word: str,
    measure: Association = defaults.RANKING,
    top: Top = defaults.TOP,
    min_count: MinCount = None,
    min_together: MinTogether = 1,
    output: TableFile = None,
) -> None:
    """List the words that go with a word."""
    counts = _load(path, min_count)
    found = counts.collocates(word, measure=measure, top=top, min_together=min_together)
    rows = [(pair.b, counts.frequency(pair.b), pair.together, pair.score) for pair in found]
    show(["word", "frequency", "together", measure], rows, output)


@app.command()
def pairs(
    path: CountsFile,
    measure: Association = defaults.RANKING,
    top: Top = defaults.TOP,
    min_count: MinCount = None,
    min_together: MinTogether = 1,
    output: TableFile = None,
) -> None:
    """List the most strongly associated pairs."""
    found = _load(path, min_count).pairs(measure=measure, top=top, min_together=min_together)
    show(["word 1", "word 2", "together", measure], found, output)


@app.command()
def similar(
    path: CountsFile,
    word: str,
    measure: Annotated[str, typer.Option(help="cosine, jaccard, simpson or dice.")] = defaults.SIMILARITY,
    weighting: Weighting = defaults.WEIGHTING,
    threshold: Threshold = 0,
    top: Top = defaults.TOP,
    min_count: MinCount = None,
    output: TableFile = None,
) -> None:
    """List the words that occur in the same contexts as a word."""
    space = _load(path, min_count).space(weighting=weighting, threshold=threshold)
    rows = [
        (other, score, "、".join(shared.word for shared in space.shared_contexts(word, other, top=5)))
        for other, score in space.nearest(word, measure=measure, top=top)
    ]
    show(["word", measure, "shared contexts"], rows, output)


@app.command()
def compare(
    path: CountsFile,
    a: str,
    b: str,
    weighting: Weighting = defaults.WEIGHTING,
    threshold: Threshold = 0,
    top: Top = defaults.TOP,
    min_count: MinCount = None,
    output: TableFile = None,
) -> None:
    """Show every measure for two words, and the shared contexts that explain their similarity."""
    from ..cooccurrence.table import ASSOCIATION_NAMES
    from ..learners.measures import MEASURES

    counts = _load(path, min_count)
    scores = [("association", name, counts.association(a, b, measure=name)) for name in ASSOCIATION_NAMES]
    space = counts.space(weighting=weighting, threshold=threshold)
    scores += [("similarity", name, space.similarity(a, b, measure=name)) for name in MEASURES]
    show(["kind", "measure", "score"], scores, None)
    header = ["shared context", f"{weighting} with {a}", f"{weighting} with {b}", "part of the cosine"]
    show(header, space.shared_contexts(a, b, top=top), output)


@app.command()
def matrix(
    path: CountsFile,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .csv, .tsv or .xlsx file.")],
    measure: Association = "count",
    words: Annotated[int, typer.Option(help="How many of the most frequent words.")] = 100,
) -> None:
    """Write the word-by-word matrix."""
    from .cooccurrence_files import write_matrix

    write_matrix(output, _load(path), measure=measure, words=words)
    typer.echo(f"Wrote {output}.")


@app.command()
def network(
    path: CountsFile,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .png, .svg or .pdf file.")],
    around: Annotated[str | None, typer.Option(help="Draw this word and its collocates.")] = None,
    words: Annotated[int, typer.Option(help="How many words to choose from.")] = defaults.NETWORK_WORDS,
    edges: Annotated[int, typer.Option(help="How many pairs to draw.")] = defaults.NETWORK_EDGES,
    measure: Association = defaults.NETWORK_MEASURE,
    exclude: Annotated[list[str] | None, typer.Option(help="A word to leave out; repeatable.")] = None,
    light_words: Annotated[
        bool, typer.Option("--light-words", help="Keep する, ある, こと and such.")
    ] = False,
    min_count: MinCount = None,
) -> None:
    """Draw the co-occurrence network."""
    counts = _load(path, min_count)
    drawn = counts.draw(
        output,
        around=around,
        words=words,
        edges=edges,
        measure=measure,
        exclude=exclude or (),
        light_words=light_words,
    )
    typer.echo(f"Drew {len(drawn):,} pairs in {output}.")


@app.command()
def vectors(
    path: CountsFile,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A word2vec text file.")] = None,
    spacy: Annotated[Path | None, typer.Option(help="A new folder, for spacy.load.")] = None,
    classes: Annotated[Path | None, typer.Option(help="A .tsv of word and class code.")] = None,
    n_classes: Annotated[
        int | None, typer.Option(min=1, help="By default, suited to the vocabulary.")
    ] = None,
    dimensions: Annotated[int | None, typer.Option(help="By default 300, or fewer for few words.")] = None,
    kanji_weight: Annotated[
        float, typer.Option(help="The pull of words that share a kanji; 0 for contexts alone.")
    ] = defaults.KANJI_WEIGHT,
    ginza: Annotated[bool, typer.Option("--with-ginza", help="Join GiNZA's vectors to them.")] = False,
    min_count: MinCount = None,
) -> None:
    """Learn dense word vectors by truncated SVD, and classes of words from them."""
    from .cooccurrence_files import export_vectors

    found = export_vectors(
        _load(path, min_count),
        word2vec=output,
        spacy=spacy,
        classes=classes,
        n_classes=n_classes,
        ginza=ginza,
        dimensions=dimensions,
        kanji_weight=kanji_weight,
    )
    written = ", ".join(str(target) for target in (output, spacy, classes) if target)
    typer.echo(f"Wrote {len(found.words):,} words in {found.matrix.shape[1]} dimensions: {written}.")


def _load(path: Path, min_count: int | None = None) -> Cooccurrence:
    from ..cooccurrence.corpus import Cooccurrence

    return Cooccurrence.load(path).with_min_count(min_count)


def _save(counts: Cooccurrence, output: Path) -> None:
    counts.save(output)
    typer.echo(
        f"Counted {counts.n_tokens:,} tokens of {len(counts.counts.vocabulary):,} words into {output}."
    )
