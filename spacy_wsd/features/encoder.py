"""Vectors of words in their context, from a transformer encoder. It needs the ``encoder`` extra."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import batched
from threading import Lock
from typing import Any, Protocol

import numpy as np

from ..errors import SetupError
from ..parsing.chunks import analysable

_WINDOW = 160  # characters; a longer line is cut into overlapping windows
_BATCH_SUBWORDS = 256
_GLOSS_CHARS = 80
_CACHED_TEXTS = 30_000

Place = tuple[str, int, int]
"""A text and a span in it."""


class _Network(Protocol):
    tokenizer: Any
    """A ``tokenizers.Tokenizer``."""
    width: int
    max_length: int

    def __call__(self, ids: np.ndarray) -> np.ndarray:
        """From (texts, subwords) to (texts, subwords, width)."""


class Encoder:
    """``name`` is a folder or a model on huggingface.co. A vector never depends on its batch."""

    def __init__(self, name: str) -> None:
        self._network = _load(name)
        self._network.tokenizer.no_padding()
        self._network.tokenizer.enable_truncation(self._network.max_length)
        self.width = self._network.width
        self._whole: dict[str, np.ndarray] = {}
        self._lock = Lock()

    def encode(self, places: Sequence[Place]) -> np.ndarray:
        """(2, places, width): sums over each span's subwords, and over the others by their nearness.

        Spans in the same window share one pass.
        """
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
        """Each text, with its subwords' offsets and vectors. Texts of one length are run together."""
        by_length: dict[int, list[tuple[str, Any]]] = {}
        for text in texts:
            cut = self._network.tokenizer.encode(analysable(text))
            by_length.setdefault(len(cut), []).append((text, cut))
        by_length.pop(0, None)
        for length, group in by_length.items():
            for batch in batched(group, max(1, _BATCH_SUBWORDS // length), strict=False):
                states = self._network(np.array([cut.ids for _, cut in batch], np.int64))
                for (text, cut), own in zip(batch, states, strict=True):
                    yield text, np.array(cut.offsets), own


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


def _load(name: str) -> _Network:
    try:
        from .bert import Bert
        from .checkpoint import Checkpoint

        if bert := Bert.if_plain(checkpoint := Checkpoint(name)):
            return bert
        from .transformer import Transformer

        return Transformer(checkpoint)
    except ImportError as error:
        extra = "transformers" if error.name in ("torch", "transformers") else "encoder"
        raise SetupError(
            f"The encoder needs its extra: install spacy-wsd as 'spacy-wsd[{extra}]'. ({_first_line(error)})"
        ) from error
    except Exception as error:  # the readers of its files raise errors of their own
        raise SetupError(
            f"Cannot load the encoder {name!r}. Give the name of a model on huggingface.co and be online "
            f"the first time, or give a folder that holds it. ({_first_line(error)})"
        ) from error


def _first_line(error: Exception) -> str:
    return (str(error).strip() or repr(error)).splitlines()[0]


@cache
def shared_encoder(name: str) -> Encoder:
    return Encoder(name)
