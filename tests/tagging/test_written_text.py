"""Text as it is written gets the answers of its plain spelling, at the user's offsets."""

import json

import pytest

import spacy_wsd
from spacy_wsd.cooccurrence.corpus import Cooccurrence
from spacy_wsd.model.folder import load_model
from spacy_wsd.pipeline.component import WordSenses
from spacy_wsd.records import Record, Ruby
from spacy_wsd.tagging.passages import tag_passages
from spacy_wsd.tagging.records import passages_of, tag_records
from spacy_wsd.tagging.tagger import Tagger

WRITTEN = "ｹﾞｰﾑの\u200b後で⽔を飲み、窓を覗(のぞ)いて笑つた。"
PLAIN = "ゲームの後で水を飲み、窓を覗いて笑った。"


def test_every_road_gives_the_plain_answers_at_the_written_offsets(nlp, stock):
    expected = [(m.id, pytest.approx(m.score, abs=0.05)) for m in nlp(PLAIN)._.senses]
    tagger = nlp.get_pipe("wsd").tagger
    [(_, answers)] = tag_records([tagger], [Record(WRITTEN)])
    assert [(a.sense, a.score) for a in answers] == expected
    assert {"ｹﾞｰﾑ", "⽔", "覗(のぞ)い", "笑つ"} <= {WRITTEN[a.start : a.end] for a in answers}
    for component in WordSenses(nlp=stock), WordSenses():
        plain, doc = component.pipe(stock.pipe([PLAIN, WRITTEN]))
        assert [(m.start, m.end, m.id) for m in doc._.senses] == [(a.start, a.end, a.sense) for a in answers]
        assert [m.id for m in plain._.senses] == [a.sense for a in answers]
        assert doc.text == WRITTEN


def test_a_marked_span_keeps_its_offsets(nlp):
    start = WRITTEN.index("⽔")
    records = [Record(WRITTEN, start, start + 1), Record(WRITTEN, 5, 6)]
    [(_, [water]), (_, [nothing])] = tag_records([nlp.get_pipe("wsd").tagger], records, only_marked=True)
    assert (water.start, water.end, water.lemma) == (start, start + 1, "水")
    assert (nothing.start, nothing.sense) == (5, None)


def test_ruby_reaches_the_tokens():
    record = Record("ﾊﾟﾝと林檎を覗(のぞ)く", ruby=(Ruby(4, 6, "りんご"),))
    [(tokens, _)] = tag_passages([], passages_of(record, None, bool))
    assert tokens.ruby == [[Ruby(3, 5, "りんご"), Ruby(6, 7, "のぞ")]]


def test_own_terms_are_learned_and_found_in_any_spelling(tmp_path, example):
    rows = [
        example("ﾊﾟｿｺﾝの【ﾏｳ\u200bｽ】を動かす。", "device"),
        example("実驗で【マウス】に餌をやる。", "animal"),
    ]
    spacy_wsd.train(rows, tmp_path / "model")
    model = load_model(tmp_path / "model")
    assert list(model.terms) == ["マウス"]
    [(_, [answer])] = tag_records([Tagger(model)], [Record("ｹﾞｰﾑ用のパソコンのマ\u200bウスを動かす。")])
    assert (answer.start, answer.end, answer.sense) == (11, 15, "device")


def test_a_word_wrapped_across_lines_of_a_file_is_one_word(run, tmp_path):
    path = tmp_path / "mail.txt"
    path.write_text("駅前の店で新しいプリン\nターを買った。\n", "utf-8")
    run("tag", path, "-o", tmp_path / "out.jsonl")
    first, second = map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines())
    assert [first["senses"][-1][key] for key in ("start", "end", "gloss")] == [8, 11, "printer"]
    assert [(m["start"], m["lemma"]) for m in second["senses"]] == [(3, "買う")]
    assert Cooccurrence.from_files(path).frequency("プリンター") == 1


@pytest.mark.parametrize("context", ["sentence", "dependency"])
def test_cooccurrence_counts_the_plain_spelling(context):
    written, plain = (Cooccurrence.from_texts([text], context=context) for text in (WRITTEN, PLAIN))
    assert list(written.words) == list(plain.words)
