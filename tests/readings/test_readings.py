"""Surface readings, given the entry, and their alignment. The sentences are model-written."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_wsd
from spacy_wsd.building.voicing import learn_voicing
from spacy_wsd.building.wikipedia import AnnotatedSentence, AnnotatedWord
from spacy_wsd.parsing.ginza import parsed
from spacy_wsd.readings.numbers import number_reading
from spacy_wsd.readings.surface import SurfaceReader
from spacy_wsd.records import Answer, Ruby

# The sentence, with 〈〉 around a gap; the lemma; its reading; the surface reading.
CASES = """
彼が【言っ】た 言う いう いっ
式を【行っ】た 行う おこなう おこなっ
学校へ【行っ】た 行く いく いっ
誰も【来】ない 来る くる こ
春が【来】た 来る くる き
空を【見】た 見る みる み
声が【低く】なる 低い ひくい ひくく
波が【高かっ】た 高い たかい たかかっ
仕事が【終っ】た 終わる おわる おわっ
中へ【入れ】！ 入る はいる はいれ
字が【書ける】 書く かく かける
天気が【良く】なる 良い いい よく
【受付】に行く 受け付け うけつけ うけつけ
【腹も立つ】よ 腹が立つ はらがたつ はらもたつ
【手を〈散々〉焼い】た 手を焼く てをやく てをさんざんやい
【気ぃつけ】てね 気をつける きをつける きぃつけ
【長ーい】道 長い ながい ながーい
さう【思ふ】 思う おもう おもう
【本気(ほんき)】だ 本気 マジ ほんき
窓を【覗(のぞ)い】た 覗く のぞく のぞい
【ゲーム】をする ゲーム ゲーム ゲーム
ライン【川】を下る 川 かわ がわ
今日【川】へ行く 川 かわ かわ
運送【会社】に勤める 会社 かいしゃ がいしゃ
株式【会社】を作る 会社 - がいしゃ
ペンが3【本】ある 本 ほん ぼん
ペンが10【本】ある 本 ほん ぽん
猫が四【匹】いる 匹 ひき ひき
あと4【分】だ 分 ふん ぷん
何【杯】飲んだ 杯 はい ばい
5月8【日】に会う 日 にち か
5月15【日】に会う 日 か にち
客が1【人】いる 人 にん り
9【月】に会う 月 つき がつ
13【番目】の駅 番目 ばんめ ばんめ
第3【法則】を学ぶ 法則 ほうそく ほうそく
第3【本部】へ行く 本部 ほんぶ ほんぶ
3【分間】待つ 分間 ふんかん ぷんかん
【第1】巻を読む 第1 だいいち だいいっ
【四】時半に起きる 四 よん よ
「【仕へ】る」 仕える つかえる つかえ
【二三】回見た 二三 にさん にさん
【六】回も見た 六 ろく ろっ
【四】時に起きる 四 よん よ
【八日】に会う 八日 ようか ようか
【市場】で買う 市場 いちば いちば
【120万】の壺 120万 - ひゃくにじゅうまん
"""


@pytest.mark.parametrize("case", CASES.strip().split("\n"))
def test_surface_reading(case):
    marked, lemma, reading, expected = case.split()
    [(tokens, _)] = parsed([marked.translate(dict.fromkeys(map(ord, "【】〈〉")))], str)
    offsets = [marked.index(mark) - n for n, mark in enumerate(m for m in "【〈〉】" if m in marked)]
    start, end = tokens.spellings[0].parsed_span(offsets[0], offsets[-1])
    answer = Answer(start, end, lemma, reading=reading.strip("-") or None, gap=tuple(offsets[1:-1]) or None)
    assert SurfaceReader(tokens).read(0, answer) == expected


@pytest.mark.parametrize(
    ("digits", "reading"),
    [
        ("0", "れい"),
        ("3600", "さんぜんろっぴゃく"),
        ("18000", "いちまんはっせん"),
        ("1.05", "いってんれいご"),
    ],
)
def test_numbers(digits, reading):
    assert number_reading(digits) == reading


@pytest.mark.parametrize(
    ("text", "reading", "parts"),
    [
        ("学校", "がっこう", "学がっ 校こう"),
        ("今日", "きょう", "今日きょう"),
        ("言い訳", "いいわけ", "言い 訳わけ"),
        ("物の怪", "もののけ", "物もの 怪け"),
        ("人々", "ひとびと", "人ひと 々びと"),
        ("26日", "にじゅうろくにち", "26にじゅうろく 日にち"),
        ("笑つ", "わらっ", "笑わら"),
        ("⼤学", "だいがく", "⼤だい 学がく"),
        ("覗(のぞ)い", "のぞい", "覗のぞ"),
        ("ゲーム", "ゲーム", ""),
        ("二人", "ふたり", "二ふた 人り"),
        ("一人暮らし", "ひとりぐらし", "一ひと 人り 暮ぐ"),
    ],
)
def test_furigana(text, reading, parts):
    assert [text[p.start : p.end] + p.reading for p in spacy_wsd.furigana(text, reading)] == parts.split()


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("日本人々いのヶア1a・", max_size=8), st.text("にほんひといのっー", max_size=12))
def test_furigana_lies_in_order_within_any_text(text, reading):
    bounds = [at for part in spacy_wsd.furigana(text, reading) for at in (part.start, part.end)]
    assert bounds == sorted(bounds)
    assert all(0 <= at <= len(text) for at in bounds)


def test_furigana_refuses_a_long_text():
    with pytest.raises(spacy_wsd.InputError, match="100 characters"):
        spacy_wsd.furigana("日" * 101, "ひ")


def test_mentions_and_files_have_the_reading(nlp, run, tmp_path):
    text = "ｶﾞｽを止めて笑った。"
    laughed = nlp(text)._.senses[-1]
    assert (laughed.reading, laughed.surface_reading, laughed.furigana) == (
        "わらう",
        "わらっ",
        [Ruby(7, 8, "わら")],
    )
    (tmp_path / "in.txt").write_text(text, "utf-8")
    run("tag", tmp_path / "in.txt", "-o", tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_bytes())["senses"][-1]["surface_reading"] == "わらっ"


def test_voicing_is_learned_with_its_exceptions():
    def river(name, reading):
        words = [
            AnnotatedWord(0, 2, ("",), name, "名詞", "地名"),
            AnnotatedWord(2, 3, (reading,), "川", "名詞", ""),
        ]
        return AnnotatedSentence("", name + "川", words, [])

    rows = learn_voicing([river("利根", "がわ"), river("信濃", "がわ"), river("紀ノ", "かわ")])
    assert list(rows) == [("*", "川", "かわ", "がわ"), ("紀ノ", "川", "かわ", "かわ")]
