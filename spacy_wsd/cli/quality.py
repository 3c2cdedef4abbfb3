"""Showing how good a model's labels make it."""

from typing import TYPE_CHECKING

import typer

from .tables import show

if TYPE_CHECKING:
    from ..training.validation import Quality, TermQuality

_NEEDS_SHOWN = 20


def show_quality(quality: Quality) -> None:
    header = (
        "term",
        "labelled",
        "unlabelled",
        "tested",
        "accuracy",
        "most frequent sense",
        "without unlabelled",
    )
    if any(term.trials for term in quality.terms.values()):
        typer.echo("Cross-validated accuracy:")
        show(header, [_row(name, term) for name, term in quality.terms.items()])
    for note in quality.notes:
        typer.echo(note)
    needs = [(name, *need) for name, term in quality.terms.items() for need in term.needs]
    if needs:
        cut = f" (the {_NEEDS_SHOWN} with the fewest, of {len(needs):,})" if len(needs) > _NEEDS_SHOWN else ""
        typer.echo(f"Senses that need more examples{cut}:")
        show(("term", "sense", "examples", "why"), sorted(needs, key=lambda need: need[2])[:_NEEDS_SHOWN])


def _row(name: str, term: TermQuality) -> tuple[str | int, ...]:
    shares = term.accuracy, term.most_frequent, term.accuracy_alone
    percentages = ("   -" if share is None else f"{share:4.0%}" for share in shares)
    return name, term.senses.total(), term.unlabelled, len(term.trials), *percentages
