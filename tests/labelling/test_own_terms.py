import csv
import io
import json
import re
import shutil
import unicodedata
import zipfile
from collections import Counter

import pytest
from openpyxl import Workbook

import spacy_wsd
from spacy_wsd import InputError
from spacy_wsd.learners.graph import Example
from spacy_wsd.model.archive import model_to_bytes
from spacy_wsd.training import validation
from spacy_wsd.training.resources import read_thesaurus
from spacy_wsd.training.validation import Quality, TermQuality, Trial

ROWS = [
    ("①髙橋さんは\n【マウス】に薬を与えた。", "マウス", "動物"),
    ("【マウス】で, ボタンを押した。", "マウス", "機器"),
    ("電話を【かけ】た。", "かける", "01"),
    ("壁に絵を【掛け】た。", "かける", "1.10"),
]
SHEET = [("文", "単語", "語義"), *((re.sub("[【】]", "", text), *rest) for text, *rest in ROWS)]


def delimited(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def workbook(rows):
    book, content = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def unpacked(folder):
    with zipfile.ZipFile(folder / "model.zip") as archive:
        members = [archive.read(name) for name in archive.namelist()]
    return b"".join(members + [file.read_bytes() for file in folder.iterdir()])


def quality_of(labelled, folder, **options):
    results = []
    spacy_wsd.train(labelled, folder, on_quality=results.append, **options)
    return results[0]


@pytest.fixture
def model(starter_model, tmp_path):
    return shutil.copytree(starter_model, tmp_path / "model")


@pytest.fixture
def mice(starter):
    return [json.loads(line) for line in (starter / "train.jsonl").read_text("utf-8").splitlines()[:20]]


def test_every_way_of_saving_a_sheet_gives_the_same_model(tmp_path, example):
    def predictor(source):
        return model_to_bytes(spacy_wsd.train(source, tmp_path / "m", overwrite=True).without_sentences())

    expected = predictor([example(text, sense, term) for text, term, sense in ROWS])
    for name, content in {
        "excel.xlsx": workbook([("例文集",), (), *SHEET]),
        "sorted.xlsx": workbook([("Label", "Term", "Sentence"), *(row[::-1] for row in reversed(ROWS))]),
        "cp932.csv": delimited(SHEET).replace("\n", "\r\n").encode("cp932"),
        "bom.csv": delimited([*SHEET, ("", "", "")], ";").encode("utf-8-sig"),
        "unicode.txt": delimited(SHEET, "\t").encode("utf-16"),
        "mac.tsv": unicodedata.normalize("NFD", delimited(SHEET, "\t")).encode(),
    }.items():
        (tmp_path / name).write_bytes(content)
        assert predictor(tmp_path / name) == expected, name


def test_all_unusable_rows_come_in_one_message(tmp_path, run):
    bad = {
        ("手で手を洗う。", "手", "a"): "occurs 2 times",
        ("足を洗う。", "手", "a"): "not found",
        ("", "手", "a"): "no text",
        ("手を洗う。", "", "a"): "which term",
        ("【手】と【手】", "手", "a"): "more than one",
        ("手だ。", "手", "#REF!"): "Excel's error",
    }
    (tmp_path / "a.xlsx").write_bytes(workbook([*SHEET[:2], *bad]))
    (tmp_path / "b.jsonl").write_text("{", "utf-8")
    done = run("train", tmp_path / "a.xlsx", tmp_path / "b.jsonl", "-o", tmp_path / "m")
    first, *lines, last = done.stderr[done.stderr.index("Error") :].splitlines()
    assert (done.returncode, first) == (1, "Error: 7 rows cannot be used:")
    for number, (line, expected) in enumerate(zip(lines, bad.values(), strict=True), 3):
        assert re.search(f"a.xlsx:{number}: .*{expected}", line)
    assert "b.jsonl:1" in last
    assert not (tmp_path / "m").exists()


def test_a_reference_to_the_guess_is_not_a_label(tmp_path):
    (tmp_path / "a.csv").write_text("text,term,sense,guess\n手だ。,手,=D2,hand", "utf-8")
    with pytest.raises(InputError, match=r"a\.csv:2: the sense is a formula"):
        spacy_wsd.train(tmp_path / "a.csv", tmp_path / "m")


def test_doubtful_rows_are_named(model, example, caplog):
    rows = [
        example("【マウス】を買った。", "animal", "マウス"),
        example("【マウス】を買った。", "device", "マウス"),
        example("【マウス】を買った。", "device", "マウス"),
        example("【首】が回る。", "nekc", "首"),
        example("【ﾏｳｽ】が走る。", "animal", "ﾏｳｽ"),
        example("マ【ウスが】鳴く。", "animal", "マウス"),
    ]
    spacy_wsd.add(model, rows)
    for expected in [
        "item 2: the label 'device' conflicts with 'animal' at item 1",
        "count once: 1 (item 3)",
        "item 4: the label 'nekc' of 首 looks like a typo for 'neck'",
        "item 5: the term 'ﾏｳｽ' looks like 'マウス'",
        "item 6: the offsets seem to miss the term",
    ]:
        assert expected in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        "犬\t1.5501-02\n走る\t2.1522\n",
        "分類\n1.5501-02;犬\n\n2.1522;走る\n",
        "no,分類番号,見出し\n1,1.5501,犬\n2,2.1522,走る\n",
        "1,1,A,体,自然,動物,哺乳類,1.5501,2,1,1,犬（いぬ）,犬,いぬ,ぬい\n"
        "2,2,A,用,関係,作用,走り,2.1522,1,1,1,走る,走る,はしる,るしは\n",
    ],
)
def test_layouts_of_a_thesaurus(tmp_path, content):
    (tmp_path / "a.txt").write_bytes(content.encode("cp932"))
    assert read_thesaurus(tmp_path / "a.txt") == {"犬": ["1.5501"], "走る": ["2.1522"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "holds no word"), ("犬,1\n猫\n", "a.csv:2: lacks"), ("1,2,犬\n", "numbers where the words")],
)
def test_a_table_that_is_no_thesaurus(tmp_path, content, message):
    (tmp_path / "a.csv").write_text(content, "utf-8")
    with pytest.raises(InputError, match=message):
        read_thesaurus(tmp_path / "a.csv")


