"""The lattice's sums, against a list of all the ways to choose words."""

from itertools import combinations
from math import exp

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_wsd.finding.lattice import best_spans, probabilities
from spacy_wsd.finding.proposals import Proposals
from spacy_wsd.inventory.columns import firsts

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
lattices = st.lists(
    st.tuples(st.integers(0, 7), st.integers(1, 3), st.floats(-30, 30)), min_size=1, max_size=8
).map(lambda rows: sorted((start + length, start, score) for start, length, score in rows))


def weighed(rows):
    end, start, scores = map(np.array, zip(*rows, strict=True))
    found = Proposals(start, end, np.arange(len(rows)), np.zeros(len(rows), int))
    return found, probabilities(found, scores)


def are_apart(found, chosen):
    return all(found.end[one] <= found.start[other] for one, other in combinations(chosen, 2))


@quick
@given(lattices)
def test_a_probability_is_the_share_of_the_paths_that_hold_the_word(rows):
    found, computed = weighed(rows)
    choices = (own for size in range(len(rows) + 1) for own in combinations(range(len(rows)), size))
    paths = {own: exp(sum(rows[n][2] for n in own)) for own in choices if are_apart(found, own)}
    shares = [sum(paths[own] for own in paths if n in own) / sum(paths.values()) for n in range(len(rows))]
    assert computed.tolist() == pytest.approx(shares, abs=1e-9)


@quick
@given(lattices)
def test_the_chosen_spans_are_apart_and_include_every_likely_one(rows):
    found, computed = weighed(rows)
    spans, chances = found.take(np.flatnonzero(firsts(found.span))), np.bincount(found.span, computed)
    chosen = best_spans(spans.start, spans.end, chances).tolist()
    assert are_apart(spans, chosen)
    assert set(np.flatnonzero(chances > 0.501).tolist()) <= set(chosen)
