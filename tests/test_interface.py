"""The fixed public interface."""

import gzip
import json
import re
import sqlite3
from contextlib import closing

import jamdict_data
import pytest

import spacy_wsd

FIELDS = {
    "start",
    "end",
    "lemma",
    "sense",
    "gloss",
    "score",
    "reading",
    "paraphrase",
    "basis",
    "novel",
    "surface_reading",
}


@pytest.fixture
def tag(run, tmp_path):
    def tag(rows, *options):
        source, output = tmp_path / "in.jsonl.gz", tmp_path / "out.jsonl"
        source.write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
        assert run("tag", source, "-o", output, *options).returncode == 0
        return [json.loads(line) for line in output.read_bytes().splitlines()]

    return tag


def test_every_public_name_exists():
    assert all(callable(getattr(spacy_wsd, name)) for name in spacy_wsd.__all__)
    assert not hasattr(spacy_wsd, "no_such_name")


def test_the_attributes_of_a_doc_a_token_and_a_mention(nlp):
    doc = nlp("ドライバーでねじを締めた。")
    first, *_ = found = doc._.senses
    assert [mention.span.text for mention in found] == ["ドライバー", "ねじ", "締め"]
    assert [mention.lemma for mention in found][::2] == ["ドライバー", "締める"]
    assert doc[0]._.sense == first
    assert (doc[1]._.sense, doc[1]._.sense_scores) == (None, [])
    senses, scores = zip(*doc[0]._.sense_scores, strict=True)
    assert senses[0] == first.id
    assert first.score == pytest.approx(scores[0], abs=0.1)  # which allows for a wrong span too
    assert len(set(senses)) == len(senses) > 1
    assert list(scores) == sorted(scores, reverse=True)
    assert sum(scores) == pytest.approx(1, abs=0.001)
    assert found[2].reading == "しめる"


def test_a_frequent_word_rests_on_examples_and_has_a_paraphrase(nlp):
    [mention] = nlp("洗った。")._.senses
    assert (mention.basis, type(mention.novel)) == ("examples", bool)
    assert re.search("[ぁ-ん]", mention.paraphrase)


def test_a_word_without_examples_rests_on_the_dictionary(nlp):
    [mention] = nlp("石鹸箱だ。")._.senses
    assert (mention.basis, mention.novel, mention.paraphrase) == ("dictionary", False, None)


def test_ids_and_glosses_are_jmdicts(nlp):
    with closing(sqlite3.connect(jamdict_data.JAMDICT_DB_PATH)) as database:
        for mention in nlp("電話を掛けてから、甘い菓子を市場で買った。")._.senses:
            entry, position = re.fullmatch(r"jmdict:(\d+)\.(\d+)", mention.id).groups()
            senses = database.execute("SELECT ID FROM Sense WHERE idseq = ? ORDER BY ID", [entry]).fetchall()
            query = "SELECT text FROM SenseGloss WHERE sid = ? ORDER BY rowid"
            assert mention.gloss == "; ".join(
                text for (text,) in database.execute(query, senses[int(position) - 1])
            )


def test_cooccurrence_in_a_window():
    sentences = [["犬", "と", "朝", "の", "散歩"], ["散歩", "1", "2", "3", "4", "犬"], ["犬"], ["散歩"]]
    counts = spacy_wsd.Cooccurrence.from_tokens(sentences, context="window", window=4)
    assert counts.count("犬", "散歩") == counts.count("散歩", "犬") == 1


def test_the_module_is_the_program(python, run):
    assert (
        python("-m", "spacy_wsd", "--help").split()[:2]
        == run("--help").stdout.split()[:2]
        == ["Usage:", "spacy-wsd"]
    )


def test_the_program_tells_its_version(run):
    assert re.fullmatch(r"spacy-wsd \d+\.\d+\S*\n", run("--version").stdout)
    assert "Tell which sense" in run("--help").stdout


def test_tag_echoes_each_record_with_its_senses(tag, nlp):
    rows = [{"id": 7, "text": "ねじを締めた。", "more": {"a": [1.5, None]}}, {"text": ""}, {"text": "犬だ。"}]
    found = tag(rows)
    assert [{name: row[name] for name in row.keys() - {"senses", "source"}} for row in found] == rows
    assert all(answer.keys() == FIELDS for row in found for answer in row["senses"])
    for row in found:
        expected = [(each.start, each.end, each.id, each.gloss) for each in nlp(row["text"])._.senses]
        assert [
            (each["start"], each["end"], each["sense"], each["gloss"]) for each in row["senses"]
        ] == expected


@pytest.mark.parametrize("own", [True, False], ids=["trained", "dictionary"])
def test_the_first_answer_is_for_exactly_the_marked_span(tag, example, starter_model, own):
    marked = [
        "首を回して金融【市場】を見た。",
        "首を傾げて弟に【手を焼いた】。",
        "首に【かけた】。",
        "首に【かけ】た。",
        "首と【ヌポリャ】。",
    ]
    rows = [example(text, None) for text in marked]
    options = ("-m", starter_model) if own else ()
    found = [row["senses"] for row in tag(rows, *options)]
    assert [(each[0]["start"], each[0]["end"]) for each in found] == [
        (row["start"], row["end"]) for row in rows
    ]
    assert [each[0]["sense"] is not None for each in found] == [True, True, True, True, False]
    assert found[2][0] | {"end": 0, "surface_reading": ""} == found[3][0] | {"end": 0, "surface_reading": ""}
    assert all(each[1]["start"] == 0 for each in found)
    hinted = tag([row | {"sense": "hang", "gloss": "a hint"} for row in rows], *options)
    assert [row["senses"] for row in hinted] == found


def test_a_withheld_answer_has_no_id(tag, example, starter_model):
    [row] = tag([example("【首】だ。", None)], "-m", starter_model, "--threshold", 1)
    assert [(each["lemma"], each["sense"]) for each in row["senses"]] == [("首", None)]


def test_terms_that_share_a_form_compete_and_one_wins(example, mentions, tag, tmp_path):
    sun = [
        "【日】が沈んで空が暗い。",
        "西の山に【日】が傾く。",
        "東の空に【日】が昇る。",
        "暖かい【日】が差す。",
    ]
    count = [
        "完成まで三【日】かかる。",
        "二十【日】間の休暇だ。",
        "あと15【日】で終わる。",
        "納期は30【日】後だ。",
    ]
    rows = [example(text, "sun", "日(ひ)") for text in sun] + [
        example(text, "days", "日(にち)") for text in count
    ]
    spacy_wsd.train(rows, tmp_path / "model")
    found = [mentions(tmp_path / "model", text) for text in ("海に日が沈む。", "工事には40日かかる。")]
    assert [[(each.lemma, each.id) for each in own] for own in found] == [
        [("日(ひ)", "sun")],
        [("日(にち)", "days")],
    ]
    [row] = tag([example("海に【日】が沈む。", None, "日(にち)")], "-m", tmp_path / "model")
    assert [each["lemma"] for each in row["senses"]] == ["日(にち)"]


def test_a_lemma_need_not_occur_in_the_text(example, mentions, tmp_path):
    spacy_wsd.train([example("【首】が痛い。", "neck", "term-17")], tmp_path)
    assert [(each.text, each.lemma) for each in mentions(tmp_path, "首を回す。")] == [("首", "term-17")]


def test_a_term_that_ends_in_a_particle_keeps_it(example, mentions, tmp_path):
    spacy_wsd.train([example("【本当に】寒い。", "really", "本当に")], tmp_path)
    assert [each.text for each in mentions(tmp_path, "本当の話は本当に怖い。")] == ["本当に"]
