"""The XML parts inside a workbook, for what openpyxl neither tells nor keeps."""

import posixpath
from collections.abc import Iterator
from typing import IO, Any
from zipfile import ZipFile

from lxml import etree
from openpyxl.utils import coordinate_to_tuple

from .zips import parse_member

Element = Any

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_RELATION_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


def relations_part(name: str) -> str:
    """The part that lists what the part ``name`` refers to."""
    folder, file = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{file}.rels")


def related_parts(archive: ZipFile, name: str, kind: str) -> dict[str, str]:
    """The parts of a kind, such as "styles", that the part ``name`` refers to, by the relation's id."""
    return {
        relation.get("Id"): posixpath.normpath(
            posixpath.join("/", posixpath.dirname(name), relation.get("Target"))
        ).lstrip("/")
        for relation in parse_member(archive, relations_part(name))
        if relation.get("Type", "").endswith(f"/{kind}")
    }


def workbook_part(archive: ZipFile) -> str:
    return next(iter(related_parts(archive, "", "officeDocument").values()))


def sheet_parts(archive: ZipFile) -> dict[str, str]:
    """The part of each worksheet, by the sheet's title."""
    workbook = workbook_part(archive)
    parts = related_parts(archive, workbook, "worksheet")
    sheets = parse_member(archive, workbook).iter(f"{MAIN}sheet")
    return {sheet.get("name"): parts[id_] for sheet in sheets if (id_ := sheet.get(_RELATION_ID)) in parts}


class SheetRows:
    """Streams a sheet's row elements with their numbers. Afterwards, ``root`` is the sheet without them."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._events = etree.iterparse(stream, tag=f"{MAIN}row", resolve_entities=False)

    def __iter__(self) -> Iterator[tuple[int, Element]]:
        number = 0
        for _, row in self._events:
            number = int(row.get("r", number + 1))
            yield number, row
            row.clear()
            while row.getprevious() is not None:
                del row.getparent()[0]
        del self.root.find(f"{MAIN}sheetData")[:]

    @property
    def root(self) -> Element:
        return self._events.root


def numbered_cells(row: Element) -> Iterator[tuple[int, Element]]:
    """A row's cell elements, each with its column counted from 1."""
    column = 0
    for cell in row.iterchildren(f"{MAIN}c"):
        column = coordinate_to_tuple(name)[1] if (name := cell.get("r")) else column + 1
        yield column, cell


def uncalculated_cells(stream: IO[bytes]) -> dict[int, dict[int, str]]:
    """The formulas that have no stored value, by row and column. openpyxl reads them as empty cells."""
    found: dict[int, dict[int, str]] = {}
    for number, row in SheetRows(stream):
        for column, cell in numbered_cells(row) if next(row.iter(f"{MAIN}f"), None) is not None else ():
            formula = cell.findtext(f"{MAIN}f")
            if formula is not None and not cell.findtext(f"{MAIN}v") and cell.get("t") != "str":
                found.setdefault(number, {})[column] = f"={formula}"
    return found
