"""Inductive Planetoid on Citeseer, where Yang, Cohen and Salakhutdinov (2016) report 64.7.

    python benchmarks/citeseer.py citeseer.npz [--seeds 5]

The file holds ``features``, ``labels``, ``edges`` and the indices ``train``, ``dev`` and ``test``.
Test nodes are left out of the graph, and the dev nodes alone choose the step.
"""

import argparse
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from spacy_wsd.learners.base import UNLABELLED, Classifier, Examples
from spacy_wsd.learners.planetoid import Schedule, logits
from spacy_wsd.learners.planetoid_training import Trainer, torch_settings

SCHEDULE = Schedule(graph_steps=400)  # as in Planetoid's own script for Citeseer
STEPS_PER_CHECK = 50


def training_graph(data: Mapping[str, np.ndarray]) -> Examples:
    nodes = np.setdiff1d(np.arange(len(data["labels"])), data["test"])
    edges = data["edges"][np.isin(data["edges"], nodes).all(axis=1)]
    unmarked = np.zeros(data["features"].shape[1], dtype=bool)
    return Examples(
        sparse=csr_array(data["features"][nodes], dtype=np.float32),
        dense=np.zeros((len(nodes), 0), dtype=np.float32),
        labels=np.where(np.isin(nodes, data["train"]), data["labels"][nodes], UNLABELLED),
        edges=np.searchsorted(nodes, edges),
        in_window=unmarked,
        is_collocation=unmarked,
    )


def accuracy(classifier: Classifier, data: Mapping[str, np.ndarray], part: str) -> float:
    nodes = data[part]
    units = classifier.units(csr_array(data["features"][nodes]), np.zeros((len(nodes), 0)))
    return 100 * float(np.mean(logits(units, classifier.head).argmax(axis=1) == data["labels"][nodes]))


def best_on_dev(data: Mapping[str, np.ndarray], seed: int) -> Classifier:
    checkpoints = []
    with torch_settings():
        trainer = Trainer([training_graph(data)], seed=seed, schedule=SCHEDULE)
        trainer.pretrain()
        for _ in range(SCHEDULE.joint_steps // STEPS_PER_CHECK):
            trainer.train_jointly(STEPS_PER_CHECK)
            checkpoints += trainer.classifiers()
    return max(checkpoints, key=lambda classifier: accuracy(classifier, data, "dev"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    args = parser.parse_args()
    data = dict(np.load(args.data))
    scores = [accuracy(best_on_dev(data, seed), data, "test") for seed in range(args.seeds)]
    print(f"test accuracy {np.mean(scores):.1f} (seeds: {', '.join(f'{score:.1f}' for score in scores)})")


if __name__ == "__main__":
    main()
