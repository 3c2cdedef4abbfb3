"""Properties of the hashes and of the compiled inventory."""

import pickle
import time

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_wsd.inventory.columns import Strings, pack_strings
from spacy_wsd.inventory.compiled import NO_READING
from spacy_wsd.inventory.entries import MARKS, PARTS, Entry, Form, Sense
from spacy_wsd.inventory.hashes import Chain, code_points, prefixed, string_hashes, text_hash
from spacy_wsd.inventory.packing import compile_inventory

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
texts = st.text("aAａ１1あアヶ手𠮷\t", max_size=6)


def hashes_of(*pieces, loose=True):
    return np.array([text_hash(piece, loose=loose) for piece in pieces], np.uint64)


@quick
@given(st.lists(texts, min_size=1, max_size=5), texts, st.booleans())
def test_joined_hashes_are_those_of_the_joined_text(pieces, ending, loose):
    chain = Chain(hashes_of(*pieces, loose=loose), np.array(list(map(len, pieces))))
    start, stop = np.triu_indices(len(pieces) + 1)
    joined = ["".join(pieces[low:high]) for low, high in zip(start, stop, strict=True)]
    assert chain.between(start, stop).tolist() == hashes_of(*joined, loose=loose).tolist()
    longer = hashes_of(*(text + ending for text in joined), loose=loose)
    assert chain.ending_in(start, stop, hashes_of(ending, loose=loose)).tolist() == longer.tolist()


@quick
@given(st.lists(texts, max_size=5), st.booleans())
def test_every_way_to_hash_a_text_agrees(pieces, loose):
    expected = hashes_of(*pieces, loose=loose)
    assert string_hashes(Strings(pack_strings(pieces)), loose=loose).tolist() == expected.tolist()
    assert prefixed("を", expected).tolist() == hashes_of(*(f"を{p}" for p in pieces), loose=loose).tolist()
    for piece, value in zip(pieces, expected, strict=True):
        assert Chain(code_points(piece, loose=loose)).between(np.array([0]), np.array([len(piece)])) == value


def test_what_each_hash_ignores():
    assert text_hash("ＣＤ１", loose=False) == text_hash("CD1", loose=False) != text_hash("cd1", loose=False)
    assert text_hash("ネコ", loose=False) != text_hash("ねこ", loose=False)
    assert text_hash("ネコＣ") == text_hash("ねこc") != text_hash("こねc")


def test_a_very_long_word_is_hashed_in_linear_time():
    text, started = "アイ" * 100_000, time.process_time()
    [expected] = string_hashes(Strings(pack_strings([text])))
    assert text_hash(text) == expected
    assert time.process_time() - started < 2


def some_of(names):
    return st.sets(st.sampled_from(names), max_size=3).map(lambda own: tuple(n for n in names if n in own))


def forms_of(names, limits):
    priorities = st.sampled_from([0.0, 0.35, 1.0])
    form = st.builds(Form, st.sampled_from(names), priorities, st.booleans(), st.booleans(), limits)
    return st.lists(form, max_size=3, unique_by=lambda each: each.text).map(tuple)


SPELLINGS, READINGS = ("手", "𠮷", "Ａ", "a"), ("て", "テ", "よし")
senses = st.builds(
    Sense,
    id=st.just(""),
    gloss=st.none() | texts.filter(bool),
    paraphrase=st.none() | texts.filter(bool),
    parts=some_of(PARTS),
    marks=some_of(MARKS),
    only=some_of(SPELLINGS + READINGS),
    cues=some_of(("水", "を:水", "に:肌", "~:体")),
    examples=st.integers(0, 9),
    grammar=some_of(("noun", "verb")),
    usage=some_of(("noun", "rare term")),
    key=st.integers(0, 2**32 - 1),
)
entries = st.builds(
    Entry,
    forms_of(SPELLINGS, st.just(())),
    forms_of(READINGS, some_of(SPELLINGS)),
    st.lists(senses, min_size=1, max_size=3).map(tuple),
    st.integers(0, 9_999_999),
).filter(lambda entry: entry.spellings or entry.readings)
inventories = st.lists(entries, min_size=1, max_size=4).map(
    lambda listed: [
        entry._replace(senses=tuple(sense._replace(id=f"x:{n}.{k}") for k, sense in enumerate(entry.senses)))
        for n, entry in enumerate(listed)
    ]
)


@quick
@given(inventories)
def test_an_inventory_gives_back_the_entries_that_it_was_compiled_from(listed):
    inventory = pickle.loads(pickle.dumps(compile_inventory("jmdict", listed)))
    inventory.check()
    for form in (*SPELLINGS, *READINGS, "", "A"):
        assert inventory.lookup(form) == [entry for entry in listed if entry.has(form)]
    assert all(inventory.entry_of(sense.id) == entry for entry in listed for sense in entry.senses)
    assert inventory.entry_of("X:0.0") is None


@quick
@given(entries)
def test_every_form_has_a_variant_that_can_mean_something(entry):
    arrays, forms = compile_inventory("jmdict", [entry]).arrays, entry.spellings + entry.readings
    assert set(arrays["variant_forms"].tolist()) == set(range(len(forms)))
    assert all(n == NO_READING or forms[n] in entry.readings for n in arrays["variant_readings"].tolist())
    assert all(barred.bit_count() < len(entry.senses) for barred in arrays["variant_barred"].tolist())
    assert all(entry.has(entry.headword_of(sense)) for sense in entry.senses)
