"""Every entry that could be in a text. A learned model then chooses among them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..inventory.columns import firsts, ranges
from ..inventory.entries import PARTS, bits
from ..inventory.hashes import prefixed, text_hash
from ..parsing.tokens import Kind
from .index import FormIndex
from .occurrences import STANDS_FOR
from .units import DIGIT, HIRAGANA, KANJI, Units

LEMMA, WRITTEN, WHOLE_NORM, NORM, ALL_NORMS, POLITE, PARTICLE, ACROSS, REINFLECTED = (
    1 << n for n in range(9)
)
"""How a form can match, best first: by the lemma of its last unit; as written; by a normalised form of the
token, of the last unit, or of every unit; with ません for ない; with another particle or none; across
Sudachi's cuts; and as another inflection than Sudachi saw."""

_MAX_UNITS = 9
_MAX_ACROSS = 8
_MASU, _N = text_hash("ませ"), text_hash("ん")
# A relative clause may have の for が, as in 気の利いた.
_STANDS_FOR = STANDS_FOR | {"が": "の"}
_PREDICATE = bits(PARTS, "verb", "adjective")
_MAX_REINFLECTED = 6
# The endings that the dictionary form may have, for each last kana of an inflected verb or adjective.
_PLAIN_ENDINGS = {
    **dict(zip("かがさたなばまらわ", "くぐすつぬぶむるう", strict=True)),
    **dict(zip("けげせてべめれえ", "くぐすつぶむるう", strict=True)),
    **dict(zip("こごそとぼもろお", "くぐすつぶむるう", strict=True)),
    **dict(zip("ぎしちびみり", "ぐすつぶむる", strict=True)),
    **{"き": "くい", "く": "い", "い": "うくぐ", "っ": "うつる", "ん": "むぶる"},
}
_ICHIDAN_STEMS = "えけげせてでねべめれきぎじちびみり"
_FIRST_KANA = ord("ぁ")
_ENDINGS = np.zeros((ord("ゟ") + 1 - _FIRST_KANA, 4), np.uint64)
for _kana, _endings in _PLAIN_ENDINGS.items():
    _ENDINGS[ord(_kana) - _FIRST_KANA, : len(_endings)] = list(map(text_hash, _endings))
for _kana in _ICHIDAN_STEMS:
    _ENDINGS[ord(_kana) - _FIRST_KANA, -1] = text_hash(f"{_kana}る")


class Proposals(NamedTuple):
    """An item for each. They are sorted by their end, then by their start."""

    start: np.ndarray
    end: np.ndarray
    """Positions in `Units`."""
    variant: np.ndarray
    """In `FormIndex`."""
    how: np.ndarray
    """A mask of the ways in which the entry matched."""

    @classmethod
    def joined(cls, parts: Iterable[Proposals]) -> Proposals:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: np.ndarray) -> Proposals:
        return Proposals(self.start[rows], self.end[rows], self.variant[rows], self.how[rows])

    @property
    def span(self) -> np.ndarray:
        """The number of each one's span among the distinct spans."""
        return np.cumsum(firsts(self.start) | firsts(self.end)) - 1


class _Spelled(NamedTuple):
    """Stretches of text, and a form that each may stand for."""

    start: np.ndarray
    end: np.ndarray
    hashes: np.ndarray
    how: int


def propose(units: Units, index: FormIndex) -> Proposals:
    whole = _looked_up([*_runs_of_units(units), *_with_other_particles(units)], index)
    found = Proposals.joined([whole, _looked_up([_across(units, whole), _reinflected(units)], index)])
    return _distinct(found.take(_is_plausible(units, index, found)), units, index)


def _looked_up(spelled: list[_Spelled], index: FormIndex) -> Proposals:
    owners, variants = index.matches(np.concatenate([each.hashes for each in spelled]))
    how = np.repeat([each.how for each in spelled], [len(each.start) for each in spelled])
    start, end = (np.concatenate([getattr(each, name) for each in spelled]) for name in ("start", "end"))
    return Proposals(start[owners], end[owners], variants, how[owners])


