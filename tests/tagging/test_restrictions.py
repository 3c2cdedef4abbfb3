"""JMdict limits some senses and readings to some spellings, and a headword keeps the text's kanji."""

import pytest

from spacy_wsd.model.knowledge import bundled_jmdict
from spacy_wsd.ranking.listed import word_options

KIND, WARM_COLOUR = "jmdict:1586420.2", "jmdict:1586420.3"  # only 温かい, and only 暖かい


def mention_of(nlp, text, word):
    [mention] = [mention for mention in nlp(text)._.senses if mention.text == word]
    return mention


@pytest.mark.parametrize(
    ("word", "expected"), [("温かい", {KIND}), ("暖かい", {WARM_COLOUR}), ("あたたかい", {KIND, WARM_COLOUR})]
)
def test_a_sense_is_a_candidate_only_in_its_spellings(nlp, word, expected):
    assert (
        dict(mention_of(nlp, f"とても{word}部屋だ。", word).scores).keys() & {KIND, WARM_COLOUR} == expected
    )
    assert {option.sense for option in word_options(word, bundled_jmdict())} & {KIND, WARM_COLOUR} == expected


def test_a_sense_is_a_candidate_only_with_its_readings(nlp):
    judgement = "jmdict:1577670.2"  # only めがね
    assert judgement in dict(mention_of(nlp, "眼鏡を買う。", "眼鏡").scores)
    assert judgement not in [option.sense for option in word_options("がんきょう", bundled_jmdict())]


def test_a_reading_goes_only_with_its_spellings():
    [entry] = bundled_jmdict().lookup("朔日")
    assert [form.text for form in entry.readings_of("朔日")] == ["ついたち", "さくじつ"]
    assert [form.text for form in entry.readings_of("一日")] == ["ついたち", "いっぴ"]


@pytest.mark.parametrize(
    ("text", "word", "headword"),
    [
        ("旅先で地震に遭った。", "遭っ", "遭う"),
        ("午後は予定を空けた。", "空け", "空ける"),
        ("結び目が固かった。", "固かっ", "固い"),
        ("眼鏡を買う。", "眼鏡", "眼鏡"),
    ],
)
def test_a_headword_keeps_the_texts_kanji(nlp, text, word, headword):
    assert mention_of(nlp, text, word).lemma == headword
