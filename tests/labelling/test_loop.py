"""From a text to labels and back: groups, spellings, renamed senses, and models made from descriptions."""

import csv
import shutil

import pytest

import spacy_wsd
from spacy_wsd import InputError
from spacy_wsd.finding.other_spellings import OtherSpellings
from spacy_wsd.model.folder import load_model
from spacy_wsd.records import Record

DEVICE, ANIMAL = "マウスでアイコンをクリックした。", "実験用のマウスに餌を与えて飼育する。"


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as sheet:
        return list(csv.DictReader(sheet))


@pytest.fixture
def model(starter_rows, tmp_path):
    spacy_wsd.train(starter_rows("マウス", "ライン"), tmp_path / "model")
    return tmp_path / "model"


def test_start_shows_groups_and_takes_terms_from_a_file(run, tmp_path):
    texts = [f"{n}番の{DEVICE if n < 15 else ANIMAL}" for n in range(20)]
    lines = [
        "おはよう。",
        *texts,
        "ラインが来た。",
        "ラインを送る。",
        "ラインを見た。",
        "LINEが来た。",
        "Suicaで払う。",
    ]
    (posts := tmp_path / "posts.txt").write_text("\n".join(lines), encoding="utf-8")
    (terms := tmp_path / "terms.txt").write_text("マウス\n\nライン=LINE\nスイカ\n", encoding="utf-8")
    done = run("start", posts, "--terms", terms, "-n", 2, "-o", tmp_path / "first.csv")
    assert "group size" in done.stdout and "--term スイカ=Suica" in done.stderr
    rows = read(tmp_path / "first.csv")
    assert sorted((int(row["group size"]), "餌" in row["similar"]) for row in rows[:2]) == [
        (5, True),
        (15, False),
    ]
    assert any("【LINE】" in row["text"] and row["term"] == "ライン" for row in rows)
    for row in rows:
        number = int(row["source"].rpartition(":")[2])
        assert (row["row before"], row["row after"]) == (lines[number - 2], lines[number])


def test_likely_spellings_are_whole_words_that_are_read_alike():
    spellings = OtherSpellings({"スイカ": ["スイカ"], "アップル": ["アップル", "Apple"], "橋": ["橋"]})
    for text in (
        "西瓜を切る。",
        "MobileSuicaで払う。",
        "どちらが使いやすいか。",
        "Appleの箸",
        "はしを渡る。",
    ):
        spellings.look(Record(text))
    assert spellings.rows == {("スイカ", "西瓜"): 1, ("スイカ", "Suica"): 1}


def test_a_spelling_is_found_until_it_is_dropped(run, model, mentions, example):
    def found():
        return [(each.text, each.lemma) for each in mentions(model, "ＬＩＮＥで連絡した。lineも見た。")]

    assert run("edit", model, "--spelling", "ライン=LINE").returncode == 0
    spacy_wsd.add(model, [example("工場の【ライン】が止まった。", "factory", "ライン")])
    assert found() == [("ＬＩＮＥ", "ライン"), ("line", "ライン")]
    assert "another spelling" not in run("tag", "LINEが来た。", "-m", model).stderr
    assert run("edit", model, "--drop-spelling", "ライン=LINE").returncode == 0
    assert found() == []


def test_senses_are_renamed_and_merged(run, model, mentions):
    before = load_model(model).terms
    assert run("edit", model, "--rename", "device=機器", "--rename", "animal=device").returncode == 0
    assert [each.id for each in mentions(model, DEVICE + ANIMAL)] == ["機器", "device"]
    glosses = {sense.id: sense.gloss for sense in before["マウス"].senses}
    assert [sense.gloss for sense in load_model(model).terms["マウス"].senses] == [
        glosses["animal"],
        glosses["device"],
    ]
    [merged] = spacy_wsd.edit(model, rename={"device": "機器"}, terms="マウス").terms["マウス"].senses
    assert (merged.id, merged.examples) == ("機器", sum(sense.examples for sense in before["マウス"].senses))
    assert load_model(model).terms["ライン"].senses == before["ライン"].senses


def test_a_mistaken_edit_changes_nothing(starter_model, tmp_path):
    model = shutil.copytree(starter_model, tmp_path / "model")
    for options, message in [
        ({}, "Say what to change"),
        ({"rename": {"rodent": "animal"}}, "no sense rodent"),
        ({"rename": {"animal": "x"}, "terms": "ライン"}, "no sense animal"),
        ({"spellings": {"ライム": "LIME"}}, "not one of your terms"),
        ({"drop_spellings": {"ライン": "ライン"}}, "not among the other spellings"),
    ]:
        with pytest.raises(InputError, match=message):
            spacy_wsd.edit(model, **options)
    assert (model / "model.zip").read_bytes() == (starter_model / "model.zip").read_bytes()


def test_a_model_made_from_descriptions_starts_the_labelling(tmp_path):
    table = (
        "単語,語義ID,意味\nマウス,機器,パソコンの画面をクリックする装置\nマウス,動物,実験のために飼育する動物"
    )
    (tmp_path / "senses.csv").write_text(table, encoding="utf-8")
    spacy_wsd.create_dictionary(tmp_path / "senses.csv", tmp_path / "model")
    spacy_wsd.suggest(
        tmp_path / "model", tmp_path / "next.csv", unlabelled=[{"text": DEVICE}, {"text": ANIMAL}]
    )
    guesses = {
        row["text"].replace("【マウス】", "マウス"): row["guess"] for row in read(tmp_path / "next.csv")
    }
    assert guesses == {DEVICE: "機器", ANIMAL: "動物"}


def test_a_withheld_answer_gives_its_reason_in_a_sheet(starter_model, tmp_path):
    spacy_wsd.tag([{"text": DEVICE}], tmp_path / "out.csv", model=starter_model, threshold=1)
    assert [row["withheld"] for row in read(tmp_path / "out.csv")] == ["the score is under 1"]


def test_a_sheet_never_replaces_its_input(starter_model, tmp_path):
    (posts := tmp_path / "posts.csv").write_text("text\nマウスを握る。", encoding="utf-8")
    with pytest.raises(spacy_wsd.InputError, match="also an input"):
        spacy_wsd.start(posts, posts, terms=["マウス"], overwrite=True)
    with pytest.raises(spacy_wsd.InputError, match="also an input"):
        spacy_wsd.suggest(starter_model, posts, unlabelled=posts, overwrite=True)
