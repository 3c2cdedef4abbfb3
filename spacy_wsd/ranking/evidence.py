"""All that the shared ranker weighs about each candidate sense, as numbers. Zero means "not known"."""

from itertools import compress
from typing import NamedTuple

import numpy as np
from spacy.strings import hash_string

from ..features.neighbours import Neighbours
from ..features.views import Views
from ..finding.features import slots
from ..inventory.compiled import Inventory
from ..inventory.entries import MARKS, bits
from ..inventory.hashes import mixed
from ..inventory.lexicon import UNKNOWN, Lexicon
from ..model.word_classifiers import WordClassifiers
from ..parsing.tokens import Kind, Tokens
from .cue_matches import CueMatcher, Matches
from .questions import LITERAL_ROW, Questions

GRAMMAR_BITS = 16
FROM_EXAMPLES, FROM_LEXICON = slice(0, 7), slice(7, 13)
"""The columns of `Evidence.senses` that a word's classifier fills, and those that the lexicon fills."""

_LEAST_SHARE = 0.002
_WO = hash_string("を")


class Evidence(NamedTuple):
    matches: Matches
    senses: np.ndarray
    """(options, features)"""
    grammar: np.ndarray
    """(templates, options): slots for the sense's part of speech beside the grammar of its occurrence."""
    column: np.ndarray
    """Of each option among the word classifiers, or -1."""
    cosine: np.ndarray
    """Of the context to the mean of each option's examples."""


def gather_evidence(
    tokens: Tokens,
    questions: Questions,
    inventory: Inventory,
    lexicon: Lexicon,
    classifiers: WordClassifiers,
    matcher: CueMatcher,
    shares: np.ndarray | None = None,
) -> Evidence:
    """``shares`` stand in for the lexicon's."""
    near = Neighbours(tokens, questions.occurrences)
    matches = matcher(near, questions)
    word = questions.word[questions.question]
    column = classifiers.columns(word, questions.key)
    from_examples, cosine = _from_examples(near, questions, classifiers, column)
    is_literal = questions.row == LITERAL_ROW
    marks = inventory.arrays["marks"][questions.row] * ~is_literal
    position = np.where(is_literal, 1, questions.row - inventory.sense_bounds[questions.entry] + 1)
    if inventory.kind == "wordnet":  # whose order says nothing
        position[:] = 1
    columns = [
        *from_examples,
        *from_shares(questions, lexicon, shares),
        np.log1p(matches.counts[:, 0]) / 2,
        np.log1p(matches.counts[:, 1]) / 2,
        *(np.log(np.maximum(questions.chance, 1e-4)) / 4, questions.chance),
        *(np.log(position) / 2, position == 1, np.log(inventory.arrays["sense_counts"][questions.entry]) / 2),
        is_literal,
        *(marks >> n & 1 for n in range(len(MARKS))),
        (marks & bits(MARKS, "kana") > 0) & (questions.spelling >= 0),
    ]
    parts = inventory.arrays["parts"][questions.row] * ~is_literal
    senses = np.array(columns, np.float32).T
    return Evidence(matches, senses, _grammar_slots(near, questions, parts), column, cosine)


def from_shares(questions: Questions, lexicon: Lexicon, shares: np.ndarray | None = None) -> list[np.ndarray]:
    """The first columns of `FROM_LEXICON`: how common a sense is for its word, and within its entry."""
    in_word = lexicon.shares(questions.word[questions.question], questions.key) if shares is None else shares
    in_entry = lexicon.shares_in_entry[lexicon.sense_rows(questions.key)] if shares is None else shares
    is_listed = questions.maximum(in_word)[questions.question] > 0
    return [_log_share(in_word), in_word, _log_share(in_entry), in_entry, is_listed]


def _log_share(shares: np.ndarray) -> np.ndarray:
    return np.log1p(shares / _LEAST_SHARE) / 4


def _from_examples(
    near: Neighbours, questions: Questions, classifiers: WordClassifiers, column: np.ndarray
) -> tuple[list[np.ndarray], np.ndarray]:
    has, question = column != UNKNOWN, questions.question
    is_taught = questions.maximum(has)
    logit, cosine = np.zeros((2, len(has)), np.float32)
    if is_taught.any():
        features = Views().around(near.take(is_taught), list(compress(questions.occurrences, is_taught)))
        logit[has], cosine[has] = classifiers.outputs(
            features, (is_taught.cumsum() - 1)[question[has]], column[has]
        )
    raised = np.exp(logit.clip(-30, 30)) * has
    probability = raised / np.maximum(questions.total(raised), 1e-20)[question]
    examples = classifiers.examples[column] * has
    return [
        has,
        is_taught[question],
        probability,
        np.log(np.maximum(probability, 1e-5)) * has / 4,
        np.log1p(examples) / 3,
        np.log1p(questions.total(examples))[question] / 3,
        (cosine - questions.maximum(cosine)[question]) * has * 4,
    ], cosine


def _grammar_slots(near: Neighbours, questions: Questions, parts: np.ndarray) -> np.ndarray:
    tokens, last = near.tokens, near.last[:, 0]
    before, (after, further) = near.before(1)[:, 0], near.after(2).T
    particle = np.where(tokens.kind == Kind.GRAMMAR, tokens.norm, tokens.tag)
    markers = tokens.marker[near.dependents]
    has_object = (tokens.orth[markers] == _WO).any(axis=1)
    contexts = [
        tokens.tag[last],
        tokens.dep[last],
        particle[before],
        particle[after],
        mixed(particle[after], particle[further]),
        has_object,
        mixed(tokens.tag[last], tokens.kind[before], tokens.kind[after]),
    ]
    return slots([(parts, context[questions.question]) for context in contexts], salt=0, size=GRAMMAR_BITS)
