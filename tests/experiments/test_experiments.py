import csv
import json
import shlex
from functools import partial

import numpy as np
import pytest
from scipy import stats
from weasel.util import load_project_config

import spacy_wsd
from spacy_wsd.experiments.material import BothViews, read_material
from spacy_wsd.experiments.statistics import accuracy, paired_difference, seed_spread
from spacy_wsd.experiments.trials import Condition, run_trial
from spacy_wsd.features.views import Views
from spacy_wsd.learners import METHODS, planetoid
from spacy_wsd.progress import SILENT
from spacy_wsd.training.observed import observe

TRAIN = [
    {"text": "手を洗ってから食べる。", "lemma": "手", "sense": "hand"},
    {"text": "冷たい手で触らないで。", "lemma": "手", "sense": "hand"},
    {"text": "ほかに打つ手がない。", "lemma": "手", "sense": "means"},
]
TEST = [
    {"text": "石けんで手を洗う。", "lemma": "手", "sense": ["palm", "hand"]},
    {"text": "もう打つ手がない。", "lemma": "手", "sense": "means"},
    {"text": "足を洗う。", "lemma": "足", "sense": "foot"},
]


@pytest.fixture(autouse=True)
def brief_schedule(monkeypatch):
    schedule = planetoid.Schedule(label_steps=5, graph_steps=2, joint_steps=10, embedding_size=8)
    monkeypatch.setattr(planetoid, "fit", partial(planetoid.fit, schedule=schedule))


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def written(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_the_project_step_on_the_starter_set(run, starter, tmp_path, monkeypatch):
    lines = (starter / "unlabelled.txt").read_text("utf-8").splitlines(keepends=True)
    (tmp_path / "news").mkdir()
    (tmp_path / "news" / "1.txt").write_text("".join(lines[::2]), "utf-8")
    (tmp_path / "chat.txt").write_text("".join(lines[1::2]), "utf-8")
    train, test = starter / "train.jsonl", starter / "test.jsonl"
    own = {"train": str(train), "test": str(test), "genres": "news chat.txt", "same_source": ""}
    overrides = {f"vars.paper.{name}": value for name, value in (own | {"seeds": 2, "cap": 4}).items()}
    commands = load_project_config(starter.parents[1], overrides=overrides)["commands"]
    (script,) = next(command["script"] for command in commands if command["name"] == "experiments")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("spacy_wsd.learners.vae._STEPS", 5)
    arguments = shlex.split(script)
    assert run(*arguments[arguments.index("experiments") :]).returncode == 0

    results = tmp_path / "results" / "paper"
    default = {r["unlabelled text"]: r for r in rows(results / "table1.csv") if r["method"] == "diffusion"}
    counts = {"none": 0, "news": 4, "chat": 4, "all genres": 8, "random of all": 4, "closest of all": 4}
    assert {text: int(row["examples"]) for text, row in default.items()} == counts
    gain = float(default["chat"]["accuracy"]) - float(default["none"]["accuracy"])
    assert float(default["chat"]["gain"]) == pytest.approx(gain)

    methods = {row["method"]: float(row["accuracy"]) for row in rows(results / "methods.csv")}
    assert methods.keys() > METHODS.keys()
    words = rows(results / "table2.csv")
    assert np.mean([float(row["svm"]) for row in words]) == pytest.approx(methods["svm"])
    curve = {r["labels"]: float(r["accuracy"]) for r in rows(results / "labels.csv") if r["method"] == "svm"}
    assert list(curve) == ["5", "10", "20"]
    assert curve["5"] < curve["20"] == methods["svm"]
    assert (results / "labels.png").read_bytes().startswith(b"\x89PNG")
    assert f"| svm | {methods['svm']:.2f} |" in (results / "report.md").read_text("utf-8")

    spacy_wsd.train(train, tmp_path / "model", method="svm")
    assert 100 * spacy_wsd.evaluate(test, tmp_path / "model").overall.accuracy == pytest.approx(
        methods["svm"]
    )


def test_one_parse_gives_both_kinds_of_features():
    material = read_material(TRAIN, TEST, {}, views=BothViews(), cap=1, monitor=SILENT)
    both = material.labelled["手"]
    for rich in (False, True):
        (alone,) = observe("手", both.examples, Views(rich))
        part = material.views.only(both.features, rich=rich)
        for view in ("keys", "values", "dense"):
            assert np.array_equal(getattr(part, view), getattr(alone.features, view))


def test_test_sentences_stay_out_and_unknown_words_count_as_wrong(caplog):
    text = [{"text": record["text"]} for record in (*TRAIN, *TEST, {"text": "手が荒れた。"})]
    material = read_material(TRAIN, TEST, {"web": text}, views=BothViews(), cap=9, monitor=SILENT)
    assert [e.text for part in material.unlabelled["web"]["手"] for e in part.examples] == ["手が荒れた。"]
    assert run_trial(Condition("svm"), material, seeds=1, keep=9).correct.tolist() == [[True, True, False]]
    assert "item 3: marks no word that has training examples" in caplog.text


def test_names_stay_text(run, tmp_path):
    term = {"lemma": "=手|<b>", "start": 0, "end": 1}
    records = [{"text": text, "sense": text[1], **term} for text in ("手を洗う。", "手がない。")]
    labelled = written(tmp_path / "labelled.jsonl", records)
    (tmp_path / "*a*.txt").write_text("雨が降る。\n", "utf-8")
    done = run("experiments", labelled, labelled, tmp_path / "*a*.txt", "-o", tmp_path / "out", "--seeds", 1)
    assert "also tests their word: 2" in done.stderr
    assert "*a* has no new example" in done.stderr
    report = (tmp_path / "out" / "report.md").read_text("utf-8")
    assert r"| =手\|\<b\> | 2 |" in report
    assert r"| \*a\* | 0 |" in report
    assert rows(tmp_path / "out" / "table2.csv")[0]["word"] == "'=手|<b>"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("test.jsonl absent.txt", "no such file"),
        ("test.jsonl web web.txt", "'web' is taken"),
        ("test.jsonl web -o web.txt", "is a file"),
        ("test.jsonl web -o web/out", "would be read as part of web"),
        ("test.jsonl table1.csv -o .", "is also an input"),
        ("other.jsonl web", "Give both files the same terms"),
    ],
)
def test_mistakes_show_before_any_training(run, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "web").mkdir()
    for name in ("web/1.txt", "web.txt", "table1.csv"):
        (tmp_path / name).write_text("text\n")
    for name, records in (("train", TRAIN), ("test", TEST), ("other", TEST[2:])):
        written(tmp_path / f"{name}.jsonl", records)
    done = run("experiments", "train.jsonl", *arguments.split())
    assert done.returncode == 1
    assert message in done.stderr


def test_statistics_are_over_items_however_many_seeds():
    one, other = np.random.default_rng(0).random((2, 1, 200)) < [[[0.8]], [[0.7]]]
    expected = stats.ttest_rel(one[0].astype(float), other[0].astype(float))
    (gain, margin), p = paired_difference(one.repeat(5, axis=0), other.repeat(5, axis=0))
    assert (gain - margin, gain + margin) == pytest.approx(100 * np.array(expected.confidence_interval()))
    assert p == pytest.approx(expected.pvalue)
    assert paired_difference(one, one) == ((0, 0), 1)
    assert accuracy(one.repeat(5, axis=0)) == accuracy(one)
    assert seed_spread(one) is None
    assert seed_spread(np.array([[True, True], [True, False]])) == pytest.approx(np.std([100, 50], ddof=1))
