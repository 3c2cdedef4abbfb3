"""Tagging a workbook gives back that workbook."""

import datetime
from zipfile import ZipFile

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Font

from spacy_wsd.formats.inputs import read_records
from spacy_wsd.formats.tagged import copied_workbook, write_tagged
from spacy_wsd.records import Answer

SHEET = "xl/worksheets/sheet1.xml"


def parts_of(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def save_parts(path, parts):
    with ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


@pytest.fixture
def book(tmp_path):
    workbook = Workbook()
    sheet = workbook.active
    sheet.title = "春"
    for row in [
        ["調査"],
        ["code", "本文", "day", "twice"],
        [42, "手を洗う", datetime.date(2026, 4, 1), "=A3*2"],
    ]:
        sheet.append(row)
    sheet.append([])
    sheet.append([7, '="手を"&"貸す"'])
    sheet.merge_cells("A1:E1")
    sheet["A3"].number_format = "00000"
    sheet["D2"].font = sheet["G3"].font = Font(bold=True)
    sheet["B3"].comment, sheet["B3"].hyperlink = Comment("見直す", "me"), "https://example.com/"
    (chart := BarChart()).add_data(Reference(sheet, 1, 3, 1, 5))
    sheet.add_chart(chart, "B9")
    for title in ("秋", "控え"):
        workbook.create_sheet(title).append(["本文"])
        workbook[title].append(["手がない"])
    workbook["控え"].sheet_state = "hidden"
    workbook["秋"].column_dimensions.group("B", "XFD", hidden=True)
    workbook.save(tmp_path / "in.xlsx")
    return tmp_path / "in.xlsx"


def tag(original, output):
    found = read_records(original, labelled=False)
    pairs = ((r, [Answer(0, 1, "手", "=1.10", score=0.5)] if r.text[:1] == "手" else []) for r in found)
    write_tagged(output, pairs, workbook=copied_workbook(output, [original], may_copy=True))
    return load_workbook(output)


def test_only_columns_are_added(book, caplog):
    workbook = tag(book, output := book.with_name("out.xlsx"))
    before, after = parts_of(book), parts_of(output)
    assert list(before) == list(after)
    changed = {name for name in before if before[name] != after[name]}
    assert changed == {SHEET, "xl/worksheets/sheet2.xml", "xl/styles.xml"}
    for old in load_workbook(book):
        for cell in (cell for row in old for cell in row if cell.value is not None):
            new = workbook[old.title][cell.coordinate]
            assert (new.value, new.number_format, new.font.b) == (cell.value, cell.number_format, cell.font.b)
    sheet = workbook["春"]
    assert [row[5:] for row in sheet.values][1:4] == [
        ("sense", "score", "found", "error"),
        ("=1.10", 0.5, "手", None),
        (None,) * 4,
    ]
    assert (sheet["F2"].font.b, sheet["F3"].data_type, sheet["F3"].number_format) == (True, "s", "@")
    assert "never calculated" in sheet["I5"].value
    assert (sheet["B3"].comment.text, sheet["B3"].hyperlink.target) == ("見直す", "https://example.com/")
    assert list(workbook["秋"].values)[1] == ("手がない", "=1.10", 0.5, "手")
    assert [columns.min for columns in workbook["秋"].column_dimensions.values()] == [5]
    assert "sheet 控え is hidden" in caplog.text


def test_a_calculated_formula_is_text_and_keeps_its_value(book):
    parts = parts_of(book)
    head, tail = parts[SHEET].decode().split('<c r="B5">')
    parts[SHEET] = f'{head}<c r="B5" t="str"><f>X</f><v>手を貸す</v>{tail[tail.index("</c>") :]}'
    tag(save_parts(book, parts), output := book.with_name("out.xlsx"))
    labelled = [(record.text, record.senses) for record in read_records(output, labelled=True)]
    assert ("手を貸す", ("=1.10",)) in labelled


def test_rows_keep_their_codes_and_formulas_in_another_format(book):
    first, _, last, _ = read_records(book, labelled=False)
    assert (first.fields["code"], first.fields["twice"], first.error) == ("00042", "=A3*2", None)
    assert "never calculated" in last.error


def test_macros_are_kept_or_named(book, caplog):
    parts = parts_of(book) | {"xl/vbaProject.bin": b"macros"}
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(
        b"openxmlformats-officedocument.spreadsheetml.sheet.main", b"ms-excel.sheet.macroEnabled.main"
    )
    relations, end = "xl/_rels/workbook.xml.rels", b"</Relationships>"
    macros = b'<Relationship Id="m" Type="urn:office/vbaProject" Target="vbaProject.bin"/>'
    parts[relations] = parts[relations].replace(end, macros + end)
    original = save_parts(book.with_suffix(".xlsm"), parts)
    tag(original, book.with_name("out.xlsm"))
    assert parts_of(book.with_name("out.xlsm"))["xl/vbaProject.bin"] == b"macros"
    assert "macros are not kept" not in caplog.text
    tag(original, book.with_name("out.xlsx"))
    assert b"vbaProject" not in book.with_name("out.xlsx").read_bytes()
    assert "macros are not kept" in caplog.text


def test_joining_workbooks_names_what_is_left_behind(book, caplog):
    assert copied_workbook(book.with_name("out.xlsx"), [book, book], may_copy=True) is None
    assert "without the formulas, formats" in caplog.text
