"""What training gives, whatever the form of its input."""

import gzip
import json
import os
import random
import sys

import numpy as np
import pytest

import spacy_wsd
from spacy_wsd import InputError
from spacy_wsd.learners import METHODS, planetoid
from spacy_wsd.model.archive import model_to_bytes
from spacy_wsd.model.folder import load_model
from spacy_wsd.parsing import ginza
from spacy_wsd.progress import Monitor

ERASE = [
    ("部屋の電気を【消し|た】。", "switch off"),
    ("寝る前にテレビを【消し|て】ください。", "switch off"),
    ("明かりを【消さ|なかった】。", "switch off"),
    ("黒板の字を【消し|ました】。", "erase"),
    ("古いデータを【消せ|ば】よい。", "erase"),
]


def predictor(model):
    return model_to_bytes(model.without_sentences())


@pytest.fixture
def train(tmp_path):
    return lambda rows, **options: spacy_wsd.train(rows, tmp_path / "model", overwrite=True, **options)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "model"


@pytest.fixture(scope="module")
def plain(starter):
    lines = (starter / "unlabelled.txt").read_text("utf-8").splitlines()
    return [{"text": line} for line in lines if "マウス" in line or "手" in line]


@pytest.fixture(autouse=True)
def short_schedule(monkeypatch):
    schedule = planetoid.Schedule(label_steps=20, graph_steps=5, joint_steps=60)
    monkeypatch.setitem(planetoid.fit.__kwdefaults__, "schedule", schedule)


@pytest.mark.parametrize("method", METHODS)
def test_the_same_seed_gives_the_same_bytes_in_any_order(train, folder, starter_rows, plain, method):
    rows = starter_rows("マウス")
    first = train(rows, unlabelled=plain, method=method, seed=1)
    stored = (folder / "model.zip").read_bytes()
    train(rows, unlabelled=plain, method=method, seed=1)
    assert (folder / "model.zip").read_bytes() == stored == model_to_bytes(load_model(folder))
    shuffled = [random.Random(0).sample(each + each[:3], len(each) + 3) for each in (rows, plain)]
    assert predictor(train(shuffled[0], unlabelled=shuffled[1], method=method, seed=1)) == predictor(first)


def test_another_seed_gives_another_network(train, starter_rows):
    one, other = (train(starter_rows("マウス"), method="planetoid", seed=n).terms["マウス"] for n in (0, 1))
    assert not np.array_equal(one.arrays["scales"], other.arrays["scales"])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("with_unlabelled", [False, True])
def test_one_example_or_one_sense_is_enough(train, folder, example, mentions, plain, method, with_unlabelled):
    rows = [
        example("【マウス】をクリックする。", "device"),
        example("【首】が痛い。", "neck"),
        example("【首】を回す。", "neck"),
        example("【手】を洗う。", "hand"),
        example("ほかに【手】がない。", "means"),
    ]
    train(rows, unlabelled=plain if with_unlabelled else (), method=method)
    mouse, neck, hand = mentions(folder, "マウスを買った。首をかしげて手を振る。")
    assert (mouse.id, neck.id) == ("device", "neck")
    assert {sense for sense, _ in hand.scores} == {"hand", "means"}
    assert sum(score for _, score in hand.scores) == pytest.approx(1)


@pytest.mark.parametrize("lemma", ["消す", None])
def test_a_verb_may_be_marked_with_or_without_its_ending(train, example, lemma):
    stems = [example(text.replace("】", "").replace("|", "】"), sense, lemma) for text, sense in ERASE]
    whole = [example(text.replace("|", ""), sense, lemma) for text, sense in ERASE]
    model = train(stems)
    assert list(model.terms) == ["消す"]
    assert predictor(train(whole)) == predictor(model)
    assert predictor(train(stems + whole)) == predictor(model)


def test_offsets_and_lemma_may_each_be_left_out(train, starter_rows):
    rows = starter_rows("マウス", "かける")  # which some rows spell 掛ける
    rows = [row | {"lemma": row["lemma"].replace("かける", "掛ける")} for row in rows]
    expected = predictor(train(rows))
    assert predictor(train([row | {"lemma": None} for row in rows])) == expected
    assert predictor(train([row | {"start": None, "end": None} for row in rows])) == expected


