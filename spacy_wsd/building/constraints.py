"""What the labels of a text say of each of the finder's proposals, as a bonus to its score.

The paths that agree best with the labels then take all the probability, and training moves towards them.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..finding.units import KANJI
from ..finding.words import Lattice
from ..inventory.entries import MARKS, bits
from ..inventory.hashes import text_hash
from ..parsing.sudachi import hiragana
from ..parsing.tokens import Kind
from .labelled import Label, LabelledText
from .wikipedia import AnnotatedSentence

_RIGHT, _WRONG = 40.0, -80.0
_LONGER = 4.0  # what one word gains over several that the labels allow as well
_CAN = text_hash("出来る")
_COPULAS = np.array(list(map(text_hash, ["有る", "無い"])), np.uint64)


class _Proposal(NamedTuple):
    number: int
    start: int
    end: int
    """Offsets in its text."""
    entry: int
    reading: int
    is_grammar: bool
    """It is a verb in auxiliary use, or a run of particles and auxiliaries."""
    is_compound: bool
    """It is several nouns and affixes."""
    is_proper: bool
    kanji: int
    inflects: bool


def bonuses(lattice: Lattice, texts: Sequence[tuple[int, LabelledText]]) -> np.ndarray:
    """``texts`` come with the numbers of their Docs."""
    bonus = np.zeros(len(lattice.found.start))
    of_doc = _by_doc(lattice)
    for doc, text in texts:
        if text.annotated:
            judged = _by_readings(of_doc[doc], text.annotated, lattice)
        elif text.source == "running":
            judged = _by_some_words(of_doc[doc], text.labels)
        else:
            judged = _by_all_words(of_doc[doc], text)
        for proposal, value in judged:
            bonus[proposal.number] = value
    return bonus


def _by_doc(lattice: Lattice) -> dict[int, list[_Proposal]]:
    units, found, index = lattice.units, lattice.found, lattice.index
    first, last = units.unit_at[found.start], units.unit_at[found.end - 1]
    entry, inflects = index.entry[found.variant], units.row["inflects"] > 0
    is_content = (units.tag_kind > Kind.GRAMMAR) & ~np.isin(units.row["norm"], _COPULAS)
    is_bound = (units.kind[first] == Kind.GRAMMAR) & (units.tag_kind[units.beside(first, -1)] > Kind.SYMBOL)
    is_bound &= units.row["norm"][first] != _CAN  # which is a word, also after a する-noun
    is_aligned = (units.start[first] == found.start) & (units.end[last] == found.end)
    columns = [
        np.arange(len(first)),
        found.start + units.shift[first],
        found.end + units.shift[last],
        index.inventory.arrays["numbers"][entry],
        index.reading[found.variant],
        is_aligned
        & is_bound
        & (((first == last) & inflects[last]) | (units.count(is_content, first, last + 1) == 0)),
        (first < last) & (units.count(inflects | (units.tag_kind <= Kind.GRAMMAR), first, last + 1) == 0),
        index.marks[entry] & bits(MARKS, "name") > 0,
        units.count(units.script == KANJI, found.start, found.end),
        inflects[last],
    ]
    of_doc = defaultdict(list)
    proposals = map(_Proposal, *(column.tolist() for column in columns), strict=False)
    for doc, proposal in zip(units.tokens.doc[units.token[first]].tolist(), proposals, strict=True):
        of_doc[doc].append(proposal)
    return of_doc


def _by_all_words(proposals: Sequence[_Proposal], text: LabelledText) -> Iterator[tuple[_Proposal, float]]:
    """A word for which nothing right was proposed says nothing of its characters."""
    is_tanaka = text.source == "tanaka"
    right: dict[int, float] = {}
    fixed = set(range(len(text.text))).difference(*(range(*span) for span in text.optional))
    starting = defaultdict(list)
    for proposal in proposals:
        starting[proposal.start].append(proposal)
    for label in text.labels:
        whole = _matching(starting[label.start], label)
        parts = [_matching(starting[part.start], part) for part in label.parts]
        # The Tanaka corpus indexes grammar too, which is to get no mention.
        right |= {proposal.number: _RIGHT for proposal in whole if not (is_tanaka and proposal.is_grammar)}
        if not whole:  # the whole is always right, so it is the better answer
            right |= {proposal.number: _RIGHT / len(parts) for own in parts for proposal in own}
        if not whole and not any(parts) and (label.end - label.start > 1 or text.text[label.start] > "ん"):
            fixed -= set(range(label.start, label.end))
    for proposal in proposals:
        if proposal.number in right:
            yield proposal, right[proposal.number]
        elif is_tanaka and proposal.is_compound and (joined := _joins(proposal, text.labels)):
            yield proposal, _RIGHT * joined + _LONGER  # the entry may be newer than the index
        elif proposal.is_grammar or not fixed.isdisjoint(range(proposal.start, proposal.end)):
            yield proposal, _WRONG


def _matching(proposals: Sequence[_Proposal], label: Label) -> list[_Proposal]:
    """Of those with the right entry, the ones that end nearest to the label's end."""
    own = [proposal for proposal in proposals if proposal.entry in label.entries]
    nearest = min((abs(proposal.end - label.end) for proposal in own), default=0)
    return [proposal for proposal in own if abs(proposal.end - label.end) == nearest]


