"""Where GiNZA's output would silently mislead the features."""

import numpy as np
import pytest

from spacy_wsd.features.dense import ginza_vectors, topic_view, unit
from spacy_wsd.features.neighbours import Neighbours
from spacy_wsd.features.views import Views
from spacy_wsd.finding.occurrences import marked
from spacy_wsd.parsing.ginza import parse, shared_ginza
from spacy_wsd.parsing.tokens import Tokens

SELECTORS = "\U000e0100", "\ufe0f"


def features(doc, word, views=None):
    tokens, start = Tokens([doc]), doc.text.index(word)
    return (views or Views())(tokens, [marked(tokens, 0, start, start + len(word), None)])


def close(one, other):
    return np.allclose(one, other, atol=1e-5)


def topic(text, word, before=()):
    """The mean of the context's word vectors, in a batch after other texts."""
    tokens, start = Tokens(list(parse([*before, text, *before]))), text.index(word)
    near = Neighbours(tokens, [marked(tokens, len(before), start, start + len(word), None)])
    return unit(topic_view(near, ginza_vectors(tokens)))[0]


@pytest.mark.parametrize("filler", ["\r\n", "\t", "\u00a0", "\u3000", "😀", *SELECTORS], ids=ascii)
def test_space_emoji_and_variation_selectors_are_not_words(nlp, filler):
    doc = nlp(f"犬{filler}と猫{filler}が走る。")
    kept = filler if filler in SELECTORS else ""  # a selector is a part of the kanji before it
    assert [mention.text for mention in doc._.senses] == [f"犬{kept}", f"猫{kept}", "走る"]
    assert [mention.lemma for mention in doc._.senses] == ["犬", "猫", "走る"]
    assert close(topic(f"{filler}猫が走る。", "猫"), topic("猫が走る。", "猫"))


def test_context_stops_at_a_line_break_and_at_the_end_of_a_doc():
    alone = topic("手を洗う", "手")
    assert close(topic("株価が下落\n手を洗う\n選挙の結果", "手"), alone)
    assert close(topic("手を洗う", "手", ["選挙の結果", "", "株価が下落"]), alone)


def test_an_inflected_or_kana_word_has_the_vector_of_its_normalised_form():
    assert np.linalg.norm(topic("手で食べた", "手")) == pytest.approx(1, abs=0.01)
    assert close(topic("手で食べた", "手"), topic("手で食べる", "手"))
    assert close(topic("こどもの手", "手"), topic("子供の手", "手"))


@pytest.mark.parametrize("rich", [True, False])
def test_features_are_the_same_with_and_without_the_later_components(stock, rich):
    text = "山田太郎は東京の国家公務員に手を貸した。"
    docs = next(parse([text])), shared_ginza()(text), stock(text)
    assert docs[0][1].dep_.endswith("_bunsetu")
    first, *others = (features(doc, "手", Views(rich)) for doc in docs)
    for other in others:
        assert np.array_equal(other.keys, first.keys)
        assert np.allclose(other.dense, first.dense, atol=0.01)


def test_merging_tokens_elsewhere_changes_no_features(stock):
    text = "市場で魚を買う。"
    before = features(stock(text), "市場")
    doc = stock("山田花子が来た。")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])  # which adds a row to the shared vectors
    assert np.array_equal(features(stock(text), "市場").dense, before.dense)


def test_a_verb_is_looked_up_by_its_tag_and_either_form(nlp):
    lemmas = {
        text: nlp(text)._.senses[-1].lemma for text in ("恋人に逢う。", "本が読める。", "毎日勉強した。")
    }
    assert lemmas["恋人に逢う。"] == "逢う"
    assert nlp("恋人に逢う。")._.senses[-1].id == nlp("恋人に会う。")._.senses[-1].id
    assert lemmas["本が読める。"] in ("読む", "読める")
    assert lemmas["毎日勉強した。"] == "勉強"


def test_a_verb_inside_a_grammar_pattern_is_not_a_word_of_its_own(nlp):
    assert [mention.text for mention in nlp("犬について話す。")._.senses] == ["犬", "について", "話す"]
