"""``spacy-wsd evaluate``."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..errors import InputError
from ..records import Answer
from .options import ModelName, TextColumn, Threshold
from .progress import progress
from .startup import start_quickly
from .tables import show

if TYPE_CHECKING:
    from ..evaluation.all_words import AllWordsEvaluation
    from ..evaluation.gold import Evaluation

_ERROR_HEADER = "source", "error", "context", "right", "answer"
_CONTEXT_CHARS = 15


def evaluate(
    test: Annotated[
        list[Path],
        typer.Argument(
            help='Labelled examples, or texts with all their "words", that the model has not seen.'
        ),
    ],
    model: ModelName = "dictionary",
    column: TextColumn = None,
    by: Annotated[
        Literal["term", "genre", "basis"] | None,
        typer.Option(help='What the rows are: by default terms, or genres for texts with "words".'),
    ] = None,
    errors: Annotated[bool, typer.Option("--errors", help="Give a row to each error instead.")] = False,
    threshold: Threshold = 0.0,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the rows as .csv, .tsv or .xlsx.")
    ] = None,
) -> None:
    """Measure a model on marked words, or on plain text in which it must find the words too."""
    start_quickly()
    from ..evaluation import gold as evaluation
    from ..formats.inputs import check_output
    from ..progress import Monitor

    check_output(output, test)
    result = evaluation.evaluate(test, model, column=column, threshold=threshold, monitor=Monitor(progress))
    if isinstance(result, evaluation.Evaluation):
        _show_marked(result, by or "term", output, errors=errors)
    elif by in (None, "genre"):
        _show_all_words(result, output, errors=errors)
    else:
        raise InputError(f'Texts with "words" can be divided only by genre. Leave out --by {by}.')


def _show_all_words(result: AllWordsEvaluation, output: Path | None, *, errors: bool) -> None:
    if errors:
        rows = [
            (
                each.gold.origin,
                each.kind,
                *_error_cells(each.gold.text, each.start, each.end, each.senses, each.answers),
            )
            for each in result.errors
        ]
        show(_ERROR_HEADER, rows, output)
    else:
        header = ["genre", *(name.replace("_", " ") for name in result.overall._fields)]
        show(header, [(genre, *figures) for genre, figures in result.genres.items()], output)
    overall = result.overall
    typer.echo(
        f"Of {overall.words:,} words, {overall.entry:.1%} have the right entry and {overall.recall:.1%} the "
        f"right sense. Of the answers, {overall.precision:.1%} are right; {overall.sure:.1%} score 0.9 or "
        f"more, and {overall.sure_right:.1%} of those are right."
    )


def _show_marked(result: Evaluation, by: str, output: Path | None, *, errors: bool) -> None:
    from ..formats.labels import a_few

    if errors:
        rows = [
            (
                record.origin,
                "wrong sense" if answer and answer.sense else "missed",
                *_error_cells(record.text, *record.span or (0, 0), record.senses, [answer] if answer else []),
            )
            for record, answer in (item for item in result.items if not item.correct)
        ]
        show(_ERROR_HEADER, rows, output)
    else:
        groups = {
            "term": lambda item: item.record.lemma,
            "genre": lambda item: item.record.genre,
            "basis": lambda item: item.answer and item.answer.basis,
        }
        figures = [
            (name, each.items, each.accuracy, each.most_frequent)
            for name, each in result.by(groups[by]).items()
        ]
        show((by, "items", "accuracy", "most frequent sense"), figures, output)
    overall = result.overall
    typer.echo(
        f"Accuracy {overall.accuracy:.2%} on {overall.items:,} items; most frequent sense "
        f"{overall.most_frequent:.2%}; calibration error {result.calibration_error:.3f}; "
        f"unanswered {overall.unanswered:,}."
    )
    if losing := [term for term, each in result.terms.items() if each.accuracy < each.most_frequent]:
        typer.echo(f"The model does worse than always giving the most frequent sense for: {a_few(losing)}")
    if result.seen:
        counts = ", ".join(f"{term} {count:,}" for term, count in sorted(result.seen.items()))
        typer.echo(
            f"Test sentences also in the training or unlabelled data: {result.seen.total():,} ({counts})."
        )
    if result.unreadable:
        raise typer.Exit(1)


def _error_cells(
    text: str, start: int, end: int, senses: Sequence[str], answers: Sequence[Answer]
) -> tuple[str, str, str]:
    before, after = text[max(0, start - _CONTEXT_CHARS) : start], text[end : end + _CONTEXT_CHARS]
    given = (f"{answer.lemma} {answer.sense} {answer.score:.2f}" for answer in answers if answer.sense)
    return f"{before}【{text[start:end]}】{after}", ", ".join(senses), ", ".join(given)