def test_cross_validation_tells_real_senses_from_arbitrary_ones(mice, tmp_path):
    arbitrary = [row | {"lemma": "noise", "sense": "ab"[n % 2]} for n, row in enumerate(mice)]
    terms = quality_of(mice + arbitrary, tmp_path / "m").terms
    assert terms["マウス"].accuracy >= 0.9
    assert (terms["マウス"].most_frequent, terms["マウス"].needs) == (0.5, [])
    assert terms["noise"].accuracy <= 0.65
    assert "taken for" in terms["noise"].needs[0].reason


def test_checking_is_bounded_says_so_and_leaves_the_model_alone(mice, starter, tmp_path, monkeypatch):
    monkeypatch.setattr(validation, "MAX_TESTED", 8)
    monkeypatch.setattr(validation, "MAX_UNLABELLED", 5)
    quality = quality_of(mice, tmp_path / "a", unlabelled=starter / "unlabelled.txt")
    assert len(quality.terms["マウス"].trials) == 8
    assert quality.terms["マウス"].accuracy_alone is not None
    assert sum("a sample" in note for note in quality.notes) == 2
    spacy_wsd.train(mice, tmp_path / "b", unlabelled=starter / "unlabelled.txt")
    assert unpacked(tmp_path / "a") == unpacked(tmp_path / "b")
    assert "skipped" in Quality("planetoid", quality.terms).notes[0]


@pytest.mark.parametrize(
    ("gained", "lost", "verdict"), [(9, 1, "helped"), (3, 1, "no clear difference"), (0, 6, "did harm")]
)
def test_the_verdict_on_unlabelled_text(gained, lost, verdict):
    answers = [("a", "b")] * gained + [("b", "a")] * lost + [("a", "a")]
    trials = [Trial("a", answer, alone, Example("手", 0, 1, "a"), 0.5) for answer, alone in answers]
    quality = Quality("diffusion", {"手": TermQuality(Counter(a=len(trials)), 9, trials)})
    assert f"{verdict}: it put {gained} answers right and {lost} wrong" in quality.notes[-1]


def test_train_names_the_senses_that_need_examples_unless_told_not_to(tmp_path, run):
    (tmp_path / "a.csv").write_text(delimited(SHEET[:4]), "utf-8")
    printed = run("train", tmp_path / "a.csv", "-o", tmp_path / "a").stdout
    assert re.search(r"かける\W+01\W+1\W+the only sense", printed)
    assert re.search(r"マウス\W+動物\W+1\W+fewer than 5", printed)
    assert len(run("train", tmp_path / "a.csv", "-o", tmp_path / "b", "--no-check").stdout.splitlines()) == 1


def test_an_export_answers_alike_and_holds_no_sentence(starter, starter_model, tmp_path):
    spacy_wsd.export(starter_model, tmp_path / "bare")
    whole, bare = (spacy_wsd.evaluate(starter / "test.jsonl", m) for m in (starter_model, tmp_path / "bare"))
    assert bare.items == whole.items
    records = spacy_wsd.examples(starter_model, with_unlabelled=True)
    private = {part.encode() for record in records for part in (record.text, "train.jsonl")}
    before, after = unpacked(starter_model), unpacked(tmp_path / "bare")
    assert all(part in before and part not in after for part in private)
    with pytest.raises(InputError, match="onto itself"):
        spacy_wsd.export(starter_model, starter_model, overwrite=True)


def test_a_removed_example_leaves_no_trace(model, starter_model, tmp_path, example, caplog):
    secret = example("山田花子の【首】と手に湿疹がある。", "neck", "首")
    spacy_wsd.add(model, [secret], unlabelled=[{"text": secret["text"]}])
    assert unpacked(model).count("山田花子".encode()) == 2  # also as an unlabelled example of 手
    (tmp_path / "a.txt").write_text("山田花子の【首】と手に湿疹がある。\n登録していない文です。", "utf-8")
    spacy_wsd.remove(model, examples=tmp_path / "a.txt")
    assert unpacked(model) == unpacked(starter_model)
    assert re.search("a.txt:2: .* does not hold this sentence", caplog.text)


def test_removing_by_listing_by_text_and_by_term(model, tmp_path):
    spacy_wsd.examples(model, tmp_path / "all.csv")
    with pytest.raises(InputError, match="empty, so nothing was removed"):
        spacy_wsd.remove(model, examples=tmp_path / "all.csv")
    first = spacy_wsd.examples(model, tmp_path / "one.xlsx", terms="甘い")[0]
    changed = spacy_wsd.remove(model, examples=tmp_path / "one.xlsx", containing="キリン", terms="市場")
    assert {"甘い", "市場"}.isdisjoint(changed.terms)
    assert not any(text.encode() in unpacked(model) for text in (first.text, "キリン"))
