"""Copying a workbook with columns added to its sheets.

Only those sheets' rows and one new cell style are rewritten. Every other part is copied byte for byte, which
keeps the charts, pictures, pivot tables and calculated values that openpyxl would drop.
"""

import io
import logging
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lxml import etree
from openpyxl.utils import get_column_letter, range_boundaries

from ..errors import InputError
from ..records import Answer, Record
from .answer_columns import ANSWER_COLUMNS, added_titles, row_cells
from .delimited import MAX_COLUMNS
from .streams import create_bytes, suffix_of
from .workbook_parts import (
    MAIN,
    Element,
    SheetRows,
    numbered_cells,
    related_parts,
    relations_part,
    sheet_parts,
    workbook_part,
)
from .xlsx import cell_text, reporting_damage
from .zips import open_zip, parse_member

logger = logging.getLogger(__name__)

_CONTENT_TYPES = "[Content_Types].xml"
_WITH_MACROS = "application/vnd.ms-excel.sheet.macroEnabled.main+xml"
_WITHOUT_MACROS = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_TEXT_FORMAT = "49"  # Excel's "@", under which a typed label such as 1.10 stays as typed.
_ROWS_GO_HERE = "rows of the sheet"
_NAMESPACE = re.compile(rb' xmlns(?::([\w.-]+))?="[^"]*"')


@dataclass
class _Additions:
    """What is to be added to one sheet."""

    header: int
    columns: list[str]
    """The titles that the sheet has."""
    rows: dict[int, dict[str, Any]] = field(default_factory=dict)

    def by_row(self) -> dict[int, list[Any]]:
        filled = {"sense", "score"}.union(*self.rows.values())
        names = [name for name in ANSWER_COLUMNS if name in filled]
        rows = {number: [cells.get(name) for name in names] for number, cells in self.rows.items()}
        return {self.header: added_titles(names, self.columns), **rows}


def write_tagged_workbook(
    path: Path, original: Path, pairs: Iterable[tuple[Record, Sequence[Answer]]]
) -> None:
    """Write the workbook ``original``, from which the records were read, with their answers added."""
    with reporting_damage(original):
        archive = open_zip(original)
    with archive:
        changed = _adapted_parts(archive, original, path)
        additions = _collect(pairs)
        content = io.BytesIO()  # A zip file is written with seeks, which gzip does not allow.
        with reporting_damage(original), ZipFile(content, "w", ZIP_DEFLATED) as output:
            text_style = _add_text_style(archive, changed)
            sheets = {part: title for title, part in sheet_parts(archive).items() if title in additions}
            for member in archive.infolist():
                if (name := member.filename) in changed and changed[name] is None:
                    continue
                with output.open(_entry(member), "w") as target:
                    if name in sheets:
                        _write_sheet(archive, name, target, additions[sheets[name]], text_style)
                    else:
                        target.write(_serialised(changed[name]) if name in changed else archive.read(name))
    with create_bytes(path) as stream:
        stream.write(content.getbuffer())


def _collect(pairs: Iterable[tuple[Record, Sequence[Answer]]]) -> dict[str, _Additions]:
    additions: dict[str, _Additions] = {}
    for record, answers in pairs:
        if place := record.sheet_row:
            sheet = additions.setdefault(place.sheet, _Additions(place.header, list(record.fields)))
            if cells := {k: value for k, value in row_cells(record, answers).items() if value is not None}:
                sheet.rows[place.number] = cells
    return additions


def _entry(member: ZipInfo) -> ZipInfo:
    entry = ZipInfo(member.filename, member.date_time)
    entry.compress_type = ZIP_DEFLATED
    return entry


def _serialised(root: Element) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)


def _adapted_parts(archive: ZipFile, original: Path, path: Path) -> dict[str, Element | None]:
    """The parts to replace, or with None to leave out. What the copy cannot keep is named in a warning."""
    if any(name.startswith("_xmlsignatures/") for name in archive.namelist()):
        logger.warning("%s: its digital signature is not valid for %s.", original, path)
    with reporting_damage(original):
        types = parse_member(archive, _CONTENT_TYPES)
        main = next((entry for entry in types if entry.get("ContentType") == _WITH_MACROS), None)
        if main is None or suffix_of(path) == ".xlsm":
            return {}
        logger.warning("%s: its macros are not kept. To keep them, end the output's name in .xlsm.", original)
        main.set("ContentType", _WITHOUT_MACROS)
        workbook = workbook_part(archive)
        macros = related_parts(archive, workbook, "vbaProject")
        relations = parse_member(archive, relations_part(workbook))
        relations[:] = [relation for relation in relations if relation.get("Id") not in macros]
        types[:] = [entry for entry in types if entry.get("PartName", "").lstrip("/") not in macros.values()]
        left_out = dict.fromkeys([*macros.values(), *map(relations_part, macros.values())])
        return {_CONTENT_TYPES: types, relations_part(workbook): relations, **left_out}


