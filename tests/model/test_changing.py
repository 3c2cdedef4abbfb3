"""Adding, relabelling and removing examples, and rebuilding."""

import shutil
import zipfile
from dataclasses import replace

import pytest

import spacy_wsd
from spacy_wsd import InputError, ModelError
from spacy_wsd.model.archive import model_to_bytes
from spacy_wsd.model.folder import load_model, save_model
from spacy_wsd.progress import Monitor
from spacy_wsd.training.sharing import export

TERMS = ("マウス", "首")


@pytest.fixture(scope="module")
def plain(starter):
    lines = (starter / "unlabelled.txt").read_text("utf-8").splitlines()
    return [{"text": line} for line in lines if any(term in line for term in TERMS)][:16]


@pytest.fixture(scope="module")
def original(tmp_path_factory, starter_rows, plain):
    folder = tmp_path_factory.mktemp("original")
    spacy_wsd.train(starter_rows(*TERMS), folder, unlabelled=plain)
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "model")


@pytest.fixture
def change(folder):
    """Applies a change, and gives the terms that it refitted."""

    def change(function, *arguments, **options):
        refitted = []
        function(folder, *arguments, monitor=Monitor(observed=refitted.extend), **options)
        return refitted

    return change


@pytest.fixture
def equals_training_on(folder, tmp_path):
    def equals_training_on(rows, unlabelled, **settings):
        fresh = spacy_wsd.train(rows, tmp_path / "fresh", unlabelled=unlabelled, **settings)
        return model_to_bytes(fresh.without_sentences()) == model_to_bytes(
            load_model(folder).without_sentences()
        )

    return equals_training_on


def test_adding_a_sense_and_a_term(change, equals_training_on, starter_rows, plain, example):
    new = [
        example("ギターの【首】が折れた。", "part", "首", gloss="a narrow part"),
        example("【足】が速い。", "leg"),
    ]
    assert change(spacy_wsd.add, new) == ["足", "首"]
    assert equals_training_on(starter_rows(*TERMS) + new, plain)


def test_adding_unlabelled_text(change, equals_training_on, starter_rows, plain):
    new = [{"text": "マウスの電池が切れた。"}, {"text": "雨が降る。"}]
    assert change(spacy_wsd.add, unlabelled=new) == ["マウス"]
    assert equals_training_on(starter_rows(*TERMS), plain + new)


def test_relabelling(change, equals_training_on, starter_rows, plain):
    rows = starter_rows(*TERMS)
    rows[0] |= {"sense": "animal", "gloss": None}
    assert change(spacy_wsd.add, rows[:1]) == ["マウス"]
    assert equals_training_on(rows, plain)


def test_labelling_an_unlabelled_example(change, folder, equals_training_on, starter_rows, plain):
    new = next(row for row in plain if "首" in row["text"]) | {"lemma": "首", "sense": "neck"}
    before = len(load_model(folder).graphs["首"].examples)
    assert change(spacy_wsd.add, [new]) == ["首"]
    assert len(load_model(folder).graphs["首"].examples) == before
    assert equals_training_on([*starter_rows(*TERMS), new], plain)


def test_adding_what_is_there_refits_nothing(change, folder, original, starter_rows):
    assert change(spacy_wsd.add, starter_rows(*TERMS)) == []
    assert (folder / "model.zip").read_bytes() == (original / "model.zip").read_bytes()


def test_a_gloss_can_be_corrected(change, folder, starter_rows, mentions):
    row = starter_rows("マウス")[0]
    change(spacy_wsd.add, [row | {"gloss": "入力装置"}])
    assert mentions(folder, row["text"])[0].gloss == "入力装置"


def test_removing_sentences_leaves_no_trace(change, folder, equals_training_on, starter_rows, plain):
    rows = starter_rows(*TERMS)
    unlabelled = next(row for row in plain if "マウス" in row["text"])
    assert change(spacy_wsd.remove, examples=[rows[0], unlabelled]) == ["マウス"]
    assert equals_training_on(rows[1:], [row for row in plain if row != unlabelled])
    with zipfile.ZipFile(folder / "model.zip") as archive:
        stored = b"".join(map(archive.read, archive.namelist()))
    assert [row["text"].encode() in stored for row in (rows[0], unlabelled, rows[1])] == [False, False, True]


def test_removing_a_whole_sense(change, equals_training_on, starter_rows, plain):
    rows = starter_rows(*TERMS)
    change(spacy_wsd.remove, examples=[row for row in rows if row["sense"] == "animal"])
    assert equals_training_on([row for row in rows if row["sense"] != "animal"], plain)


def test_removing_a_term(change, equals_training_on, starter_rows, plain):
    assert change(spacy_wsd.remove, terms="マウス") == []
    assert equals_training_on(starter_rows("首"), plain)


@pytest.mark.parametrize(
    "what", [{}, {"terms": ["足"]}, {"containing": ["存在しない文"]}, {"containing": [""]}]
)
def test_a_removal_that_matches_nothing_is_refused(folder, original, what):
    with pytest.raises(InputError):
        spacy_wsd.remove(folder, **what)
    assert (folder / "model.zip").read_bytes() == (original / "model.zip").read_bytes()


def test_a_model_of_another_ginza_asks_to_be_rebuilt(change, folder, original, caplog):
    older = replace(load_model(folder), versions={"ja_ginza": "5.0.0", "sudachidict_core": "20210802"})
    save_model(older, folder, overwrite=True)
    assert change(spacy_wsd.rebuild) == list(TERMS)
    assert "spacy-wsd rebuild" in caplog.text
    assert (folder / "model.zip").read_bytes() == (original / "model.zip").read_bytes()


def test_rebuilding_with_another_method(change, equals_training_on, starter_rows, plain):
    change(spacy_wsd.rebuild, method="svm")
    assert equals_training_on(starter_rows(*TERMS), plain, method="svm")


def test_a_change_into_a_new_folder_leaves_the_old_one(folder, original, example, tmp_path):
    spacy_wsd.add(folder, [example("【足】が速い。", "leg")], output=tmp_path / "new")
    assert "足" in load_model(tmp_path / "new").terms
    assert (folder / "model.zip").read_bytes() == (original / "model.zip").read_bytes()


def test_an_export_tags_alike_and_cannot_be_changed(folder, example, mentions, tmp_path):
    export(folder, tmp_path / "bare")
    found = [mentions(each, "マウスの首を持つ。") for each in (folder, tmp_path / "bare")]
    assert [mention.scores for mention in found[0]] == [mention.scores for mention in found[1]] != []
    with pytest.raises(ModelError, match="without its sentences"):
        spacy_wsd.add(tmp_path / "bare", [example("【足】が速い。", "leg")])
    with pytest.raises(InputError, match="onto itself"):
        export(folder, folder, overwrite=True)


def test_a_copy_of_the_dictionary_learns_from_the_users_examples(example, mentions, tmp_path):
    rows = [example("【ヌポリャ】を起動する。", "our product")]
    with pytest.raises(ModelError, match="cannot be changed in place"):
        spacy_wsd.add("dictionary", rows)
    spacy_wsd.add("dictionary", rows, output=tmp_path / "mine")
    found = {mention.text: mention.id for mention in mentions(tmp_path / "mine", "ヌポリャと犬。")}
    assert found["ヌポリャ"] == "our product"
    assert found["犬"].startswith("jmdict:")
