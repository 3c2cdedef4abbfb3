import json
import shutil
from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

import spacy_wsd
from spacy_wsd import InputError, ModelError, Record
from spacy_wsd.formats.inputs import read_records
from spacy_wsd.formats.worksheet import WorksheetLine, write_worksheet
from spacy_wsd.model.folder import load_model


@pytest.fixture
def model(starter_model, tmp_path):
    return shutil.copytree(starter_model, tmp_path / "model")


def fill(path, **cells):
    workbook = load_workbook(path)
    for place, value in cells.items():
        workbook.active[place] = value
    workbook.save(path)


def drop_down(path):
    return next(load_workbook(path)["choices"].values)


def stored(model):
    return (model / "model.zip").read_bytes()


def test_a_few_rows_show_every_sense_even_a_rare_one(starter, tmp_path):
    rows = [json.loads(line) for line in (starter / "train.jsonl").read_text("utf-8").splitlines()]
    rare = [row for row in rows if row["sense"] in ("animal", "marketplace", "dismissal")]
    pile = [row for row in rows if row not in rare] + rare[:3] + rare[10:13] + rare[20:23]
    sense_of = {row["text"]: row["sense"] for row in pile}
    found = defaultdict(set)
    for record in spacy_wsd.start(pile, tmp_path / "a.csv", terms=["マウス", "市場", "首"], rows=4):
        assert not record.senses
        found[record.lemma].add(sense_of[record.text])
    assert [len(senses) for senses in found.values()] == [2, 2, 2]


def test_what_is_picked_or_typed_trains_with_its_gloss(starter, tmp_path, mentions, caplog):
    sheet = tmp_path / "a.xlsx"
    chosen = spacy_wsd.start(starter / "unlabelled.txt", sheet, terms=["マウス", "存在しない語"], rows=3)
    assert "No unlabelled sentence has 存在しない語" in caplog.text
    [picked] = (choice for choice in drop_down(sheet) if "(computer) mouse" in choice)
    fill(sheet, C2=picked, C3="1.10", D3="自分の語義")
    spacy_wsd.train(sheet, tmp_path / "model")
    answers = [mentions(tmp_path / "model", record.text)[0] for record in chosen[:2]]
    assert [(a.id, a.gloss) for a in answers] == [
        ("jmdict:1127140.2", "(computer) mouse"),
        ("1.10", "自分の語義"),
    ]
    assert "left out: 1" in caplog.text

    spacy_wsd.suggest(tmp_path / "model", tmp_path / "b.xlsx", unlabelled=starter / "unlabelled.txt")
    assert drop_down(tmp_path / "b.xlsx")[:2] == ("1.10", picked)


def test_start_refuses_what_it_cannot_do(tmp_path):
    text, sheet = [{"text": "手を焼いた。"}], tmp_path / "a.xlsx"
    assert len(spacy_wsd.start(text, sheet, terms="手を焼く")) == 1
    assert "literal" in drop_down(sheet)
    for output, options, message in [
        (sheet, {"terms": "手"}, "may hold your labels"),
        (tmp_path / "b.pdf", {"terms": "手"}, "must end in"),
        (tmp_path / "b.csv", {"terms": [" "]}, "Name the terms"),
        (tmp_path / "b.csv", {"terms": "足"}, "No term is found"),
        (tmp_path / "b.csv", {"terms": "手,足"}, "a --term of its own"),
        (tmp_path / "b.csv", {"terms": "手", "rows": 0}, "from 1 to"),
    ]:
        with pytest.raises(InputError, match=message):
            spacy_wsd.start(text, output, **options)
    assert list(tmp_path.iterdir()) == [sheet]


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv"])
def test_a_guess_is_never_a_label(model, tmp_path, name):
    before = stored(model)
    spacy_wsd.suggest(model, tmp_path / name, terms="ライン")
    records = list(read_records(tmp_path / name, labelled=True))
    assert {record.fields["guess"] for record in records} == {"line", "messaging", "production"}
    spacy_wsd.add(model, tmp_path / name)
    assert stored(model) == before


def test_labels_go_back_once_and_are_not_asked_for_again(model, tmp_path):
    sheet = tmp_path / "a.xlsx"
    first = spacy_wsd.suggest(model, sheet, terms="首", rows=3)
    size = len(load_model(model).graphs["首"].examples)
    assert drop_down(sheet) == ("dismissal", "neck")
    fill(sheet, C2="neck", C3="new", D3="a new sense")
    term = spacy_wsd.add(model, sheet).terms["首"]
    assert {sense.id: sense.examples for sense in term.senses} == {"dismissal": 10, "neck": 11, "new": 1}
    assert len(load_model(model).graphs["首"].examples) == size
    once = stored(model)
    spacy_wsd.add(model, sheet)
    assert stored(model) == once

    def offered(**options):
        chosen = spacy_wsd.suggest(model, tmp_path / "b.csv", terms="首", rows=99, overwrite=True, **options)
        return [record in chosen for record in first]

    assert offered() == [False, False, True]
    assert offered(skip=sheet) == [False, False, False]


def test_a_word_of_the_dictionary_can_be_taught(starter, tmp_path):
    sheet, text = tmp_path / "a.xlsx", starter / "unlabelled.txt"
    with pytest.raises(InputError, match="--term"):
        spacy_wsd.suggest("dictionary", sheet, unlabelled=text)
    assert len(spacy_wsd.suggest("dictionary", sheet, unlabelled=text, terms="甘い", rows=2)) == 2
    assert load_workbook(sheet).active["E2"].value in drop_down(sheet)


def test_a_listed_example_is_corrected_without_changing_a_gloss(model, tmp_path):
    sheet = tmp_path / "a.xlsx"
    listed = spacy_wsd.examples(model, sheet, terms="首")
    assert [record.senses[0] for record in listed] == ["dismissal"] * 10 + ["neck"] * 10
    assert len(spacy_wsd.examples(model, terms="首", with_unlabelled=True)) == 45
    fill(sheet, C2="neck")
    senses = spacy_wsd.add(model, sheet).terms["首"].senses
    assert [(sense.examples, sense.gloss) for sense in senses] == [
        (9, "being fired from a job"),
        (11, "the neck"),
    ]


def test_an_exported_model_has_no_rows_to_give(starter_model, tmp_path):
    spacy_wsd.export(starter_model, tmp_path / "bare")
    for command in (spacy_wsd.examples, spacy_wsd.suggest):
        with pytest.raises(ModelError, match="exported without its sentences"):
            command(tmp_path / "bare", tmp_path / "a.xlsx")


AWKWARD = st.lists(st.sampled_from([*"【】手='\" \n", "【手】", "【速報】", "\r\n", "か\u3099"])).map("".join)


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv"])
@settings(derandomize=True, deadline=None, max_examples=30)
@given(before=AWKWARD, word=st.sampled_from(["手", "て", "【手】"]), after=AWKWARD)
def test_a_row_reads_back_as_the_same_occurrence(tmp_path_factory, name, before, word, after):
    path = tmp_path_factory.getbasetemp() / name
    record = Record(before + word + after, len(before), len(before + word), "手", ("=a",))
    write_worksheet(path, [WorksheetLine(record, {"=a": "=a"})])
    [read] = read_records(path, labelled=True)
    assert (read.text, read.span, read.senses, read.error) == (record.text, record.span, ("=a",), None)
