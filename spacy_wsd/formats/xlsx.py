"""Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from ..errors import InputError
from .delimited import Cells
from .streams import check_unpacked_size, create_bytes, escape_non_text, read_bytes

MAX_ROWS = 1_048_576
MAX_CELL_CHARACTERS = 32_767

_CHOICES_SHEET = "choices"
# The format spells characters that XML cannot hold as _x000D_, and a literal "_x000D_" as _x005F_x000D_.
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_WRAPPED = Alignment(wrap_text=True, vertical="top")


def read_sheets(path: Path) -> Iterator[tuple[str, Iterator[Cells]]]:
    """The name and rows of each visible sheet. A formula gives the value that Excel last showed."""
    content = io.BytesIO(read_bytes(path))
    with _reporting_damage(path), zipfile.ZipFile(content) as archive:
        check_unpacked_size(path, sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are about styles, which we do not read.
            workbook = load_workbook(content, read_only=True, data_only=True, keep_links=False)
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _rows(path, sheet)


def write_workbook(
    path: Path,
    header: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    choices: Mapping[str, Sequence[Sequence[str]]],
    widths: Mapping[str, float],
) -> None:
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Sheet1")
    sheet.freeze_panes = "A2"
    letters = {name: get_column_letter(position) for position, name in enumerate(header, 1)}
    for name, width in widths.items():
        sheet.column_dimensions[letters[name]].width = width
    _add_drop_downs(workbook, sheet, {letters[name]: lists for name, lists in choices.items()})
    try:
        for number, row in enumerate(chain([header], rows), 1):
            if number > MAX_ROWS:
                raise InputError(f"{path}: a sheet holds at most {MAX_ROWS:,} rows. Write .csv or .jsonl.")
            cells = [_cell(sheet, value, f"{path}:{number}") for value in row]
            for name, cell in zip(header, cells, strict=False):
                if number == 1:
                    cell.font = Font(bold=True)
                if name in widths:
                    cell.alignment = _WRAPPED
            sheet.append(cells)
    except BaseException:
        for unfinished in workbook.worksheets:
            unfinished.close()
        raise
    content = io.BytesIO()  # A zip file is written with seeks, which gzip does not allow.
    workbook.save(content)
    with create_bytes(path) as stream:
        stream.write(content.getbuffer())


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever zipfile, XML or its own checks raise.
        raise InputError(
            f"{path}: not a readable Excel workbook ({error}). Save it again as .xlsx, without a password."
        ) from error


def _rows(path: Path, sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would hide rows.
    with _reporting_damage(path):
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > MAX_ROWS:
                raise ValueError(f"more than {MAX_ROWS:,} rows")
            yield Cells(number, [_unescape(value) for value in row])


def _unescape(value: Any) -> Any:
    return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value) if isinstance(value, str) else value


def _cell(sheet: Any, value: Any, place: str) -> Any:
    if value is not None and not isinstance(value, str):
        return WriteOnlyCell(sheet, value)
    text = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", escape_non_text(value or ""))
    if len(text) > MAX_CELL_CHARACTERS:  # openpyxl would cut it short without a word.
        raise InputError(
            f"{place}: an Excel cell holds at most {MAX_CELL_CHARACTERS:,} characters. Write .csv or .jsonl."
        )
    cell = WriteOnlyCell(sheet, text or None)
    cell.number_format = "@"  # So that a typed label such as 1.10 or 1-2 stays as typed.
    if text:
        cell.data_type = "s"  # Never a formula.
    return cell


def _add_drop_downs(workbook: Any, sheet: Any, choices: Mapping[str, Sequence[Sequence[str]]]) -> None:
    """The lists stand on a hidden sheet: an inline list allows no commas and only 255 characters."""
    places: dict[tuple[str, ...], list[str]] = {}
    for letter, lists in choices.items():
        for number, options in enumerate(lists, 2):
            if options:
                places.setdefault(tuple(options), []).append(f"{letter}{number}")
    if not places:
        return
    hidden = workbook.create_sheet(_CHOICES_SHEET)
    hidden.sheet_state = "hidden"
    for number, (options, cells) in enumerate(places.items(), 1):
        hidden.append([_cell(hidden, option, "a drop-down") for option in options])
        source = f"{_CHOICES_SHEET}!$A${number}:${get_column_letter(len(options))}${number}"
        # No error message: people may type a sense that is not on the list.
        drop_down = DataValidation(
            type="list", formula1=source, showErrorMessage=False, sqref=" ".join(cells)
        )
        sheet.data_validations.append(drop_down)