def test_unlabelled_data_may_be_text_or_records_and_gzipped(train, starter_rows, plain, tmp_path):
    texts = [row["text"] for row in plain if row["text"].count("マウス") == 1]
    (tmp_path / "text.txt.gz").write_bytes(gzip.compress("\n".join(texts).encode()))
    marked = [
        {"text": text, "start": (at := text.index("マウス")), "end": at + 3, "lemma": "マウス", "sense": "x"}
        for text in texts
    ]
    rows = starter_rows("マウス")
    (tmp_path / "rows.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    model = train(tmp_path / "rows.jsonl.gz", unlabelled=tmp_path / "text.txt.gz")
    assert len(model.graphs["マウス"].examples) == len(rows) + len(texts)
    assert predictor(train(rows, unlabelled=marked)) == predictor(model) != predictor(train(rows))


def test_the_graph_keeps_text_origin_genre_and_edges(train, folder, example, tmp_path):
    (tmp_path / "news").mkdir()
    (tmp_path / "news" / "a.txt").write_text("雨だ。\n首が回らない。\n", "utf-8")
    train([example("【首】が痛い。", "neck", genre="chat")], unlabelled=tmp_path / "news")
    model = load_model(folder)
    assert [each[:6] for each in model.graphs["首"].examples] == [
        ("首が痛い。", 0, 1, "neck", "item 1", "chat"),
        ("首が回らない。", 0, 1, None, f"{tmp_path / 'news' / 'a.txt'}:2", "news"),
    ]
    assert model.graphs["首"].edges.tolist() == [[0, 1]]
    assert model.versions.keys() == {"ja_ginza", "sudachidict_core"}


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such a name.")
def test_a_file_whose_name_is_not_unicode_can_be_trained_on(train, folder, example, tmp_path):
    path = tmp_path / os.fsdecode("例文.jsonl".encode("cp932"))
    path.write_text(json.dumps(example("【首】が痛い。", "neck")))
    train(path)
    assert load_model(folder).graphs["首"].examples[0].origin.endswith(".jsonl:1")


def test_the_sample_of_unlabelled_examples_does_not_depend_on_their_order(train, starter_rows, plain):
    rows = starter_rows("マウス")
    model = train(rows, unlabelled=plain, max_unlabelled=5)
    assert len(model.graphs["マウス"].examples) == len(rows) + 5
    assert predictor(train(rows, unlabelled=plain[::-1], max_unlabelled=5)) == predictor(model)


def test_a_term_does_not_depend_on_the_other_terms(train, starter_rows, plain, monkeypatch):
    alone = train(starter_rows("手"), unlabelled=plain).terms["手"]
    monkeypatch.setattr("spacy_wsd.training.changes._ROWS_FITTED_TOGETHER", 1)
    groups = []
    monitor = Monitor(observed=lambda terms: groups.append(list(terms)))
    together = train(starter_rows("手", "マウス"), unlabelled=plain, monitor=monitor).terms["手"]
    assert groups == [["マウス"], ["手"]]
    assert all(np.array_equal(array, together.arrays[name]) for name, array in alone.arrays.items())


def test_of_a_long_text_only_the_passage_is_parsed_and_kept(train, example, monkeypatch):
    filler = "雨が降っている。" * 3000
    parse, lengths = ginza.parse, []
    monkeypatch.setattr(ginza, "parse", lambda texts: parse(lengths.append(len(t)) or t for t in texts))
    model = train([example(f"{filler}【首】が痛い。{filler}", "neck")], unlabelled=[{"text": "雨だ。"}])
    [kept] = model.graphs["首"].examples
    assert max(lengths) < 500
    assert len(kept.text) < 500
    assert kept.text[kept.start : kept.end] == "首"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"text": "首だ。", "start": 2, "end": 9}, "mark no part of a text"),
        ({"text": "首 だ。", "start": 1, "end": 2}, "nothing but space"),
        ({"text": "首と首。", "lemma": "首"}, "occurs 2 times"),
        ({"text": "足だ。", "lemma": "首"}, "is not found"),
        ({"text": "首だ。"}, "which term"),
    ],
)
def test_an_unusable_row_is_named_and_nothing_is_written(train, folder, example, row, message):
    with pytest.raises(InputError, match=f"item 2: .*{message}"):
        train([example("【首】が痛い。", "neck"), row | {"sense": "neck"}])
    assert not folder.exists()


@pytest.mark.parametrize(
    "options",
    [{"method": "svn"}, {"seed": -1}, {"views": "x"}, {"edge_threshold": 0}, {"measure": "x"}, {"keep": 1.5}],
)
def test_a_wrong_setting_is_refused(train, example, options):
    with pytest.raises(InputError):
        train([example("【首】が痛い。", "neck")], **options)


def test_no_labelled_example_is_refused(train):
    with pytest.raises(InputError, match="no labelled example"):
        train([{"text": "首だ。"}])
