"""Tables through the commands, with real GiNZA."""

import shutil

import pandas as pd
import pytest
from openpyxl import Workbook, load_workbook
from typer.main import get_command

import spacy_wsd
from spacy_wsd.cli.main import app

POSTS = ["ドライバーでねじを回した。", "宅配のドライバーがドライバーで箱を開けた。", "晴れた。"]


@pytest.fixture(autouse=True)
def posts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame({"内容": ["質問", "苦情", "感想"], "ご意見": POSTS})
    frame.to_csv("posts.csv", index=False)
    return frame


@pytest.mark.parametrize(
    "command",
    [
        "tag",
        "train",
        "add",
        "remove",
        "evaluate",
        "report",
        "start",
        "suggest",
        "convert",
        "count",
        "check",
        "experiments",
        "cooccur.count",
        "cooccur.senses",
    ],
)
def test_every_command_that_reads_a_table_has_the_option(command):
    found = get_command(app)
    for name in command.split("."):
        found = found.commands[name]
    assert any("--column" in parameter.opts for parameter in found.params)


def test_a_workbook_is_tagged_corrected_and_added(run, starter_model):
    shutil.copytree(starter_model, "model")
    workbook = Workbook()
    for row in [["内容", "ご意見", "字数"], *(["質問", post, "=LEN(B2)"] for post in POSTS)]:
        workbook.active.append(row)
    workbook.save("posts.xlsx")
    assert "Name one with --column" in run("tag", "posts.xlsx", "-m", "model", "-o", "out.xlsx").stderr
    result = run("tag", "posts.xlsx", "-m", "model", "-o", "out.xlsx", "--column", "ご意見")
    assert "posts.xlsx: the text is in the column 'ご意見'." in result.stderr
    tagged = load_workbook("out.xlsx")
    assert [tagged.active[cell].value for cell in ("C2", "D1", "F3")] == [
        "=LEN(B2)",
        "sense",
        "ドライバー | ドライバー",
    ]
    assert "a model's own answers" in run("evaluate", "out.xlsx", "-m", "model", "--column", "ご意見").stderr

    tagged.active["D3"] = "配達員 | 工具"
    tagged.save("out.xlsx")
    assert run("add", "model", "out.xlsx", "--column", "ご意見", "--no-check").returncode == 0
    added = [(r.start, r.senses) for r in spacy_wsd.examples("model") if r.text == POSTS[1]]
    assert sorted(added) == [(3, ("配達員",)), (9, ("工具",))]


def test_a_row_for_each_mention(run, starter_model):
    run("tag", "posts.csv", "-m", starter_model, "--column", "ご意見", "--per-mention", "-o", "out.csv")
    table = pd.read_csv("out.csv")
    assert table.groupby(["内容", "term"]).size().to_dict() == {
        ("苦情", "ドライバー"): 2,
        ("質問", "ドライバー"): 1,
    }


def test_dataframes_train_and_are_tagged(posts, starter_rows):
    labels = pd.DataFrame(starter_rows("ドライバー"))
    model = spacy_wsd.train(labels, "model", unlabelled=posts, like=posts, column="ご意見")
    assert len(model.graphs["ドライバー"].examples) == len(labels) + 3
    from_frame, from_file = (
        [answers for _, answers in spacy_wsd.tag_stream(source, model="model", column="ご意見")]
        for source in (posts, "posts.csv")
    )
    assert from_frame == from_file
    assert list(map(len, from_frame)) == [1, 2, 0]
