import numpy as np
import pytest
from scipy.sparse import csr_array

from spacy_wsd.learners.base import UNLABELLED, Examples
from spacy_wsd.learners.overlap import overlap_edges


def _make_word(seed=0, *, senses=2, labelled=20, unlabelled=40, dense=0):
    """A word and every row's true sense. Each sense has five window and five context features of its own."""
    rng = np.random.default_rng(seed)
    rows = labelled + unlabelled
    truth = np.arange(rows) % senses
    half = 5 * senses + 10
    counts = (rng.random((rows, 2 * half)) < 0.03).astype(np.float32)
    for offset in (0, 0, half, half):
        counts[np.arange(rows), offset + 5 * truth + rng.integers(5, size=rows)] = 1
    order = rng.permutation(rows)
    labels = np.where(np.arange(rows) < labelled, truth, UNLABELLED)
    sparse = csr_array(counts[order])
    vectors = rng.normal(size=(senses, dense))[truth[order]] + rng.normal(0, 0.3, (rows, dense))
    in_window = np.arange(2 * half) < half
    word = Examples(
        sparse, vectors.astype(np.float32), labels[order], overlap_edges(sparse), in_window, ~in_window
    )
    return word, truth[order]


@pytest.fixture(scope="session")
def make_word():
    return _make_word
