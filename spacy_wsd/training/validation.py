"""How good a term's labels make it, by cross-validation on features that training has already computed."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..learners import get_method
from ..learners.graph import Example
from ..model.settings import Settings
from .fitting import fit_terms
from .observed import Observed

FOLDS = 5
# These keep the work a small part of training, whose time goes into parsing every example.
MAX_TESTED = 100
MAX_UNLABELLED = 500

_ENOUGH_EXAMPLES = 5
_ENOUGH_RECALL = 0.6


class Trial(NamedTuple):
    """A labelled example, answered by a model that had not seen its sentence."""

    sense: str
    answer: str
    answer_alone: str | None
    """Of a model without the unlabelled examples. None if there are none."""
    example: Example
    score: float
    """The probability that the model gave to ``sense``."""


class Need(NamedTuple):
    """A sense that needs more examples."""

    sense: str
    examples: int
    reason: str


@dataclass(frozen=True)
class TermQuality:
    """The accuracies are None where there are no trials."""

    senses: Counter[str]
    """The number of labelled examples of each."""
    unlabelled: int
    trials: list[Trial]

    @property
    def accuracy(self) -> float | None:
        return _share([trial.answer == trial.sense for trial in self.trials])

    @property
    def accuracy_alone(self) -> float | None:
        """Without the unlabelled examples; None if there are none."""
        return _share([trial.answer_alone == trial.sense for trial in self.trials if trial.answer_alone])

    @property
    def most_frequent(self) -> float | None:
        """The accuracy of always answering the most frequent sense."""
        [(commonest, _)] = self.senses.most_common(1)
        return _share([trial.sense == commonest for trial in self.trials])

    @property
    def needs(self) -> list[Need]:
        reasons = ((sense, count, self._reason(sense)) for sense, count in sorted(self.senses.items()))
        return [Need(*need) for need in reasons if need[2]]

    def _reason(self, sense: str) -> str:
        if len(self.senses) == 1:
            return "the only sense, so it is always the answer; label the others"
        answers = Counter(trial.answer for trial in self.trials if trial.sense == sense)
        right = answers.pop(sense, 0)
        if self.senses[sense] > 1 and right < _ENOUGH_RECALL * (tried := right + answers.total()):
            return f"right {right} of {tried} times; most often taken for {answers.most_common(1)[0][0]}"
        return f"fewer than {_ENOUGH_EXAMPLES} examples" if self.senses[sense] < _ENOUGH_EXAMPLES else ""


@dataclass(frozen=True)
class Quality:
    method: str
    terms: dict[str, TermQuality]

    @property
    def unlabelled_effect(self) -> tuple[int, int] | None:
        """How many answers the unlabelled examples put right, and how many wrong."""
        trials = [trial for term in self.terms.values() for trial in term.trials if trial.answer_alone]
        changes = Counter((t.answer == t.sense) - (t.answer_alone == t.sense) for t in trials)
        return (changes[1], changes[-1]) if trials else None

    @property
    def notes(self) -> list[str]:
        """Which terms lose to their commonest sense, whether the text helped, and what was skipped."""
        if get_method(self.method).uses_torch:
            return [
                f"Cross-validation was skipped: with {self.method} it would take longer than training. "
                "Use `spacy-wsd evaluate` on examples that you kept back."
            ]
        tested = [term for term in self.terms.values() if term.trials]
        notes = [
            f"{name}: the model ({term.accuracy:.0%}) does worse than always answering "
            f"{term.senses.most_common(1)[0][0]} ({term.most_frequent:.0%}). "
            "Do not rely on its counts until it has more labels."
            for name, term in self.terms.items()
            if (term.accuracy or 0) < (term.most_frequent or 0)
        ]
        notes += [_verdict(*effect)] if (effect := self.unlabelled_effect) else []
        if not any(term.unlabelled for term in self.terms.values()):
            notes.append("There are no unlabelled examples. Text with these terms in it may help.")
        if any(len(term.trials) < term.senses.total() for term in tested):
            notes.append("Terms with many labels were tested on a sample of them.")
        if any(term.unlabelled > MAX_UNLABELLED for term in tested):
            notes.append(f"The tests used a sample of {MAX_UNLABELLED} of a term's unlabelled examples.")
        return notes


def _share(outcomes: Sequence[bool]) -> float | None:
    return sum(outcomes) / len(outcomes) if outcomes else None


def _verdict(gained: int, lost: int) -> str:
    clear = abs(gained - lost) > 2 * math.sqrt(gained + lost)  # McNemar's test, at about 5%
    outcome = ("helped" if gained > lost else "did harm") if clear else "made no clear difference"
    return f"The unlabelled text {outcome}: it put {gained} answers right and {lost} wrong."


def cross_validate(seen: Observed, settings: Settings, *, is_own: bool = False) -> TermQuality:
    """``is_own`` is whether the term is among `fit_terms`'s ``own``."""
    senses = Counter(example.sense for example in seen.examples if example.sense)
    unlabelled = [n for n, example in enumerate(seen.examples) if not example.sense]
    trials: list[Trial] = []
    if len(senses) > 1 and not get_method(settings.method).uses_torch:
        folds = _folds(seen)
        for fold in range(FOLDS):
            held = [n for n in folds if folds[n] == fold]
            kept = [n for n in folds if folds[n] != fold]
            if held and kept and len(trials) < MAX_TESTED:
                trials += _trials(seen, held, kept, unlabelled[:MAX_UNLABELLED], settings, is_own)
    return TermQuality(senses, len(unlabelled), trials)


def _folds(seen: Observed) -> dict[int, int]:
    """Each labelled row's fold. Every sense is dealt out evenly, and a sentence's rows stay together."""
    labelled = sorted((example.sense, n) for n, example in enumerate(seen.examples) if example.sense)
    of_text: dict[str, int] = {}
    return {n: of_text.setdefault(seen.examples[n].text, len(of_text) % FOLDS) for _, n in labelled}


def _trials(
    seen: Observed, held: list[int], kept: list[int], unlabelled: list[int], settings: Settings, is_own: bool
) -> list[Trial]:
    def scores(rows: list[int]) -> list[dict[str, float]]:
        term = fit_terms({"": seen.take(rows)}, settings, own=[""] * is_own)[""].term
        probabilities = term.probabilities(seen.features.take(held), settings.method).tolist()
        return [{sense.id: p for sense, p in zip(term.senses, row, strict=True)} for row in probabilities]

    alone = [max(row, key=row.__getitem__) for row in scores(kept)] if unlabelled else [None] * len(held)
    trials = []
    for n, row, answer_alone in zip(held, scores(kept + unlabelled), alone, strict=True):
        example, answer = seen.examples[n], max(row, key=row.__getitem__)
        trials.append(
            Trial(example.sense or "", answer, answer_alone, example, row.get(example.sense or "", 0.0))
        )
    return trials
