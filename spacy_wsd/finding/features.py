"""What speaks for a proposed entry, and for a unit being no word, as slots in a table of weights."""

from collections.abc import Sequence

import numpy as np

from ..inventory.compiled import READING
from ..inventory.entries import MARKS, PARTS, bits
from ..inventory.hashes import mixed
from ..parsing.tokens import Kind
from .index import FormIndex
from .proposals import LEMMA, WRITTEN, Proposals, matches_exactly
from .units import HIRAGANA, KANJI, KATAKANA, Units

SLOT_BITS = 22
GENERAL = 28
"""So many of the first features of a proposal are shared by all entries."""

_MAIN_PARTS = bits(PARTS, *PARTS[: PARTS.index("transitive")])
_KANA, _RARE = bits(MARKS, "kana"), bits(MARKS, "dead", "slang", "name", "dialect", "abbreviation")
_SCRIPTS = HIRAGANA, KATAKANA, KANJI
_PRIORITY_STEPS = np.array([1, 30, 50, 75])
_SHARE_STEPS = np.array([0, 1e-6, 0.02, 0.1, 0.3, 0.6, 0.9])


def slots(templates: Sequence[tuple[np.ndarray, np.ndarray]], salt: int, size: int = SLOT_BITS) -> np.ndarray:
    """(templates, items): where the weight of each pair of values is."""
    left, right = np.empty((2, len(templates), len(templates[0][0])), np.uint64)
    for n, (one, other) in enumerate(templates):
        left[n], right[n] = one, other
    left += np.arange(salt, salt + len(templates), dtype=np.uint64)[:, None] << np.uint64(48)
    return (mixed(left * np.uint64(0xD6E8FEB86659FD93), right) >> np.uint64(64 - size)).view(np.int64)


def digits(*columns: np.ndarray) -> np.ndarray:
    """Several numbers under 256 as one."""
    value = columns[0].astype(np.int64)
    for column in columns[1:]:
        value = value << 8 | column
    return value


