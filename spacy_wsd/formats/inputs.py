"""Reading files and folders of any supported format as records."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..records import Record
from .bccwj import is_bccwj, read_bccwj
from .conllu import read_conllu
from .epub import read_epub
from .fields import record_values
from .frames import DataFrame, frame_grid, is_frame
from .jsonl import JSONL_SUFFIXES, object_record, read_jsonl, read_text
from .keys import is_key, key_beside
from .markup import HTML_SUFFIXES, read_html, starts_as_html
from .rows import table_records
from .streams import STDIN, read_lines, suffix_of
from .subtitles import SUBTITLE_SUFFIXES, read_subtitles
from .tables import TABLE_SUFFIXES, WORKBOOK_SUFFIXES, Grid, OptionalColumn, find_tables, read_grids
from .xml import read_xml

Paths = str | Path | Iterable[str | Path]
Item = str | Path | Record | Mapping[str, Any] | DataFrame
Source = Item | Iterable[Item]

_TABLE_SUFFIXES = (*WORKBOOK_SUFFIXES, *TABLE_SUFFIXES)
# Office keeps a lock file named ~$... beside an open document.
_HIDDEN = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")
_ADVICE = {
    **dict.fromkeys([".xls", ".xlsb", ".ods", ".numbers"], "Save it as .xlsx or .csv."),
    **dict.fromkeys([".doc", ".docx", ".pdf", ".pptx", ".rtf"], "Save it as plain text."),
    **dict.fromkeys([".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z"], "Unpack it first."),
    ".parquet": "Save it as JSON Lines.",
}


def input_files(paths: Paths) -> list[Path]:
    """The files named, in order, with each folder replaced by its sorted, visible files at any depth."""
    return [file for file, _ in _files_with_genres(paths)]


def read_records(paths: Paths, *, labelled: bool | None, column: str | None = None) -> Iterator[Record]:
    """Stream a record for each line, row or instance, in order. ``-`` is standard input.

    A bad record is yielded with its ``error``; a file that cannot be read at all raises InputError.
    Senses are read if ``labelled``, and with None from the files that hold a person's labels. ``column``
    names the text column of tables. Files found in a folder take its name as their default genre.
    """
    for file, genre in _files_with_genres(paths):
        for record in _read_file(file, labelled, column):
            yield replace(record, genre=genre) if genre and not record.genre else record


def records_of(source: Source, *, labelled: bool | None, column: str | None = None) -> Iterator[Record]:
    """From a path, a DataFrame, a record or a dict as in JSON Lines, or from any mix of those."""
    input_files(paths_among(source))  # A wrong name fails now, not after the files before it are read.
    numbered = enumerate(items_of(source), 1)
    return (record for n, item in numbered for record in _item_records(item, n, labelled, column))


def items_of(source: Source) -> Iterable[Item]:
    """The source's items. Test these for emptiness, since a DataFrame has no truth value."""
    is_single = isinstance(source, str | Path | Record | Mapping) or is_frame(source)
    return [source] if is_single else source  # type: ignore[return-value,list-item]


def paths_among(source: Source) -> list[Path]:
    """The paths that are known without using up a stream."""
    return [Path(item) for item in _listed(source) if isinstance(item, str | Path)]


def shared_column(column: str | None, *sources: Source) -> str | None:
    """``column`` for a job that reads several kinds of table: if one has it, the others need not."""
    if column is None:
        return None
    files = input_files(path for source in sources for path in paths_among(source))
    tables = [file for file in files if suffix_of(file) in _TABLE_SUFFIXES and file.is_file()]
    frames = [item for source in sources for item in _listed(source) if is_frame(item)]
    grids = chain(map(frame_grid, frames), (grid for file in tables for grid in read_grids(file, column)))
    return OptionalColumn(column) if any(grid.header(column) for grid in grids) else column


def _listed(source: Source) -> Sequence[Item]:
    return items if isinstance(items := items_of(source), Sequence) else ()


def _item_records(item: Any, number: int, labelled: bool | None, column: str | None) -> Iterable[Record]:
    if isinstance(item, str | Path):
        return read_records(item, labelled=labelled, column=column)
    if is_frame(item):
        return _grid_records([frame_grid(item)], labelled, column)
    values = record_values(item) if isinstance(item, Record) else item
    record = object_record(values, origin=f"item {number}", labelled=labelled is not False, column=column)
    return [replace(record, ruby=item.ruby) if isinstance(item, Record) else record]