def _add_text_style(archive: ZipFile, changed: dict[str, Element | None]) -> str | None:
    """The number of a new cell style for text, or None if the workbook has no styles to add it to."""
    for name in related_parts(archive, workbook_part(archive), "styles").values():
        styles = parse_member(archive, name)
        if (formats := styles.find(f"{MAIN}cellXfs")) is not None and len(formats):
            formats.append(style := copy(formats[0]))
            style.attrib.update({"numFmtId": _TEXT_FORMAT, "applyNumberFormat": "1"})
            formats.set("count", str(len(formats)))
            changed[name] = styles
            return str(len(formats) - 1)
    return None


def _write_sheet(archive: ZipFile, name: str, target: IO[bytes], new: _Additions, style: str | None) -> None:
    added = new.by_row()
    with archive.open(name) as stream:
        first = _last_used_column(SheetRows(stream)) + 1
    if (last := first + len(added[new.header]) - 1) > MAX_COLUMNS:
        raise InputError("A sheet has no room for more columns. Write .csv or .jsonl.")
    with archive.open(name) as stream, TemporaryFile() as spool:
        number = 1
        for number, row in (rows := SheetRows(stream)):
            if number in added:
                row_style = _last_style(row, first) if number == new.header else style
                _add_cells(row, number, dict(enumerate(added[number], first)), row_style)
            spool.write(_row_bytes(row))
        _widen(rows.root, first, last, number)
        rows.root.find(f"{MAIN}sheetData").append(place := etree.Comment(_ROWS_GO_HERE))
        before, _, after = _serialised(rows.root).partition(etree.tostring(place))
        spool.seek(0)
        target.write(before)
        shutil.copyfileobj(spool, target)
        target.write(after)


def _last_used_column(rows: SheetRows) -> int:
    """Cells that have only a format do not count, since a whole row is often formatted."""
    last = max((column for _, row in rows for column, cell in numbered_cells(row) if len(cell)), default=0)
    merged = (range_boundaries(area.get("ref"))[2] or 0 for area in rows.root.iter(f"{MAIN}mergeCell"))
    last = max([last, *merged])
    for columns in rows.root.iter(f"{MAIN}col"):
        if _is_hidden(columns) and int(columns.get("min")) <= last + len(ANSWER_COLUMNS) and _ends(columns):
            last = max(last, int(columns.get("max")))
    return last


def _is_hidden(columns: Element) -> bool:
    return columns.get("hidden") in ("1", "true")


def _ends(columns: Element) -> bool:
    """Whether a range of columns stops before the sheet's edge."""
    return int(columns.get("max")) < MAX_COLUMNS


def _widen(sheet: Element, first: int, last: int, last_row: int) -> None:
    """Count the new columns in the sheet's size, and show them where all unused columns were hidden."""
    for size in sheet.iterchildren(f"{MAIN}dimension"):
        right = max(last, range_boundaries(size.get("ref"))[2] or 0)
        size.set("ref", f"A1:{get_column_letter(right)}{last_row}")
    for columns in list(sheet.iter(f"{MAIN}col")):
        if _is_hidden(columns) and not _ends(columns) and int(columns.get("min")) <= last < MAX_COLUMNS:
            if int(columns.get("min")) < first:
                columns.addprevious(before := copy(columns))
                before.set("max", str(first - 1))
            columns.set("min", str(last + 1))


def _last_style(row: Element, first: int) -> str | None:
    styles = [cell.get("s") for column, cell in numbered_cells(row) if column < first and len(cell)]
    return styles[-1] if styles else None


def _add_cells(row: Element, number: int, values: Mapping[int, Any], style: str | None) -> None:
    cells = dict(numbered_cells(row))
    for column, value in values.items():
        cell = cells[column] = row.makeelement(f"{MAIN}c", r=f"{get_column_letter(column)}{number}")
        if isinstance(value, int | float):
            etree.SubElement(cell, f"{MAIN}v").text = repr(value)
            continue
        if style:
            cell.set("s", style)
        if value:
            cell.set("t", "inlineStr")
            text = etree.SubElement(etree.SubElement(cell, f"{MAIN}is"), f"{MAIN}t")
            text.text = cell_text(value, place=f"Row {number}")
            text.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    row[:] = [*(cells[column] for column in sorted(cells)), *row.iterchildren(f"{MAIN}extLst")]
    row.attrib.pop("spans", None)


def _row_bytes(row: Element) -> bytes:
    """lxml repeats the sheet's namespaces in each row that it writes, which would swell a long sheet."""
    inherited = row.getparent().nsmap
    tag, end, rest = etree.tostring(row, encoding="UTF-8", with_tail=False).partition(b">")

    def unless_inherited(match: re.Match[bytes]) -> bytes:
        prefix = match[1] and match[1].decode()
        return b"" if inherited.get(prefix) == row.nsmap[prefix] else match[0]

    return _NAMESPACE.sub(unless_inherited, tag) + end + rest
