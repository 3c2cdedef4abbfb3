"""Products in eight-bit integers."""

import numpy as np
import pytest

from spacy_wsd.quantised import Graph


def multiplier(weights, bias=None):
    graph = Graph()
    return graph.compile(graph.product(graph.input(np.float32, None, len(weights)), weights, bias))


@pytest.mark.parametrize("seed", range(5))
def test_a_product_is_close_and_a_row_does_not_depend_on_the_others(seed):
    random = np.random.default_rng(seed)
    inputs, outputs = random.integers(20, 300, 2)
    weights, bias = random.normal(size=(inputs, outputs)).astype("f"), random.normal(size=outputs).astype("f")
    rows = (random.normal(size=(23, inputs)) * 10.0 ** random.integers(-3, 4, (23, 1))).astype("f")
    rows[0] = 0
    multiply = multiplier(weights, bias)
    found, expected = multiply(rows), rows @ weights + bias
    assert (np.linalg.norm(found - expected, axis=1) <= 0.03 * np.linalg.norm(expected, axis=1)).all()
    assert np.array_equal(found, np.vstack([multiply(row[None]) for row in rows]))


def test_the_largest_inputs_do_not_overflow_sixteen_bits():
    signs = np.random.default_rng(0).choice(np.float32([-1, 0, 1]), (64, 500), p=[0.1, 0.6, 0.3])
    alternating = np.tile(np.float32([[1], [0]]), (32, 1))
    weights, rows = np.hstack([signs, alternating, np.ones((64, 1), "f")]), np.ones((7, 64), "f")
    assert np.allclose(multiplier(weights)(rows), rows @ weights, rtol=0.01, atol=0.01)


def test_onnx_runtime_sends_no_telemetry(python, tmp_path, monkeypatch):
    """It is on by default, and starts by writing an identifier under the home folder."""
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    python("-c", "import spacy_wsd.quantised")
    assert not list(tmp_path.iterdir())
