"""Planetoid's schedule, run for a batch of words at a time.

Each word has its own weights, losses and random streams, so only tensor operations are shared.
Contexts are predicted with negative sampling, one negative for each true pair.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from .adjacency import adjacency
from .base import UNLABELLED, Classifier, Examples
from .planetoid import Schedule
from .planetoid_input import Embedding, GramInput, PlainInput
from .planetoid_network import build_planetoid
from .planetoid_sampling import graph_contexts, label_contexts, labelled_batches

# A word with more nodes trains alone, without their matrix of inner products.
MAX_GRAM_NODES = 4096
BATCH_BYTES = 256 * 2**20
BATCH_WORDS = 64


def train(words: Sequence[Examples], *, seed: int, schedule: Schedule) -> list[Classifier]:
    fitted: dict[int, Classifier] = {}
    with torch_settings():
        for batch in batches(words, schedule):
            trainer = Trainer([words[i] for i in batch], seed=seed, schedule=schedule)
            trainer.pretrain()
            trainer.train_jointly(schedule.joint_steps)
            fitted.update(zip(batch, trainer.classifiers(), strict=True))
    return [fitted[i] for i in range(len(words))]


@contextmanager
def torch_settings() -> Iterator[None]:
    """Gradients, and one thread: results then do not depend on the cores, and a later fork cannot hang."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.inference_mode(False), torch.enable_grad():
            yield
    finally:
        torch.set_num_threads(threads)


def batches(words: Sequence[Examples], schedule: Schedule) -> Iterator[list[int]]:
    """Indices of words of like size, as many together as ``BATCH_BYTES`` allows once they are padded."""
    batch: list[int] = []
    features = 0
    for i in sorted(range(len(words)), key=lambda i: len(words[i].labels)):
        nodes = len(words[i].labels)
        features = max(features, _width(words[i]))
        needed = 4 * (len(batch) + 1) * (nodes**2 + (features + 3 * nodes) * schedule.embedding_size)
        if batch and (needed > BATCH_BYTES or len(batch) == BATCH_WORDS or nodes > MAX_GRAM_NODES):
            yield batch
            batch, features = [], _width(words[i])
        batch.append(i)
    if batch:
        yield batch