def strings(values: Iterable[str]) -> list[str]:
    """Each once, in order. A lone string is one value, not its characters."""
    return [values] if isinstance(values, str) else list(dict.fromkeys(values))


def check_output(output: Path | None, paths: Paths) -> None:
    """Refuse an output that is a folder, or that would replace one of the inputs."""
    if output is None or not output.exists():
        return
    if output.is_dir():
        raise InputError(f"{output} is a folder. Name a file for the output.")
    files = [file for file in input_files(paths) if file != STDIN]
    keys = [key for file in files if suffix_of(file) == ".xml" and (key := key_beside(file))]
    if any(map(output.samefile, files + keys)):
        raise InputError(f"{output} is also an input. Choose another name for the output.")


def _files_with_genres(paths: Paths) -> list[tuple[Path, str | None]]:
    found: list[tuple[Path, str | None]] = []
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        if "。" in str(path) and not os.path.lexists(path):  # Path.exists fails on a very long name
            raise InputError(
                f"{str(path).partition('。')[0]}。: no such file or folder. "
                'Put the text in a file, or in Python pass [{"text": ...}].'
            )
        if path != STDIN and path.is_dir():
            files = sorted(_visible_files(path))
            if not files:
                raise InputError(f"{path}: the folder holds no files to read.")
            found += [(file, path.resolve().name) for file in files]
        elif path == STDIN or path.exists():
            found.append((path, None))
        else:
            raise InputError(f"{path}: no such file or folder.")
    for file, _ in found:
        if is_key(file):
            raise InputError(
                f"{file}: a key file holds no text. Name its XML file, and keep the key beside it."
            )
        if advice := _ADVICE.get(suffix_of(file)):
            raise InputError(f"{file}: {suffix_of(file)} files cannot be read. {advice}")
    return found


def _visible_files(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    if folder.resolve() in above:  # A link back up the tree.
        return
    for path in folder.iterdir():
        if path.name.startswith(_HIDDEN):
            continue
        if path.is_dir():
            yield from _visible_files(path, (*above, folder.resolve()))
        elif not is_key(path):  # It is read with its XML file.
            yield path


def _grid_records(grids: Sequence[Grid], labelled: bool | None, column: str | None) -> Iterator[Record]:
    return (each for table in find_tables(grids, column) for each in table_records(table, labelled=labelled))


def _read_file(path: Path, labelled: bool | None, column: str | None) -> Iterator[Record]:
    suffix, with_senses = suffix_of(path), labelled is not False
    if suffix in WORKBOOK_SUFFIXES:
        return _grid_records(read_grids(path, column), labelled, column)
    if suffix == ".xml":
        return read_xml(path, labelled=with_senses, optional=labelled is None)
    if suffix == ".spacy":
        from .docbin import read_docbin  # Only now is spaCy imported.

        return read_docbin(path, labelled=with_senses)
    if suffix == ".epub":
        return read_epub(path)
    lines = read_lines(path)
    head = list(islice(lines, 1))
    first, lines = "".join(head), chain(head, lines)
    if suffix == ".conllu":
        return read_conllu(lines, source=str(path), labelled=with_senses)
    if suffix in HTML_SUFFIXES or (not suffix and starts_as_html(first)):
        return iter(read_html(lines, source=str(path)))
    if suffix in SUBTITLE_SUFFIXES or (not suffix and first.startswith("WEBVTT")):
        return read_subtitles(lines, source=str(path))
    if is_bccwj(first):
        return read_bccwj(lines, source=str(path))
    if suffix == ".json" and (first.startswith("[") or first.strip() == "{"):
        raise InputError(
            f'{path}: is one JSON document. Write JSON Lines: a whole {{"text": ...}} on each line.'
        )
    # A pipe has no suffix to go by.
    if suffix in JSONL_SUFFIXES or (not suffix and first.startswith('{"')):
        return read_jsonl(lines, source=str(path), labelled=with_senses, column=column)
    if labelled or suffix in TABLE_SUFFIXES or (column is not None and _names_column(first, column)):
        return _grid_records(read_grids(path, column, lines=lines), labelled, column)
    return read_text(lines, source=str(path))


def _names_column(line: str, column: str) -> bool:
    """Whether a pipe or a .txt file starts with a header that has this column."""
    return bool(read_grids(STDIN, column, lines=iter([line]))[0].header(column))
