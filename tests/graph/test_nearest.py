import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from spacy_wsd.learners import nearest
from spacy_wsd.learners.graph import Example, ExampleGraph, dump_graphs, load_graphs

quick = settings(max_examples=40, derandomize=True, deadline=None)


def features(seed, rows, width):
    rng = np.random.default_rng(seed)
    sparse = (rng.random((rows, 30)) * (rng.random((rows, 30)) < 0.4)).astype("f")
    return csr_array(sparse), rng.normal(1, 0.3, (rows, width)).astype("f")


def brute_force(sparse, dense):
    rows = np.hstack([sparse.toarray(), dense]).astype(float)
    rows -= rows.mean(axis=0)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows @ rows.T


@quick
@given(st.integers(0, 999), st.integers(2, 60), st.sampled_from([0, 8]), st.integers(1, 12))
def test_the_edges_are_those_of_brute_force(seed, rows, width, neighbours):
    sparse, dense = features(seed, rows, width)
    cosines, nodes = brute_force(sparse, dense), np.arange(rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nearest, "_BLOCK", 7)
        assert np.allclose(np.vstack([*nearest.cosines(sparse, dense, nodes, nodes)]), cosines, atol=1e-4)
        edges = nearest.nearest_edges(sparse, dense, neighbours=neighbours)
    closest = np.argsort(-cosines, axis=1)[:, 1 : neighbours + 1].tolist()
    expected = {tuple(sorted((row, other))) for row, others in enumerate(closest) for other in others}
    assert list(map(tuple, edges.tolist())) == sorted(expected)


def test_beyond_the_limit_neighbours_come_from_the_first_rows(monkeypatch):
    monkeypatch.setattr(nearest, "_MAX_COMPARED", 20)
    sparse, dense = features(0, 50, 8)
    edges = nearest.nearest_edges(sparse, dense, neighbours=3)
    assert edges[:, 0].max() < 20
    for row, cosines in list(enumerate(brute_force(sparse, dense)))[20:]:
        assert set(np.argsort(-cosines[:20])[:3]) <= set(edges[edges[:, 1] == row, 0])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", [1, 2, 30])
def test_identical_rows_are_joined_without_loops(rows):
    edges = nearest.nearest_edges(csr_array(np.ones((rows, 3), "f")), np.ones((rows, 2), "f"))
    assert (edges[:, 0] < edges[:, 1]).all()
    assert set(edges.ravel()) == (set(range(rows)) if rows > 1 else set())


@quick
@given(st.lists(st.text(min_size=1), min_size=1, max_size=4))
def test_any_text_survives_the_store(texts):
    examples = [Example(text, 0, len(text), text, text, text, True) for text in texts]
    graph = ExampleGraph(examples, np.array([[0, len(texts) - 1]]))
    [(name, loaded)] = load_graphs(dump_graphs({texts[0]: graph})).items()
    assert (name, loaded.examples, loaded.edges.tolist()) == (texts[0], examples, graph.edges.tolist())


def test_a_subgraph_renumbers_its_edges():
    graph = ExampleGraph([Example(text, 0, 1) for text in "abcd"], np.array([[0, 1], [0, 3], [2, 3]]))
    kept = graph.keeping(np.array([True, False, True, True]))
    assert [example.text for example in kept.examples] == ["a", "c", "d"]
    assert kept.edges.tolist() == [[0, 2], [1, 2]]
