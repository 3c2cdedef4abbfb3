import json
from collections import Counter
from dataclasses import replace
from itertools import combinations, combinations_with_replacement, product
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_wsd.cooccurrence import tally
from spacy_wsd.cooccurrence.settings import CountSettings
from spacy_wsd.cooccurrence.table import CooccurrenceTable as Table
from spacy_wsd.errors import InputError

WORDS = ["犬", "猫", "散歩", "の", "a b", "\n"]
corpora = st.lists(st.lists(st.sampled_from([*WORDS, None]), max_size=9), max_size=8)
options = st.fixed_dictionaries(
    {
        "context": st.sampled_from(["window", "sentence", "document"]),
        "window": st.integers(1, 10),
        "stop_words": st.sets(st.sampled_from(WORDS), max_size=2),
    }
)
quick = settings(derandomize=True, deadline=None, max_examples=60)


def brute_force(sentences, context, window, stop_words):
    found = Counter()
    for sentence in sentences:
        kept = [(i, word) for i, word in enumerate(sentence) if word and word not in stop_words]
        if context == "window":
            found.update(frozenset((a, b)) for (i, a), (j, b) in combinations(kept, 2) if j - i <= window)
        else:
            found.update(map(frozenset, combinations_with_replacement({word for _, word in kept}, 2)))
    return found


def everything(table):
    cells = [table.count(a, b) for a, b in product(WORDS, WORDS)]
    return (
        table.words,
        list(map(table.frequency, WORDS)),
        table.counts.n_units,
        cells,
        table.pairs(measure="pmi"),
    )


@quick
@given(corpora, options, st.sampled_from([1, 30, tally.BATCH_PAIRS]))
def test_counts_equal_brute_force(sentences, options, batch):
    with patch.object(tally, "BATCH_PAIRS", batch):
        table = Table.from_tokens(iter(sentences), **options)
    expected = brute_force(sentences, **options)
    for a, b in product(WORDS, WORDS):
        assert table.count(a, b) == expected[frozenset((a, b))]
    assert table.matrix().toarray().tolist() == [
        [table.count(a, b) * (a != b) for b in table.words] for a in table.words
    ]
    for word in set(WORDS) - options["stop_words"]:
        assert table.frequency(word) == sum(sentence.count(word) for sentence in sentences)


@quick
@given(st.lists(corpora, min_size=1, max_size=4), options)
def test_parts_merge_exactly_in_any_order(parts, options):
    whole = Table.from_tokens([sentence for part in parts for sentence in part], **options)
    merged = Table.merge(Table.from_tokens(part, **options) for part in reversed(parts))
    assert everything(merged) == everything(whole)


@quick
@given(st.lists(st.tuples(st.sampled_from([*WORDS, None]), st.integers(0, 3)), min_size=4, max_size=12))
def test_joined_bunsetsu_equal_brute_force(tokens):
    links = [(0, 1), (1, 3), (2, 3)]
    words, members = zip(*tokens, strict=True)
    counter = tally.Tally(CountSettings(context="dependency"))
    counter.add_bunsetsu(tally.Bunsetsu(words, np.array(members), np.array(links)))
    expected = Counter(frozenset((a, b)) for (a, i), (b, j) in product(tokens, tokens) if (i, j) in links)
    table = Table(counter.counts())
    assert all(table.count(a, b) == expected[frozenset((a, b))] for a, b in product(WORDS, WORDS))


def test_counts_outgrow_32_bits():
    small = Table.from_tokens([["犬", "猫"]]).counts
    large = replace(small, pairs=small.pairs * 2_000_000_000)
    assert Table.merge([large, large, large]).count("犬", "猫") == 6_000_000_000


def test_the_minimum_count_applies_after_merging():
    part = Table.from_tokens([["犬", "散歩"], ["犬"]], min_count=2)
    assert part.words == ["犬"]
    with pytest.raises(InputError, match="count of 1, which is below the minimum"):
        part.collocates("散歩")
    assert Table.merge([part, part]).collocates("散歩", measure="count") == [("散歩", "犬", 2, 2)]
    assert part.with_min_count(1).words == ["犬", "散歩"]


def test_unlike_counts_do_not_merge():
    with pytest.raises(InputError, match=r"differ in window \(2 and 3\)"):
        Table.merge(Table.from_tokens([WORDS], window=window) for window in (2, 3))


@pytest.mark.parametrize(
    ("sentences", "options", "message"),
    [
        (["犬の散歩"], {}, "list of words"),
        ([[1, 2]], {}, "must be strings"),
        ([], {"context": "dependency"}, "from_docs"),
        ([], {"pos": "noun"}, "from_docs"),
        ([], {"context": "line"}, "Choose from: document"),
        ([], {"window": 0}, "window must be 1 or more"),
        ([list(map(str, range(10_001)))], {"context": "document"}, "10,001 different words"),
    ],
)
def test_refusals(sentences, options, message):
    with pytest.raises(InputError, match=message):
        Table.from_tokens(sentences, **options)


@pytest.mark.parametrize("sentences", [[], [WORDS, WORDS[:3]]])
@pytest.mark.parametrize("context", ["window", "sentence"])
def test_save_and_load(tmp_path, sentences, context):
    table = Table.from_tokens(sentences, context=context, stop_words=["の"])
    table.save(tmp_path / "counts")
    loaded = Table.load(tmp_path / "counts")
    assert loaded.settings == table.settings
    assert everything(loaded) == everything(table)


def test_other_files_are_refused(tmp_path):
    path = tmp_path / "counts.npz"
    Table.from_tokens([WORDS]).save(path)
    for content in (path.read_bytes()[:-40], b"", "犬の散歩".encode()):
        path.write_bytes(content)
        with pytest.raises(InputError, match="not a file of counts"):
            Table.load(path)
    np.savez(path, cooccurrence=np.frombuffer(json.dumps({"version": 2}).encode(), np.uint8))
    with pytest.raises(InputError, match="format version 2"):
        Table.load(path)