def _runs_of_units(units: Units) -> Iterator[_Spelled]:
    row, beginning = units.row, np.flatnonzero(units.kind != Kind.BLANK)
    run_ends = units.run.searchsorted(units.run[beginning], "right")
    owners, last = ranges(beginning, np.minimum(beginning + _MAX_UNITS, run_ends))
    first = beginning[owners]
    start, before, end = units.start[first], units.start[last], units.end[last]
    yield _Spelled(start, end, units.loose.ending_in(start, before, row["lemma"][last]), LEMMA)
    yield _Spelled(start, end, units.loose.between(start, end), WRITTEN)
    yield _Spelled(start, end, units.loose.ending_in(start, before, row["norm"][last]), NORM)
    yield _Spelled(start, end, units.norms.between(first, last + 1), ALL_NORMS)
    heads, tails = np.flatnonzero(units.begins_token)[:-1], np.flatnonzero(units.ends_token)[:-1]
    yield _Spelled(units.start[heads], units.end[tails], row["whole_norm"][heads], WHOLE_NORM)
    is_polite = (np.roll(row["word"], -1) == _MASU) & (np.roll(row["word"], -2) == _N) & (row["negative"] > 0)
    own = np.flatnonzero(is_polite[last] & (first < last))
    negatives = units.loose.ending_in(start[own], before[own], row["negative"][last[own]])
    yield _Spelled(start[own], units.end[last[own] + 2], negatives, POLITE)


def _with_other_particles(units: Units) -> Iterator[_Spelled]:
    """A noun and a predicate whose case particle is left out, or has given way to another."""
    row = units.row
    predicates = np.flatnonzero((row["inflects"] > 0) & (units.tag_kind == Kind.WORD))
    between = row["word"][predicates - 1]
    is_bare = units.tag_kind[predicates - 1] == Kind.WORD
    nouns = np.maximum(predicates - 2 + is_bare, -1)
    is_noun = (units.tag_kind[nouns] >= Kind.AFFIX) & (row["inflects"][nouns] == 0)
    is_noun &= units.run[nouns] == units.run[predicates]
    for case, others in _STAND_INS.items():
        fits = is_noun & ((is_bare & (case in "をが")) | (between[:, None] == others).any(axis=1))
        if not fits.any():
            continue
        noun, predicate = nouns[fits], predicates[fits]
        hashes = phrase_hashes(units, noun, case, predicate)
        yield _Spelled(np.tile(units.start[noun], 2), np.tile(units.end[predicate], 2), hashes, PARTICLE)


_STAND_INS = {
    case: np.array([text_hash(other) for other, cases in _STANDS_FOR.items() if case in cases], np.uint64)
    for case in "をがの"
}


def phrase_hashes(units: Units, noun: np.ndarray, case: str, predicate: np.ndarray) -> np.ndarray:
    """The hashes of nouns, a particle and predicates: all as written, and then all normalised."""
    lemmas, norms = (prefixed(case, units.row[name][predicate]) for name in ("lemma", "norm"))
    written = units.loose.ending_in(units.start[noun], units.end[noun], lemmas)
    return np.append(written, units.norms.ending_in(noun, noun + 1, norms))


def _across(units: Units, found: Proposals) -> _Spelled:
    """Stretches with an end inside a unit: one that the inventory lacks, or one with kana at that place."""
    last = units.unit_at[found.end - 1]
    is_unknown = units.kind == Kind.WORD
    is_unknown[last[units.ends_token[last] | (units.start[last] == found.start)]] = False
    is_unknown &= units.row["inflects"] == 0
    unit, script = units.unit_at, units.script
    is_cut = firsts(unit)
    in_unknown = is_unknown[unit] & ~is_cut
    places = np.flatnonzero(is_cut | in_unknown | (script == HIRAGANA))
    owners, others = ranges(
        np.arange(1, len(places)), places.searchsorted(places[:-1] + _MAX_ACROSS, "right")
    )
    start, end = places[owners], places[others]
    first, last = unit[start], unit[end - 1]
    kanji = units.count(script == KANJI, start, end)
    splits_unknown = (in_unknown[start] | is_cut[start]) & (in_unknown[end] | is_cut[end])
    kept = (
        ~(is_cut[start] & is_cut[end])
        & (units.run[first] == units.run[last])
        & (splits_unknown | ((first < last) & (is_cut[start] | is_cut[end])))
        & (end - start + kanji * (1 + splits_unknown) >= 3)
    )
    return _Spelled(start[kept], end[kept], units.loose.between(start[kept], end[kept]), ACROSS)


