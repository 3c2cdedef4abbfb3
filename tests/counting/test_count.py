import csv
import datetime
from collections import Counter

import pandas as pd
import pytest

import spacy_wsd
from spacy_wsd import InputError
from spacy_wsd.counting.groups import FileNames, Grouping, natural_order
from spacy_wsd.records import Record

DEVICE, ANIMAL = "マウスでアイコンをクリックした。", "実験用のマウスに餌を与えて飼育する。"


def read(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_a_row_for_each_group_term_and_sense(run, starter_model, tmp_path):
    lines = [
        "日付,店,本文",
        f"2024/10/3,東,{DEVICE}",
        f"2024/2/1,東,{ANIMAL}{DEVICE}",
        f"2024-02-28,東,{DEVICE}",
    ]
    (posts := tmp_path / "posts.csv").write_text("\n".join([*lines, ",西,雨だ。"]), encoding="cp932")
    done = run("count", posts, "-m", starter_model, "--by", "日付", "--by", "店", "-o", tmp_path / "out.csv")
    assert done.returncode == 0, done
    rows = read(tmp_path / "out.csv")
    assert list(rows[0])[:8] == ["日付", "店", "term", "sense", "count", "share", "share_low", "share_high"]
    assert [list(row.values())[:6] for row in rows] == [
        ["2024-02", "東", "マウス", "device", "2", "0.6667"],
        ["2024-02", "東", "マウス", "animal", "1", "0.3333"],
        ["2024-10", "東", "マウス", "device", "1", "1.0"],
        ["2024-10", "東", "マウス", "animal", "0", "0.0"],
    ]
    assert all(0 <= float(r["share_low"]) <= float(r["share"]) <= float(r["share_high"]) <= 1 for r in rows)
    assert "75.0%" in run("count", posts, "-m", starter_model).stdout
    assert "no column '日時' to group by" in run("count", posts, "-m", starter_model, "--by", "日時").stderr


def test_counts_are_those_of_tagging(starter, starter_model):
    source = starter / "unlabelled.txt"
    answered = spacy_wsd.tag_stream(source, model=starter_model, threshold=0.7)
    tagged = Counter((answer.lemma, answer.sense) for _, answers in answered for answer in answers)
    rows = spacy_wsd.count(source, model=starter_model, threshold=0.7).rows
    assert {(row["term"], row["sense"]): row["count"] for row in rows if row["count"]} == tagged
    assert any(row["sense"] is None and row["share_low"] is None for row in rows)


def test_dataframes_in_and_out(starter_model):
    posts = pd.DataFrame({"text": [DEVICE, ANIMAL], "count": pd.to_datetime(["2023-05-01", "2024-05-01"])})
    table = pd.DataFrame(spacy_wsd.count(posts, model=starter_model, by="count", period="year").rows)
    wide = table.pivot(index="count (input)", columns="sense", values="count")
    assert wide.to_dict() == {"animal": {"2023": 0, "2024": 1}, "device": {"2023": 1, "2024": 0}}


def test_by_genre_and_file(starter_model, tmp_path):
    for year, text in (("2023", DEVICE), ("2024", ANIMAL)):
        (tmp_path / year).mkdir()
        (tmp_path / year / "a.txt").write_text(text, encoding="utf-8")
    rows = spacy_wsd.count(
        [tmp_path / "2023", tmp_path / "2024"], model=starter_model, by=["genre", "file"]
    ).rows
    assert [(row["genre"], row["file"], row["sense"]) for row in rows if row["count"]] == [
        ("2023", "2023/a.txt", "device"),
        ("2024", "2024/a.txt", "animal"),
    ]
    names = FileNames([tmp_path / "2023" / "a.txt"])
    assert names.split(f"{tmp_path / '2023' / 'a.txt'}[表 1]:7") == ("a.txt", "[表 1]:7")


@pytest.mark.parametrize(
    ("value", "group"),
    [
        ("2024年3月5日(火) 12:30", "2024-03"),
        ("２０２４／３／５", "2024-03"),
        ("2024-03-31T23:59:59+09:00", "2024-03"),
        ("2024/3", "2024-03"),
        ("2024/3/5 午後3:00", "2024-03"),
        ("2024年3月5日 火曜日", "2024-03"),
        ("2024年3月5日15時", "2024-03"),
        ("2024/03/05 (Tue) 12:30", "2024-03"),
        ("1001-2-3", "1001-2-3"),
        (datetime.datetime(2024, 3, 5, 1, 2), "2024-03"),
        *((kept, kept) for kept in ("2024.3", "2024-13-01", "3/5/2024", "20240305", "1234-5678")),
        (7.0, "7"),
        (None, ""),
    ],
)
def test_only_dates_become_months(value, group):
    assert Grouping(["when"], "month", [])(Record("", fields={"when": value})) == (group,)


def test_groups_sort_as_people_expect():
    groups = [("9",), ("10",), ("店2",), ("店10",), ("",)]
    assert sorted(set(groups), key=natural_order) == groups


def test_with_the_dictionary_it_is_a_vocabulary_list():
    texts = [
        "ドライバーでねじを締めた。",
        "答えが分かった。",
        "意味がわからない。",
        "すぐ分かる。",
        "図書館へ行く。",
    ]
    rows = spacy_wsd.count([{"text": text} for text in texts]).rows
    [tool] = [row for row in rows if row["term"] == "ドライバー"]
    assert (tool["gloss"], tool["reading"], tool["example"]) == ("screwdriver", "ドライバー", texts[0])
    assert sum(row["count"] for row in rows if row["term"] == "分かる") == 3
    assert "図書館" in {row["term"] for row in rows}


def test_what_may_be_missed_is_pointed_out(run, starter_model, tmp_path):
    (posts := tmp_path / "posts.txt").write_text(
        "ラインで連絡した。\nＬＩＮＥで連絡した。\nオンラインで学ぶ。\nMyLineを使う。", encoding="utf-8"
    )
    counted, tagged = (run(command, posts, "-m", starter_model).stderr for command in ("count", "tag"))
    for warned in (counted, tagged):
        assert (
            "--spelling ライン=LINE" in warned
            and "--spelling ライン=Line" in warned
            and "posts.txt:2" in warned
        )
    assert (
        "contain ライン, but not as that term, are not counted: 1" in counted
        and "オンラインで学ぶ" in counted
    )


def test_an_input_is_never_replaced(starter_model, tmp_path):
    (posts := tmp_path / "posts.csv").write_text(f"text\n{DEVICE}", encoding="utf-8")
    with pytest.raises(InputError, match="also an input"):
        spacy_wsd.count(posts, posts, model=starter_model)


@pytest.mark.parametrize("name", ["mentions.csv", "mentions.xlsx"])
def test_a_table_with_a_row_for_each_mention_counts_each_once(starter_model, tmp_path, name):
    (posts := tmp_path / "posts.csv").write_text(f"text\n{DEVICE}{ANIMAL}\n{DEVICE}", encoding="utf-8")
    spacy_wsd.tag(posts, tmp_path / name, model=starter_model, per_mention=True)
    expected = {"device": 2, "animal": 1}
    rows = spacy_wsd.count(tmp_path / name, model=starter_model).rows
    assert {row["sense"]: row["count"] for row in rows} == expected
    assert spacy_wsd.report(tmp_path / name, tmp_path / "r.html", model=starter_model) == {"マウス": expected}


def test_a_dictionary_sense_of_an_own_term_has_its_gloss_even_at_0(tmp_path):
    labelled = {DEVICE: "jmdict:1127140.2", ANIMAL: "jmdict:1127140.1"}
    spacy_wsd.train([{"text": t, "lemma": "マウス", "sense": s} for t, s in labelled.items()], tmp_path)
    rows = spacy_wsd.count([{"text": DEVICE}], model=tmp_path).rows
    assert [(row["count"], row["gloss"]) for row in rows] == [
        (1, "(computer) mouse"),
        (0, "mouse (esp. laboratory)"),
    ]
