"""Finding trained terms in new text, and withholding answers."""

import pytest

import spacy_wsd
from spacy_wsd.model.folder import load_model
from spacy_wsd.tagging.tagger import Tagger

EXAMPLES = [
    ("【市場】で魚を買う。", "市場"),
    ("【ライン】を引く。", "ライン"),
    ("友人と【話し】た。", "話す"),
    ("電話を【掛け】た。", "掛ける"),
    ("【子ども】が遊ぶ。", "子供"),
    ("【甘い】菓子だ。", "甘い"),
    ("弟に【手を焼い】た。", "手を焼く"),
    ("【機械学習モデル】を作る。", "ML"),
    ("国家【公務】員になる。", "公務"),
    ("この件に【ついて】話す。", "について"),
]


@pytest.fixture(scope="module")
def model(tmp_path_factory, example):
    folder = tmp_path_factory.mktemp("finding")
    spacy_wsd.train([example(text, "one", lemma) for text, lemma in EXAMPLES], folder)
    return folder


@pytest.mark.parametrize(
    ("marked", "lemma"),
    [
        ("何も【話さ】なかった。", "話す"),
        ("英語が【話せる】。", "話す"),
        ("とても【甘かっ】た。", "甘い"),
        ("橋を【架けよう】。", "掛ける"),
        ("鍵を【かけれ】ばよい。", "掛ける"),
        ("【子供】が来た。", "子供"),
        ("【こども】が来た。", "子供"),
        ("緑の【ﾗｲﾝ】が見える。", "ライン"),
        ("株式【市場】が荒れた。", "市場"),
        ("【市場】経済を学ぶ。", "市場"),
        ("【公務】で出張する。", "公務"),
        ("地方【公務】員です。", "公務"),
        ("大きな【機械学習モデル】だ。", "ML"),
        ("皆が【手を焼く】問題だ。", "手を焼く"),
        ("彼には【手をさんざん焼い】た。", "手を焼く"),
        ("彼には【手も焼い】た。", "手を焼く"),
        ("😀\r\n\t 【市場】", "市場"),
    ],
)
def test_a_term_is_found_however_it_is_written(model, mentions, example, marked, lemma):
    row = example(marked, None)
    assert [(m.start, m.end, m.lemma) for m in mentions(model, row["text"])] == [
        (row["start"], row["end"], lemma)
    ]
    assert Tagger(load_model(model)).may_answer(row["text"])


@pytest.mark.parametrize(
    "text",
    [
        "オンラインで会う。",
        "手を洗い、肉を焼く。",
        "手を\n焼く。",
        "機械を学習した。",
        "読みかけの本。",
        "雨だ。",
    ],
)
def test_a_lookalike_is_not_the_term(model, mentions, text):
    assert mentions(model, text) == []


def test_a_split_phrase_leaves_the_words_between_its_parts_alone(model, mentions):
    [mention] = mentions(model, "彼には手をさんざん焼いた。")
    assert [token.text for token in mention.doc if token._.sense] == ["手", "を", "焼い"]


def test_a_phrase_replaces_its_words_unless_it_is_literal(starter_model, mentions):
    idiom = mentions(starter_model, "先生はいたずらな生徒の指導に手を焼いている。")
    assert [(mention.lemma, mention.id) for mention in idiom] == [("手を焼く", "idiomatic")]
    literal = mentions(starter_model, "熱いフライパンに触って手を焼いた。")
    assert [(mention.lemma, mention.id) for mention in literal] == [("手を焼く", "literal"), ("手", "hand")]
    assert literal[1].span[0]._.sense.lemma == "手を焼く"


def test_a_marked_span_is_the_term_that_it_names_or_else_the_one_written_so(model):
    rows = [
        {"text": "市場とラインだ。", "start": 3, "end": 6},
        {"text": "いちばだ。", "start": 0, "end": 3, "lemma": "市場"},
    ]
    assert [answers[0].lemma for _, answers in spacy_wsd.tag_stream(rows, model=model)] == ["ライン", "市場"]


def test_novelty_and_the_threshold(starter_model, mentions):
    text = "パソコンのマウスをクリックしてカーソルを動かす。"
    [sure] = mentions(starter_model, text)
    assert (sure.id, sure.novel) == ("device", False)
    assert mentions(starter_model, text, threshold=sure.score)[0].id == "device"
    [withheld] = mentions(starter_model, text, threshold=1.0)
    assert (withheld.id, withheld.gloss, withheld.scores) == (None, None, sure.scores)
    [strange] = mentions(starter_model, "神社で国王がマウスと結婚した。")
    assert strange.novel
    assert strange.id is not None


def test_few_of_the_test_sentences_are_called_novel(starter, starter_model):
    items = spacy_wsd.evaluate(starter / "test.jsonl", starter_model).items
    assert sum(item.answer.novel for item in items) <= 15
