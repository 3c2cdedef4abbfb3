"""The fast pipeline against stock ja_ginza."""

import operator
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path
from random import Random

import ginza
import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.training import Example
from sudachipy import Config, Dictionary
from thinc.api import Adam, NumpyOps
from threadpoolctl import threadpool_limits

import spacy_wsd
from spacy_wsd.parsing import tokenizer
from spacy_wsd.parsing.ginza import load_ginza, parse, remembering_parses
from spacy_wsd.parsing.tok2vec import FastTok2Vec

TOKENIZED = ["ORTH", "SPACY", "IDX", "TAG", "POS", "LEMMA", "NORM", "MORPH"]
PARSED = [*TOKENIZED, "HEAD", "DEP", "SENT_START", "ENT_IOB", "ENT_TYPE"]
AWKWARD = [
    "",
    " ",
    "二つの案を二度読み、一つを選び、一から二まで数え、14日と14人と25日と25歳を書いた。",
    "山田太郎は2019年に東京都の国家公務員になり、ｶﾞｯｺｳで ABC  def を教えた…。\r\n\t葛\U000e0100城へ行く😀",
    "a=b|c, 1,000.5円\u00a0です。\n\n「はい。」と言った　 ",
]
PIECES = [
    *"あ手犬をが一二つ日14,.。、=|…㍿ｶﾞ😀 　\n\r\t\x00\x1c\x85\u00a0\u200b\u0301a",
    "国家公務員",
    "勉強した",
    "  ",
]


@pytest.fixture(scope="module")
def fast():
    return spacy_wsd.accelerate(spacy.load("ja_ginza"))


@pytest.fixture(scope="module")
def sentences(starter):
    return (starter / "unlabelled.txt").read_text("utf-8").splitlines()


def same(one, other, attributes):
    return np.array_equal(one.to_array(attributes), other.to_array(attributes))


def test_the_parse_and_entities_are_nearly_those_of_stock_ginza(stock, fast, sentences):
    texts = [*AWKWARD, *sentences[:130], "".join(sentences[130:170])]
    pairs = list(zip(stock.pipe(texts), fast.pipe(texts), strict=True))
    expected, found = (np.vstack([pair[n].to_array(PARSED) for pair in pairs]) for n in (0, 1))
    assert (expected == found).all(axis=1).mean() >= 0.995
    for expected, doc in pairs[1:]:
        assert np.linalg.norm(doc.tensor - expected.tensor) < 0.04 * np.linalg.norm(expected.tensor)
        assert doc.user_data == expected.user_data or not same(expected, doc, PARSED)
    assert any(doc.ents for _, doc in pairs)
    assert len(ginza.bunsetu_spans(pairs[-1][1])) > 100


def test_bunsetsu_and_clauses_are_those_that_ginza_finds_in_the_same_parse(stock, fast, sentences):
    random = Random(0)
    jumbled = ["".join(random.choices([*PIECES, "、", "、", "走り", "「", "」"], k=25)) for _ in range(60)]
    chained = ["".join(random.sample(sentences, 4)).replace("。", "、", 3) for _ in range(20)]
    for doc in fast.pipe([*AWKWARD, *jumbled, *chained], disable=["ner", "bunsetu_recognizer"]):
        expected = stock.get_pipe("bunsetu_recognizer")(doc.copy())
        fast.get_pipe("bunsetu_recognizer")(doc)
        assert same(expected, doc, PARSED)
        assert doc.user_data == expected.user_data


def test_the_tokens_of_real_text_are_the_stock_ones(stock, fast, sentences):
    for text in [*AWKWARD, *sentences]:
        expected, doc = stock.make_doc(text), fast.make_doc(text)
        assert same(expected, doc, TOKENIZED)
        assert doc.user_data == expected.user_data


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_the_tokens_of_any_string_are_the_stock_ones(stock, fast, text):
    expected, doc = stock.make_doc(text), fast.make_doc(text)
    assert doc.text == text
    assert same(expected, doc, TOKENIZED)
    assert doc.user_data == expected.user_data


def test_a_numeral_is_read_by_its_own_context(fast):
    readings = [fast.make_doc(text)[0].morph.get("Reading") for text in ("二つ", "二度", "二つ")]
    assert readings == [["フタ"], ["ニ"], ["フタ"]]


