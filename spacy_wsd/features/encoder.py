"""Vectors of words in their context, from a transformer encoder. It needs the ``encoder`` extra."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from threading import Lock
from typing import Any

import numpy as np
import torch

from ..errors import SetupError
from ..parsing.chunks import analysable
from . import HOME_PROCESS
from .quantised import quantise

_DEPTH = 2 / 3  # later layers tell senses apart no better
_WINDOW = 160  # characters; a longer line is cut into overlapping windows
_BATCH_TOKENS = 768
_GLOSS_CHARS = 32
_CACHED_TEXTS = 30_000

Place = tuple[str, int, int]
"""A text and a span in it."""


class Encoder:
    def __init__(self, name: str) -> None:
        _one_thread_if_forked()
        self.tokenizer, self.model = _load(name)
        self.width: int = self.model.config.hidden_size
        self._whole: dict[str, np.ndarray] = {}
        self._lock = Lock()

    def encode(self, places: Sequence[Place]) -> np.ndarray:
        """(2, places, width): sums over each span's subwords, and over the others by their nearness.

        Spans in the same window share one pass.
        """
        _one_thread_if_forked()
        spans: dict[str, list[tuple[int, int, int]]] = {}
        for row, place in enumerate(places):
            text, start, end = _window(*place)
            spans.setdefault(text, []).append((row, start, end))
        vectors = np.zeros((2, len(places), self.width), np.float32)
        with self._lock:
            for text, offsets, states in self._states(list(spans)):
                rows, starts, ends = np.array(spans[text]).T
                covered = (offsets[:, 1] > starts[:, None]) & (offsets[:, 0] < ends[:, None])
                distance = np.maximum(starts[:, None] - offsets[:, 1], offsets[:, 0] - ends[:, None]).clip(0)
                around = (~covered & (offsets[:, 1] > 0)) / (2 + distance)
                vectors[:, rows] = np.stack([covered, around], dtype=np.float32) @ states
        return vectors

    def encode_whole(self, texts: Sequence[str]) -> np.ndarray:
        """For short texts that recur, such as glosses."""
        known = self._whole = self._whole if len(self._whole) < _CACHED_TEXTS else {}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        known.update(
            zip(new, self.encode([(text[:_GLOSS_CHARS], 0, _GLOSS_CHARS) for text in new])[0], strict=True)
        )
        return np.stack([known[text] for text in texts])

    def _states(self, texts: list[str]) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
        if not texts:
            return
        cut = self.tokenizer(list(map(analysable, texts)), return_offsets_mapping=True, truncation=True)
        ids = cut["input_ids"]
        order = sorted(range(len(texts)), key=lambda n: -len(ids[n]))
        while order:
            length = len(ids[order[0]])
            batch = [n for n in order[: max(1, _BATCH_TOKENS // length)] if len(ids[n]) >= 0.85 * length]
            order = order[len(batch) :]
            rows = [torch.tensor(ids[n]) for n in batch]
            padded = torch.nn.utils.rnn.pad_sequence(rows, True, self.tokenizer.pad_token_id or 0)
            mask = torch.arange(length) < torch.tensor([len(row) for row in rows])[:, None]
            with torch.inference_mode():
                device = self.model.device
                output = self.model(input_ids=padded.to(device), attention_mask=mask.long().to(device))
            for n, states in zip(batch, output.last_hidden_state.float().cpu().numpy(), strict=True):
                yield texts[n], np.array(cut["offset_mapping"][n]), states[: len(ids[n])]


def _one_thread_if_forked() -> None:
    """The parent's threads do not survive a fork, and waiting for them hangs."""
    if os.getpid() != HOME_PROCESS:
        torch.set_num_threads(1)


def _window(text: str, start: int, end: int) -> Place:
    """Within the span's line, the window on a fixed grid in whose middle half the span starts."""
    reach = max(0, start - 2 * _WINDOW)
    low = text.rfind("\n", reach, start) + 1
    high = text.find("\n", end, end + _WINDOW)
    high = len(text) if high < 0 else high
    if high - low > _WINDOW:
        low += max(0, (start - low - _WINDOW // 4) // (_WINDOW // 2)) * (_WINDOW // 2)
        high = min(high, max(low + _WINDOW, end))
    return text[low:high], start - low, end - low


def _load(name: str) -> tuple[Any, Any]:
    try:
        import transformers
    except ImportError as error:
        raise SetupError("The encoder needs its extra: install spacy-wsd as 'spacy-wsd[encoder]'.") from error
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # it would list the layers that are left out on purpose
    bars = transformers.logging.is_progress_bar_enabled()
    transformers.logging.disable_progress_bar()
    try:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        config.num_hidden_layers = max(1, round(config.num_hidden_layers * _DEPTH))
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        if len(tokenizer) <= len(tokenizer.all_special_tokens):  # what transformers makes without the files
            raise ValueError("Its tokenizer has no vocabulary.")
        model = transformers.AutoModel.from_pretrained(name, config=config, trust_remote_code=False).eval()
    except Exception as error:  # the readers of its files raise errors of their own
        raise SetupError(
            f"Cannot load the encoder {name!r}. Give the name of a model on huggingface.co and be online "
            f"the first time, or give a folder that holds it. ({(str(error) or repr(error)).splitlines()[0]})"
        ) from error
    finally:
        transformers.logging.set_verbosity(verbosity)
        if bars:
            transformers.logging.enable_progress_bar()
    if not tokenizer.is_fast:
        raise SetupError(f"The tokenizer of {name!r} gives no character offsets. Choose another encoder.")
    if torch.cuda.is_available():
        return tokenizer, model.cuda()
    quantise(model)
    return tokenizer, model


@cache
def shared_encoder(name: str) -> Encoder:
    return Encoder(name)