def _joins(proposal: _Proposal, labels: Sequence[Label]) -> int:
    """How many labels it holds, if it is more than one of them and cuts none."""
    touched = [label for label in labels if label.start < proposal.end and proposal.start < label.end]
    holds_all = all(proposal.start <= label.start and label.end <= proposal.end for label in touched)
    is_one = any((label.start, label.end) == (proposal.start, proposal.end) for label in touched)
    return len(touched) if holds_all and not is_one else 0


def _by_some_words(
    proposals: Sequence[_Proposal], labels: Sequence[Label]
) -> Iterator[tuple[_Proposal, float]]:
    """The marked span has its entry, unless a longer word holds it."""
    for label in labels:
        holding = [
            proposal for proposal in proposals if proposal.start <= label.start and label.end <= proposal.end
        ]
        same = [
            proposal for proposal in holding if (proposal.start, proposal.end) == (label.start, label.end)
        ]
        if any(proposal.entry in label.entries and not proposal.is_grammar for proposal in same):
            yield from ((each, _RIGHT) for each in same if each.entry in label.entries)
            yield from ((each, _RIGHT + _LONGER * each.is_compound) for each in holding if each not in same)


def _by_readings(
    proposals: Sequence[_Proposal], sentence: AnnotatedSentence, lattice: Lattice
) -> Iterator[tuple[_Proposal, float]]:
    """Words with kanji are read as the annotators read them. A person's name is no ordinary word."""

    def within(*types: str) -> set[int]:
        return {at for name in sentence.entities if name.type in types for at in range(name.start, name.end)}

    people, names = within("PERSON"), within("LOCATION", "ORGANIZATION", "ARTIFACT")
    spans = defaultdict(list)
    for proposal in proposals:
        if people.issuperset(range(proposal.start, proposal.end)) and not proposal.is_proper:
            yield proposal, _WRONG
        elif proposal.kanji and not proposal.is_grammar:
            spans[proposal.start, proposal.end].append(proposal)
    for (start, end), own in spans.items():
        words = [word for word in sentence.words if word.start < end and start < word.end]
        if words[0].start != start or not (words[-1].end == end or own[0].inflects):
            continue
        heard = {"".join(word.readings[n] for word in words) for n in (0, -1)}
        readings = [hiragana(lattice.index.inventory.forms[each.reading]) for each in own]
        for sound in (str, _without_sound_changes):
            fits = [_fits(sound(each), set(map(sound, heard)), inflects=own[0].inflects) for each in readings]
            if any(fits):
                break
        for proposal, is_fit in zip(own, fits, strict=True):
            if is_fit:
                yield proposal, _RIGHT * proposal.kanji - _LONGER
            elif any(fits) or start in names or len(words) > 1:
                yield proposal, _WRONG


def _fits(reading: str, heard: set[str], *, inflects: bool) -> bool:
    return any(said.startswith(reading[:-1]) for said in heard) if inflects else reading in heard


@cache
def _without_sound_changes(kana: str) -> str:
    unvoiced = unicodedata.normalize("NFD", kana).translate({0x3099: None, 0x309A: None})
    return unvoiced.translate(str.maketrans("つちくき", "っっっっ"))
