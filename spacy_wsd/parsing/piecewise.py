"""Running a GiNZA component over a very long document a piece at a time.

On a whole book the parser would need 24 kB a token, and the bunsetsu recogniser quadratic time.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc

_LONG = 12_000  # about the most that the stock tokenizer accepts
_PIECE = 2_000
_COPIED = ["TAG", "POS", "LEMMA", "NORM", "MORPH", "ENT_IOB", "ENT_TYPE", "DEP", "HEAD"]
_TRAINING = ("model", "is_trainable", "update", "finish_update")


class Piecewise:
    """Stands in for ``component``, which writes the token attributes ``writes``."""

    def __init__(self, component: Any, writes: list[str]) -> None:
        self.component = component
        self.writes = writes
        # spaCy's check for a trainable component does not see through __getattr__.
        vars(self).update({name: getattr(component, name) for name in _TRAINING if hasattr(component, name)})

    def __getattr__(self, name: str) -> Any:
        return getattr(self.component, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Piecewise, (self.component, self.writes)

    def __call__(self, doc: Doc) -> Doc:
        if len(doc) <= _LONG:
            return self.component(doc)
        written = []
        bunsetsu: dict[str, Any] = {}
        for start, bare in pieces(doc):
            piece = self.component(bare)
            written.append(piece.to_array(self.writes))
            _append_bunsetsu(bunsetsu, piece.user_data, start)
        doc.user_data.update(bunsetsu)
        return doc.from_array(self.writes, np.concatenate(written))

    def pipe(self, docs: Iterable[Doc], **options: Any) -> Iterator[Doc]:
        for is_long, run in groupby(docs, lambda doc: len(doc) > _LONG):
            if is_long or not hasattr(self.component, "pipe"):
                yield from map(self, run)
            else:
                yield from self.component.pipe(run, **options)


def pieces(doc: Doc) -> Iterator[tuple[int, Doc]]:
    """The Doc itself or, if it is very long, copies of its parts; each with the index of its first token."""
    if len(doc) <= _LONG:
        yield 0, doc
        return
    array = doc.to_array(_COPIED)
    for start, stop in pairwise(_cuts(doc)):
        yield start, doc[start:stop].as_doc(array_head=_COPIED, array=array)


def _cuts(doc: Doc) -> list[int]:
    ends = np.flatnonzero(np.isin(doc.to_array("ORTH"), [doc.vocab.strings[mark] for mark in "。\n"])) + 1
    cuts = [0]
    while len(doc) - cuts[-1] > _PIECE:
        last = np.searchsorted(ends, cuts[-1] + _PIECE, side="right") - 1
        cuts.append(int(ends[last]) if last >= 0 and ends[last] > cuts[-1] else cuts[-1] + _PIECE)
    return [*cuts, len(doc)]


def _append_bunsetsu(whole: dict[str, Any], piece: dict[str, Any], offset: int) -> None:
    def moved(indices: Iterable[int]) -> list[int]:
        return [index + offset if index >= 0 else index for index in indices]

    for key, values in piece.items():
        if key == "clauses":
            whole.setdefault(key, {}).update({head + offset: moved(span) for head, span in values.items()})
        else:
            whole.setdefault(key, []).extend(moved(values) if key.endswith("heads") else values)
