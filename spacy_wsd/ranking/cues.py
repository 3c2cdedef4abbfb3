"""Choosing among senses by the words that their inventory describes them with."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from spacy.strings import hash_string

from ..features.dense import WordVectors, ginza_vectors, topic_view, unit
from ..features.neighbours import Neighbours
from ..features.views import Features, Views
from ..inventory.entries import Inventory, Sense
from ..model.core import Model
from ..model.term import LITERAL, softmax
from ..parsing.sudachi import morphemes
from ..parsing.tokens import NONE, Kind, Tokens, kind_of
from .candidates import Candidates, Option, Question, Ranking, rank_candidates
from .corrections import Corrected

_CACHED_WORDS = 5000
# Fitted on the tuning half of assets/wordnet, and rounded. The first four stand in for WordNet's frequencies.
_FITTING_PART = 4.0
_LIKE_THE_WORD = 7.5
_EXAMPLES = 0.8
_USES_THE_WORD = 0.7
_LIKE_THE_CONTEXT = 5.0
_SHARED_WORDS = 1.5
# WordNet's parts of speech that fit Sudachi's, by the first mark here that the tag contains.
_FITTING = {
    "副詞可能": {"noun", "adverb"},
    "形状詞可能": {"noun", "adjective"},
    "名詞": {"noun"},
    "動詞": {"verb"},
    "副詞": {"adverb"},
    "接続詞": {"adverb"},
}


def cue_words(texts: Iterable[str]) -> list[str]:
    """The normalised content words."""
    words = morphemes("\n".join(texts))
    return [word.normalized_form() for word in words if kind_of("-".join(word.part_of_speech())) >= Kind.NAME]


def listed_sense(inventory: Inventory, word: str, id_: str) -> tuple[Sense, str | None] | None:
    """With its reading. The word's own entries come first, since a table may give many senses one id."""
    for entry in (*inventory.lookup(word), inventory.entry_of(id_)):
        for sense in entry.senses if entry else ():
            if entry and sense.id == id_:
                return sense, entry.readings[0].text if entry.readings else None
    return None


class _Described(NamedTuple):
    """An item for each option."""

    vectors: np.ndarray
    words: list[set[str]]
    parts: list[tuple[str, ...]]
    commonness: np.ndarray


class Cues:
    def __init__(self, model: Model, inventory: Inventory, *, ordered: bool) -> None:
        """``ordered`` keeps the candidates' own weights, where WordNet's order says nothing."""
        self._model = model
        self._inventory = inventory
        self._ordered = ordered
        self._described = lru_cache(_CACHED_WORDS)(self._describe)

    def rank(self, tokens: Tokens, questions: Sequence[Question]) -> list[Ranking]:
        """As `rank_candidates`, with the cues as further evidence."""
        asked = [n for n, (_, candidates) in enumerate(questions) if len(candidates.options) > 1]
        weighed, commonest = list(questions), {}
        for n, (before, after) in zip(asked, self._weigh(tokens, [questions[n] for n in asked]), strict=True):
            weighed[n], commonest[n] = (questions[n][0], after), before.commonest
        return [
            ranking._replace(commonest=commonest.get(n, ranking.commonest))
            for n, ranking in enumerate(rank_candidates(self._model, tokens, weighed))
        ]

    def _weigh(
        self, tokens: Tokens, questions: Sequence[Question]
    ) -> Iterator[tuple[Candidates, Candidates]]:
        """Each one's candidates before and after the context is seen."""
        if not questions:
            return
        occurrences, vectors = [at for at, _ in questions], ginza_vectors(tokens)
        near = Neighbours(tokens, occurrences)
        topics, around = unit(topic_view(near, vectors)), near.topic.tolist()
        features = Views(self._model.settings.rich)(tokens, occurrences)
        for n, (at, candidates) in enumerate(questions):
            described = self._described(
                candidates, "".join(tokens.norms[i] for i in at.own_tokens()), vectors
            )
            if not self._ordered:
                fits = [not _fitting(tokens, at.last).isdisjoint(parts) for parts in described.parts]
                candidates = _with_prior(candidates, described.commonness + _FITTING_PART * np.array(fits))
            context = {tokens.norms[i] for i in around[n]}
            own = features.take(slice(n, n + 1))
            yield candidates, _in_context(candidates, described, own, topics[n], context)

    def _describe(self, candidates: Candidates, word: str, vectors: WordVectors) -> _Described:
        senses = [self._sense(option) for option in candidates.options]
        counts = [Counter(sense.cues) for sense in senses]
        # Once is as a member of the synset; more is in its definition or examples.
        uses_word = np.array([own.pop(word, 0) > 1 for own in counts])
        pooled = unit(np.stack([_pooled(own, vectors) for own in (*counts, Counter([word]))]))
        commonness = (
            _LIKE_THE_WORD * pooled[:-1] @ pooled[-1]
            + _EXAMPLES * np.log1p([sense.examples for sense in senses])
            + _USES_THE_WORD * uses_word
        )
        return _Described(pooled[:-1], list(map(set, counts)), [sense.parts for sense in senses], commonness)

    def _sense(self, option: Option) -> Sense:
        found = listed_sense(self._inventory, option.lemma, option.sense)
        return found[0] if found else Sense(option.sense)


def _pooled(counts: Counter[str], vectors: WordVectors) -> np.ndarray:
    """The table lists frequent words first, and they count for less."""
    rows = vectors.rows(np.array([hash_string(word) for word in counts.elements()], np.uint64))
    rows = rows[rows != NONE]
    return np.log(2 + rows / 30).astype(np.float32) @ vectors.table[rows]


def _fitting(tokens: Tokens, index: int) -> set[str]:
    tag = tokens.tags[index]
    if "サ変" in tag and tokens.norms[index + 1] in ("為る", "出来る"):
        return {"verb"}
    return next((parts for mark, parts in _FITTING.items() if mark in tag), {"adjective"})


def _with_prior(candidates: Candidates, logits: np.ndarray) -> Candidates:
    logits[candidates.ids == LITERAL] = -np.inf  # a compound that WordNet lists is not read word by word
    if isinstance(candidates, Corrected):
        return replace(candidates, before=softmax(logits))
    return candidates if candidates.term else replace(candidates, weights=softmax(logits))


def _in_context(
    candidates: Candidates, described: _Described, features: Features, topic: np.ndarray, words: set[str]
) -> Candidates:
    likeness = described.vectors @ topic
    shared = np.log1p([len(own & words) for own in described.words])
    examples = np.zeros(len(likeness))
    if term := candidates.term:
        examples[: len(term.senses)] = [sense.examples for sense in term.senses]
        if np.count_nonzero(examples) == 1:  # no classifier could be fitted, so they serve as cues
            likeness[0] = max(likeness[0], term.familiarity(features)[0])
    # The more examples there are, the less weight have the cues, and the senses without examples.
    trust = 1 / (1 + np.sqrt(examples.sum() / len(examples)))
    factors = softmax(trust * (_LIKE_THE_CONTEXT * likeness + _SHARED_WORDS * shared))
    return replace(candidates, weights=candidates.weights * factors * np.where(examples, 1, trust))
