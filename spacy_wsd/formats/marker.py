"""The brackets with which a table marks the term in its sentence: 【手】を貸す."""

import re
from dataclasses import replace

from ..records import Record

_MARKED = re.compile("【([^【】]+)】")
_HIRAGANA = re.compile("[ぁ-ゖ]")


def mark(text: str, start: int, end: int) -> str:
    return f"{text[:start]}【{text[start:end]}】{text[end:]}"


def unmark(record: Record) -> Record:
    """Turn a marker into offsets, and leave brackets that belong to the sentence, as in 【速報】."""
    matches = list(_MARKED.finditer(record.text))
    if record.span:
        markers = [match for match in matches if (match.start(), match.end() - 2) == record.span]
    elif record.lemma:
        markers = _markers_of(record.lemma, matches, record.text)
    else:
        markers = matches if record.senses else []
    if not markers:
        return record
    if len(markers) > 1:
        return replace(record, error="marks more than one term with 【】; use a row for each")
    start, end = markers[0].span()
    text = record.text[:start] + markers[0][1] + record.text[end:]
    return replace(record, text=text, start=start, end=end - 2)


def _markers_of(lemma: str, matches: list[re.Match[str]], text: str) -> list[re.Match[str]]:
    """The brackets around the likeliest form of the term."""
    inflected = [match for match in matches if set(_HIRAGANA.sub("", match[1])) <= set(lemma)]
    if same_stem := [match for match in inflected if match[1][0] == lemma[0]]:
        return same_stem
    # Brackets that open a sentence are taken for a heading.
    if lemma in _MARKED.sub("", text):
        return [match for match in inflected if match.start() > 0]
    # Another spelling, or a key that is not a word.
    return inflected or [match for match in matches if match.start() > 0]