def proposal_slots(units: Units, index: FormIndex, found: Proposals, shares: np.ndarray) -> np.ndarray:
    """``shares`` has the part of its word's uses that each entry has in the lexicon, or -1 if unknown."""
    row, tokens, arrays = units.row, units.tokens, index.inventory.arrays
    tag, norm, word = row["tag"], row["norm"], row["word"]
    first, last = units.unit_at[found.start], units.unit_at[found.end - 1]
    before, after, further = units.beside(first, -1), units.beside(last, 1), units.beside(last, 2)
    entry, form, reading = index.entry[found.variant], index.form[found.variant], index.reading[found.variant]

    size = np.minimum(last - first, 4)
    length = np.minimum(found.end - found.start, 6)
    starts = (units.start[first] == found.start) * (1 + units.begins_token[first])
    ends = (units.end[last] == found.end) * (1 + units.ends_token[last])
    cuts = starts * 3 + ends
    script = np.sum(
        [(units.count(units.script == own, found.start, found.end) > 0) << own for own in _SCRIPTS], axis=0
    )
    is_exact = matches_exactly(units, index, found)
    sound = index.inventory.form_hashes[reading]
    heard, spoken = (
        units.spoken.ending_in(first, last, row["reading"][last]),
        units.spoken.between(first, last + 1),
    )
    is_read_so = (reading < 0) | (sound == heard) | (sound == spoken)
    flags, offset = arrays["flags"][form], index.inventory.form_bounds[entry]
    has_kanji = (arrays["flags"][offset] & READING) == 0
    is_first_reading = (reading == offset) | (arrays["flags"][np.maximum(reading - 1, 0)] & READING == 0)
    usual = digits(
        flags, has_kanji, (index.first_marks[entry] & _KANA > 0) * 1 + (index.marks[entry] & _KANA)
    )
    # An inventory without readings has no marks of priority either.
    common = np.where(reading < 0, 2, _PRIORITY_STEPS.searchsorted(index.priority[entry], "right"))
    priority = digits(common, arrays["priorities"][form] > 0, arrays["priorities"][reading] > 0)
    parts, rare = index.parts[entry] & _MAIN_PARTS, index.first_marks[entry] & _RARE
    share = _SHARE_STEPS.searchsorted(shares, "right")
    shape = digits(size, cuts)
    contents = np.minimum(units.count(units.kind > Kind.GRAMMAR, first, last + 1), 3)
    dep, governor = tokens.dep[units.token[last]], tokens.norm[tokens.governor[units.token[last]]]
    spans_phrases = tokens.bunsetsu_head[units.token[first]] != tokens.bunsetsu_head[units.token[last]]
    particle = np.where(units.tag_kind == Kind.GRAMMAR, word, tag)
    affix = np.where(units.tag_kind == Kind.AFFIX, norm, tag)
    span, is_written = found.span, found.how & (LEMMA | WRITTEN) > 0
    is_rivalled = np.bincount(span, is_written & is_exact)[span] > (is_written & is_exact)
    is_outranked = np.bincount(span, is_written & (common > 0))[span] > (is_written & (common > 0))
    typed, tags = mixed(parts, np.minimum(size, 1)), mixed(tag[first], tag[last], size)

    number = arrays["numbers"][entry]
    read, written = mixed(number, sound), units.exact.between(found.start, found.end)
    return slots(
        [
            (shape, digits(found.how, is_exact)),
            (shape, priority),
            (shape, parts),
            (shape, digits(script, length)),
            (shape, digits(share, is_read_so)),
            (digits(np.minimum(size, 1), is_read_so, script), digits(common, is_first_reading)),
            (usual, digits(script, is_exact, common, size > 0)),
            (digits(found.how, form == offset, flags), digits(script, is_read_so)),
            (digits(is_rivalled, is_written, is_outranked), digits(script, common, is_read_so)),
            (digits(found.how, common), mixed(particle[after], cuts)),
            (mixed(tokens.tag[units.token[last]], shape), digits(rare, is_written)),
            (mixed(affix[after], tag[last]), rare),
            (mixed(affix[before], tag[first]), shape),
            (digits(rare, common), tag[last]),
            (digits(rare, size > 0), particle[after]),
            (typed, tag[last]),
            (typed, tag[before]),
            (typed, particle[after]),
            (typed, mixed(row["inflection"][last], found.how & 3)),
            (typed, mixed(dep, units.kind[last])),
            (tags, digits(common > 0, cuts)),
            (tags, parts),
            (digits(size, contents, spans_phrases), digits(common > 0, script, is_read_so)),
            (mixed(particle[first], size > 0), parts),
            (mixed(particle[last], size > 0), parts),
            (mixed(tag[before], tag[first]), shape),
            (mixed(tag[last], tag[after]), shape),
            (mixed(tag[last], script), digits(is_exact, is_read_so, found.how)),
            (number, size * 0),
            (number, written),
            (read, is_read_so),
            (read, mixed(heard, cuts)),
            (read, norm[before]),
            (read, word[after]),
            (read, mixed(tag[before], script)),
            (read, tag[after]),
            (number, mixed(tags, cuts)),
            (number, mixed(dep, units.kind[last])),
            (number, mixed(word[after], word[further])),
            (number, governor),
            (mixed(norm[last], size > 0), parts),
            (mixed(norm[first], size > 0), parts),
        ],
        salt=0,
    )


def unit_slots(units: Units) -> np.ndarray:
    row, tokens = units.row, units.tokens
    own = np.arange(len(units.start))
    before, after = units.beside(own, -1), units.beside(own, 1)
    tag, word = row["tag"], row["word"]
    place = digits(units.begins_token, units.ends_token, units.kind)
    return slots(
        [
            (tag, place),
            (tag, digits(units.script[units.start], np.minimum(row["length"], 5).astype(np.int64))),
            (tag, tokens.tag[units.token]),
            (tag, tokens.dep[units.token]),
            (tag, tag[before]),
            (tag, tag[after]),
            (tag, row["norm"][after]),
            (word, tag),
            (row["norm"], place),
        ],
        salt=100,
    )
