import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from spacy_wsd.errors import InputError
from spacy_wsd.formats import read_table, streams, write_table, write_tagged
from spacy_wsd.formats.inputs import read_records
from spacy_wsd.formats.marker import unmark
from spacy_wsd.records import Answer, Record

EXPECTED = [("①髙橋さんが\n手を洗う, 二度。", "手", ("1.10",)), ("手がない。", "手", ("01",))]


def answer(lemma, sense):
    return Answer(
        "手と足".index(lemma),
        "手と足".index(lemma) + 1,
        lemma,
        sense,
        None,
        0.75,
        None,
        None,
        "examples",
        False,
        (),
    )


def read(path, content=None, *, labelled=True):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_records(path, labelled=labelled))


def save_workbook(path, **sheets):
    workbook = Workbook()
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize(
    ("name", "separator", "header"),
    [
        ("a.csv", ",", "文,単語,語義"),
        ("a.CSV", ";", " Sentence ,TERM,Sense_ID"),
        ("a.tsv", "\t", "例文（必須）,対象語,ﾗﾍﾞﾙ"),
        ("a.txt", "\t", "text,lemma,sense"),
    ],
)
def test_ways_of_saving_one_sheet(tmp_path, encoding, name, separator, header):
    rows = [["例文"], [], header.split(","), [f'"{EXPECTED[0][0]}"', "手", "1.10"], ["", "", ""]]
    rows += [header.split(","), ["手がない。", " 手", "01 "], []]
    records = read(tmp_path / name, "\r\n".join(map(separator.join, rows)).encode(encoding))
    assert [(record.text, record.lemma, record.senses) for record in records] == EXPECTED
    assert [record.origin.rpartition(":")[2] for record in records] == ["4", "7"]


def test_every_sheet_with_a_text_column_is_read(tmp_path, caplog):
    first = [
        ["題"],
        [None, "語義", "文", "開始", "終了", "意味"],
        [None, 1, "手を洗う", 0, 1.0, "hand", "note"],
    ]
    second = [["text", "sense"], ["【手】だ", datetime.date(2026, 1, 2)]]
    good, bad = read(save_workbook(tmp_path / "a.xlsx", one=first, notes=[["説明"]], two=second))
    assert (good.span, good.senses, good.gloss) == ((0, 1), ("1",), "hand")
    assert good.origin.endswith("a.xlsx[one]:3")
    assert list(good.fields.values())[-1] == "note"
    assert "date" in bad.error
    assert "sheet notes has no text column" in caplog.text


@pytest.mark.parametrize(
    ("text", "lemma", "plain", "span"),
    [
        ("手で【手】を洗う", "手", "手で手を洗う", (2, 3)),
        ("【速報】電話を【かけ】た", "掛ける", "【速報】電話をかけた", (7, 9)),
        ("電話を【掛け】た", "かける", "電話を掛けた", (3, 5)),
        ("【マウス入荷】新しいマウス", "マウス", "【マウス入荷】新しいマウス", None),
        ("【お知らせ】電話をかけた", "掛ける", "【お知らせ】電話をかけた", None),
        ("【おまけ】マウス", "マウス", "【おまけ】マウス", None),
        ("【手】を洗う", None, "手を洗う", (0, 1)),
    ],
)
def test_a_marker_becomes_offsets_but_a_heading_stays(text, lemma, plain, span):
    record = unmark(Record(text, lemma=lemma, senses=("a",)))
    assert (record.text, record.span, record.error) == (plain, span, None)


def test_doubtful_rows_have_errors(tmp_path):
    rows = ["lemma,sense,text", "手,a,【手】と【手】", "手,#N/A,手", "手,a,手,足", '手,a,"手', "手,a,足"]
    errors = [record.error for record in read(tmp_path / "a.csv", "\n".join(rows))]
    for error, expected in zip(
        errors, ["more than one", "#N/A", "more cells", "unmatched", "unmatched"], strict=True
    ):
        assert expected in error


def test_a_stray_quote_in_tsv_is_text(tmp_path):
    records = read(tmp_path / "a.tsv", 'text\n"手"を洗う\n"足\n頭\n', labelled=False)
    assert [record.text for record in records] == ['"手"を洗う', '"足', "頭"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "no text column"),
        ("a.csv", "手を洗う,手,body", "no text column"),
        ("a.csv", "text,lemma\n手,手", "no sense column"),
        ("a.csv", "text,sense,sense\n手,a,b", "two columns are called sense"),
        ("a.csv", bytes(range(128, 256)), "not text"),
        ("a.json", '[{"text": "手"}]', "Write JSON Lines"),
        ("a.xlsx", b"PK\x03\x04", "not a readable Excel workbook"),
    ],
)
def test_a_file_that_is_no_table_names_the_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path / name, content)


