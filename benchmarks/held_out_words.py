"""Whether the shared ranker carries over to words that it was not trained on.

    python benchmarks/held_out_words.py [ASSETS] [CORPUS]

The ranker is trained without a fifth of the lexicon's words. It then ranks their labelled uses in corpus and
everyday sentences, without their classifiers and with the lexicon's own shares.
The finder has seen those words. It needs what `dictionary build` needs, and takes about as long.
"""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from spacy_wsd.building.bundle import Training
from spacy_wsd.building.ranker_training import Exercise, fit_ranker
from spacy_wsd.ranking.cue_matches import WRITTEN_MATCHES
from spacy_wsd.ranking.evidence import FROM_EXAMPLES, FROM_LEXICON, from_shares
from spacy_wsd.ranking.network import sense_logits


def is_held_out(exercise: Exercise) -> np.ndarray:
    return (exercise.questions.word >= 0) & (exercise.questions.word % 5 == 0)


def without_held_out(exercise: Exercise) -> Exercise:
    """A question whose options are all right teaches nothing."""
    return exercise._replace(is_right=exercise.is_right | is_held_out(exercise)[exercise.questions.question])


def accuracy(exercises: Sequence[Exercise], logits_of: Callable[[Exercise], np.ndarray]) -> str:
    outcomes = []
    for exercise in exercises:
        questions = exercise.questions
        best = np.lexsort((-logits_of(exercise), questions.question))[questions.bounds[:-1]]
        outcomes += exercise.is_right[best][is_held_out(exercise)].tolist()
    return f"{np.mean(outcomes):.1%} of {len(outcomes):,}"


def report(training: Training) -> None:
    weights = fit_ranker([without_held_out(exercise) for _, exercise in training.exercises])

    def commonest(exercise: Exercise) -> np.ndarray:
        return from_shares(exercise.questions, training.listed)[0]

    def ranked(exercise: Exercise, *, with_lexicon: bool = True) -> np.ndarray:
        seen, question = exercise.seen, exercise.questions.question
        senses, words = seen.senses.copy(), seen.matches.words.copy()
        shares = np.transpose(from_shares(exercise.questions, training.listed))
        senses[:, FROM_EXAMPLES] = 0
        senses[:, FROM_LEXICON][:, : shares.shape[1]] = shares
        if not with_lexicon:
            senses[:, FROM_LEXICON] = words[:, :, :WRITTEN_MATCHES] = 0
        return sense_logits(weights, seen.matches.context, words, senses, seen.grammar, question)

    for name, sources in {"Random uses": ("running", "all-words"), "Doubtful uses": ("doubtful",)}.items():
        own = [exercise for batch, exercise in training.exercises if batch.source in sources]
        print(f"{name}\n  the lexicon's commonest sense: {accuracy(own, commonest)}")
        print(f"  without written cues and shares: {accuracy(own, partial(ranked, with_lexicon=False))}")
        print(f"  the ranker: {accuracy(own, ranked)}", flush=True)


if __name__ == "__main__":
    assets, corpus = map(Path, sys.argv[1:] or ["assets", "corpus"])
    report(Training.from_folders(assets, corpus))
