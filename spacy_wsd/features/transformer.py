"""An encoder of any architecture, through the transformers library, with its linear layers in eight bits."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
import transformers

from ..quantised import Graph
from . import HOME_PROCESS
from .checkpoint import Checkpoint, used_layers


class Transformer:
    def __init__(self, checkpoint: Checkpoint) -> None:
        _one_thread_if_forked()
        with _quietly():
            config = _pretrained(transformers.AutoConfig, checkpoint)
            config.num_hidden_layers = used_layers(config.num_hidden_layers)
            tokenizer = _pretrained(transformers.AutoTokenizer, checkpoint)
            if len(tokenizer) <= len(tokenizer.all_special_tokens):  # as it is made without its files
                raise ValueError("Its tokenizer has no vocabulary.")
            if not tokenizer.is_fast:
                raise ValueError("Its tokenizer gives no character offsets.")
            self._model = _pretrained(transformers.AutoModel, checkpoint, config=config, dtype=torch.float32)
        for parent in list(self._model.eval().modules()):
            for name, child in parent.named_children():
                if isinstance(child, torch.nn.Linear):
                    setattr(parent, name, _QuantisedLinear(child))
        self.tokenizer = tokenizer.backend_tokenizer
        self.width: int = config.hidden_size
        self.max_length: int = min(tokenizer.model_max_length, 2**31)  # an unknown limit is given as 1e30

    def __call__(self, ids: np.ndarray) -> np.ndarray:
        """From (texts, subwords) to (texts, subwords, width)."""
        _one_thread_if_forked()
        with torch.inference_mode():  # a text at a time, since torch's sums depend on the size of the batch
            states = [self._model(input_ids=torch.from_numpy(row[None])).last_hidden_state for row in ids]
        return torch.cat(states).numpy()


class _QuantisedLinear(torch.nn.Module):
    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        graph = Graph()
        rows = graph.input(np.float32, None, linear.in_features)
        offset = None if linear.bias is None else linear.bias.detach().numpy()
        self._multiply: Callable[[np.ndarray], np.ndarray] = graph.compile(
            graph.product(rows, linear.weight.detach().numpy().T, offset)
        )

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        product = self._multiply(inputs.reshape(-1, inputs.shape[-1]).numpy())
        return torch.from_numpy(product).view(*inputs.shape[:-1], -1)


def _pretrained(kind: Any, checkpoint: Checkpoint, **options: Any) -> Any:
    source = checkpoint.cached_folder() or checkpoint.name
    return kind.from_pretrained(source, revision=checkpoint.revision, trust_remote_code=False, **options)


@contextmanager
def _quietly() -> Iterator[None]:
    """transformers would list the layers that are left out on purpose."""
    verbosity, bars = transformers.logging.get_verbosity(), transformers.logging.is_progress_bar_enabled()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    finally:
        transformers.logging.set_verbosity(verbosity)
        if bars:
            transformers.logging.enable_progress_bar()


def _one_thread_if_forked() -> None:
    """The parent's threads do not survive a fork, and waiting for them hangs."""
    if os.getpid() != HOME_PROCESS:
        torch.set_num_threads(1)
