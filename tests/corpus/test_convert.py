import json

import pytest
import typer
from typer.testing import CliRunner

from spacy_wsd.cli.convert import convert as convert_command
from spacy_wsd.corpus.convert import Converted, convert
from spacy_wsd.errors import InputError
from spacy_wsd.formats.inputs import read_records

ROWS = [
    {"text": "=金融市場で 手を焼いた。", "start": 3, "end": 5, "lemma": "市場", "sense": ["1.10", "a b"]},
    {"text": "=金融市場で 手を焼いた。", "start": 7, "end": 11, "lemma": "手を焼く", "sense": "01"},
    {"text": "手がない。", "lemma": "手", "sense": "means"},
]


def save(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.mark.parametrize("suffix", ["jsonl.gz", "xlsx", "csv", "tsv", "conllu", "spacy"])
def test_there_and_back(tmp_path, suffix):
    middle = tmp_path / f"middle.{suffix}"
    assert convert(save(tmp_path / "a.jsonl", ROWS), middle, labelled=True) == Converted(3, 3, 0, 0)
    convert(middle, tmp_path / "back.jsonl", labelled=True)
    back = [json.loads(line) for line in (tmp_path / "back.jsonl").read_text("utf-8").splitlines()]
    assert [{name: value for name, value in row.items() if name != "id"} for row in back] == ROWS


def test_a_sheet_gets_our_names_and_keeps_its_other_columns(tmp_path):
    (tmp_path / "a.csv").write_text("文,語義,担当\n【手】だ,body,山田\n", "cp932")
    convert(tmp_path / "a.csv", tmp_path / "a.jsonl", labelled=True)
    expected = {"text": "手だ", "start": 0, "end": 1, "sense": "body", "担当": "山田"}
    assert json.loads((tmp_path / "a.jsonl").read_bytes()) == expected


def test_text_has_each_sentence_once(tmp_path):
    convert(save(tmp_path / "a.jsonl", ROWS), tmp_path / "a.txt", labelled=False)
    assert (tmp_path / "a.txt").read_text("utf-8") == "=金融市場で 手を焼いた。\n手がない。\n"


def test_the_command_counts_unaligned_gold_and_keeps_it(tmp_path):
    source = save(tmp_path / "a.jsonl", [*ROWS, ROWS[0] | {"end": 99}])
    app = typer.Typer()
    app.command()(convert_command)
    result = CliRunner().invoke(app, [str(source), "-o", str(tmp_path / "a.csv")])
    assert result.exit_code == 1
    assert "Records read: 4; with a sense: 4; not aligned: 1; unreadable: 0." in result.output
    last = list(read_records(tmp_path / "a.csv", labelled=True))[-1]
    assert (last.senses, bool(last.error)) == (("1.10", "a b"), True)


@pytest.mark.parametrize(("name", "message"), [("a.jsonl", "also an input"), ("a.pdf", "end the name in")])
def test_a_wrong_output_is_refused(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        convert(save(tmp_path / "a.jsonl", ROWS), tmp_path / name, labelled=True)


@pytest.mark.parametrize(
    ("table", "column", "others"),
    [
        ("本文,分類\n手がない。,苦情\n", None, {"分類": "苦情"}),
        ("本文,語義\n手がない。,means\n", None, {}),
        ("内容,ご意見\n配送,手がない。\n", "ご意見", {"内容": "配送"}),
        ("text,ご意見\n配送,手がない。\n", "ご意見", {"input_text": "配送"}),
    ],
)
def test_a_column_that_was_not_read_is_kept(tmp_path, table, column, others):
    (tmp_path / "a.csv").write_text(table, "utf-8")
    convert(tmp_path / "a.csv", tmp_path / "a.jsonl", labelled=False, column=column)
    assert json.loads((tmp_path / "a.jsonl").read_bytes()) == {"text": "手がない。", **others}
