"""A BERT encoder, such as the default one, run from its weights in eight bits and without torch."""

import json
import weakref
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from ..quantised import Graph
from .checkpoint import Checkpoint, used_layers

_PLAIN = {"hidden_act": "gelu", "position_embedding_type": "absolute", "is_decoder": False}
_WORDS = "embeddings.word_embeddings.weight"
_CACHED_ROWS = 30_000
_OLD_NAMES = {"gamma": "weight", "beta": "bias"}


class _StoredTable:
    """The subwords' embeddings, which are most of the file. A row is read when a text first needs it."""

    def __init__(self, path: Path, name: str) -> None:
        self._dtype = safe_open(path, "numpy").get_slice(name)[:1].dtype
        self._file = path.open("rb")
        weakref.finalize(self, self._file.close)
        header_length = int.from_bytes(self._file.read(8), "little")
        entry = json.loads(self._file.read(header_length))[name]
        self._offset, self._shape = self._file.tell() + entry["data_offsets"][0], tuple(entry["shape"])
        self._known: dict[int, np.ndarray] = {}

    def rows(self, ids: list[int]) -> np.ndarray:
        known = self._known = self._known if len(self._known) < _CACHED_ROWS else {}
        if new := list(set(ids).difference(known)):
            # A mapping that was kept would soon count as hundreds of megabytes of the process's memory.
            table = np.memmap(self._file, self._dtype, "r", self._offset, self._shape)
            known.update(zip(new, np.array(table[new], np.float32), strict=True))
        return np.stack([known[n] for n in ids])


class Bert:
    def __init__(self, config: dict[str, Any], tokenizer: Path, weights: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(tokenizer))
        self.width: int = config["hidden_size"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config.get("layer_norm_eps", 1e-12)
        self._file = safe_open(weights, "numpy")
        self._stored = {_plain_name(name): name for name in self._file.keys()}  # noqa: SIM118
        self._words = _StoredTable(weights, self._stored[_WORDS])
        self._positions = self._tensor("embeddings.position_embeddings.weight")
        self._positions += self._tensor("embeddings.token_type_embeddings.weight")[0]
        self.max_length = len(self._positions)
        graph = Graph()
        states = self._norm(graph, graph.input(np.float32, None, None, self.width), "embeddings")
        for n in range(used_layers(config["num_hidden_layers"])):
            states = self._layer(graph, states, f"encoder.layer.{n}")
        self._run = graph.compile(states)
        del self._file

    @classmethod
    def if_plain(cls, checkpoint: Checkpoint) -> Self | None:
        """None for another architecture, and for files that only the transformers library reads."""
        if not (path := checkpoint.file("config.json")):
            raise ValueError("It has no config.json.")
        config = json.loads(path.read_bytes())
        if config.get("model_type") != "bert" or any(config.get(k, v) != v for k, v in _PLAIN.items()):
            return None
        tokenizer = checkpoint.file("tokenizer.json")
        weights = tokenizer and checkpoint.file("model.safetensors")
        return cls(config, tokenizer, weights) if tokenizer and weights else None

    def __call__(self, ids: np.ndarray) -> np.ndarray:
        """From (texts, subwords) to (texts, subwords, width)."""
        rows = self._words.rows(ids.ravel().tolist()).reshape(*ids.shape, -1)
        return self._run(rows + self._positions[: ids.shape[1]])

    def _layer(self, graph: Graph, states: str, name: str) -> str:
        attended = self._attention(graph, states, f"{name}.attention.self")
        states = self._output(graph, attended, states, f"{name}.attention.output")
        widened = graph.apply("Gelu", self._linear(graph, states, f"{name}.intermediate.dense"))
        return self._output(graph, widened, states, f"{name}.output")

    def _attention(self, graph: Graph, states: str, name: str) -> str:
        projected = self._linear(graph, states, *(f"{name}.{part}" for part in ("query", "key", "value")))
        by_head = graph.reshape(projected, 0, 0, 3 * self._heads, -1)  # 0 keeps a length
        query, key, value = graph.split(graph.apply("Transpose", by_head, perm=[0, 2, 1, 3]), 3, axis=1)
        query = graph.apply("Mul", query, np.float32((self.width / self._heads) ** -0.5))
        scores = graph.apply("MatMul", query, graph.apply("Transpose", key, perm=[0, 1, 3, 2]))
        attended = graph.apply("MatMul", graph.apply("Softmax", scores), value)
        return graph.reshape(graph.apply("Transpose", attended, perm=[0, 2, 1, 3]), 0, 0, -1)

    def _output(self, graph: Graph, inner: str, states: str, name: str) -> str:
        added = graph.apply("Add", self._linear(graph, inner, f"{name}.dense"), states)
        return self._norm(graph, added, name)

    def _linear(self, graph: Graph, states: str, *names: str) -> str:
        """Several layers' results come side by side."""
        weights, bias = (
            np.concatenate([self._tensor(f"{name}.{part}") for name in names]) for part in ("weight", "bias")
        )
        return graph.product(states, weights.T, bias)

    def _norm(self, graph: Graph, states: str, name: str) -> str:
        gain, shift = (self._tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return graph.layer_norm(states, gain, shift, self._epsilon)

    def _tensor(self, name: str) -> np.ndarray:
        return self._file.get_tensor(self._stored[name]).astype(np.float32)


def _plain_name(name: str) -> str:
    """A checkpoint with a task's head has a prefix, and an old one has other names in its norms."""
    module, _, part = name.removeprefix("bert.").rpartition(".")
    return f"{module}.{_OLD_NAMES.get(part, part)}"
