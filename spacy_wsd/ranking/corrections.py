"""A user's examples of dictionary words, as a layer over the shared ranker.

An example that the dictionary already gets right holds only for nearly the same context. One that it gets
wrong decides the contexts that resemble it. The more corrections a word has, the more its own classifier
counts everywhere.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from ..features.views import Features
from ..finding.occurrences import Occurrence
from ..finding.terms import inside_compound
from ..inventory.compiled import Inventory
from ..model.core import Model
from ..model.term import LITERAL, Term
from ..parsing.tokens import Tokens
from .listed import listed_option
from .protocol import Option, Ranker, Ranking
from .questions import Questions
from .shared import DIGITS

# Tuned on assets/labels.
_ALIKE, _ALIKE_SPREAD = 0.45, 0.04  # the cosine at which a correction counts as much as an unsure dictionary
_NEARLY_THE_SAME = 0.75  # the same for an example that agreed with the dictionary, which may change later
_DOUBT = 0.02  # of every answer, however sure
_NEW_SENSE = 0.1  # stands for the dictionary's probability of a sense that it lacks
_HALF_TRUST = 12  # with so many corrections, a word's classifier counts as much as the dictionary


def word_name(tokens: Tokens, at: Occurrence) -> str:
    """The name under which a user's examples of a dictionary word are kept."""
    return inside_compound(tokens, at) or "".join(tokens.norms[i] for i in at.own_tokens())


def log_odds_alike(cosines: np.ndarray) -> np.ndarray:
    """That contexts with these cosines to an example have its sense."""
    return (cosines - _ALIKE) / _ALIKE_SPREAD


class CorrectedRanker:
    def __init__(self, ranker: Ranker[Questions], model: Model, inventory: Inventory) -> None:
        self._ranker = ranker
        self._model = model
        self._inventory = inventory
        self._terms = {
            name: term for name, term in model.terms.items() if term.has_examples and not term.is_own
        }
        # A synset is shared by many words, but a JMdict sense names its word in any spelling.
        by_sense = self._terms.items() if inventory.kind == "jmdict" else ()
        self._name_of = {
            sense.id: name for name, term in by_sense for sense in term.senses if sense.id != LITERAL
        }

    def rank(self, tokens: Tokens, questions: Questions) -> list[Ranking]:
        rankings = self._ranker.rank(tokens, questions)
        asked = defaultdict(list)
        for n, at in enumerate(questions.occurrences if self._terms else ()):
            name = word_name(tokens, at)
            if name in self._terms or (name := self._name_of.get(rankings[n].best.sense, "")):
                asked[name].append(n)
        for name, numbers in asked.items():
            features = self._model.views(tokens, [questions.occurrences[n] for n in numbers])
            own = self._corrected(self._terms[name], features, [rankings[n] for n in numbers])
            for n, ranking in zip(numbers, own, strict=True):
                rankings[n] = ranking
        return rankings

    def _corrected(self, term: Term, features: Features, rankings: Sequence[Ranking]) -> list[Ranking]:
        wanted = _wanted(term, features, self._model.settings.method, rankings)
        return [
            self._mixed(term, ranking, own) for ranking, own in zip(rankings, wanted.tolist(), strict=True)
        ]

    def _mixed(self, term: Term, ranking: Ranking, wanted: list[float]) -> Ranking:
        mixed = {id_: (1 - sum(wanted)) * probability for id_, probability in ranking.scores}
        for sense, probability in zip(term.senses, wanted, strict=True):
            mixed[sense.id] = mixed.get(sense.id, 0.0) + probability
        scores = tuple((id_, round(mixed[id_], DIGITS)) for id_ in sorted(mixed, key=lambda id_: -mixed[id_]))
        best, id_ = ranking.best, scores[0][0]
        if id_ != best.sense:
            best = listed_option(self._inventory, best.lemma, id_) or Option(
                best.lemma, id_, reading=best.reading
            )
        gloss = next((sense.gloss for sense in term.senses if sense.id == id_), None)
        return ranking._replace(
            best=best._replace(gloss=gloss or best.gloss), scores=scores, basis="examples"
        )


def _wanted(term: Term, features: Features, method: str, rankings: Sequence[Ranking]) -> np.ndarray:
    """(occurrences, senses): the probability that the examples claim. The dictionary has the rest."""
    learned, has_classifier = term.probabilities(features, method), "keys" in term.arrays
    if "contexts" not in term.arrays:  # format 1 refitted the word from the user's and the bundled examples
        near = expit(log_odds_alike(term.familiarity(features)))
        return learned if has_classifier else learned * near[:, None]
    corrects = term.arrays["corrects"] > 0
    trust = has_classifier * corrects.sum() / (corrects.sum() + _HALF_TRUST)
    cosines = features.topic @ term.arrays["contexts"].T.astype(np.float32)
    nearest = cosines.argmax(axis=1)
    senses = term.arrays["context_senses"][nearest]
    against = [_odds_against(term.senses[n].id, own) for n, own in zip(senses, rankings, strict=True)]
    discount = np.where(corrects[nearest] | (trust > 0), 0, _NEARLY_THE_SAME - _ALIKE)
    near = expit(log_odds_alike(cosines.max(axis=1) - discount) - np.log(against))
    wanted = learned * trust * (1 - near[:, None])
    wanted[np.arange(len(near)), senses] += near
    return wanted


def _odds_against(sense: str, ranking: Ranking) -> float:
    """How much the dictionary prefers its own answer. The surer it is, the more alike a context must be."""
    probability = dict(ranking.scores).get(sense, _NEW_SENSE)
    return (ranking.probability + _DOUBT) / (probability + _DOUBT)
