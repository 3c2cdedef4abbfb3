from itertools import product
from math import inf, log2

import numpy as np
import pytest
from nltk.metrics import BigramAssocMeasures
from pytest import approx

from spacy_wsd.cooccurrence.association import log_likelihood
from spacy_wsd.cooccurrence.settings import CountSettings
from spacy_wsd.cooccurrence.table import ASSOCIATION_NAMES
from spacy_wsd.cooccurrence.table import CooccurrenceTable as Table
from spacy_wsd.cooccurrence.tally import Bunsetsu, Tally
from spacy_wsd.errors import InputError

SENTENCES = [["犬", "散歩", "公園"], ["犬", "散歩"], ["猫", "昼寝"], ["犬", "昼寝", "犬"]]


def test_sentence_measures_by_hand():
    table = Table.from_tokens(SENTENCES, context="sentence")
    # Of 4 sentences, 3 have 犬, 2 散歩 and 2 both. Of 10 tokens, 4 are 犬 and 2 散歩.
    expected = {
        "count": 2,
        "pmi": log2(4 * 2 / (3 * 2)),
        "ppmi-discounted": log2(4 / 3) * 2 / 3 * 2 / 3,
        "pmi-tokens": log2(10 * 2 / (4 * 2)),
        "logdice": 14 + log2(2 * 2 / (3 + 2)),
        "jaccard": 2 / 3,
    }
    assert {name: table.association("犬", "散歩", measure=name) for name in expected} == approx(expected)
    assert table.association("犬", "昼寝") == approx(log2(4 / 6))
    assert table.association("犬", "昼寝", measure="ppmi") == 0
    assert table.association("犬", "猫") == -inf


def test_window_measures_by_hand():
    table = Table.from_tokens(SENTENCES, window=2)
    # 8 pairs of positions, 16 in both orders: 犬 starts 7, 散歩 3; 2 join them, and 2 join 犬 to itself.
    assert table.association("犬", "散歩") == approx(log2(16 * 2 / (7 * 3)))
    assert table.association("犬", "犬") == approx(log2(16 * 2 / (7 * 7)))
    assert table.association("犬", "散歩", measure="pmi-tokens") == approx(log2(10 * 2 / (4 * 2)))
    assert table.association("犬", "散歩", measure="logdice") == approx(14 + log2(2 * 2 / (4 + 2)))


@pytest.mark.parametrize("window", [1, 3])
def test_independent_words_score_zero_in_windows(window):
    table = Table.from_tokens(product(["犬", "犬", "猫", "鳥"], repeat=4), window=window)
    assert [table.association(a, b) for a, b in product(table.words, repeat=2)] == approx([0] * 9)
    assert table.association("犬", "猫", measure="log-likelihood") == approx(0)


@pytest.mark.parametrize("context", ["sentence", "document"])
def test_independent_words_score_zero_in_units(context):
    table = Table.from_tokens(product(["犬", "犬", "鳥"], ["散歩", "昼寝", "餌"]), context=context)
    assert table.association("犬", "散歩") == 0


def test_independent_words_score_zero_in_dependencies():
    words = [word for pair in product(["犬", "犬", "猫"], repeat=2) for word in pair]
    tally = Tally(CountSettings(context="dependency"))
    tally.add_bunsetsu(Bunsetsu(words, np.arange(18), np.arange(18).reshape(-1, 2)))
    assert Table(tally.counts()).association("犬", "猫") == 0


def test_log_likelihood_is_nltks_with_a_sign():
    assert log_likelihood(8, 20, 42, 1000) == approx(BigramAssocMeasures.likelihood_ratio(8, (20, 42), 1000))
    assert log_likelihood(1, 300, 42, 1000) == approx(
        -BigramAssocMeasures.likelihood_ratio(1, (300, 42), 1000)
    )


@pytest.mark.parametrize("measure", ASSOCIATION_NAMES)
@pytest.mark.parametrize("context", ["window", "sentence"])
def test_every_view_gives_the_same_score(context, measure):
    table = Table.from_tokens(SENTENCES, context=context)
    matrix, row = table.matrix(measure=measure), table.vocabulary.row
    for found in (table.collocates("犬", measure=measure), table.pairs(measure=measure)):
        assert [pair.score for pair in found] == sorted((pair.score for pair in found), reverse=True)
        for a, b, together, score in found:
            assert together == table.count(a, b)
            assert score == table.association(b, a, measure=measure) == matrix[row(a), row(b)]


def test_collocates_are_filtered():
    table = Table.from_tokens(SENTENCES, context="sentence")
    assert [pair.b for pair in table.collocates("犬")] == ["散歩", "公園", "昼寝"]
    assert [pair.b for pair in table.collocates("犬", min_together=2)] == ["散歩"]
    assert [pair[:2] for pair in table.pairs(among=["猫", "昼寝", "公園"])] == [("昼寝", "猫")]


def test_unknown_words_get_near_spellings():
    table = Table.from_tokens([["ラーメン", "子犬", "散歩"]])
    assert table.count("犬", "散歩") == 0
    for typed, meant in (("ラーメソ", "ラーメン"), ("ﾗｰﾒﾝ", "ラーメン"), ("犬", "子犬")):
        with pytest.raises(InputError, match=f"Near spellings: {meant}"):
            table.collocates(typed)
    with pytest.raises(InputError, match="none is spelt like it"):
        table.association("散歩", "鯨")
