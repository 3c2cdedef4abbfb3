"""From the user's files to a folder of results."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ..errors import InputError
from ..formats.inputs import check_output, input_files
from ..progress import SILENT, Monitor
from ..training.resources import read_thesaurus
from .design import SAME_SOURCE, Design
from .material import BothViews, read_material
from .output import GENRES, LABELS, METHODS, PLOT, REPORT, TABLES, WORDS, write_results
from .tables import genre_table, label_table, method_table, word_table
from .trials import run_trial


def run_experiments(
    train: Path,
    test: Path,
    genres: Sequence[Path],
    output: Path,
    *,
    seeds: int,
    cap: int,
    same_source: Path | None = None,
    column: str | None = None,
    thesaurus: Path | None = None,
    monitor: Monitor = SILENT,
) -> None:
    """Write the results into the folder ``output``.

    Each genre is a file or folder, and gives a word up to ``cap`` unlabelled examples.
    """
    if seeds < 1 or cap < 1 or not genres:
        raise InputError("The experiments need at least one seed, one genre and one example from it.")
    named = _named(genres)
    sources = named | ({SAME_SOURCE: same_source} if same_source else {})
    _prepare(output, [train, test, *sources.values(), *([thesaurus] if thesaurus else [])])
    views = BothViews(thesaurus=read_thesaurus(thesaurus) if thesaurus else None)
    material = read_material(train, test, sources, views=views, cap=cap, column=column, monitor=monitor)
    labels = [len(seen.examples) for seen in material.labelled.values()]
    design = Design(tuple(named), same_source is not None, max(labels))
    outcomes = {
        trial: run_trial(trial, material, seeds=seeds, keep=cap)
        for trial in monitor.progress(design.trials, "Training")
    }
    tables = {
        GENRES: genre_table(design, outcomes),
        WORDS: word_table(design, outcomes, material.gold),
        METHODS: method_table(design, outcomes),
        LABELS: label_table(design, outcomes),
    }
    summary = (
        f"Words: {len(labels):,}. Labelled examples: {sum(labels):,}. Test items: {len(material.gold):,}. "
        f"Seeds: {seeds}. Unlabelled examples for a word, from a genre or a selection: at most {cap:,}."
    )
    write_results(output, summary, tables)


def _named(genres: Iterable[Path]) -> dict[str, Path]:
    named: dict[str, Path] = {}
    for path in genres:
        name = Path(path.resolve().name.removesuffix(".gz")).stem
        if name in named or name == SAME_SOURCE:
            raise InputError(f"{path}: a genre is named after its path, and {name!r} is taken. Rename it.")
        named[name] = path
    return named


def _prepare(output: Path, inputs: Sequence[Path]) -> None:
    """What is wrong with a path must show now, not after the experiments."""
    if output.is_file():
        raise InputError(f"{output} is a file. Name a folder for the results.")
    input_files(inputs)
    for path in inputs:
        if output.resolve().is_relative_to(path.resolve()):
            raise InputError(f"Results in {output} would be read as part of {path}. Choose another folder.")
    for name in (*TABLES, PLOT, REPORT):
        check_output(output / name, inputs)
    output.mkdir(parents=True, exist_ok=True)
