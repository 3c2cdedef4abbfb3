"""Katakana where hiragana is usual: for emphasis, in the speech of robots, in old laws and telegrams.

Most katakana are loanwords and names, so each change needs evidence of Japanese grammar.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from ..kana import HIRAGANA, KANJI, KATAKANA
from ..sudachi import hiragana, is_loanword, readings_of
from .edits import Edit
from .trials import Rule, TrialAnalysis

_LETTERS = f"{KANJI}{KATAKANA}ー"
_JOINED = f"[{_LETTERS}{HIRAGANA}・=＝]"
_WITHOUT_HIRAGANA = re.compile(f"(?<!{_JOINED})[{_LETTERS}、]{{3,300}}(?!{_JOINED})")
_CLAUSE = re.compile(f"[{_LETTERS}]{{1,100}}")
_ENDINGS = "ウクグスズツヌブムルイタダテデロヨネカナゾゼワレケセメンハガヲニノモバリシラド"
_FOREIGN_NAME = re.compile(f"[{KATAKANA}]*[ーァィェォヴ][{KATAKANA}ー]*")
_RUN = re.compile(f"[{KATAKANA}ー]+")
_LOANWORD_LENGTHS = range(12, 1, -1)
_INFLECTING = "動詞", "形容詞"
_MARGIN = 5000
_CASE_PARTICLES = "助詞-格助詞", "助詞-係助詞"
_PLAIN_ENDINGS = "です", "ます", "ない", "下さる"
_ENDING_SPELT_OUT = re.compile("デ[スシ]|マ[スシセ]|ナ[イカク]|サイ")
# The most that a character may cost. A name that is read as hiragana costs more.
_SENTENCE_COST = 3000
_PHRASE_COST = 2200


def hiragana_clauses(text: str) -> Iterator[Edit]:
    """Clauses such as ワタシハロボットデス and 早ク逃ゲロ. Their loanwords stay in katakana."""
    for stretch in _WITHOUT_HIRAGANA.finditer(text):
        clauses = list(_CLAUSE.finditer(text, *stretch.span()))
        sure = {match[0] for match in clauses if _may_be_clause(match[0]) and _is_meant(match[0])}
        # One sure clause vouches for the others, which may be too short to tell.
        for match in clauses if sure else ():
            plain = _plainest(match[0])
            if match[0] in sure or TrialAnalysis("", plain, "").cost < TrialAnalysis("", match[0], "").cost:
                yield Edit(*match.span(), plain)


def _may_be_clause(text: str) -> bool:
    """Whether it ends as a predicate or a particle may."""
    return len(text) > 2 and text[-1] in _ENDINGS and not _is_long_loanword(_RUN.findall(text)[-1])


def _is_long_loanword(run: str) -> bool:
    """Many endings of one or two kana are loanwords by chance, as デス is."""
    return len(run) > 2 and is_loanword(run)


@lru_cache(1000)
def _plainest(clause: str) -> str:
    """The clause in hiragana, but for the stretches that Sudachi reads better in katakana."""
    plain = hiragana(clause)
    cost = TrialAnalysis("", plain, "").cost
    for start, end in _possible_loanwords(clause):
        kept = plain[:start] + clause[start:end] + plain[end:]
        if (kept_cost := TrialAnalysis("", kept, "").cost) < cost:
            plain, cost = kept, kept_cost
    return plain


def _possible_loanwords(clause: str) -> Iterator[tuple[int, int]]:
    for length in _LOANWORD_LENGTHS:
        for run in _RUN.finditer(clause):
            starts = range(run.start(), run.end() - length + 1)
            yield from ((at, at + length) for at in starts if is_loanword(clause[at : at + length]))


def _is_meant(clause: str) -> bool:
    written, meant = TrialAnalysis("", clause, ""), TrialAnalysis("", _plainest(clause), "")
    words = meant.own_words
    if not all(word.is_known and "記号" not in word.tag for word in words) or written.norms == meant.norms:
        return False
    has_grammar = len(words) > 1 and any(word.tag.startswith((*_INFLECTING, "助動詞")) for word in words)
    if not has_grammar or words[-1].tag.startswith(("名詞", "接尾辞", "接頭辞")):
        return False
    has_ending = any(word.norm in _PLAIN_ENDINGS for word in words) and bool(_ENDING_SPELT_OUT.search(clause))
    if not has_ending and _FOREIGN_NAME.fullmatch(clause):
        return False
    if all(
        word.end - word.start < 3 or readings_of(clause[word.start : word.end]) for word in written.own_words
    ):
        return meant.cost < written.cost - _MARGIN
    # Sudachi charges about the same for an unknown word of any length, so that cost tells little.
    is_sentence = has_ending or any(word.tag.startswith(_CASE_PARTICLES) for word in words)
    if not is_sentence and len(words) < 3:
        return False
    return meant.cost < (_SENTENCE_COST if is_sentence else _PHRASE_COST) * len(clause)


def _in_hiragana(match: re.Match[str]) -> list[str]:
    return [] if _is_long_loanword(match[0]) else [hiragana(match[0])]


def _is_okurigana(written: TrialAnalysis, meant: TrialAnalysis) -> bool:
    return meant.joins(*_INFLECTING) and all(
        word.tag.startswith((*_INFLECTING, "助")) for word in meant.own_words
    )


def _is_unknown_adjective(written: TrialAnalysis, meant: TrialAnalysis) -> bool:
    [word, *others] = meant.own_words
    is_broken = not written.word_at(0).tag.startswith(("形容詞", "名詞-固有名詞"))
    return is_broken and not others and word.tag.startswith("形容詞")


def _is_stem(written: TrialAnalysis, meant: TrialAnalysis) -> bool:
    word = meant.word_at(0)
    return (
        word.tag.startswith(_INFLECTING) and word.end > meant.length and word.norm != written.word_at(0).norm
    )


_NEXT = f"[{KATAKANA}ー]"
KATAKANA_RULES = (
    # 寒イ, 言ッた
    Rule(
        re.compile(f"[{KATAKANA}](?<=[{KANJI}].){_NEXT}{{0,2}}(?!{_NEXT})"),
        _in_hiragana,
        _MARGIN,
        _is_okurigana,
    ),
    # ムズカシイ
    Rule(
        re.compile(f"[{KATAKANA}](?<!{_NEXT}.){_NEXT}{{1,6}}イ(?!{_NEXT})"),
        _in_hiragana,
        0,
        _is_unknown_adjective,
    ),
    # ナメる, ダルい
    Rule(
        re.compile(f"[{KATAKANA}](?<!{_NEXT}.){_NEXT}{{0,3}}(?=[いるれろらり]|っ[たち])"),
        _in_hiragana,
        _MARGIN,
        _is_stem,
    ),
)