class Trainer:
    """One batch of words in training. Call ``pretrain``, then ``train_jointly``."""

    def __init__(self, words: Sequence[Examples], *, seed: int, schedule: Schedule) -> None:
        self.schedule, self.seed = schedule, seed
        self.words = [_labelled_first(word) for word in words]
        self.labelled = [_labelled_only(word) for word in self.words]
        layer = build_planetoid(
            [_width(word) for word in words], [word.senses for word in words], schedule.embedding_size, seed
        )
        self.network = layer.shims[0]._model
        self.head = [*self.network.embedding_branch.parameters(), *self.network.output.parameters()]
        nodes = max(len(word.labels) for word in words)
        self.input_type = GramInput if nodes <= MAX_GRAM_NODES else PlainInput
        self.feature_branch = self.input_type(self.network.feature_branch, self.labelled)
        # Label contexts involve the labelled nodes alone.
        self.embedding = self.input_type(self.network.embedding, self.labelled)
        contexts = [rng.normal(0, 0.01, (nodes, schedule.embedding_size)) for rng in self._streams(0)]
        self.contexts = Embedding(torch.from_numpy(np.array(contexts, dtype=np.float32)))
        self.labels = pad_sequence(
            [torch.from_numpy(w.labels).long() for w in self.labelled], batch_first=True
        )
        shares = [min(len(word.labels), schedule.batch_size) for word in self.labelled]
        self.shares = pad_sequence([torch.full((n,), 1 / n) for n in shares], batch_first=True)
        positions = torch.arange(schedule.walk_length + 1)
        near = ((positions[:, None] - positions).abs() <= schedule.window).float()
        self.walk_signs = torch.cat([near, -near], dim=1)
        self.label_signs = torch.tensor([1.0, -1.0])[:, None, None]
        self.joint_steps = 0
        self._start_sampling()

    def pretrain(self) -> None:
        for _ in range(self.schedule.label_steps):
            self._label_step(next(self.triples))
        self.embedding.store()
        self.embedding = self.input_type(self.network.embedding, self.words)
        for _ in range(self.schedule.graph_steps):
            self._graph_step(next(self.walks))

    def train_jointly(self, steps: int) -> None:
        for _ in range(steps):
            if self.joint_steps % self.schedule.joint_steps_per_graph_step == 0:
                self._graph_step(next(self.walks))
            self._supervised_step(next(self.examples))
            self.joint_steps += 1

    def classifiers(self) -> list[Classifier]:
        self.feature_branch.store()
        self.embedding.store()
        return [self.network.classifier(i, sparse_width=w.sparse.shape[1]) for i, w in enumerate(self.words)]

    def _streams(self, purpose: int) -> list[np.random.Generator]:
        return [np.random.default_rng([self.seed, purpose + 1]) for _ in self.words]

    def _start_sampling(self) -> None:
        schedule = self.schedule
        self.triples = _steps(
            label_contexts(word.labels, rng, batch=schedule.context_batch_size)
            for word, rng in zip(self.labelled, self._streams(1), strict=True)
        )
        self.walks = _steps(
            graph_contexts(
                adjacency(word), rng, batch=schedule.context_batch_size, length=schedule.walk_length
            )
            for word, rng in zip(self.words, self._streams(2), strict=True)
        )
        self.examples = _steps(
            labelled_batches(len(word.labels), rng, batch=schedule.batch_size, width=self.shares.shape[1])
            for word, rng in zip(self.labelled, self._streams(3), strict=True)
        )

    def _label_step(self, triples: Tensor) -> None:
        rows, context_rows = triples[:, 0], triples[:, 1:].flatten(1)
        embedded = self.embedding.read(rows).relu_()[:, None]
        contexts = self.contexts.read(context_rows).unflatten(1, (2, -1))
        slopes = self._slopes((embedded * contexts).sum(dim=3, keepdim=True), self.label_signs)
        self.contexts.add(context_rows, slopes * embedded)
        self.embedding.add(rows, contexts.mul_(slopes).sum(dim=1, keepdim=True).mul_(embedded.sign_()))

    def _graph_step(self, walks: Tensor) -> None:
        length, contexts_each = self.walk_signs.shape
        rows, context_rows = walks[..., :length].flatten(1), walks.flatten(1)
        # Walks on so sparse a graph keep returning, and reading a node is the costly part.
        distinct, places = _distinct(rows)
        embedded = Embedding(self.embedding.read(distinct).relu_()).read(places).unflatten(1, (-1, length))
        contexts = self.contexts.read(context_rows).unflatten(1, (-1, contexts_each))
        slopes = self._slopes(embedded @ contexts.mT, self.walk_signs)
        self.contexts.add(context_rows, slopes.mT @ embedded)
        self.embedding.add(rows, (slopes @ contexts).mul_(embedded.sign_()))

    def _slopes(self, scores: Tensor, signs: Tensor) -> Tensor:
        """The rate times the gradient of log sigmoid(sign * score). Noise has sign -1, and no pair 0.

        Autograd would double the time of these steps.
        """
        return scores.mul_(signs).neg_().sigmoid_().mul_(signs).mul_(self.schedule.context_rate)

    def _supervised_step(self, rows: Tensor) -> None:
        from_features = self.feature_branch.read(rows).requires_grad_()
        embedded = self.embedding.read(rows).requires_grad_()
        output, branches = self.network.classify(from_features, embedded)
        log_probabilities = output.log_softmax(1) + branches.sum(dim=2)
        right = log_probabilities.gather(1, self.labels.gather(1, rows)[:, None])[:, 0]
        loss = -(right * self.shares).sum()
        changes = torch.autograd.grad(-self.schedule.rate * loss, [from_features, embedded, *self.head])
        self.feature_branch.add(rows, changes[0])
        self.embedding.add(rows, changes[1])
        for parameter, change in zip(self.head, changes[2:], strict=True):
            parameter.detach().add_(change)


def _distinct(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Each word's different rows, padded with 0, and the place of every row among them."""
    seen = rows.new_zeros(len(rows), int(rows.max()) + 1).scatter_(1, rows, 1)
    places = seen.cumsum(dim=1).gather(1, rows) - 1
    return rows.new_zeros(len(rows), int(places.max()) + 1).scatter_(1, places, rows), places


def _steps(samplers: Iterable[Iterator[np.ndarray]]) -> Iterator[Tensor]:
    """Every word's sample for one step after another."""
    for blocks in zip(*samplers, strict=True):
        yield from torch.from_numpy(np.stack(blocks, axis=1))


def _width(word: Examples) -> int:
    return word.sparse.shape[1] + word.dense.shape[1]


def _labelled_first(word: Examples) -> Examples:
    order = np.argsort(word.labels == UNLABELLED, kind="stable")
    return _take(word, order, np.argsort(order)[word.edges])


def _labelled_only(word: Examples) -> Examples:
    return _take(word, np.flatnonzero(word.labels != UNLABELLED), word.edges[:0])


def _take(word: Examples, rows: np.ndarray, edges: np.ndarray) -> Examples:
    return replace(
        word, sparse=word.sparse[rows], dense=word.dense[rows], labels=word.labels[rows], edges=edges
    )
