"""What GiNZA's bunsetsu recogniser writes, worked out from lists of numbers instead of Token objects."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from ginza.bunsetu_recognizer import BUNSETU_HEAD_SUFFIX, CLAUSE_MARKER_RULES, PHRASE_RELATIONS
from spacy.attrs import DEP, HEAD, POS, SENT_START, TAG
from spacy.symbols import ADP, AUX, CCONJ, PART, PUNCT, SCONJ
from spacy.tokens import Doc

from .piecewise import COMMA, Piecewise, sentence_cuts

_FUNCTION_WORDS = {AUX, ADP, SCONJ, CCONJ, PART}


class BunsetsuRecogniser(Piecewise):
    """GiNZA's own code still handles a Doc with entities, and rules for clauses that the user has set."""

    def __init__(self, component: Any) -> None:
        super().__init__(component, ["DEP"], sentence_cuts)

    def __reduce__(self) -> tuple[Any, ...]:
        return BunsetsuRecogniser, (self.component,)

    def annotate_whole(self, docs: Sequence[Doc]) -> None:
        stock = self.component
        is_usual = stock.clause_marker_rules == CLAUSE_MARKER_RULES and not stock.remain_bunsetu_suffix
        for doc in docs:
            if is_usual and len(doc) and not doc.ents:
                _Tree(doc).annotate(stock.min_bunsetu_num_in_clause)
            else:
                stock(doc)


class _Tree:
    def __init__(self, doc: Doc) -> None:
        self._doc = doc
        offsets, starts, *columns = doc.to_array([HEAD, SENT_START, DEP, POS, TAG]).T
        deps, self._pos, self._tags = (column.tolist() for column in columns)
        self._parents = (offsets.view(np.int64) + np.arange(len(doc))).tolist()
        self._starts_sentence = (starts == 1).tolist()
        label_of = {dep: doc.vocab.strings[dep] for dep in set(deps)}
        self._marked_labels = [label_of[dep] for dep in deps]
        self._labels = [label.removesuffix(BUNSETU_HEAD_SUFFIX) for label in self._marked_labels]

    def annotate(self, least_in_clause: int) -> None:
        """Take the parser's mark of a bunsetsu's head off the labels, and fill ``user_data``."""
        heads = self._bunsetsu_heads()
        begins = self._beginnings(heads)
        clause_heads = self._nearest(self._clause_heads(set(heads), least_in_clause))
        clauses: dict[int, list[int]] = {head: [] for head in sorted(set(clause_heads) - {-1})}
        for n, head in enumerate(clause_heads):
            clauses.get(head, []).append(n)
        self._doc.user_data.update(
            bunsetu_heads=tuple(heads),
            bunsetu_bi_labels=["B" if begin else "I" for begin in begins],
            bunsetu_position_types=self._position_types(heads, begins),
            clauses=clauses,
            clause_heads=clause_heads,
        )
        id_of = {label: self._doc.vocab.strings.add(label) for label in set(self._labels)}
        self._doc.from_array([DEP], np.array([id_of[label] for label in self._labels], np.uint64))

    def _bunsetsu_heads(self) -> list[int]:
        """The roots and the marked tokens, and the tokens that those depend on."""
        parents = self._parents
        is_head = [label == "ROOT" or label.endswith(BUNSETU_HEAD_SUFFIX) for label in self._marked_labels]
        for n, marked in enumerate(is_head):
            if marked:
                while parents[n] < n and not is_head[parents[n]]:
                    n = parents[n]
                    is_head[n] = self._pos[n] != PUNCT
                is_head[parents[n]] = True
        return [n for n, marked in enumerate(is_head) if marked]

    def _beginnings(self, heads: list[int]) -> list[bool]:
        begins = [True] + [False] * (len(self._doc) - 1)
        for left, right in pairwise(heads):
            after = self._doc[left].right_edge.i + 1
            begins[after if after <= right else self._doc[right].left_edge.i] = True
        return begins

    def _position_types(self, heads: list[int], begins: list[bool]) -> list[str]:
        types = ["SYN_HEAD" if pos in _FUNCTION_WORDS else "CONT" for pos in self._pos]
        for head in heads:
            start, end = head, head + 1
            while start and not (begins[start] or self._starts_sentence[start]):
                start -= 1
            while end < len(begins) and not begins[end]:
                end += 1
            for n in self._phrase(start, end):
                if self._parents[n] == n:
                    types[n] = "ROOT"
                elif n == head:
                    types[n] = "NO_HEAD" if self._labels[n] == "punct" else "SEM_HEAD"
                else:
                    types[n] = "CONT"
        return types

    def _phrase(self, start: int, end: int) -> range:
        """The root of a bunsetsu with the parts of its compound."""
        parents, span = self._parents, range(start, end)
        tops = [n for n in span if parents[n] == n or parents[n] not in span]
        members = [tops[0] if len(tops) == 1 else self._doc[start:end].root.i]
        if parts := [n for n in span if self._labels[n] in PHRASE_RELATIONS and parents[n] != n]:
            for member in members:
                members += [n for n in parts if parents[n] == member]
        return range(min(members), max(members) + 1)

    def _clause_heads(self, heads: set[int], least: int) -> set[int]:
        """The roots, and the heads of commas that govern at least ``least`` bunsetsu of their own."""
        roots = {n for n, label in enumerate(self._labels) if label == "ROOT"}
        marked = {n if n in heads else self._parents[n] for n, tag in enumerate(self._tags) if tag == COMMA}
        if marked <= roots:
            return roots
        below = {n: self._subtree(n) for n in marked | roots}
        kept = roots | {n for n in marked if len(below[n] & heads) >= least}
        for head in sorted(kept):
            inner = below[head] & kept - {head}
            if len((below[head] & heads).difference(*(below[n] for n in inner))) < least:
                kept -= inner if head in roots else {head}
        return kept

    def _subtree(self, n: int) -> set[int]:
        """GiNZA's arcs never cross, so a subtree has no gap."""
        token = self._doc[n]
        return set(range(token.left_edge.i, token.right_edge.i + 1))

    def _nearest(self, chosen: set[int]) -> list[int]:
        """For each token, the first of ``chosen`` on its way up to the root, or -1."""
        parents = self._parents
        found = {n: n for n in chosen}
        for n in reversed(range(len(parents))):  # most arcs point to the right
            top = n
            while top not in found and parents[top] != top:
                top = parents[top]
            found[n] = found.get(top, -1)
        return [found[n] for n in range(len(parents))]