def test_the_tokenizers_memory_is_bounded(stock, fast, sentences, monkeypatch):
    monkeypatch.setattr(tokenizer, "_CACHED_WORDS", 20)
    for text in sentences[:30]:
        assert same(stock.make_doc(text), fast.make_doc(text), TOKENIZED)
        assert len(fast.tokenizer._words) < 60


def test_a_parse_does_not_depend_on_its_batch(fast, sentences):
    texts = ["", *sentences[:20], ""]
    for text, doc in zip(texts, fast.pipe(texts), strict=True):
        alone = fast(text)
        assert same(alone, doc, PARSED)
        assert np.array_equal(alone.tensor, doc.tensor)


def test_threads_may_share_the_pipeline(fast, sentences):
    with ThreadPoolExecutor(4) as threads:
        docs = list(threads.map(fast, sentences[200:240]))
    assert all(same(fast(doc.text), doc, PARSED) for doc in docs)


def test_words_first_met_in_a_memory_zone_can_be_met_again(fast):
    text = "瑠璃色の鸚鵡が囀った。"
    with fast.memory_zone():
        inside = [(token.lemma_, token.norm_, token.dep_) for token in fast(text)]
    assert [(token.lemma_, token.norm_, token.dep_) for token in fast(text)] == inside


def test_a_user_dictionary_is_kept(stock, tmp_path):
    entry = "犬猫鳥,4786,4786,-9000,犬猫鳥,名詞,固有名詞,一般,*,*,*,イヌネコトリ,犬猫鳥,*,*,*,*,*"
    (tmp_path / "words.csv").write_text(entry, "utf-8")
    system = files("sudachidict_core") / "resources" / "system.dic"
    command = ["ubuild", "-s", system, "-o", tmp_path / "user.dic", tmp_path / "words.csv"]
    subprocess.run([Path(sys.executable).with_name("sudachipy"), *command], check=True, capture_output=True)
    nlp = spacy.load("ja_ginza", exclude=["ner", "strings"])
    nlp.tokenizer.tokenizer = Dictionary(Config(user=[str(tmp_path / "user.dic")])).create()
    assert len(stock("犬猫鳥")) > 1
    assert [token.text for token in spacy_wsd.accelerate(nlp)("犬猫鳥が走る")] == ["犬猫鳥", "が", "走る"]


def test_a_saved_pipeline_has_the_stock_components_and_loads_without_tok2vec(stock, fast, tmp_path):
    assert fast.config["components"] == stock.config["components"]
    assert fast.get_pipe("tok2vec").listening_components == stock.get_pipe("tok2vec").listening_components
    fast.to_disk(tmp_path, exclude=["vocab"])
    loaded = spacy.load(tmp_path, exclude=["tok2vec", "vocab"])
    assert isinstance(loaded.tokenizer, tokenizer.FastTokenizer)
    assert loaded.pipe_names == fast.pipe_names[1:]


def test_a_subclass_of_numpy_ops_gets_the_fast_encoder_and_keeps_its_products():
    class AppleLikeOps(NumpyOps):
        pass

    nlp = spacy.load("ja_ginza", exclude=["ner", "vocab"])
    nlp.get_pipe("tok2vec").model.ops = nlp.get_pipe("parser").model.ops = AppleLikeOps()
    spacy_wsd.accelerate(nlp)
    assert isinstance(nlp.get_pipe("tok2vec").model, FastTok2Vec)
    assert isinstance(nlp.get_pipe("parser").model.ops, AppleLikeOps)


@pytest.mark.parametrize("mode", ["A", "B"])
def test_the_compound_splitter_still_works(stock, fast, mode):
    try:
        for each in (stock, fast):
            ginza.set_split_mode(each, mode)
        docs = [each("国家公務員が選挙管理委員会に来た。") for each in (stock, fast, fast)]
    finally:
        for each in (stock, fast):
            ginza.set_split_mode(each, None)
    assert docs[1][0].text == "国家"
    assert same(docs[0], docs[1], [*TOKENIZED, "HEAD", "DEP"])
    assert same(docs[1], docs[2], PARSED)


