import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_wsd
from spacy_wsd import InputError, ModelError

SCREWDRIVER = "jmdict:1088560.2"


@pytest.fixture(scope="module")
def dictionary():
    return spacy_wsd.Dictionary()


def test_an_id_gives_all_that_the_dictionary_says(dictionary):
    kind = dictionary.sense("jmdict:1586420.2")
    assert (kind.headword, kind.reading, kind.glosses[:2]) == (
        "温かい",
        "あたたかい",
        ("considerate", "kind"),
    )
    assert (kind.spellings, kind.readings, kind.is_common) == (
        ("温かい",),
        ("あたたかい", "あったかい"),
        True,
    )
    assert kind.parts_of_speech == ("adjective (keiyoushi)",)
    glasses = dictionary.sense("jmdict:1577670.1")
    assert (glasses.headword, glasses.usage) == ("めがね", ("word usually written using kana alone",))
    assert dictionary.sense(glasses.id, "眼鏡")[:3] == (glasses.id, "眼鏡", "めがね")
    assert [dictionary.sense(id_) for id_ in ("literal", "", "jmdict:1088560.99")] == [None] * 3


def test_a_word_gives_its_senses_the_commonest_first(dictionary):
    assert dictionary.lookup("くし")[0].glosses == ("comb",)
    assert {definition.headword for definition in dictionary.lookup("市場")} == {"市場"}
    assert dictionary.lookup("DNA鑑定") == dictionary.lookup("ＤＮＡ鑑定") != []
    assert dictionary.lookup("ヌポリャ") == dictionary.lookup("") == []


@pytest.mark.parametrize(
    ("inflected", "headword"),
    [
        ("言った", "言う"),
        ("食べさせられたくなかった", "食べる"),
        ("読みませんでした", "読む"),
        ("高くなければ", "高い"),
        ("泳いで", "泳ぐ"),
    ],
)
def test_the_ending_belongs_to_the_word(dictionary, inflected, headword):
    text = f"兄は{inflected}、と聞く。"
    for offset in (2, 1 + len(inflected)):
        found = [each for each in dictionary.at(text, offset) if each.headword == headword]
        assert text[found[0].start : found[0].inflected_end] == inflected
        assert found[0].end < found[0].inflected_end


def test_what_follows_a_whole_form_is_no_ending(dictionary):
    assert [dictionary.at(text, 0)[0][:3] for text in ("高いです。", "猫だった。")] == [(0, 2, 2), (0, 1, 1)]


def test_parts_and_other_readings_are_alternatives(dictionary):
    found = dictionary.at("株式市場が荒れた。", 2)
    assert {("株式市場", "かぶしきしじょう"), ("市場", "しじょう"), ("市場", "いちば")} <= {
        each[3:5] for each in found
    }


def test_the_best_alternative_is_the_taggers_answer(dictionary, nlp):
    for text in ("ドライバーでねじを締めた。", "弟には手をさんざん焼いた。", "ｶﾒﾗで學校を撮った。"):
        doc = nlp(text)
        for mention in doc._.senses:
            best, *others = dictionary.at(doc, mention.start)
            assert (best.start, best.end, best.headword) == (mention.start, mention.end, mention.lemma)
            assert best.senses[0].definition.id == mention.id
            assert [each[:5] for each in dictionary.at(text, mention.start)] == [
                each[:5] for each in (best, *others)
            ]


pieces = st.sampled_from(
    ["手", "を", "焼い", "た", "。", " ", "\n", "かけ", "ｶﾞ", "\u200b", "😀", "\ud800", "3", "日"]
)


@settings(max_examples=20, derandomize=True, deadline=None, database=None)
@given(st.lists(pieces, min_size=1, max_size=6).map("".join))
def test_any_offset_gives_ranked_probabilities(dictionary, text):
    for offset in range(len(text)):
        found = dictionary.at(text, offset)
        assert all(each.start <= offset < each.inflected_end <= len(text) for each in found)
        assert [each.probability for each in found] == sorted(
            (each.probability for each in found), reverse=True
        )
        assert sum(each.probability for each in found if offset < each.end) < 1.01
        for each in found:
            assert sum(sense.probability for sense in each.senses) == pytest.approx(
                each.probability, abs=0.01
            )


def test_offsets_hold_in_a_text_that_is_parsed_in_pieces(dictionary):
    text = "雨が降る。" * 3400 + "猫だ。"
    assert dictionary.at(text, 17_000)[0][:4] == (17_000, 17_001, 17_001, "猫")


def test_a_users_senses_and_terms_are_alternatives(example, tmp_path):
    rows = [
        example("会議で【頭】を発行した。", "slip", gloss="伝票"),
        example("【ホゲ丸】が止まった。", "app"),
    ]
    spacy_wsd.add("dictionary", rows, output=tmp_path)
    own = spacy_wsd.Dictionary(tmp_path)
    assert own.at("会議で頭を発行した。", 3)[0].senses[0].definition[:4] == ("slip", "頭", None, ("伝票",))
    assert own.at("ホゲ丸が止まった。", 2)[0].senses[0].definition.id == "app"


def test_refusals(dictionary, starter_model):
    for offset in (-1, 2):
        with pytest.raises(InputError, match="outside the text"):
            dictionary.at("猫だ", offset)
    with pytest.raises(ModelError, match="only your own terms"):
        spacy_wsd.Dictionary(starter_model)
