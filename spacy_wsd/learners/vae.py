"""A semi-supervised variational autoencoder: model M2 of Kingma, Rezende, Mohamed and Welling (2014).

A row's features are generated from its sense and a latent vector. For an unlabelled row the sense is summed
out, weighted by a classifier, which thereby learns from it. Only that linear classifier is kept.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from .base import UNLABELLED, Classifier, Examples
from .linear import features
from .planetoid_training import torch_settings

_LATENT = 8
_STEPS = 100
_BATCH = 48
_RATE = 0.02
_LABEL_WEIGHT = 20.0
_DECAY = 0.3
_DENSE_PRECISION = 10.0


class _Network(nn.Module):
    def __init__(self, n_sparse: int, n_dense: int, senses: int) -> None:
        super().__init__()
        self.widths = [n_sparse, n_dense]
        self.classify = nn.Linear(n_sparse + n_dense, senses)
        self.encode = nn.Linear(n_sparse + n_dense, 2 * _LATENT)
        self.encode_sense = nn.Parameter(torch.zeros(senses, 2 * _LATENT))
        self.decode = nn.Linear(_LATENT, n_sparse + n_dense)
        self.decode_sense = nn.Parameter(torch.zeros(senses, n_sparse + n_dense))

    def bounds(self, rows: Tensor) -> Tensor:
        """(rows, senses): the evidence lower bound of each row, were it of each sense."""
        mean, log_variance = (self.encode(rows)[:, None] + self.encode_sense).chunk(2, dim=-1)
        log_variance = log_variance.clamp(-8, 4)
        latent = mean + torch.randn_like(mean) * (log_variance / 2).exp()
        logits, centres = (self.decode(latent) + self.decode_sense).split(self.widths, dim=-1)
        counts, vectors = rows[:, None].split(self.widths, dim=-1)
        multinomial = (counts * logits.log_softmax(dim=-1)).sum(dim=-1)
        gaussian = -_DENSE_PRECISION / 2 * (vectors - centres).square().sum(dim=-1)
        from_prior = (mean.square() + log_variance.exp() - 1 - log_variance).sum(dim=-1) / 2
        return multinomial + gaussian - from_prior

    def labelled_loss(self, rows: Tensor, labels: Tensor) -> Tensor:
        bound = self.bounds(rows).gather(1, labels[:, None]).mean()
        return _LABEL_WEIGHT * nn.functional.cross_entropy(self.classify(rows), labels) - bound

    def unlabelled_loss(self, rows: Tensor, log_prior: Tensor) -> Tensor:
        log_guess = self.classify(rows).log_softmax(dim=-1)
        return -(log_guess.exp() * (self.bounds(rows) + log_prior - log_guess)).sum(dim=-1).mean()


def fit(words: Sequence[Examples], *, seed: int) -> list[Classifier]:
    with torch_settings(), torch.random.fork_rng(devices=[]):
        return [_fit_word(word, seed) for word in words]


def _fit_word(word: Examples, seed: int) -> Classifier:
    torch.default_generator.manual_seed(seed)
    rng, matrix = np.random.default_rng(seed), features(word).astype(np.float32)
    known, unknown = np.flatnonzero(word.labels != UNLABELLED), np.flatnonzero(word.labels == UNLABELLED)
    log_prior = torch.from_numpy(np.log(np.bincount(word.labels[known]) / len(known))).float()
    network = _Network(word.sparse.shape[1], word.dense.shape[1], word.senses)
    optimiser = torch.optim.Adam(network.parameters(), _RATE)

    def drawn(rows: np.ndarray) -> tuple[Tensor, Tensor]:
        rows = rng.choice(rows, min(_BATCH, len(rows)), replace=False)
        return torch.from_numpy(matrix[rows].toarray()), torch.from_numpy(word.labels[rows]).long()

    for _ in range(_STEPS):
        loss = network.labelled_loss(*drawn(known)) + _DECAY * network.classify.weight.square().sum()
        if len(unknown):
            loss = loss + network.unlabelled_loss(drawn(unknown)[0], log_prior)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    sparse, dense = np.split(network.classify.weight.detach().numpy().T, [word.sparse.shape[1]])
    return Classifier(sparse, dense, network.classify.bias.detach().numpy())
