"""The encoder's second opinion on the occurrences that the shared ranker leaves in doubt.

It compares the context with each sense's gloss, paraphrase and cue words, through a small learned map.
A word with examples also has a classifier on the encoder's vectors.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..features.views import encoded, encoded_descriptions
from ..finding.words import softmax_within
from ..inventory.compiled import Inventory
from ..inventory.cues import DESCRIBES, kind_and_word
from ..inventory.lexicon import UNKNOWN, Lexicon
from ..model.knowledge import Knowledge
from ..parsing.tokens import Tokens
from .questions import LITERAL_ROW, Questions

SETTLED = 0.7  # the encoder seldom overturns a sense that is this likely, and it is slow
SENSE_STEP = 1 / 256
"""The vectors of the lexicon's senses are stored as multiples of this."""
_DESCRIBED = 0.02  # a sense that is less likely than this is not worth encoding
_CUES_READ = 6


class Ballot(NamedTuple):
    """What the vote is taken on."""

    contexts: Any
    """(questions, width)"""
    senses: Any
    """(options, axes). Zeros for a sense that was not encoded."""
    opinions: Any
    """(options, features): what the shared ranker and the word's classifier say."""
    question: Any


def vote_logits(weights: Mapping[str, Any], ballot: Ballot) -> Any:
    """The same code runs on numpy's arrays and, in training, on torch's."""
    likeness = ((ballot.contexts @ weights["map"])[ballot.question] * ballot.senses).sum(1)
    return ballot.opinions @ weights["opinions"] + likeness * (ballot.opinions[:, -2:] @ weights["likeness"])


def description(inventory: Inventory, lexicon: Lexicon, row: int, listed: int) -> str:
    """The text that stands for a sense. ``listed`` is its row in the lexicon, or `UNKNOWN`."""
    cues = inventory.cues[row] if listed == UNKNOWN else lexicon.cues[listed]
    words = [word for kind, word in map(kind_and_word, cues) if kind != DESCRIBES][:_CUES_READ]
    paraphrase = inventory.paraphrases[row] if listed == UNKNOWN else lexicon.paraphrases[listed]
    gloss = "" if row == LITERAL_ROW else "; ".join(inventory.glosses[row].split("; ")[:2])
    return " ".join(filter(None, [gloss, paraphrase, *words]))


def ballot_of(
    encoder: str,
    tokens: Tokens,
    questions: Questions,
    probability: np.ndarray,
    inventory: Inventory,
    knowledge: Knowledge,
) -> Ballot:
    weights, lexicon, question = knowledge.encoder, knowledge.lexicon, questions.question
    contexts = encoded(encoder, tokens, questions.occurrences)
    listed = lexicon.sense_rows(questions.key)
    senses = weights["senses"][listed] * np.float32(SENSE_STEP) * (listed != UNKNOWN)[:, None]
    if (new := np.flatnonzero((listed == UNKNOWN) & (probability > _DESCRIBED))).size:
        texts = [description(inventory, lexicon, row, UNKNOWN) for row in questions.row[new].tolist()]
        senses[new] = (encoded_descriptions(encoder, texts) - weights["centre"]) @ weights["axes"]

    column = knowledge.classifiers.columns(questions.word[question], questions.key)
    has = column != UNKNOWN
    scale, bias = weights["scales"][column].T
    logit = np.vecdot(contexts[question], weights["classifiers"][column].astype(np.float32)) * scale + bias
    own = softmax_within(question, np.where(has, logit, -30))
    is_taught = questions.maximum(has)[question]
    first = np.log(probability.clip(1e-6))
    opinions = [first, first * is_taught, np.log(own.clip(1e-4)) * has, own * has, has, is_taught, ~is_taught]
    return Ballot(contexts, senses, np.stack(opinions, axis=1, dtype=np.float32), question)


def with_encoder(
    encoder: str,
    tokens: Tokens,
    questions: Questions,
    probability: np.ndarray,
    inventory: Inventory,
    knowledge: Knowledge,
) -> np.ndarray:
    """The probability of each option after the vote."""
    is_doubtful = questions.maximum(probability) < SETTLED
    if not is_doubtful.any():
        return probability
    own, voted = is_doubtful[questions.question], probability.copy()
    ballot = ballot_of(encoder, tokens, questions.take(is_doubtful), probability[own], inventory, knowledge)
    voted[own] = softmax_within(ballot.question, vote_logits(knowledge.encoder, ballot))
    return voted
