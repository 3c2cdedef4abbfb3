from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from spacy_wsd.learners import diffusion, mixture, vae
from spacy_wsd.learners.base import UNLABELLED, Examples
from spacy_wsd.learners.nearest import nearest_edges
from spacy_wsd.learners.shares import estimated_shares


def lopsided_word(seed, labels=(8, 2), text=(192, 8)):
    """Two noisy clusters, and the true sense of the unlabelled rows."""
    rng = np.random.default_rng(seed)
    truth = np.repeat([0, 1, 0, 1], [*labels, *text])
    dense = (0.5 * rng.normal(size=(2, 60))[truth] + rng.normal(size=(len(truth), 60))).astype(np.float32)
    sparse, none = csr_array((len(truth), 1), dtype=np.float32), np.zeros(1, bool)
    known = np.where(np.arange(len(truth)) < sum(labels), truth, UNLABELLED)
    return Examples(sparse, dense, known, nearest_edges(sparse, dense), none, none), truth[sum(labels) :]


def answers(learner, word):
    [classifier] = learner.fit([word], seed=0)
    return classifier.units(word.sparse, word.dense)[word.labels == UNLABELLED].argmax(axis=1)


@settings(deadline=None, derandomize=True, max_examples=20)
@given(st.floats(0.05, 0.95), st.integers(0, 99))
def test_em_recovers_the_share_from_calibrated_logits(share, seed):
    rng = np.random.default_rng(seed)
    truth = rng.random(3000) < share
    logits = np.outer(4 * rng.normal(np.where(truth, 2, -2)), [0, 1])
    shares = estimated_shares(logits, np.array([0.5, 0.5]))
    assert shares[1] == pytest.approx(truth.mean(), abs=0.04)


@pytest.mark.parametrize("labels", [(8, 2), (16, 4), (10, 10)])
def test_a_rare_sense_is_not_spread_by_unlabelled_text(labels):
    found, spread, truth = [], [], []
    for word, senses in (lopsided_word(seed, labels) for seed in range(5)):
        found += list(answers(diffusion, replace(word, learns_shares=True)))
        spread += list(answers(diffusion, word))
        truth += list(senses)
    assert np.mean(found) == pytest.approx(0.04, abs=0.02) and np.mean(spread) > np.mean(found)
    assert np.mean(np.array(found)[np.array(truth) == 1]) > 0.5


def test_text_in_which_the_labels_rare_sense_is_common_is_still_answered():
    word, truth = lopsided_word(0, text=(100, 100))
    assert np.mean(answers(diffusion, replace(word, learns_shares=True)) == truth) > 0.85


@pytest.mark.parametrize("learner", [mixture, vae])
def test_generative_methods_use_unlabelled_rows_and_repeat_themselves(learner, make_word):
    word, _ = make_word(labelled=4, unlabelled=60)
    known = np.flatnonzero(word.labels != UNLABELLED)
    alone = replace(word, sparse=word.sparse[known], dense=word.dense[known], labels=word.labels[known])
    first, without, again = (each.sparse_weights for each in learner.fit([word, alone, word], seed=0))
    assert np.array_equal(first, again) and not np.allclose(first, without)
