"""Characters that stand for others, whatever the word: radicals, half-width kana, iteration marks."""

import re
import unicodedata
from collections.abc import Iterator

from ..kana import HIRAGANA, JAPANESE, KANJI, KATAKANA, unvoiced, voiced
from ..sudachi import readings_of
from .edits import Edit
from .trials import TrialAnalysis, trial_at

_KANJI_SELECTORS = "\ufe00-\ufe02\U000e0100-\U000e01ef"
_SELECTORS = _KANJI_SELECTORS + "\ufe03-\ufe0f"
_INVISIBLE = "\xad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff"
_VOICING_MARKS = "\u3099-\u309c"
_LOOKALIKES = "\u2e80-\u2fd5\uf900-\ufaff\U0002f800-\U0002fa1f〻"
_HALF_WIDTH = "ｦ-ﾟ"
_ANY_ODD = re.compile(f"[{_SELECTORS}{_INVISIBLE}{_VOICING_MARKS}{_LOOKALIKES}{_HALF_WIDTH}\u0300-\u036f]")
# The selectors and joiners inside emoji, and the marks in faces such as (ﾟдﾟ), are left alone.
_ODD = re.compile(
    f"(?P<selector>(?<=[{KANJI}{_LOOKALIKES}])[{_SELECTORS}]+)"
    f"|(?P<invisible>(?<=[\\w{_LOOKALIKES}{_KANJI_SELECTORS}{_VOICING_MARKS}])[{_INVISIBLE}]+"
    f"|(?<![{_INVISIBLE}])[{_INVISIBLE}]+(?=[\\w{_LOOKALIKES}]))"
    f"|[{HIRAGANA}{KATAKANA}ゝヽｦ-ﾝ][{_VOICING_MARKS}ﾞﾟ]|[A-Za-z][\u0300-\u036f]|[ｦ-ﾝ{_LOOKALIKES}]"
)
# Unicode gives these no equivalent, or one that Japanese does not use.
_SIMPLE_FORMS = str.maketrans(
    "⺟⺠⻁⻄⻑⻘⻝⻣⻤⻨⻩⻫⻭⻯⻲⻆⻉⻢⻥⻦⺒⺓⺮⺼⻊⼾⾭⿊⿈〻゛゜",
    "母民虎西長青食骨鬼麦黄斉歯竜亀角貝馬魚鳥巳幺竹月足戸青黒黄々\u3099\u309a",
)
_REPEAT = re.compile("[ゝゞヽヾ]+|[〱〲]|[〳〴]〵|／[″゛]?＼")
_REPEATABLE = re.compile(f"[{JAPANESE}]*$")
_REPEATED_LENGTHS = 2, 3, 4


def plain_characters(text: str) -> Iterator[Edit]:
    """Put ordinary characters for radicals, compatibility kanji, half-width kana and separate marks."""
    for match in _ODD.finditer(text) if _ANY_ODD.search(text) else ():
        if match.lastgroup:
            yield Edit(*match.span(), "", joins_previous=match.lastgroup == "selector")
        # A mark that makes no character with its kana, as in あ゛, is dropped.
        elif (plain := unicodedata.normalize("NFKC", match[0].translate(_SIMPLE_FORMS))[0]) != match[0]:
            yield Edit(*match.span(), plain)


def written_out_repeats(text: str) -> Iterator[Edit]:
    """Write out the iteration marks of こゝろ and いろ〳〵. Names such as いすゞ keep theirs."""
    for match in _REPEAT.finditer(text):
        start, end = match.span()
        before = _REPEATABLE.findall(text, max(0, start - max(_REPEATED_LENGTHS)), start)[0]
        if not before:
            continue
        if match[0][0] not in "ゝゞヽヾ":
            yield Edit(start, end, _repeated_part(before, is_voiced=any(c in match[0] for c in "〲〴″゛")))
        elif re.match(f"[{HIRAGANA}{KATAKANA}]", kana := before[-1]) and not _is_in_name(text, start):
            yield Edit(start, end, "".join((voiced if c in "ゞヾ" else unvoiced)(kana) for c in match[0]))


def _repeated_part(before: str, *, is_voiced: bool) -> str:
    """The long mark does not show how much it repeats: whatever makes a word, or else reads best."""
    stems = [before[-length:] for length in _REPEATED_LENGTHS]
    repeats = {stem: voiced(stem) if is_voiced else stem for stem in stems}
    words = [repeat for stem, repeat in repeats.items() if readings_of(stem + repeat)]
    return (
        words[0]
        if words
        else min(repeats.values(), key=lambda repeat: TrialAnalysis(before, repeat, "").cost)
    )


def _is_in_name(text: str, at: int) -> bool:
    word = trial_at(text, at, at + 1).word_at(0)
    return word.is_name and "ゝ" not in text[at]
