"""One way of training, tried with each seed on the test examples."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..model.settings import Settings
from ..training.fitting import fit_terms
from ..training.observed import Observed
from .material import Material


class Condition(NamedTuple):
    method: str
    sources: tuple[str, ...] = ()
    """Of its unlabelled examples."""
    select: str = "all"
    views: str | None = None
    labels: int | None = None
    """How many of a word's labelled examples are drawn. By default, all."""


class Outcome(NamedTuple):
    correct: np.ndarray
    scores: np.ndarray
    """Both are (seeds, test items). An item that cannot be answered scores 0."""
    unlabelled: float
    """How many unlabelled examples the learner got for a word, on average."""


def run_trial(trial: Condition, material: Material, *, seeds: int, keep: int) -> Outcome:
    """A selection keeps ``keep`` of a word's unlabelled examples."""
    correct, scores = np.zeros((seeds, len(material.gold)), bool), np.zeros((seeds, len(material.gold)))
    for seed in range(seeds):
        settings = Settings(method=trial.method, views=trial.views, select=trial.select, keep=keep, seed=seed)
        observed = {name: _examples(name, trial, material, settings) for name in material.labelled}
        for name, (term, _) in fit_terms(observed, settings, own=observed).items():
            items, features = material.questions[name]
            probabilities = term.probabilities(
                material.views.only(features, rich=settings.rich), trial.method
            )
            answers = zip(items, probabilities.argmax(axis=1), strict=True)
            correct[seed, items] = [term.senses[best].id in material.gold[n].senses for n, best in answers]
            scores[seed, items] = probabilities.max(axis=1)
    offered = np.array([sum(not example.sense for example in seen.examples) for seen in observed.values()])
    return Outcome(
        correct, scores, float(np.mean(offered if trial.select == "all" else offered.clip(0, keep)))
    )


def _examples(name: str, trial: Condition, material: Material, settings: Settings) -> Observed:
    labelled = material.labelled[name]
    # One order for a seed and a word, so that all methods get the same labels, and more include fewer.
    order = np.random.default_rng([settings.seed, *map(ord, name)]).permutation(len(labelled.examples))
    unlabelled = [part for source in trial.sources for part in material.unlabelled[source][name]]
    seen = Observed.join([labelled.take(np.sort(order[: trial.labels])), *unlabelled])
    return replace(seen, features=material.views.only(seen.features, rich=settings.rich))
