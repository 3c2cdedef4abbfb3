"""The default learner against the mathematics that it stands for."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from spacy_wsd.learners import diffusion
from spacy_wsd.learners.adjacency import adjacency
from spacy_wsd.learners.base import UNLABELLED
from spacy_wsd.learners.nearest import nearest_edges

quick = settings(max_examples=25, derandomize=True, deadline=None)


def logits(word, asked=None):
    [classifier] = diffusion.fit([word], seed=0)
    return classifier.units((asked or word).sparse, (asked or word).dense)


def joined(word):
    return replace(word, edges=nearest_edges(word.sparse, word.dense))


@quick
@given(st.integers(0, 999), st.integers(2, 4), st.integers(4, 60), st.sampled_from([0, 6]))
def test_without_unlabelled_rows_it_is_the_closed_form_ridge(make_word, seed, senses, labelled, dense):
    word, _ = make_word(seed, senses=senses, labelled=labelled, unlabelled=0, dense=dense)
    new, _ = make_word(seed + 1, senses=senses, dense=dense)
    rows, new_rows = (np.hstack([each.sparse.toarray(), each.dense]).astype(float) for each in (word, new))
    centre, spread = rows.mean(axis=0), np.sqrt(rows.var(axis=0).sum())
    rows, new_rows = (
        np.column_stack([(each - centre) / spread, np.full(len(each), diffusion._INTERCEPT)])
        for each in (rows, new_rows)
    )
    targets = np.eye(senses)[word.labels] - 1 / senses
    weights = np.linalg.solve(rows.T @ rows + diffusion._PENALTY * np.eye(rows.shape[1]), rows.T @ targets)
    assert np.allclose(logits(word, new) / diffusion._LOGITS_PER_UNIT, new_rows @ weights, atol=0.01)


@quick
@given(st.integers(0, 999))
def test_diffusion_approaches_its_closed_form(make_word, seed):
    graph = adjacency(joined(make_word(seed)[0]))
    scores = np.random.default_rng(seed).uniform(-1, 1, (graph.shape[0], 3)).astype("f")
    walk, pull = graph.toarray() / graph.sum(axis=1)[:, None], diffusion._FROM_NEIGHBOURS
    exact = (1 - pull) * np.linalg.solve(np.eye(len(walk)) - pull * walk, scores)
    assert np.allclose(diffusion._diffused(graph, scores), exact, atol=0.02)


@quick
@given(st.integers(0, 999))
def test_the_order_of_rows_and_of_senses_does_not_matter(make_word, seed):
    word = joined(make_word(seed, senses=3, dense=4)[0])
    order = np.random.default_rng(seed).permutation(len(word.labels))
    labels = np.where(word.labels == UNLABELLED, UNLABELLED, 2 - word.labels)[order]
    edges = np.argsort(order)[word.edges]
    shuffled = replace(word, sparse=word.sparse[order], dense=word.dense[order], labels=labels, edges=edges)
    assert np.allclose(logits(shuffled, word)[:, ::-1], logits(word), atol=0.05)


def test_unlabelled_rows_help_where_labels_are_few(make_word):
    gains = []
    for seed in range(10):
        word, _ = make_word(seed, labelled=4, unlabelled=200)
        known = np.flatnonzero(word.labels != UNLABELLED)
        alone = replace(word, sparse=word.sparse[known], dense=word.dense[known], labels=word.labels[known])
        new, truth = make_word(seed + 100, unlabelled=200)
        right = [(logits(joined(each), new).argmax(axis=1) == truth).mean() for each in (word, alone)]
        gains.append(right[0] - right[1])
    assert np.mean(gains) > 0.03


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("unlabelled", [0, 5])
def test_rows_that_are_all_alike_leave_the_senses_even(make_word, unlabelled):
    word, _ = make_word(labelled=2, unlabelled=unlabelled)
    alike = replace(word, sparse=csr_array(np.ones(word.sparse.shape, "f")))
    assert np.allclose(logits(joined(alike)), 0, atol=0.01)
