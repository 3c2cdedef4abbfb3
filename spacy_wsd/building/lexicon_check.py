"""Finding the lexicon's sentences that may stand under the wrong sense."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ..model.core import Model
from ..model.settings import Settings
from ..progress import SILENT, Monitor
from ..training.changes import add_examples
from ..training.observed import Observed
from ..training.validation import Trial, cross_validate
from .lexicon_files import read_lexicon

_DOUBTFUL = 0.25  # of the probability that a guess at random would give


def doubtful_sentences(lexicon: Path, *, monitor: Monitor = SILENT) -> list[tuple[str, Trial]]:
    """The lexicon's sentences whose sense their word's other sentences all but rule out, worst first."""
    doubts: list[tuple[str, Trial]] = []

    def validate(observed: Mapping[str, Observed]) -> None:
        for word, seen in observed.items():
            trials = cross_validate(seen, Settings()).trials
            doubts.extend((word, trial) for trial in trials if trial.score * len(_senses(seen)) < _DOUBTFUL)

    own = [record for sense in read_lexicon(lexicon) for record in sense.examples]
    add_examples(Model(), own, monitor=replace(monitor, observed=validate))
    return sorted(doubts, key=lambda doubt: doubt[1].score)


def _senses(seen: Observed) -> set[str | None]:
    return {example.sense for example in seen.examples}
