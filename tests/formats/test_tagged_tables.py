"""What tagging writes loses nothing of the user's, and can be read back."""

import csv
import json

import pytest

from spacy_wsd.formats import tagged_line, write_tagged
from spacy_wsd.formats.inputs import read_records
from spacy_wsd.records import Answer

TEXT = "手紙を手で書き、足と手を洗った。"
ANSWERS = [
    Answer(3, 4, "手", "hand", "a hand", 0.9),
    Answer(8, 9, "足", None, None, 0.4),
    Answer(10, 11, "手", "means", "a way", 0.6),
]


@pytest.fixture
def tagged(records, tmp_path):
    """Tags a table of one row, and gives the output's path."""

    def tagged(header, row, answers=ANSWERS, name="out.csv", **options):
        [record] = records("in.csv", f"{header}\n{row}\n")
        write_tagged(tmp_path / name, [(record, answers)], **options)
        return tmp_path / name

    return tagged


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as table:
        return list(csv.DictReader(table))


def labels(path):
    return [
        (r.lemma, r.span, r.senses, r.gloss, r.error) for r in read_records(path, labelled=True) if r.senses
    ]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
@pytest.mark.parametrize("per_mention", [False, True])
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("本文", TEXT),
        ("本文,分類,score,開始,終了,source", f"{TEXT},苦情,5,9,17,web"),
        ("本文,単語", f"{TEXT},手"),
    ],
)
def test_a_tagged_table_reads_back_as_examples_but_not_as_gold(tagged, name, per_mention, header, row):
    path = tagged(header, row, name=name, per_mention=per_mention)
    assert labels(path) == [("手", (3, 4), ("hand",), None, None), ("手", (10, 11), ("means",), None, None)]
    assert all(record.predicted for record in read_records(path, labelled=True))
    spans = [(3, 4), (8, 9), (10, 11)] if per_mention else [None]
    spans = [span for span in spans if "単語" not in header or span != (8, 9)]  # 足 is not the row's term
    assert [(r.text, r.senses, r.span) for r in read_records(path, labelled=None)] == [
        (TEXT, (), span) for span in spans
    ]


def test_a_row_for_each_mention(tagged):
    rows = rows_of(tagged("月,本文", f"5,{TEXT}", per_mention=True))
    assert [(row["月"], row["term"], row["sense"], row["start"]) for row in rows] == [
        ("5", "手", "hand", "3"),
        ("5", "足", "", "8"),
        ("5", "手", "means", "10"),
    ]
    assert rows[0]["source"].endswith("in.csv:2")


@pytest.mark.parametrize(
    ("table", "predicted"),
    [
        ("本文,sense,score,found\n手を貸す,help,0.51,手", True),
        ("本文,sense,found\n手を貸す,help,手", False),
        ("本文,sense,正解,score,found\n手を貸す,hand,help,0.51,手", False),
        ("本文,単語,語義,predicted sense,score\n手を貸す,手,help,hand,0.51", False),
        ("term,text,sense,guess,score\n手,手を貸す,help,hand,0.51", False),
        ("term,text,sense,score\n手,手を貸す,help,4", False),
    ],
)
def test_a_persons_labels_are_told_from_answers(records, table, predicted):
    [record] = records("a.csv", table, labelled=True)
    assert (record.lemma, record.senses, record.predicted) == ("手", ("help",), predicted)


def test_a_correction_that_drops_a_sense_is_an_error(records):
    [record] = records("a.csv", "本文,sense,score,found\n手と足,hand,0.5 | 0.5,手 | 足", labelled=True)
    assert "needs 2 senses" in record.error


def test_offsets_are_dropped_where_the_text_was_edited(records):
    [record] = records(
        "a.csv", "本文,sense,score,found,start,end\nさて、手を貸す,help,0.5,手,0,1", labelled=True
    )
    assert (record.lemma, record.span) == ("手", None)


def test_each_row_names_its_file_line_and_genre(tmp_path):
    for genre in ("news", "chat"):
        (tmp_path / genre).mkdir()
        (tmp_path / genre / "a.txt").write_text(f"\n{TEXT}\n", "utf-8")
    found = read_records([tmp_path / "news", tmp_path / "chat"], labelled=False)
    write_tagged(tmp_path / "out.csv", ((record, []) for record in found))
    assert [(row["genre"], row["source"]) for row in rows_of(tmp_path / "out.csv")] == [
        (genre, f"{tmp_path / genre / 'a.txt'}:{line}") for genre in ("news", "chat") for line in (1, 2)
    ]


def test_json_fields_and_numbers_are_kept(records):
    numbers = '"price": 2.50, "huge": 1E+999, "exact": 0.1000000000000000055'
    line = f'{{"body": "{TEXT}", "text": "題", "senses": [7], "source": "web", "error": "none", {numbers}}}'
    [record] = records("a.jsonl", line, column="body")
    written = tagged_line(record, [])
    values = json.loads(written)
    assert numbers in written
    assert (values["text"], values["input_text"], values["input_senses"]) == (TEXT, "題", [7])
    assert (values["source"], values["error"], values["wsd_source"][-9:]) == ("web", "none", "a.jsonl:1")
