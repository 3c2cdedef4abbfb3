"""The table of counts: a row for each group, term and sense."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..formats.inputs import Source, check_output, paths_among, records_of, strings
from ..formats.lengths import followed
from ..formats.tables import check_table_name, write_table
from ..model.folder import DICTIONARY, load_model
from ..progress import SILENT, Monitor
from ..tagging.tagger import Tagger
from .checked import Check, CheckedSheet, Confusion
from .correction import corrected_shares
from .groups import Group, Grouping, Period, natural_order
from .mentions import CountedMentions
from .tally import MentionTally, SenseCount, WordTally

type CountRow = dict[str, Any]

_ALWAYS = ("term", "sense", "count", "share", "share_low", "share_high")
_IF_FILLED = (
    *("corrected_share", "corrected_low", "corrected_high", "precision", "recall"),
    *("headword", "reading", "gloss", "paraphrase", "example"),
)
_DIGITS = 4


@dataclass(frozen=True)
class SenseCounts:
    columns: list[str]
    rows: list[CountRow]
    """Each has every column. ``pandas.DataFrame(counts.rows)`` is the table."""
    check: Check | None
    """What the checked sheet showed, if there was one."""


def count(
    source: Source,
    output: str | Path | None = None,
    *,
    model: str | Path = DICTIONARY,
    by: Iterable[str] = (),
    period: Period = "month",
    column: str | None = None,
    words: Iterable[str] = (),
    threshold: float = 0.0,
    checked: Source | None = None,
    monitor: Monitor = SILENT,
) -> SenseCounts:
    """Tag ``source``, and give each sense's count and its share of the term's mentions, with a 95% interval.

    ``by`` names the columns to group by, or ``genre`` or ``file``. Dates are grouped by ``period``.
    ``checked`` is a filled sheet from `check`, by which the shares are corrected.
    """
    path, paths = Path(output).expanduser() if output else None, paths_among(source)
    if path:
        check_table_name(path)
        check_output(path, [*paths, *paths_among(() if checked is None else checked)])
    grouping = Grouping(strings(by), period, paths)
    tagger = Tagger(load_model(model), threshold=threshold)
    sheet = None if checked is None else CheckedSheet(checked, tagger.model)
    mentions, tally = CountedMentions(tagger, words), MentionTally(tagger.model)
    records = grouping.checked(records_of(source, labelled=False, column=column))
    for batch in mentions.read(followed(records, source, monitor.progress, "Tagging")):
        for mention in batch.mentions:
            tally.add(mention, grouping(mention.record))
            if sheet:
                sheet.compare(mention)
    mentions.reader.check_found(tally.words)
    counts = _table(tally, mentions.names(), grouping.by, sheet)
    if path:
        write_table(path, counts.columns, (list(row.values()) for row in counts.rows))
    return counts


def _table(
    tally: MentionTally, names: dict[str, str], by: Sequence[str], sheet: CheckedSheet | None
) -> SenseCounts:
    check = sheet.finish(names) if sheet else None
    quality = {
        (each.term, each.sense): {"precision": each.precision, "recall": each.recall}
        for each in (check.senses if check else ())
    }
    rows = [
        (group, {"term": names[word], **row, **quality.get((names[word], row["sense"]), {})})
        for word, own in sorted(tally.words.items(), key=lambda pair: (-pair[1].counts.total(), pair[0]))
        for group, row in _word_rows(word, own, sheet)
    ]
    rows.sort(key=lambda pair: natural_order(pair[0]))
    ours = [*_ALWAYS, *(name for name in _IF_FILLED if any(row.get(name) is not None for _, row in rows))]
    columns = [*(f"{name} (input)" if name in ours else name for name in by), *ours]
    cells = ([*group, *(_rounded(row.get(name)) for name in ours)] for group, row in rows)
    return SenseCounts(columns, [dict(zip(columns, each, strict=True)) for each in cells], check)


def _word_rows(word: str, own: WordTally, sheet: CheckedSheet | None) -> Iterator[tuple[Group, CountRow]]:
    """An own term has a row for every sense, even at 0. A dictionary word has rows for those found."""
    confusion = sheet.confusion.get(word) if sheet else None
    unknown = sorted({sense for sense, _ in confusion or ()} - set(own.senses))
    senses = [*filter(None, own.senses), *unknown]
    corrections = _corrections(own, senses, confusion, sheet.trained[word]) if sheet and confusion else {}
    for group in own.groups:
        for each in (*own.shares(group), *(SenseCount(sense, 0, 0.0, None) for sense in unknown)):
            if each.mentions or (each.sense and (own.is_own or confusion)):
                low, high = each.interval or (None, None)
                row = {"sense": each.sense, "count": each.mentions, "share": each.share}
                row |= {"share_low": low, "share_high": high, **_described(own, each.sense)}
                yield group, row | corrections.get((group, each.sense), {})


def _described(own: WordTally, sense: str | None) -> CountRow:
    if sense is None:
        return {"gloss": "no answer: withheld by the threshold"}
    if sense not in own.descriptions:
        return {"gloss": own.glosses.get(sense)}
    _, answer, sentence = own.descriptions[sense]
    if own.is_own:
        return {"gloss": answer.gloss}
    row = {"headword": answer.lemma, "reading": answer.reading, "gloss": answer.gloss}
    return row | {"paraphrase": answer.paraphrase, "example": sentence}


def _corrections(
    own: WordTally, senses: list[str], confusion: Confusion, trained: Confusion
) -> dict[tuple[Group, str | None], CountRow]:
    answers, groups = [*senses, None], own.groups
    counts = np.array([[own.group_counts(group)[answer] for answer in answers] for group in groups])
    tables = (np.array([[cells[s, a] for a in answers] for s in senses]) for cells in (confusion, trained))
    corrected = corrected_shares(counts, *tables)
    return {
        (group, sense): {
            "corrected_share": float(corrected.share[row, column]),
            "corrected_low": float(corrected.low[row, column]),
            "corrected_high": float(corrected.high[row, column]),
        }
        for row, group in enumerate(groups)
        for column, sense in enumerate(senses)
    }


def _rounded(value: Any) -> Any:
    return round(value, _DIGITS) if isinstance(value, float) else value