def _reinflected(units: Units) -> _Spelled:
    """Stretches that may be a verb or adjective which Sudachi took for something else, or cut wrongly."""
    starts = units.start[units.tag_kind > Kind.GRAMMAR]
    owners, last = ranges(starts + 1, np.minimum(starts + _MAX_REINFLECTED, len(units.text)))
    start, is_kana = starts[owners], units.script[last] == HIRAGANA
    first, final = units.unit_at[start], units.unit_at[last]
    is_content_end = (units.end[final] == last + 1) & (units.tag_kind[final] > Kind.GRAMMAR)
    is_long = last - start > 1
    kept = is_kana & (units.run[first] == units.run[final]) & (is_content_end | (is_long & (first < final)))
    start, last = start[kept], last[kept]
    endings = _ENDINGS[units.codes[last].astype(np.int64) - _FIRST_KANA]
    row, column = np.nonzero(endings)
    hashes = units.loose.ending_in(start[row], last[row], endings[row, column])
    return _Spelled(start[row], last[row] + 1, hashes, REINFLECTED)


def _is_plausible(units: Units, index: FormIndex, found: Proposals) -> np.ndarray:
    """Digits, symbols and plain particles are never words, except for conjunctions such as でも."""
    first, last = units.unit_at[found.start], units.unit_at[found.end - 1]
    has_content = units.count(units.tag_kind > Kind.GRAMMAR, first, last + 1) > 0
    opens_clause = units.tag_kind[units.beside(first, -1)] <= Kind.SYMBOL
    length = found.end - found.start
    is_digits = units.count(units.script == DIGIT, found.start, found.end) == length
    is_mark = (length == 1) & (units.script[found.start] > KANJI)
    is_short = (length < 3) & ~(opens_clause & (length > 1)) & (units.script[found.start] == HIRAGANA)
    entry = index.entry[found.variant]
    cannot_inflect = (found.how == REINFLECTED) & (index.parts[entry] & _PREDICATE == 0)
    return ~(index.is_grammar[entry] | is_digits | is_mark | cannot_inflect) & (has_content | ~is_short)


def _distinct(found: Proposals, units: Units, index: FormIndex) -> Proposals:
    """Keep one for each span, entry and reading: the form most like the text, with every way of matching."""
    start, end, variant = found.start, found.end, found.variant
    entry, reading = index.entry[variant], index.reading[variant]
    hashes = index.inventory.form_hashes
    # Readings that differ only in their script count as one.
    sound = np.where(reading < 0, 0, hashes[reading] >> np.uint64(44)).astype(np.int64)
    is_exact = matches_exactly(units, index, found)
    order = np.lexsort((found.how * 2 + ~is_exact, entry.astype(np.int64) << 20 | sound, end << 24 | start))
    found = found.take(order)
    heads = np.flatnonzero(firsts(found.span) | firsts(entry[order]) | firsts(sound[order]))
    how = np.bitwise_or.reduceat(found.how, heads) if len(heads) else found.how
    return found.take(heads)._replace(how=how)


def matches_exactly(units: Units, index: FormIndex, found: Proposals) -> np.ndarray:
    """Whether the form is what is written, or its lemma, in the same script."""
    last, form = units.unit_at[found.end - 1], index.exact_hashes[index.form[found.variant]]
    before = np.maximum(units.start[last], found.start)
    as_lemma = units.exact.ending_in(found.start, before, units.row["exact_lemma"][last])
    return (form == as_lemma) | (form == units.exact.between(found.start, found.end))
