"""The example graph of one term: labelled and unlabelled examples, and the edges between them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel


class Example(NamedTuple):
    text: str
    start: int
    end: int
    sense: str | None = None
    origin: str = ""
    genre: str | None = None
    guide: bool = False
    """From a sample of the user's own text, to which the chosen unlabelled examples are to be close."""

    @property
    def place(self) -> tuple[str, int]:
        """Two examples of a term with the same place are the same occurrence."""
        return self.text, self.start


@dataclass(frozen=True)
class ExampleGraph:
    examples: list[Example]
    edges: np.ndarray = field(default_factory=lambda: np.empty((0, 2), np.int64))
    """(edges, 2): positions in ``examples``."""

    def keeping(self, kept: np.ndarray) -> ExampleGraph:
        """The subgraph of the examples for which ``kept`` is true."""
        edges = (np.cumsum(kept) - 1)[self.edges[kept[self.edges].all(axis=1)]]
        return ExampleGraph([self.examples[n] for n in np.flatnonzero(kept)], edges)


def dump_graphs(graphs: Mapping[str, ExampleGraph]) -> bytes:
    """JSON Lines, a line for each term."""
    lines = (
        {
            "term": term,
            "examples": [example._asdict() for example in graph.examples],
            "edges": graph.edges.ravel().tolist(),
        }
        for term, graph in graphs.items()
    )
    text = "\n".join(json.dumps(line, ensure_ascii=False, separators=(",", ":")) for line in lines)
    return text.encode(errors="replace")  # an origin may name a file whose name is not Unicode


class _Line(BaseModel):
    term: str
    examples: list[Example]
    edges: list[int]


def load_graphs(data: bytes) -> dict[str, ExampleGraph]:
    """Raises ValueError if the data is damaged."""
    graphs = {}
    for line in map(_Line.model_validate_json, data.splitlines()):
        if not all(0 <= example.start < example.end <= len(example.text) for example in line.examples):
            raise ValueError(f"an example of {line.term} marks no part of its text")
        if min(line.edges, default=0) < 0 or max(line.edges, default=0) >= len(line.examples):
            raise ValueError(f"an edge of {line.term} leads to no example")
        graphs[line.term] = ExampleGraph(line.examples, np.array(line.edges, np.int64).reshape(-1, 2))
    return graphs
