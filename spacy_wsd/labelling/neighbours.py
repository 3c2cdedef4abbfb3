"""The rows before and after a sentence in the input, which often tell what a short post means."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from ..formats.inputs import Source, input_files, items_of, paths_among, records_of

_SHOWN_CHARS = 100


def neighbouring_rows(
    text: Source, column: str | None, origins: Collection[str]
) -> dict[str, dict[str, str]]:
    """For each origin, the cells of a sheet. The input is read again, so a stream or a pipe gives none."""
    if not (
        isinstance(items_of(text), Sequence) and all(f.is_file() for f in input_files(paths_among(text)))
    ):
        return {}
    cells: dict[str, dict[str, str]] = {origin: {} for origin in origins}
    for first, second in pairwise(records_of(text, labelled=False, column=column)):
        if first.origin.rpartition(":")[0] == second.origin.rpartition(":")[0]:
            if second.origin in cells:
                cells[second.origin]["row before"] = first.text[-_SHOWN_CHARS:]
            if first.origin in cells:
                cells[first.origin]["row after"] = second.text[:_SHOWN_CHARS]
    return cells
