from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.svm import LinearSVC

from spacy_wsd.learners import (
    co_training,
    fujita,
    get_learner,
    label_propagation,
    most_frequent,
    self_training,
    svm,
)
from spacy_wsd.learners.base import Examples

LEARNING = ["svm", "label-propagation", "self-training", "co-training", "fujita", "mixture", "vae"]
pytestmark = pytest.mark.filterwarnings("error")


def word_of(rows, labels, *, edges=(), in_window=(), collocations=()):
    columns = np.arange(len(rows[0]))
    return Examples(
        csr_array(np.array(rows, dtype=np.float32)),
        np.zeros((len(rows), 0), dtype=np.float32),
        np.array(labels),
        np.array(edges, dtype=np.int64).reshape(-1, 2),
        np.isin(columns, in_window),
        np.isin(columns, collocations),
    )


def probabilities(method, word):
    (classifier,) = get_learner(method).fit([word], seed=0)
    return softmax(classifier.units(word.sparse, word.dense), axis=1)


@pytest.mark.parametrize("method", LEARNING)
@pytest.mark.parametrize(("senses", "dense"), [(2, 0), (3, 4)])
def test_learns_with_confidence(make_word, method, senses, dense):
    word, truth = make_word(senses=senses, dense=dense)
    scores = probabilities(method, word)
    assert np.mean(scores.argmax(axis=1) == truth) > 0.9
    assert 0.8 < scores.max(axis=1).mean() < 1


@pytest.mark.parametrize("method", [*LEARNING, "mfs"])
@settings(derandomize=True, deadline=None, max_examples=6)
@given(senses=st.integers(2, 4), unlabelled=st.integers(0, 3), dense=st.integers(0, 2))
def test_one_label_a_sense_is_enough(make_word, method, senses, unlabelled, dense):
    word, _ = make_word(senses=senses, labelled=senses, unlabelled=unlabelled, dense=dense)
    scores = probabilities(method, word)
    assert scores.shape == (senses + unlabelled, senses)
    assert np.array_equal(scores, probabilities(method, word))


@pytest.mark.parametrize("senses", [2, 4])
def test_svm_answers_as_scikit_learn_does(make_word, senses):
    word, _ = make_word(senses=senses, labelled=8)
    rows, known = word.sparse.toarray(), word.labels >= 0
    expected = LinearSVC(random_state=0).fit(rows[known], word.labels[known]).predict(rows)
    (classifier,) = svm.fit([word], seed=0)
    assert np.array_equal(classifier.units(word.sparse, word.dense).argmax(axis=1), expected)


def test_most_frequent_gives_the_shares():
    word = word_of(np.eye(5), [1, 0, 1, 1, -1])
    (classifier,) = most_frequent.fit([word], seed=0)
    assert np.exp(classifier.units(word.sparse, word.dense)) == pytest.approx(np.tile([0.25, 0.75], (5, 1)))


def test_labels_travel_along_edges_only():
    word = word_of(np.eye(8), [0, -1, -1, -1, -1, 1, -1, -1], edges=[(i, i + 1) for i in (0, 1, 2, 3, 4, 6)])
    assert label_propagation.expand(word).tolist() == [0, 0, 0, 1, 1, 1, -1, -1]
    assert label_propagation.expand(replace(word, edges=word.edges[:0])).tolist() == word.labels.tolist()


def test_fujita_copies_unanimous_collocations_only():
    # Columns: a collocation of sense 0, of sense 1, of both, and a feature that is no collocation.
    rows = [[1, 0, 1, 1], [0, 1, 1, 0], [1, 0, 0, 0], [0, 2, 0, 1], [0, 0, 1, 0], [1, 1, 0, 0], [0, 0, 0, 1]]
    word = word_of(rows, [0, 1, -1, -1, -1, -1, -1], collocations=[0, 1, 2])
    assert fujita.expand(word).tolist() == [0, 1, 0, 1, -1, -1, -1]


def test_one_view_teaches_the_other():
    # Columns 0 and 1 are the window. The last row can be reached only through the one before it.
    rows = [[3, 0, 3, 0, 0], [0, 3, 0, 3, 0], [0, 3, 0, 0, 3], [0, 0, 0, 0, 3]]
    assert co_training.expand(word_of(rows, [0, 1, -1, -1], in_window=[0, 1])).tolist() == [0, 1, 1, 1]


def test_self_training_builds_on_its_own_labels():
    rows = [[3, 0, 0], [0, 3, 0], *[[0, 3, 3]] * 5, [0, 0, 9], [1, 1, 0]]
    assert self_training.expand(word_of(rows, [0, 1, *[-1] * 7])).tolist() == [0, *[1] * 7, -1]
