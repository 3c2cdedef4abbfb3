"""Running a GiNZA component over a very long document a piece at a time.

On a whole book the parser would need 24 kB a token. The bunsetsu recogniser's time grows with the square of
a text's length, and with the fourth power of the commas in one sentence: 200 take a second, 2,000 hours.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.strings import hash_string
from spacy.tokens import Doc

from .chunks import WHOLE_CHARS, parsed_pieces
from .stand_ins import StandIn

_LONG = 12_000  # about the most that the stock tokenizer accepts
_PIECE = 2_000
COMMA = hash_string("補助記号-読点")
_COMMA_COST = 30  # in tokens, so that a piece has about 60 commas at most
_COPIED = ["HEAD", "ENT_IOB", "ENT_TYPE", "DEP", "SENT_START", "TAG", "POS", "LEMMA", "NORM", "MORPH"]
_INSIDE, _BEGINS = 1, 3  # values of ENT_IOB


def text_cuts(doc: Doc) -> list[int]:
    """The bounds, in tokens, of the pieces that the commands would parse apart. Most Docs have one piece."""
    if not len(doc) or doc[-1].idx + len(doc[-1].text_with_ws) <= WHOLE_CHARS:
        return [0, len(doc)]
    offsets = [offset for offset, _ in parsed_pieces(doc.text)]
    return np.union1d(doc.to_array("IDX").astype(int).searchsorted(offsets), len(doc)).tolist()


def sentence_cuts(doc: Doc) -> list[int]:
    """The bounds of short runs of parsed sentences. A sentence that runs on and on is cut too."""
    if len(doc) * _COMMA_COST <= _PIECE:
        return [0, len(doc)]
    costs = np.ones(len(doc), int)
    clause_starts = np.flatnonzero(doc.to_array("TAG") == COMMA) + 1
    costs[clause_starts - 1] = _COMMA_COST
    starts = np.union1d(0, np.flatnonzero(doc.to_array("SENT_START") == 1))
    if len(doc) <= _LONG and np.add.reduceat(costs, starts).max() <= _PIECE:
        return [0, len(doc)]
    return _cuts(costs, starts, clause_starts)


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


class Piecewise(StandIn):
    """Stands in for ``component``, which writes the token attributes ``writes``."""

    writes: list[str]
    cut: Callable[[Doc], list[int]]

    def __init__(self, component: Any, writes: list[str], cut: Callable[[Doc], list[int]]) -> None:
        super().__init__(component, writes=writes, cut=cut)

    def __reduce__(self) -> tuple[Any, ...]:
        return Piecewise, (self.component, self.writes, self.cut)

    def annotate(self, docs: Sequence[Doc]) -> None:
        whole = []
        for doc in docs:
            if len(cuts := self.cut(doc)) == 2:
                whole.append(doc)
            else:
                self._annotate_pieces(doc, cuts)
        if whole:
            self.annotate_whole(whole)

    def annotate_whole(self, docs: Sequence[Doc]) -> None:
        """Do the component's work on Docs that need no cutting."""
        super().annotate(docs)

    def _annotate_pieces(self, doc: Doc, cuts: list[int]) -> None:
        written = []
        bunsetsu: dict[str, Any] = {}
        for start, piece in pieces(doc, cuts):
            self.annotate_whole([piece])
            written.append(piece.to_array(self.writes))
            _append_bunsetsu(bunsetsu, piece.user_data, start)
        doc.user_data.update(bunsetsu)
        doc.from_array(self.writes, np.concatenate(written))


def _append_bunsetsu(whole: dict[str, Any], piece: dict[str, Any], offset: int) -> None:
    def moved(indices: Iterable[int]) -> list[int]:
        return [index + offset if index >= 0 else index for index in indices]

    for key, values in piece.items():
        if key == "clauses":
            whole.setdefault(key, {}).update({head + offset: moved(span) for head, span in values.items()})
        else:
            whole.setdefault(key, []).extend(moved(values) if key.endswith("heads") else values)
