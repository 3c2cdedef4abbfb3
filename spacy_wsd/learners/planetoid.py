"""Inductive Planetoid (Yang, Cohen and Salakhutdinov 2016), as Yatabe and Sasaki (2019) use it.

A classifier's units are the feature branch's logits, then the embedding before its rectifier.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from .base import Classifier, Examples


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """The step counts are Yatabe and Sasaki's; the rest are Planetoid's published defaults."""

    label_steps: int = 10_000
    graph_steps: int = 1_000
    joint_steps: int = 1_000
    joint_steps_per_graph_step: int = 10
    embedding_size: int = 50
    walk_length: int = 10
    window: int = 3
    batch_size: int = 200
    rate: float = 0.1
    context_batch_size: int = 20
    context_rate: float = 0.001


PAPER_SCHEDULE = Schedule()
# The network fits its few labels perfectly, and is too sure. Scaled, it is calibrated; no answer changes.
CALIBRATION = 0.5


def fit(words: Sequence[Examples], *, seed: int, schedule: Schedule = PAPER_SCHEDULE) -> list[Classifier]:
    from .planetoid_training import train  # prediction needs no torch

    return train(words, seed=seed, schedule=schedule)


def logits(units: np.ndarray, head: Mapping[str, np.ndarray]) -> np.ndarray:
    from_features, embedding = np.split(units, [len(head["output_bias"])], axis=1)
    from_embedding = np.maximum(embedding, 0) @ head["embedding_weights"] + head["embedding_bias"]
    branches = softmax(np.stack([from_features, from_embedding], axis=2), axis=1)
    inputs = branches.reshape(len(units), len(head["output_weights"]))
    return CALIBRATION * (inputs @ head["output_weights"] + head["output_bias"])