def test_workbook_limits(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="32,767"):
        write_table(tmp_path / "a.xlsx", ["text"], [["あ" * 32_768]])
    write_table(tmp_path / "a.xlsx", ["text"], [["あ" * 32_767]])
    monkeypatch.setattr(streams, "MAX_UNPACKED_BYTES", 50_000)
    with pytest.raises(InputError, match="unpacks to more"):
        read(tmp_path / "a.xlsx")


def test_text_never_becomes_a_formula(tmp_path):
    rows = [["=1+1は手計算だ", "-5"], ["@手", "#N/A"]]
    write_table(tmp_path / "a.csv", ["text", "=x"], rows)
    assert (tmp_path / "a.csv").read_text("utf-8") == "\ufefftext,'=x\n'=1+1は手計算だ,-5\n'@手,#N/A\n"
    write_table(tmp_path / "a.xlsx", ["text", "=x"], rows)
    assert {cell.data_type for row in load_workbook(tmp_path / "a.xlsx").active for cell in row} == {"s"}


def test_drop_downs_and_widths(tmp_path):
    choices = {"sense": [["a,b", "=c"], [], ["a,b", "=c"]]}
    write_table(
        tmp_path / "a.xlsx", ["text", "sense"], [["手", None]] * 3, choices=choices, widths={"text": 60}
    )
    workbook = load_workbook(tmp_path / "a.xlsx")
    [drop_down] = workbook.active.data_validations.dataValidation
    assert (str(drop_down.sqref), drop_down.formula1) == ("B2 B4", "choices!$A$1:$B$1")
    assert list(workbook["choices"].values) == [("a,b", "=c")]
    assert workbook.active.column_dimensions["A"].width == 60
    assert workbook.active["B2"].number_format == "@"
    assert len(read(tmp_path / "a.xlsx")) == 3


def test_a_tagged_sheet_keeps_its_rows_and_columns(tmp_path):
    day = datetime.datetime(2026, 1, 2)
    rows = [["文", "単語", "語義", "日付"], ["手と足", "足", "mine", day], [], ["手と足", None, None, 7]]
    records = read(save_workbook(tmp_path / "a.xlsx", one=rows), labelled=False)
    both = [answer("手", "hand"), answer("足", "foot")]
    write_tagged(tmp_path / "out.xlsx", zip(records, [both, [], both], strict=True))
    assert list(load_workbook(tmp_path / "out.xlsx").active.values) == [
        ("文", "単語", "語義", "日付", "predicted sense", "score", "found", "source"),
        ("手と足", "足", "mine", day, "foot", 0.75, None, f"{tmp_path / 'a.xlsx'}:2"),
        (*[None] * 7, f"{tmp_path / 'a.xlsx'}:3"),
        ("手と足", None, None, 7, "hand | foot", "0.75 | 0.75", "手 | 足", f"{tmp_path / 'a.xlsx'}:4"),
    ]
    assert read(tmp_path / "out.xlsx")[0].senses == ("mine",)


AWKWARD = st.sampled_from([*"='\"+-@,;|\t\r\n\0\x1f 1手", "_x000D_", "_x005F_", "\ufffe"])


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv", "a.tsv.gz"])
@settings(derandomize=True, deadline=None, max_examples=40)
@given(cells=st.lists(st.lists(AWKWARD, min_size=1).map("".join) | st.text(min_size=1), min_size=1))
def test_what_is_written_reads_back(tmp_path_factory, name, cells):
    path = tmp_path_factory.getbasetemp() / name
    write_table(path, ["text", "id"], [[cell, "x"] for cell in cells])
    expected = [cell.replace("\ufeff", "") for cell in cells]
    assert [row.cells["text"].replace("\ufeff", "") for row in read_table(path)] == expected


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_missing_column_is_named_with_those_that_were_found(tmp_path, name):
    for header, message in [
        (["受付日", "お客様の声"], "no text column among '受付日', 'お客様の声'.*--column"),
        (["文", "どの意味か"], "no sense column among '文', 'どの意味か'.*sense or 語義"),
        (["長" * 999] * 99, r"among ('長{60}', ){12}\.\.\."),
    ]:
        write_table(tmp_path / name, header, [["手を洗う。", "手"]])
        with pytest.raises(InputError, match=message):
            read(tmp_path / name)


def test_plain_text_in_place_of_labelled_examples_points_to_the_option(tmp_path):
    with pytest.raises(InputError, match="--unlabelled: repeat it"):
        read(tmp_path / "a.txt", "手を洗う。\n")


@pytest.mark.parametrize("sentence", ["手を洗う。", "手を洗う。" * 99], ids=["short", "too long for a name"])
def test_a_sentence_in_place_of_a_path_is_told_how_to_be_given(sentence):
    with pytest.raises(InputError, match=r'no such file.*\[\{"text"'):
        list(read_records(sentence, labelled=False))
