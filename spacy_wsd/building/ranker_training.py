"""Learning the shared ranker's network from labelled occurrences."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch

from ..finding.lattice import probabilities
from ..finding.words import Lattice
from ..inventory.columns import Arrays, firsts
from ..inventory.entries import entry_number
from ..inventory.lexicon import Lexicon
from ..model.knowledge import Knowledge
from ..ranking.cue_matches import WRITTEN_MATCHES, CueMatcher
from ..ranking.evidence import FROM_EXAMPLES, FROM_LEXICON, GRAMMAR_BITS, Evidence, gather_evidence
from ..ranking.network import sense_logits
from ..ranking.questions import LITERAL_ROW, Questions, ask_apart, ask_spans, doubtful_phrases
from .labelled import LabelledText
from .word_training import placed_labels

_PER_WORD, _HIDDEN = 16, 96
_EPOCHS = 12
_RATE = 0.006
_DECAY = 0.02
_GRAMMAR_PENALTY = 0.005
_LEXICON_WEIGHT = 0.3  # its sentences are more typical than real ones
# How often evidence is hidden, so that the ranker also serves the words that lack it.
_WITHOUT_EXAMPLES, _WITHOUT_LEXICON = 0.4, 0.08


class Exercise(NamedTuple):
    """A batch of questions whose answers are known."""

    questions: Questions
    seen: Evidence
    is_right: np.ndarray
    weight: float


def exercise_of(
    lattice: Lattice,
    texts: Sequence[tuple[int, LabelledText]],
    knowledge: Knowledge,
    matcher: CueMatcher,
    in_examples: Lexicon,
) -> Exercise | None:
    """``knowledge`` has not seen the texts. ``in_examples`` has the shares in the lexicon's sentences."""
    source = texts[0][1].source
    if source == "all-words":
        questions, answers = _as_found(lattice, texts, knowledge)
    elif placed := list(placed_labels(lattice, texts)):
        questions = ask_apart(lattice, [(at, found) for at, found, _ in placed], knowledge.finder_weights)
        answers = [set(senses) for _, _, senses in placed]
    else:
        return None
    options = zip(questions.key.tolist(), questions.question.tolist(), strict=True)
    is_right = np.array([key in answers[n] for key, n in options], bool)
    kept = np.bincount(questions.question, is_right) > 0
    kept &= np.bincount(questions.question, ~is_right) > 0
    if not kept.any():
        return None
    questions, is_right, shares = questions.take(kept), is_right[kept[questions.question]], None
    if source == "lexicon":  # whose senses are about equally common
        word = questions.word[questions.question]
        shares = in_examples.shares(word, questions.key)
        of_entry = in_examples.entry_shares(word, entry_number(questions.key)).clip(0)
        questions = replace(questions, chance=np.where(questions.row == LITERAL_ROW, shares, of_entry))
    tokens, inventory = lattice.units.tokens, lattice.index.inventory
    seen = gather_evidence(
        tokens, questions, inventory, knowledge.lexicon, knowledge.classifiers, matcher, shares
    )
    return Exercise(questions, seen, is_right, _LEXICON_WEIGHT if source == "lexicon" else 1.0)


def _as_found(
    lattice: Lattice, texts: Sequence[tuple[int, LabelledText]], knowledge: Knowledge
) -> tuple[Questions, list[set[int]]]:
    """The labelled spans, and the phrases that tagging would ask about. One without a label is literal."""
    found, tokens = lattice.found, lattice.units.tokens
    scores = lattice.scores(found, knowledge.finder_weights)
    chances = np.bincount(found.span, probabilities(found, scores))
    labels = {
        (doc, label.start, label.end): label
        for doc, text in texts
        for whole in text.labels
        for label in (*whole.parts, whole)
    }
    heads = firsts(found.span)
    places = [
        (tokens.doc[at.first], at.start, at.end)
        for at in lattice.occurrences(found.start[heads], found.end[heads])
    ]
    spans = np.union1d(
        doubtful_phrases(lattice, chances), np.flatnonzero([place in labels for place in places])
    )
    questions = ask_spans(lattice, scores, spans, chances)
    answers = [set(label.senses if (label := labels.get(places[n])) else ()) for n in spans.tolist()]
    is_literal = questions.row == LITERAL_ROW
    for n, key in zip(
        questions.question[is_literal].tolist(), questions.key[is_literal].tolist(), strict=True
    ):
        if not (label := labels.get(places[spans[n]])) or label.parts:
            answers[n].add(key)
    return questions, answers


def right_log_probability(
    logits: torch.Tensor, question: torch.Tensor, is_right: torch.Tensor
) -> torch.Tensor:
    """For each question, the log of the probability that its right options have together."""
    raised, zeros = logits.clamp(-30, 30).exp(), torch.zeros(int(question[-1]) + 1)
    return (zeros.index_add(0, question, raised * is_right) / zeros.index_add(0, question, raised)).log()


def fit_ranker(exercises: Sequence[Exercise], *, seed: int = 0) -> Arrays:
    random, generator = np.random.default_rng(seed), torch.Generator().manual_seed(seed)
    first = exercises[0].seen
    shapes = {
        "context": (first.matches.context.shape[2], _PER_WORD),
        "words": (first.matches.words.shape[2], _PER_WORD),
        "senses": (first.senses.shape[1], _HIDDEN),
        "pooled": (_PER_WORD, _HIDDEN),
        "bias": (_HIDDEN,),
        "output": (_HIDDEN,),
        "direct": (first.senses.shape[1],),
    }
    weights = {
        name: 0.5 * shape[0] ** -0.5 * torch.randn(shape, generator=generator)
        for name, shape in shapes.items()
    }
    weights["grammar"] = torch.zeros(1 << GRAMMAR_BITS)

    def loss(n: int) -> torch.Tensor:
        exercise = exercises[n]
        question, is_right = (
            torch.from_numpy(exercise.questions.question),
            torch.from_numpy(exercise.is_right),
        )
        context, words, senses, grammar = map(torch.from_numpy, _partly_hidden(exercise, random))
        logits = sense_logits(weights, context, words, senses, grammar, question)
        fit = exercise.weight * right_log_probability(logits, question, is_right).sum()
        return _GRAMMAR_PENALTY * weights["grammar"].square().sum() - fit

    descend(weights, loss, len(exercises), epochs=_EPOCHS)
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def descend(
    weights: Mapping[str, torch.Tensor], loss: Callable[[int], torch.Tensor], batches: int, *, epochs: int
) -> None:
    """Change the weights in place, so as to lower each batch's loss."""
    random = np.random.default_rng(0)
    optimiser = torch.optim.AdamW([w.requires_grad_() for w in weights.values()], _RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.01, epochs * batches)
    for n in np.concatenate([random.permutation(batches) for _ in range(epochs)]).tolist():
        optimiser.zero_grad()
        loss(n).backward()
        optimiser.step()
        schedule.step()


def _partly_hidden(exercise: Exercise, random: np.random.Generator) -> tuple[np.ndarray, ...]:
    seen, questions = exercise.seen, exercise.questions
    draws = random.random(len(questions.word))[questions.question]
    senses, words = seen.senses.copy(), seen.matches.words.copy()
    senses[draws < _WITHOUT_EXAMPLES, FROM_EXAMPLES] = 0
    senses[draws < _WITHOUT_LEXICON, FROM_LEXICON] = 0
    words[draws < _WITHOUT_LEXICON, :, :WRITTEN_MATCHES] = 0
    return seen.matches.context, words, senses, seen.grammar
