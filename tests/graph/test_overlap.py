from fractions import Fraction
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from spacy_wsd.errors import InputError
from spacy_wsd.learners import overlap
from spacy_wsd.learners.overlap import expand_duplicates, overlap_edges

EXACT = {
    "jaccard": lambda a, b: Fraction(len(a & b), len(a | b)),
    "simpson": lambda a, b: Fraction(len(a & b), min(len(a), len(b))),
    "dice": lambda a, b: Fraction(2 * len(a & b), len(a) + len(b)),
    "cosine": lambda a, b: Fraction(len(a & b) ** 2, len(a) * len(b)),  # squared, to stay rational
}


def matrix(rows, width=8):
    return sparse.csr_array(np.array([[f in row for f in range(width)] for row in rows]).reshape(-1, width))


def brute_force(rows, measure, threshold):
    cut = Fraction(str(threshold)) ** (2 if measure == "cosine" else 1)
    edges = set()
    for i, a in enumerate(rows):
        scores = {j: EXACT[measure](a, b) if a and b else 0 for j, b in enumerate(rows) if j != i}
        nearest = max(scores, key=scores.get, default=None)
        edges |= {(min(i, j), max(i, j)) for j in scores if j == nearest or scores[j] >= cut}
    return sorted(map(list, edges))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    rows=st.lists(st.sets(st.integers(0, 7)), min_size=1, max_size=12).flatmap(
        lambda pool: st.lists(st.sampled_from(pool), max_size=16)
    ),
    measure=st.sampled_from(sorted(EXACT)),
    threshold=st.sampled_from([0.25, 0.5, 0.75, 0.9, 1.0]),
    tile=st.sampled_from([1, 3, 64]),
    dense=st.sampled_from([0, 3, 64]),
)
def test_equals_brute_force(rows, measure, threshold, tile, dense):
    options = {"measure": measure, "threshold": threshold}
    with patch.multiple(overlap, TILE=tile, MAX_DENSE=dense):
        edges = overlap_edges(matrix(rows), **options)
    assert expand_duplicates(matrix(rows), edges, **options).tolist() == brute_force(rows, **options)


@pytest.mark.parametrize("measure", sorted(EXACT))
def test_equals_brute_force_on_skewed_features(measure):
    rng = np.random.default_rng(0)
    rows = [set((rng.zipf(1.4, rng.integers(1, 30)) % 200).tolist()) for _ in range(150)]
    features = matrix(rows, 200)
    with patch.object(overlap, "TILE", 32):
        edges = overlap_edges(features, measure=measure)
    assert expand_duplicates(features, edges, measure=measure).tolist() == brute_force(rows, measure, 0.9)


def test_a_score_equal_to_the_threshold_is_an_edge():
    rows = [set(range(9)), set(range(9)), set(range(10)), set(range(10))]
    assert overlap_edges(matrix(rows, 10)).tolist() == [[0, 1], [0, 2], [2, 3]]


def test_duplicates_give_one_edge_each():
    assert overlap_edges(matrix([{1, 2}] * 3000)).tolist() == [[0, i] for i in range(1, 3000)]


def test_counts_are_read_as_sets_and_left_unchanged():
    features = sparse.csr_array(([5, 1, 0, 2, 1, 1], [1, 0, 2, 2, 0, 1], [0, 3, 4, 6]), shape=(3, 3))
    assert overlap_edges(features).tolist() == [[0, 1], [0, 2]]
    assert features.data.tolist() == [5, 1, 0, 2, 1, 1]


@pytest.mark.parametrize("options", [{"measure": "euclid"}, {"threshold": 0}, {"threshold": 1.5}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        overlap_edges(matrix([{1}, {2}]), **options)
