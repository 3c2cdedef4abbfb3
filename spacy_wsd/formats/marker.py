"""The brackets with which a table marks the term in its sentence: 【手】を貸す."""

import re
from dataclasses import replace

from ..records import Record

_MARKED = re.compile("【([^【】]+)】")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_PARTICLE = re.compile("[がをにでのはともへや]|から|まで|より|って|だ")


def mark(text: str, start: int, end: int) -> str:
    return f"{text[:start]}【{text[start:end]}】{text[end:]}"


def bracketed(text: str) -> list[str]:
    """What each pair of 【】 in the text holds."""
    return _MARKED.findall(text)


def without_brackets(text: str) -> str:
    return _MARKED.sub(r"\1", text)


def unmark(record: Record, *, any_spelling: bool = True, expected: bool = False) -> Record:
    """Turn a marker into offsets, and leave brackets that belong to the sentence, as in 【速報】.

    Without ``any_spelling``, a marker must hold the term itself or an inflection of it. A marker is
    ``expected`` if every row of the record's table has brackets.
    """
    matches = list(_MARKED.finditer(record.text))
    if record.span:
        markers = [match for match in matches if (match.start(), match.end() - 2) == record.span]
    elif record.lemma:
        markers = [match for match in matches if _is_inflection(match[1], record.lemma)]
        if any_spelling and not markers:
            markers = _other_spellings(record.lemma, matches, record.text, expected)
    else:
        markers = matches if record.senses else []
    if not markers:
        return record
    if len(markers) > 1:
        return replace(record, error="marks more than one term with 【】; use a row for each")
    start, end = markers[0].span()
    text = record.text[:start] + markers[0][1] + record.text[end:]
    return replace(record, text=text, start=start, end=end - 2)


def _is_inflection(word: str, lemma: str) -> bool:
    return word[0] == lemma[0] and _may_spell(word, lemma)


def _may_spell(word: str, lemma: str) -> bool:
    """Whether the word has nothing but hiragana and the lemma's characters."""
    return set(_HIRAGANA.sub("", word)) <= set(lemma)


def _other_spellings(
    lemma: str, matches: list[re.Match[str]], text: str, expected: bool
) -> list[re.Match[str]]:
    """The brackets around the likeliest spelling of the term, where none holds the term as it is named."""
    in_kana = [match for match in matches if _may_spell(match[1], lemma)]
    if lemma in _MARKED.sub("", text):
        return [match for match in in_kana if match.start() > 0]
    if likely := in_kana or [match for match in matches if match.start() > 0]:
        return likely
    # Brackets that open a sentence are a heading, unless the sentence goes on from them.
    inflects = bool(_HIRAGANA.match(lemma[-1]))
    return [match for match in matches if _PARTICLE.match(text, match.end()) or (expected and not inflects)]
