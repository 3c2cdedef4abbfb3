"""Running a GiNZA component over a very long document a piece at a time.

On a whole book the parser would need 24 kB a token. The bunsetsu recogniser's time grows with the square of
a text's length, and with the fourth power of the commas in one sentence: 200 take a second, 2,000 hours.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import minibatch

from .chunks import batches

_LONG = 12_000  # about the most that the stock tokenizer accepts
_PIECE = 2_000
_COMMA = "補助記号-読点"
_COMMA_COST = 30  # in tokens, so that a piece has about 60 commas at most
_BATCH_TOKENS = 6_000
_COPIED = ["HEAD", "ENT_IOB", "ENT_TYPE", "DEP", "SENT_START", "TAG", "POS", "LEMMA", "NORM", "MORPH"]
_INSIDE, _BEGINS = 1, 3  # values of ENT_IOB
_TRAINING = ("model", "is_trainable", "initialize", "update", "finish_update")


def text_cuts(doc: Doc) -> list[int]:
    """The bounds of the Doc's pieces, after full stops and line breaks if possible. Most have one."""
    if len(doc) <= _LONG:
        return [0, len(doc)]
    return _cuts(np.ones(len(doc), int), _after(doc, "ORTH", "。", "\n", "\n\n"), _after(doc, "TAG", _COMMA))


def sentence_cuts(doc: Doc) -> list[int]:
    """As `text_cuts`, between parsed sentences. A sentence that runs on and on is cut too."""
    if len(doc) * _COMMA_COST <= _PIECE:
        return [0, len(doc)]
    costs, clause_starts = np.ones(len(doc), int), _after(doc, "TAG", _COMMA)
    costs[clause_starts - 1] = _COMMA_COST
    starts = np.union1d(0, np.flatnonzero(doc.to_array("SENT_START") == 1))
    if len(doc) <= _LONG and np.add.reduceat(costs, starts).max() <= _PIECE:
        return [0, len(doc)]
    return _cuts(costs, starts, clause_starts)


def _after(doc: Doc, attribute: str, *values: str) -> np.ndarray:
    hashes = np.array([doc.vocab.strings[value] for value in values], np.uint64)
    return np.flatnonzero(np.isin(doc.to_array(attribute), hashes)) + 1


def _cuts(costs: np.ndarray, *preferred: np.ndarray) -> list[int]:
    """Each piece ends at the last place within reach, of the first kind that has one."""
    spent = np.append(0, np.cumsum(costs))
    cuts = [0]
    while spent[-1] - spent[cuts[-1]] > _PIECE:
        furthest = int(np.searchsorted(spent, spent[cuts[-1]] + _PIECE, side="right")) - 1
        within = (places[slice(*places.searchsorted([cuts[-1], furthest], "right"))] for places in preferred)
        cuts.append(next((int(places[-1]) for places in within if len(places)), furthest))
    return [*cuts, len(costs)]


def pieces(doc: Doc, cuts: list[int]) -> Iterator[tuple[int, Doc]]:
    """The Doc itself, or copies of its parts; each with the index of its first token."""
    if len(cuts) == 2:
        yield 0, doc
        return
    # Span.as_doc would read all of the Doc's entities for each piece.
    array = doc.to_array(_COPIED)
    for start, stop in pairwise(cuts):
        span, rows = doc[start:stop], array[start:stop]
        heads = rows[:, 0].astype(np.int64) + np.arange(len(rows))
        rows[(heads < 0) | (heads >= len(rows)), 0] = 0
        if rows[0, 1] == _INSIDE:
            rows[0, 1] = _BEGINS
        piece = Doc(doc.vocab, [token.text for token in span], [bool(token.whitespace_) for token in span])
        piece.tensor = doc.tensor[start:stop]
        yield start, piece.from_array(_COPIED, rows)


class Piecewise:
    """Stands in for ``component``, which writes the token attributes ``writes``."""

    component: Any
    writes: list[str]
    cut: Callable[[Doc], list[int]]

    def __init__(self, component: Any, writes: list[str], cut: Callable[[Doc], list[int]]) -> None:
        vars(self).update(component=component, writes=writes, cut=cut)
        # spaCy's check for a trainable component does not see through __getattr__.
        vars(self).update({name: getattr(component, name) for name in _TRAINING if hasattr(component, name)})

    def __getattr__(self, name: str) -> Any:
        return getattr(self.component, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.component, name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        return Piecewise, (self.component, self.writes, self.cut)

    def __call__(self, doc: Doc, **options: Any) -> Doc:
        if len(cuts := self.cut(doc)) == 2:
            return self.component(doc, **options)
        written = []
        bunsetsu: dict[str, Any] = {}
        for start, bare in pieces(doc, cuts):
            piece = self.component(bare, **options)
            written.append(piece.to_array(self.writes))
            _append_bunsetsu(bunsetsu, piece.user_data, start)
        doc.user_data.update(bunsetsu)
        return doc.from_array(self.writes, np.concatenate(written))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Batches are bounded in tokens too."""
        for group in minibatch(docs, batch_size):
            for batch in batches(group, len, _BATCH_TOKENS):
                if hasattr(self.component, "pipe") and all(len(self.cut(doc)) == 2 for doc in batch):
                    yield from self.component.pipe(batch, batch_size=len(batch))
                else:
                    yield from map(self, batch)


def _append_bunsetsu(whole: dict[str, Any], piece: dict[str, Any], offset: int) -> None:
    def moved(indices: Iterable[int]) -> list[int]:
        return [index + offset if index >= 0 else index for index in indices]

    for key, values in piece.items():
        if key == "clauses":
            whole.setdefault(key, {}).update({head + offset: moved(span) for head, span in values.items()})
        else:
            whole.setdefault(key, []).extend(moved(values) if key.endswith("heads") else values)
