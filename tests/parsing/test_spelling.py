"""The spelling step by itself. The sentences are model-written."""

import time
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_wsd.parsing.spelling import respell, with_whole_words
from spacy_wsd.records import Record, Ruby

RESPELLED = {
    "⽇本の⾞と⻄の⼾": "日本の車と西の戸",
    "\ufa19社に行く": "神社に行く",
    "辻\U000e0100を曲がる": "辻を曲がる",
    "図\u200b書\u200d館へ\ufeff行く": "図書館へ行く",
    unicodedata.normalize("NFD", "ごはんとパン"): "ごはんとパン",
    "ｹﾞｰﾑを買う": "ゲームを買う",
    "たゞ黙つたまゝ": "ただ黙ったまま",
    "だん〳〵暗く、それ／″＼帰る": "だんだん暗く、それぞれ帰る",
    "舊い寫眞を燒いた": "旧い写真を焼いた",
    "彼はさう言つて笑つてゐた": "彼はそう言って笑っていた",
    "歌を歌ひながら歸るのでせう": "歌を歌いながら帰るのでしょう",
    "ながーい道": "ながい道",
    "ありがとー": "ありがとう",
    "うまあああい": "うまい",
    "ぜっっったい": "ぜったい",
    "手ぇ洗って": "手を洗って",
    "テレビは見いひんかった": "テレビは見なかった",
    "オナカガスイタ": "おなかがすいた",
    "明日ハ雨ガ降ルデショウ。": "明日は雨が降るでしょう。",
    "母ハ、明日ハ雨ガ降ルト言ッタ。": "母は、明日は雨が降ると言った。",
    "今でもはつきり思ひ出す": "今でもはっきり思い出す",
    "今日は寒イね": "今日は寒いね",
    "それはウレシイ": "それはうれしい",
    "新しいプリン\nターを買った。": "新しいプリンターを買った。",
    "昨日は早めに食\r\n　べた。": "昨日は早めに食べた。",
}
ORDINARY = [
    "問題はないと思うが、いつたずねても留守だ。",
    "齋藤さんは澤田さんと、いすゞに入った。",
    "アリシア・グリーンウッド",
    "「デジタイゼーション」",
    "高度情報通信ネットワーク",
    "東京〜大阪は3時〜5時ですねー。",
    "新しいいいものを見つけた👨‍👩‍👧❤️",
    "東京\n大学\n山\n川",
    "今日は楽しかった\nいい天気だった。",
    "その光っている石は、せっかく拾ったものだ。",
    "",
]


@pytest.mark.parametrize("written", RESPELLED)
def test_each_kind_is_respelled(written):
    assert respell(written).text == RESPELLED[written]


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_is_left_alone(text):
    assert respell(text).text == text


def test_furigana_becomes_ruby_and_an_aside_does_not():
    spelling = respell("ｶﾞﾗｽを覗(のぞ)き、昼食（おにぎり）と林檎を出す", [Ruby(21, 23, "リンゴ")])
    assert spelling.text == "ガラスを覗き、昼食〔おにぎり〕と林檎を出す"
    assert spelling.ruby == [Ruby(4, 5, "のぞ"), Ruby(16, 18, "りんご")]
    assert spelling.written[slice(*spelling.written_span(4, 6))] == "覗(のぞ)き"


def test_a_selector_belongs_to_its_kanji_and_a_zero_width_space_to_nothing():
    spelling = respell("辻\U000e0100\u200bを")
    assert [spelling.written_span(n, n + 1) for n in range(2)] == [(0, 2), (3, 4)]


def test_a_wrapped_word_goes_to_the_line_on_which_it_begins():
    first, second = "駅前の店で新しいプリン", "ターを買った。"
    assert with_whole_words(Record(first, next_line=second)) == (0, "駅前の店で新しいプリンター")
    assert with_whole_words(Record(second, previous_line=first)) == (2, "を買った。")


PIECES = [*RESPELLED, *"ーゝ〳〵ぇっ\n（）ゐｶﾞ゛\u200b\ufe00\ud800 ア漢あ", "(かん)", "／＼"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_offsets_stay_in_order_and_lead_back(text):
    spelling = respell(text)
    spans = [spelling.written_span(n, n + 1) for n in range(len(spelling.text))]
    assert spans == sorted(spans)
    for n, (start, end) in enumerate(spans):
        assert 0 <= start < end <= len(text)
        assert n in range(*spelling.parsed_span(start, end))


@pytest.mark.parametrize(
    "piece", ["あー", "ー", "\u200b", "ア", "漢(か)", "舊", "ゝ", "あつた", "あ\n", "いい"]
)
def test_time_is_linear(piece):
    def seconds(times):
        started = time.process_time()
        respell("あ" + piece * times)
        return time.process_time() - started

    assert seconds(4000) < 30 * seconds(400) + 0.05
