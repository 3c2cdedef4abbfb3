"""Planetoid's network for many words at once. The first axis of every tensor is the word."""

from collections.abc import Sequence

import numpy as np
import torch
from thinc.api import Model, PyTorchWrapper_v2, registry
from torch import Tensor, nn

from .base import Classifier

# The logit of a sense that only pads a word: its probability and its gradient are exactly 0.
ABSENT = -1e30


@registry.layers("spacy_wsd.Planetoid.v1")
def build_planetoid(features: list[int], senses: list[int], embedding_size: int, seed: int) -> Model:
    """Word ``i`` has ``features[i]`` inputs and ``senses[i]`` outputs; the rest is padding.

    The layer maps (words, rows, max(features)) to logits of shape (words, rows, max(senses)).
    """
    return PyTorchWrapper_v2(Planetoid(features, senses, embedding_size, seed), device=torch.device("cpu"))


class Linear(nn.Module):
    """A linear layer for each word, with Glorot's initial weights, padded to one size."""

    def __init__(
        self, inputs: Sequence[int], outputs: Sequence[int], streams: Sequence[np.random.Generator]
    ) -> None:
        super().__init__()
        self.shapes = list(zip(inputs, outputs, strict=True))
        weights = np.zeros((len(inputs), max(inputs), max(outputs)), dtype=np.float32)
        bias = np.full((len(inputs), 1, max(outputs)), ABSENT, dtype=np.float32)
        for word, ((height, width), rng) in enumerate(zip(self.shapes, streams, strict=True)):
            limit = np.sqrt(6 / (height + width))
            weights[word, :height, :width] = rng.uniform(-limit, limit, (height, width))
            bias[word, :, :width] = 0
        self.weights = nn.Parameter(torch.from_numpy(weights))
        self.bias = nn.Parameter(torch.from_numpy(bias))

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, inputs, self.weights)

    def arrays(self, word: int) -> tuple[np.ndarray, np.ndarray]:
        """Views of one word's weights and bias, without padding."""
        height, width = self.shapes[word]
        return self.weights.detach().numpy()[word, :height, :width], self.bias.detach().numpy()[
            word, 0, :width
        ]


class Planetoid(nn.Module):
    """One branch classifies the features, another their embedding, and the output layer reads both."""

    def __init__(self, features: list[int], senses: list[int], embedding_size: int, seed: int) -> None:
        super().__init__()
        streams = [np.random.default_rng(seed) for _ in senses]  # one a word, so its batch does not matter
        embedding = [embedding_size] * len(senses)
        self.feature_branch = Linear(features, senses, streams)
        self.embedding = Linear(features, embedding, streams)
        self.embedding_branch = Linear(embedding, senses, streams)
        self.output = Linear([2 * count for count in senses], senses, streams)

    def forward(self, features: Tensor) -> Tensor:
        return self.classify(self.feature_branch(features), self.embedding(features))[0].mT

    def classify(self, from_features: Tensor, embedded: Tensor) -> tuple[Tensor, Tensor]:
        """The output's logits, and both branches' log probabilities, from the first layers' units.

        They are (words, senses, rows) and (words, senses, 2, rows): softmax is slow along a short last axis.
        """
        from_embedding = self.embedding_branch(embedded.relu())
        branches = torch.stack([from_features.mT, from_embedding.mT], dim=2)
        return self.output(branches.softmax(1).flatten(1, 2).mT).mT, branches.log_softmax(1)

    def classifier(self, word: int, *, sparse_width: int) -> Classifier:
        """A copy of one word's network. Its first ``sparse_width`` features are the sparse ones."""
        first = zip(self.feature_branch.arrays(word), self.embedding.arrays(word), strict=True)
        weights, bias = (np.hstack(pair) for pair in first)
        arrays = *self.embedding_branch.arrays(word), *self.output.arrays(word)
        names = "embedding_weights", "embedding_bias", "output_weights", "output_bias"
        head = {name: array.copy() for name, array in zip(names, arrays, strict=True)}
        return Classifier(weights[:sparse_width], weights[sparse_width:], bias, head)
