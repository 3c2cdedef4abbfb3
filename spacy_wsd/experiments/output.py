"""The results as Markdown, CSV and a plot."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from ..files import replacing
from ..formats import write_table
from ..formats.streams import write_lines
from .statistics import CONFIDENCE
from .tables import ResultTable

REPORT, PLOT = "report.md", "labels.png"
TABLES = GENRES, WORDS, METHODS, LABELS = "table1.csv", "table2.csv", "methods.csv", "labels.csv"
_FORMATS = {"gain": "+.2f", "p": ".2g", "calibration error": ".3f"}
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$]")
_LEGEND = (
    f"Accuracy is in per cent, averaged over the seeds. ± is half a {CONFIDENCE:.0%} interval over the test "
    "items, and seed sd the standard deviation between seeds. p is from a two-sided paired t-test over the "
    "items, without a correction for the number of comparisons."
)


def write_results(folder: Path, summary: str, tables: Mapping[str, ResultTable]) -> None:
    """``tables`` has a table for each name in ``TABLES``."""
    for name, table in tables.items():
        write_table(folder / name, table.header, table.rows)
    with replacing(folder / PLOT) as scratch:
        _plot(tables[LABELS]).savefig(scratch, dpi=110)
    write_lines(folder / REPORT, (f"{line}\n" for line in _markdown(summary, tables.values())))


def _markdown(summary: str, tables: Iterable[ResultTable]) -> Iterator[str]:
    yield from ("# Experiments", "", summary, "", _LEGEND, "")
    for title, note, header, rows in tables:
        yield from (f"## {title}", "", note, "", _row(header))
        yield _row("---" if isinstance(value, str) else "--:" for value in rows[0])
        yield from (_row(map(_cell, header, row, strict=False)) for row in rows)
        yield ""
    yield f"![Accuracy against the number of labels]({PLOT})"


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _cell(column: str, value: Any) -> str:
    if isinstance(value, float):
        return format(value, _FORMATS.get(column, ".2f"))
    return "" if value is None else _MARKUP.sub(r"\\\g<0>", " ".join(str(value).split()))


def _plot(table: ResultTable) -> Figure:
    figure = Figure(figsize=(7, 4.5), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="Labelled examples for a word", ylabel="Accuracy (%)")
    for (method, rows), marker in zip(groupby(table.rows, key=lambda row: row[0]), "xs^oD", strict=True):
        _, labels, means, margins, *_ = zip(*rows, strict=True)
        axes.errorbar(labels, means, margins, label=method, marker=marker, capsize=3, elinewidth=0.7)
    axes.set_xticks(labels, map(str, labels))
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    figure.legend(loc="outside upper center", ncols=5, frameon=False, columnspacing=1)
    return figure
