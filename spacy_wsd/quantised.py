"""Small networks whose matrix products are done in eight-bit integers, on ONNX Runtime.

Each row of an input has its own scale and the products are exact, so a row's result never depends on the
rest of its batch. A network runs in the calling thread, so it may be shared by threads and survives a fork.
"""

import os
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np
from onnx import helper, numpy_helper

# ONNX Runtime reports to Microsoft unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

HAS_RUNTIME = find_spec("onnxruntime") is not None
"""False on Intel Macs, for which ONNX Runtime has no build."""

_LEVELS = 127
_ZERO = np.uint8(128)
_CONTRIBUTED = "com.microsoft"  # the domain of ONNX Runtime's own operators
_OPSETS = {"": 21, _CONTRIBUTED: 1}
_IR_VERSION = 10
_ERRORS_ONLY = 3

type Value = str | np.ndarray | np.generic
"""The name of an input or of an operator's result, or a constant."""


def quantise(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An (inputs, outputs) matrix as int8 levels, and each output's scale.

    Processors with AVX2 but no VNNI add the products of two neighbouring inputs in 16 bits. That cannot
    overflow if the two weights add up to 128 at most, which costs less precision than giving up a bit.
    """
    pairs = weights[:-1:2] + weights[1::2]
    largest = np.maximum(np.abs(weights).max(axis=0), np.abs(pairs).max(axis=0, initial=0))
    scales = (np.maximum(largest, 1e-12) / _LEVELS).astype(np.float32)
    return np.rint(weights / scales).astype(np.int8), scales


class Graph:
    """Builds a network. Each method adds operators, and returns the name of their result."""

    def __init__(self) -> None:
        self._inputs: list[Any] = []
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def input(self, dtype: type, *shape: int | None) -> str:
        """None stands for a length that varies."""
        name = f"input{len(self._inputs)}"
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def apply(self, operator: str, *operands: Value, **attributes: Any) -> str:
        """Any ONNX operator that has one result."""
        return self._add(operator, operands, 1, attributes)[0]

    def split(self, value: str, count: int, *, axis: int) -> list[str]:
        return self._add("Split", [value], count, {"axis": axis, "num_outputs": count})

    def reshape(self, value: str, *shape: int) -> str:
        return self.apply("Reshape", value, np.array(shape, np.int64))

    def maximum(self, value: str, *, axis: int, keepdims: bool = False) -> str:
        return self.apply("ReduceMax", value, np.array([axis], np.int64), keepdims=int(keepdims))

    def layer_norm(self, rows: str, gain: np.ndarray, shift: np.ndarray, epsilon: float) -> str:
        return self.apply("LayerNormalization", rows, gain, shift, epsilon=epsilon)

    def product(self, rows: str, weights: np.ndarray, bias: np.ndarray | None = None) -> str:
        """``rows @ weights + bias``."""
        levels, steps = self.levels(rows)
        product = self.apply("Mul", self.level_product(levels, weights), steps)
        return product if bias is None else self.apply("Add", product, bias)

    def levels(self, rows: str) -> tuple[str, str]:
        """The rows in eight bits, and a column of the step that each row was divided by."""
        largest = self.maximum(self.apply("Abs", rows), axis=-1, keepdims=True)
        steps = self.apply("Mul", self.apply("Max", largest, np.float32(1e-12)), np.float32(1 / _LEVELS))
        scaled = self.apply("Mul", rows, self.apply("Reciprocal", steps))
        return self.apply("QuantizeLinear", scaled, np.float32(1), _ZERO), steps

    def level_product(self, levels: str, weights: np.ndarray) -> str:
        """``levels @ weights``, still to be multiplied by the rows' steps."""
        whole, scales = quantise(weights)
        return self.apply(
            "MatMulIntegerToFloat", levels, whole, np.float32(1), scales, _ZERO, domain=_CONTRIBUTED
        )

    def compile(self, result: str) -> Callable[..., np.ndarray]:
        """A function from the inputs, in the order in which they were made, to ``result``."""
        import onnxruntime

        output = helper.make_empty_tensor_value_info(result)
        model = helper.make_model(
            helper.make_graph(self._nodes, "network", self._inputs, [output], self._constants),
            ir_version=_IR_VERSION,
            opset_imports=[helper.make_opsetid(*opset) for opset in _OPSETS.items()],
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False  # it would keep a plan for each length of input
        options.log_severity_level = _ERRORS_ONLY
        session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
        names = [each.name for each in self._inputs]
        return lambda *inputs: session.run(None, dict(zip(names, inputs, strict=True)))[0]

    def _add(self, operator: str, operands: Sequence[Value], count: int, attributes: dict) -> list[str]:
        results = [f"result{len(self._nodes)}.{n}" for n in range(count)]
        self._nodes.append(helper.make_node(operator, list(map(self._name, operands)), results, **attributes))
        return results

    def _name(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        self._constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self._constants)}"))
        return self._constants[-1].name
