import pytest

import spacy_wsd
from spacy_wsd import InputError, Record
from spacy_wsd.explanation.reasons import explain_answer
from spacy_wsd.model.folder import load_model
from spacy_wsd.tagging.records import tag_records
from spacy_wsd.tagging.tagger import Tagger

TEXT = "昨日の夜、ドライバーでねじを締めた。"


def test_an_own_term_is_explained_by_what_tagging_answers(starter_model, mentions):
    [explanation] = spacy_wsd.explain(TEXT, "ドライバー", model=starter_model)
    [mention] = mentions(starter_model, TEXT)
    assert explanation.senses[0] == ("tool", pytest.approx(mention.score, abs=1e-3), "a screwdriver")
    assert len(explanation.senses) == 3
    assert explanation.nearest[0].sense == "tool"
    clue = explanation.clues[0]
    assert clue.word == TEXT[clue.start : clue.end] == "ねじ"
    assert clue.score_without < mention.score


def test_an_exported_model_lacks_only_the_examples(starter_model, tmp_path, run):
    bare = spacy_wsd.export(starter_model, tmp_path / "bare")
    [whole] = spacy_wsd.explain(TEXT, model=starter_model)
    assert spacy_wsd.explain(TEXT, model=bare) == [whole._replace(nearest=None)]
    assert "exported without" in run("explain", TEXT, "-m", tmp_path / "bare").stdout


def test_a_token_of_the_dictionary(nlp):
    token = nlp("砂糖を入れすぎて、紅茶が甘かった。")[-3]
    [explanation] = spacy_wsd.explain(token)
    assert explanation.senses[0][::2] == (token._.sense.id, token._.sense.gloss)
    assert explanation.nearest
    assert {near.sense for near in explanation.nearest} <= {sense.id for sense in explanation.senses}
    assert {"砂糖", "紅茶"} & {clue.word for clue in explanation.clues if clue.effect > 0}
    assert spacy_wsd.explain(token.doc[-1]) == []


def test_the_cue_words_that_matched(run):
    text = "今日は晴れだ。" * 100 + TEXT
    [explanation] = spacy_wsd.explain(text, "ドライバー")
    assert all(text[cue.start : cue.end] == cue.word for cue in explanation.cues)
    assert ("ねじ", 1) in [(cue.word, cue.similarity) for cue in explanation.cues]
    assert "晴れ" not in [cue.word for cue in explanation.cues]
    assert "cue word of the sense" in run("explain", TEXT, "ドライバー").stdout


def test_an_idiom_is_weighed_against_its_literal_reading():
    [explanation] = spacy_wsd.explain("いたずらな弟に【手を焼い】た。")
    assert {near.sense for near in explanation.nearest} == {explanation.answer.sense, "literal"}
    assert "literal" in [sense.id for sense in explanation.senses]


def test_a_phrase_that_is_read_literally_has_clues_too():
    text, tagger = "熱いフライパンの油で手を焼いて、やけどをした。", Tagger(load_model("dictionary"))
    [(_, [answer])] = tag_records([tagger], [Record(text, 10, 14)], only_marked=True)
    clues = explain_answer(tagger, text, answer).clues
    assert answer.sense == "literal"
    assert clues and all(clue.score_without > 0 for clue in clues)


def test_ways_of_naming_the_word(starter_model):
    def spans(*arguments):
        return [each.answer[:2] for each in spacy_wsd.explain(*arguments, model=starter_model)]

    assert spans("電話をかけ、絵を掛けた。", "掛ける") == [(3, 5), (8, 10)]
    assert spans("電話をかけ、絵を【掛け】た。") == [(8, 10)]
    assert spans("【速報】市場が荒れた。", "市場") == [(4, 6)]
    assert spans("電話をかけた。", "電話") == spans("") == []
    with pytest.raises(InputError, match="is not found"):
        spans("電話をかけた。", "足")


def test_offsets_hold_in_a_long_text_and_a_split_phrase(starter_model):
    text = "今日は晴れだ。" * 100 + "手を熱いストーブで焼いた。"
    [explanation] = spacy_wsd.explain(text, "手を焼く", model=starter_model)
    assert (explanation.answer.start, explanation.answer.lemma) == (700, "手を焼く")
    assert all(text[clue.start : clue.end] == clue.word for clue in explanation.clues)
    assert "ストーブ" in [clue.word for clue in explanation.clues]
