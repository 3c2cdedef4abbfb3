"""The tokens around a batch of occurrences, by role. Each array has a row for each occurrence."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property

import numpy as np

from ..finding.occurrences import Occurrence
from ..parsing.tokens import NONE, Kind, Tokens

_TOPIC_WORDS = 12  # on each side
_WINDOW = 4  # the most that `before` and `after` give


class Neighbours:
    def __init__(self, tokens: Tokens, occurrences: Sequence[Occurrence]) -> None:
        self.tokens = tokens
        self.first, self.last = np.array([(at.first, at.last) for at in occurrences]).T[:, :, None]
        self.head = tokens.bunsetsu_head[self.last]
        self._spans = np.array([(at.start, at.end) for at in occurrences])

    def _in_line(self, indices: np.ndarray) -> np.ndarray:
        indices = np.minimum(np.maximum(indices, NONE), len(self.tokens))
        lines = self.tokens.line[indices]
        near = (lines >= self.tokens.line[self.first]) & (lines <= self.tokens.line[self.last])
        return np.where(near & (self.tokens.kind[indices] != Kind.BLANK), indices, NONE)

    def _outside(self, indices: np.ndarray) -> np.ndarray:
        return np.where((indices < self.first) | (indices > self.last), indices, NONE)

    def take(self, rows: np.ndarray) -> Neighbours:
        """Some of the occurrences, with all that has been worked out for them."""
        part = copy(self)
        vars(part).update({name: value[rows] for name, value in vars(self).items() if name != "tokens"})
        return part

    @cached_property
    def _window(self) -> np.ndarray:
        steps = np.arange(1, _WINDOW + 1)
        return self._in_line(np.concatenate([self.first - steps, self.last + steps], axis=1))

    def before(self, count: int) -> np.ndarray:
        return self._window[:, :count]

    def after(self, count: int) -> np.ndarray:
        return self._window[:, _WINDOW : _WINDOW + count]

    @cached_property
    def dependents(self) -> np.ndarray:
        return self._outside(self.tokens.dependents(self.head[:, 0], 4))

    @cached_property
    def modifiers(self) -> np.ndarray:
        """What depends on the first bunsetsu of a phrase that has several."""
        head = self.tokens.bunsetsu_head[self.first]
        return self._outside(self.tokens.dependents(np.where(head == self.head, NONE, head)[:, 0], 2))

    @cached_property
    def governor(self) -> np.ndarray:
        return self._outside(self.tokens.governor[self.last])

    @cached_property
    def compound(self) -> np.ndarray:
        """The content words on either side in the same bunsetsu, or the token of which it is a part."""
        tokens, ends = self.tokens, np.hstack([self.first, self.last])
        sides = np.hstack([self.before(1), self.after(1)])
        joined = (tokens.bunsetsu_head[sides] == tokens.bunsetsu_head[ends]) & (
            tokens.kind[sides] > Kind.GRAMMAR
        )
        return np.where(self._is_part, ends, np.where(joined, sides, NONE))

    @cached_property
    def _is_part(self) -> np.ndarray:
        """Whether the first token goes on before it and the last one after it, other than to inflect."""
        tokens = self.tokens
        whole = np.hstack([tokens.start[self.first], tokens.end[self.last]])
        return (self._spans != whole) & ~tokens.tag_flags["inflects"][self.last]

    @cached_property
    def topic(self) -> np.ndarray:
        """The nearest content words, less its own first and last, unless it is only a part of them."""
        content = np.append(np.flatnonzero(self.tokens.kind >= Kind.NAME), NONE)
        positions = np.searchsorted(content[:-1], self.last) + np.arange(-_TOPIC_WORDS, _TOPIC_WORDS + 1)
        indices = self._in_line(content[np.minimum(np.maximum(positions, NONE), len(content) - 1)])
        own = (indices == self.first) | (indices == self.last)
        return np.where(own & ~self._is_part.any(axis=1, keepdims=True), NONE, indices)

    @cached_property
    def relevance(self) -> np.ndarray:
        """Of each word of ``topic``: less in another sentence, or in a clause that repeats the word."""
        tokens = self.tokens
        is_stop = tokens.tag_flags["is_stop"]
        sentence, clause = is_stop.cumsum(), (is_stop | tokens.tag_flags["is_comma"]).cumsum()
        clauses = clause[self.topic]
        repeats = (tokens.norm[self.topic] == tokens.norm[self.last]) & (clauses != clause[self.last])
        taken = ((clauses[:, :, None] == clauses[:, None, :]) & repeats[:, None, :]).any(axis=2)
        return np.where(taken, 0.1, np.where(sentence[self.topic] == sentence[self.last], 1, 0.4))

    def distance(self, indices: np.ndarray) -> np.ndarray:
        return np.maximum(np.maximum(self.first - indices, indices - self.last), 1)
