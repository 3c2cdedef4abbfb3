"""The tokens around a batch of occurrences, by role. Each array has a row for each occurrence."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..finding.occurrences import Occurrence
from ..parsing.tokens import NONE, Kind, Tokens, inflects

_TOPIC_WORDS = 12  # on each side


class Neighbours:
    def __init__(self, tokens: Tokens, occurrences: Sequence[Occurrence]) -> None:
        self.tokens = tokens
        self.first, self.last = np.array([at[:2] for at in occurrences]).T[:, :, None]
        self.head = tokens.bunsetsu_head[self.last]
        self._spans = np.array([at[2:4] for at in occurrences])

    def _in_line(self, indices: np.ndarray) -> np.ndarray:
        indices = np.clip(indices, NONE, len(self.tokens))
        lines = self.tokens.line[indices]
        near = (lines >= self.tokens.line[self.first]) & (lines <= self.tokens.line[self.last])
        return np.where(near & (self.tokens.kind[indices] != Kind.BLANK), indices, NONE)

    def _outside(self, indices: np.ndarray) -> np.ndarray:
        return np.where((indices < self.first) | (indices > self.last), indices, NONE)

    def before(self, count: int) -> np.ndarray:
        return self._in_line(self.first - 1 - np.arange(count))

    def after(self, count: int) -> np.ndarray:
        return self._in_line(self.last + 1 + np.arange(count))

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
        return (self._spans != whole) & ~tokens.map(tokens.tag, inflects, bool)[self.last]

    @cached_property
    def topic(self) -> np.ndarray:
        """The nearest content words, less its own first and last, unless it is only a part of them."""
        content = np.append(np.flatnonzero(self.tokens.kind >= Kind.NAME), NONE)
        positions = np.searchsorted(content[:-1], self.last) + np.arange(-_TOPIC_WORDS, _TOPIC_WORDS + 1)
        indices = self._in_line(content[np.clip(positions, NONE, len(content) - 1)])
        own = (indices == self.first) | (indices == self.last)
        return np.where(own & ~self._is_part.any(axis=1, keepdims=True), NONE, indices)

    @cached_property
    def relevance(self) -> np.ndarray:
        """Of each word of ``topic``: less in another sentence, or in a clause that repeats the word."""
        tokens = self.tokens
        stops = tokens.map(tokens.tag, lambda tag: (tag.endswith("句点"), tag.endswith("読点")), bool)
        sentence, clause = np.cumsum(stops[:, 0]), np.cumsum(stops.any(axis=1))
        clauses = clause[self.topic]
        repeats = (tokens.norm[self.topic] == tokens.norm[self.last]) & (clauses != clause[self.last])
        taken = ((clauses[:, :, None] == clauses[:, None, :]) & repeats[:, None, :]).any(axis=2)
        return np.where(taken, 0.1, np.where(sentence[self.topic] == sentence[self.last], 1, 0.4))

    def distance(self, indices: np.ndarray) -> np.ndarray:
        return np.maximum(np.maximum(self.first - indices, indices - self.last), 1)
