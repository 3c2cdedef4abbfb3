"""``spacy-wsd explain``."""

from typing import TYPE_CHECKING, Annotated

import typer

from .options import ModelName
from .startup import start_quickly
from .tables import show

if TYPE_CHECKING:
    from ..explanation.reasons import Explanation

_SHOWN = 6


def explain(
    text: Annotated[str, typer.Argument(help="A sentence. 【】 may mark the word.")],
    word: Annotated[str | None, typer.Argument(help="By default, every term or ambiguous word.")] = None,
    model: ModelName = "dictionary",
) -> None:
    """Show a word's ranked senses, the context words that decided it, and the nearest examples."""
    start_quickly()
    from ..explanation import request as explaining

    explanations = explaining.explain(text, word, model=model)
    if not explanations:
        typer.echo(f"{model} has no senses to choose between there.")
    for explanation in explanations:
        _show_senses(explanation)
        _show_clues(explanation)
        if rows := [(cue.word, cue.cue, cue.similarity) for cue in explanation.cues[:_SHOWN]]:
            show(("context word", "cue word of the sense", "similarity"), rows)
        _show_nearest(explanation)


def _show_senses(explanation: Explanation) -> None:
    answer, senses = explanation.answer, explanation.senses
    meaning = f" ({answer.paraphrase})" if answer.paraphrase else ""
    typer.secho(f"\n{answer.lemma} at {answer.start}-{answer.end}: {answer.sense}{meaning}", bold=True)
    show(("sense", "score", "gloss"), [(id_, score, gloss or "") for id_, score, gloss in senses[:_SHOWN]])
    if len(senses) > _SHOWN:
        typer.echo(f"Less likely senses: {len(senses) - _SHOWN}.")
    if answer.novel:
        typer.echo("This use is unlike every labelled example. It may be a new sense.")


def _show_clues(explanation: Explanation) -> None:
    strongest = sorted(explanation.clues, key=lambda clue: -abs(clue.effect))[:_SHOWN]
    if rows := [(c.word, c.effect, c.score_without) for c in explanation.clues if c in strongest]:
        show(("context word", "effect", "score without it"), rows)
    else:
        typer.echo("No single word of the context makes a difference.")


def _show_nearest(explanation: Explanation) -> None:
    from ..formats import mark

    if explanation.nearest:
        rows = [
            (mark(near.text, near.start, near.end), near.sense, near.similarity)
            for near in explanation.nearest
        ]
        show(("nearest labelled example", "sense", "similarity"), rows)
    elif explanation.nearest is None:
        typer.echo("The model was exported without its examples.")
    else:
        typer.echo("The model stores no labelled example of this word.")
