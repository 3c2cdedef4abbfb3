"""Excel workbooks."""

import io
import logging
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
from .cells import Cells, Uncalculated
from .streams import create_bytes, escape_non_text, read_bytes
from .workbook_parts import sheet_parts, uncalculated_cells
from .zips import open_zip

logger = logging.getLogger(__name__)

MAX_ROWS = 1_048_576
MAX_CELL_CHARACTERS = 32_767

_CHOICES_SHEET = "choices"
# The format spells characters that XML cannot hold as _x000D_, and a literal "_x000D_" as _x005F_x000D_.
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_LEADING_ZEROS = re.compile(r"00+(?:\\?-0+)*")
_WRAPPED = Alignment(wrap_text=True, vertical="top")


def read_sheets(path: Path) -> Iterator[tuple[str, Iterator[Cells]]]:
    """The name and rows of each visible sheet. A formula gives the value that Excel last showed."""
    archive, workbook = _load(path)
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _rows(path, archive, sheet)
        elif sheet.title != _CHOICES_SHEET:
            logger.warning("%s: sheet %s is hidden and is not read.", path, sheet.title)


def count_rows(path: Path) -> int:
    """About how many rows the visible sheets have, by the sizes that they record."""
    sheets = _load(path)[1].worksheets
    return sum(sheet.max_row or 0 for sheet in sheets if sheet.sheet_state == "visible")


def cell_text(value: str, *, place: str) -> str:
    """The text as a workbook stores it. Raises InputError if it is too long for a cell."""
    text = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", escape_non_text(value))
    if len(text) > MAX_CELL_CHARACTERS:  # openpyxl would cut it short without a word.
        raise InputError(
            f"{place}: an Excel cell holds at most {MAX_CELL_CHARACTERS:,} characters. Write .csv or .jsonl."
        )
    return text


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
def reporting_damage(path: Path) -> Iterator[None]:
    """Turn whatever reading a workbook raises into an InputError."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever zipfile, XML or its own checks raise.
        raise InputError(
            f"{path}: not a readable Excel workbook ({error}). Save it again as .xlsx, without a password."
        ) from error


def _load(path: Path) -> tuple[zipfile.ZipFile, Any]:
    content = read_bytes(path)
    with reporting_damage(path), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about styles and extensions, which we do not read.
        archive = open_zip(path, content)
        return archive, load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)


def _rows(path: Path, archive: zipfile.ZipFile, sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would hide rows.
    with reporting_damage(path):
        with archive.open(sheet_parts(archive)[sheet.title]) as stream:
            formulas = uncalculated_cells(stream)
        for number, row in enumerate(sheet.iter_rows(), 1):
            if number > MAX_ROWS:
                raise ValueError(f"more than {MAX_ROWS:,} rows")
            values = [_value(cell) for cell in row]
            for column, formula in formulas.get(number, {}).items():
                values[column - 1] = Uncalculated(formula)
            yield Cells(number, values)


def _value(cell: Any) -> Any:
    """A code that Excel shows with leading zeros, such as 000123 or 060-0001, is read as that text."""
    value = cell.value
    if isinstance(value, str):
        return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value)
    if type(value) is int and value >= 0 and _LEADING_ZEROS.fullmatch(pattern := cell.number_format):
        digits = str(value).zfill(pattern.count("0"))
        if len(digits) == pattern.count("0"):
            return pattern.replace("\\", "").replace("0", "{}").format(*digits)
    return value


def _cell(sheet: Any, value: Any, place: str) -> Any:
    if value is not None and not isinstance(value, str):
        return WriteOnlyCell(sheet, value)
    text = cell_text(value or "", place=place)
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
