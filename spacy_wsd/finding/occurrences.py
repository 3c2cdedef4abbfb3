"""Where a term stands among the tokens."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..parsing.sudachi import analyse
from ..parsing.tokens import Kind, Tokens, kind_of

CASE_PARTICLES = "をがにでと"
# The case particles that another particle may stand for: 手も焼いた, 頭の固い人.
STANDS_FOR = {"は": "をが", "も": "をが", "の": "が", "ばかり": "を", "さえ": "をが", "まで": "を"}
_MAX_GAP = 12
_MAX_BUNSETSU = 3


class Occurrence(NamedTuple):
    first: int
    last: int
    """Flat indices of its first and last token."""
    start: int
    end: int
    """Character offsets in its Doc. They may lie inside a compound."""
    gap: range = range(0)
    """Tokens that stand between its parts and do not belong to it."""

    def own_tokens(self) -> list[int]:
        return [i for i in range(self.first, self.last + 1) if i not in self.gap]


def spanning(tokens: Tokens, first: int, last: int, gap: range = range(0)) -> Occurrence:
    return Occurrence(first, last, int(tokens.start[first]), int(tokens.end[last]), gap)


def marked(tokens: Tokens, doc: int, start: int, end: int, lemma: str | None) -> Occurrence | None:
    """The tokens under a marked span, less trailing auxiliaries and particles. None on bare space."""
    low, high = tokens.bounds[doc : doc + 2].tolist()
    first = low + int(np.searchsorted(tokens.end[low:high], start, side="right"))
    last = low + int(np.searchsorted(tokens.start[low:high], end)) - 1
    while first < last and tokens.kind[first] <= Kind.SYMBOL:
        first += 1
    if first > last or start >= end:
        return None
    ending = analyse(lemma)[-1].norm if lemma and first < last else None
    if any(kind_of(tokens.tags[i]) > Kind.GRAMMAR for i in range(first, last)):
        while first < last and tokens.kind[last] <= Kind.GRAMMAR and tokens.norms[last] != ending:
            last -= 1
    whole = spanning(tokens, first, last)
    return whole._replace(start=max(start, whole.start), end=min(end, whole.end))


def marked_as_written(tokens: Tokens, doc: int, start: int, end: int, lemma: str | None) -> Occurrence | None:
    """As `marked`, for offsets in the text as it was written."""
    return marked(tokens, doc, *tokens.spellings[doc].parsed_span(start, end), lemma)


def written_span(tokens: Tokens, at: Occurrence) -> tuple[int, int]:
    """The offsets of an occurrence in the text as it was written."""
    return tokens.spellings[tokens.doc[at.first]].written_span(at.start, at.end)


def phrases(
    tokens: Tokens, spellings: Sequence[tuple[list[str], list[str]]], known: Collection[str], longest: int
) -> Iterator[tuple[Occurrence, str]]:
    """Every run of up to ``longest`` tokens that is in ``known``, and every known noun, particle and
    predicate that the parse ties together across other words.

    Each of ``spellings`` gives the strings for a phrase's earlier tokens, and for its last one.
    """
    lines, beginnings = tokens.line.tolist(), _beginnings(frozenset(known))
    for earlier, final in spellings:
        for first, line in enumerate(lines[:-1]):
            last, stem = first, ""
            while True:
                if (key := stem + final[last]) in known:
                    yield spanning(tokens, first, last), key
                stem += earlier[last]
                last += 1
                if stem not in beginnings or last - first >= longest or lines[last] != line:
                    break
    if longest > 2:
        yield from _split_phrases(tokens, spellings, known)


@lru_cache(4)
def _beginnings(forms: frozenset[str]) -> set[str]:
    return {form[:end] for form in forms for end in range(1, len(form))}


def _split_phrases(
    tokens: Tokens, spellings: Sequence[tuple[list[str], list[str]]], known: Collection[str]
) -> Iterator[tuple[Occurrence, str]]:
    for at, cases in split_pairs(tokens):
        for case in cases:
            for earlier, final in spellings:
                if (key := earlier[at.first] + case + final[at.last]) in known:
                    yield at, key


def split_pairs(tokens: Tokens) -> Iterator[tuple[Occurrence, str]]:
    """Each noun and particle with the predicate that it depends on, and the cases that it may have.

    What stands between them is a few bunsetsu of the same clause, without a comma or the same particle.
    """
    nouns = np.arange(len(tokens))
    reach = tokens.governor[:-1] - nouns
    is_head = tokens.bunsetsu_head[:-1] == nouns
    nouns = nouns[is_head & (tokens.marker[:-1] > nouns) & (reach >= 2) & (reach <= _MAX_GAP)]
    words, tags, heads = tokens.words, tokens.tags, is_head.tolist()
    for noun, verb in zip(nouns.tolist(), tokens.governor[nouns].tolist(), strict=True):
        particle, gap = words[noun + 1], range(noun + 2, verb)
        cases = particle if particle in CASE_PARTICLES else STANDS_FOR.get(particle, "")
        if not cases or kind_of(tags[noun + 1]) != Kind.GRAMMAR:
            continue
        is_broken = any(tags[i].endswith("読点") or words[i] == particle for i in gap)
        if not is_broken and sum(heads[i] for i in gap) <= _MAX_BUNSETSU:
            yield spanning(tokens, noun, verb, gap), cases