def test_a_components_options_can_still_be_set(fast):
    recogniser = fast.get_pipe("bunsetu_recognizer")
    recogniser.remain_bunsetu_suffix = True
    try:
        assert fast("犬が走る。")[0].dep_ == "nsubj_bunsetu"
    finally:
        recogniser.remain_bunsetu_suffix = False


def test_only_the_given_pipeline_changes_and_only_once(stock, fast):
    components = list(fast.components)
    assert spacy_wsd.accelerate(fast) is fast
    assert fast.components == components
    assert fast.pipe_names == stock.pipe_names
    assert type(stock.tokenizer).__module__ == "spacy.lang.ja"
    assert type(stock.get_pipe("parser").model.ops).__name__ == "NumpyOps"


@pytest.mark.parametrize("language", ["en", "ja"])
def test_another_pipeline_is_refused(language):
    with pytest.raises(spacy_wsd.SetupError, match="ja_ginza"):
        spacy_wsd.accelerate(spacy.blank(language))


def test_entities_and_bunsetsu_of_a_text_parsed_in_pieces(fast, short_pieces):
    sentence = "山田太郎は東京で本を買い、大阪の姉にそれを送った。"
    one = fast(sentence)
    short_pieces(60)
    doc = fast(sentence * 20)
    assert [each.text for each in doc.sents] == [sentence] * 20
    assert [each.text for each in doc.ents] == [each.text for each in one.ents] * 20
    for read in (ginza.bunsetu_spans, ginza.bunsetu_head_tokens):
        assert [each.text for each in read(doc)] == [each.text for each in read(one)] * 20
    assert [[token.text for token in clause] for clause in ginza.clauses(doc)] == [
        [token.text for token in clause] for clause in ginza.clauses(one)
    ] * 20
    assert all(token.head.sent == token.sent == ginza.clause_head(token).sent for token in doc)


def test_sentence_starts_set_beforehand_hold_in_a_long_text(fast, short_pieces):
    short_pieces(25)
    doc = fast.make_doc("犬が庭を走る。" * 10)
    doc[32].is_sent_start = True
    assert fast(doc)[32].is_sent_start


def test_a_pickled_copy_parses_alike_and_can_be_trained_further(fast):
    copy = pickle.loads(pickle.dumps(fast))
    doc = fast(AWKWARD[3])
    assert same(copy(AWKWARD[3]), doc, PARSED)
    labels = {"entities": [(0, 1, "Person")], "pos": ["NOUN", "ADP", "VERB", "PUNCT"], "morphs": [""] * 4}
    gold = Example.from_dict(copy.make_doc("犬が走る。"), labels)
    for _ in range(2):
        assert copy.update([gold], sgd=Adam(0.01))["ner"] > 0
    trained = copy(AWKWARD[3]).tensor
    assert not np.allclose(trained, doc.tensor, atol=0.01)
    by_stock_code = copy.get_pipe("tok2vec").model._func.stock.predict([copy.make_doc(AWKWARD[3])])[0]
    assert np.linalg.norm(trained - by_stock_code) < 0.04 * np.linalg.norm(by_stock_code)


def test_parses_are_remembered_only_on_request_and_up_to_a_limit(monkeypatch):
    texts = ["犬が走る。", "", "猫が鳴く。", "鳥が飛ぶ。"]
    monkeypatch.setattr("spacy_wsd.parsing.ginza._REMEMBERED_TOKENS", 8)
    with remembering_parses():
        first, again = list(parse(texts)), list(parse(texts))
    assert list(map(operator.is_, first, again, strict=True)) == [True, True, True, False]
    assert [doc.text for doc in again] == texts
    assert same(first[3], again[3], PARSED)
    assert next(parse(texts)) is not first[0]


def test_the_weights_do_not_depend_on_the_threads_that_prepared_them(starter):
    texts, tensors = (starter / "unlabelled.txt").read_text("utf-8").splitlines()[:40], []
    for threads in (1, 2):
        with threadpool_limits(threads):
            tensors.append(np.vstack([doc.tensor for doc in load_ginza().pipe(texts)]))
    assert np.array_equal(*tensors)
