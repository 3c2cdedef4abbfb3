"""Reading numbers aloud, and the sound changes between a number and its counter."""

import re
from typing import NamedTuple

from ..parsing.kana import half_voiced, unvoiced, voiced

_DIGITS = "れい", "いち", "に", "さん", "よん", "ご", "ろく", "なな", "はち", "きゅう"
_PLACES = (1000, "千", "せん"), (100, "百", "ひゃく"), (10, "十", "じゅう")
_MYRIADS = (10**12, "兆", "ちょう"), (10**8, "億", "おく"), (10**4, "万", "まん")
_NUMBER = re.compile(r"([0-9]{1,16})(?:\.([0-9]+))?")

_NATIVE = dict(enumerate(("ひと", "ふた", "みっ", "よっ", "いつ", "むっ", "なな", "やっ", "ここの"), 1))
_DAYS = {**_NATIVE, 2: "ふつ", 6: "むい", 7: "なの", 8: "よう", 10: "とお", 20: "はつ"}
# By a counter's first kanji and first kana, so that 時 stands for 時間 and 時半 too.
_OTHER_DIGITS = {
    "月が": {"よん": "し", "なな": "しち", "きゅう": "く"},
    "時じ": {"よん": "よ", "なな": "しち", "きゅう": "く"},
    "日に": {"なな": "しち", "きゅう": "く"},
    **{counter: {"よん": "よ"} for counter in ("人に", "年ね", "円え")},
}
# Chinese readings, loanwords and a few others. Most native counters, such as 柱, change nothing.
_JOINS_CLOSELY = re.compile("[ぁ-ん][ゃゅょ]?(?:[んいうくつきち]|$)|[ァ-ヶ]|はこ|かげつ|かこく|かしょ|かねん")
_VOICED_AFTER_N = "本匹杯百千階軒足"
_P_AFTER_YON = "分泊歩"
_CUT_BEFORE_K_OR_P = "いち", "はち", "じゅう", "ろく", "ひゃく", "びゃく", "ぴゃく"
_CUT_BEFORE_S_OR_T = "いち", "はち", "じゅう"


class Counted(NamedTuple):
    number: str
    counter: str


def number_reading(digits: str) -> str:
    """The reading of a number in ASCII digits, such as 1200 or 3.5. Anything else has none."""
    if not (match := _NUMBER.fullmatch(digits)):
        return ""
    whole = _integer_reading(int(match[1])) or _DIGITS[0]
    if not match[2]:
        return whole
    return "".join([*_joined(whole, "点", "てん"), *(_DIGITS[int(digit)] for digit in match[2])])


def _integer_reading(value: int) -> str:
    for place in (*_MYRIADS, *_PLACES):
        size, kanji, name = place
        if value >= size:
            count, rest = divmod(value, size)
            head = (
                name
                if count == 1 and place in _PLACES
                else "".join(_joined(_integer_reading(count), kanji, name))
            )
            return head + _integer_reading(rest)
    return _DIGITS[value] if value else ""


def counted(digits: str, counter: str, reading: str, *, is_date: bool = False) -> Counted:
    """How a number and its counter are read together: 3 and 本 give さん and ぼん.

    ``digits`` may also be 何 or 数. ``is_date`` tells the first of a month from one day.
    """
    value = int(digits) if _NUMBER.fullmatch(digits) and digits.isdigit() else 0
    number = number_reading(digits) or {"何": "なん", "数": "すう"}.get(digits, "")
    if counter == "つ" and value in _NATIVE:
        return Counted(_NATIVE[value], reading)
    if counter == "人":
        if value in (1, 2):
            return Counted(_NATIVE[value], "り")
        reading = "にん"
    if counter in ("日", "日間", "日目"):
        rest = {"日": "", "日間": "かん", "日目": "め"}[counter]
        if value == 1 and is_date:
            return Counted("つい", "たち" + rest)
        if value in _DAYS and value > 1:
            return Counted(_DAYS[value], "か" + rest)
        if value % 10 == 4:
            return Counted(number.removesuffix("よん") + "よっ", "か" + rest)
        return Counted(_joined(number, "日", "にち").number, "にち" + rest)
    if counter == "月" and value in range(1, 13):
        reading = "がつ"
    return _joined(number, counter, reading)


def _joined(number: str, counter: str, reading: str) -> Counted:
    for usual, other in _OTHER_DIGITS.get(counter[0] + reading[0], {}).items():
        if number.endswith(usual):
            return Counted(number.removesuffix(usual) + other, reading)
    if counter[0] in _VOICED_AFTER_N or (reading[0] in "ぱぴぷぺぽ" and counter[0] in _P_AFTER_YON):
        reading = unvoiced(reading)
    if not _JOINS_CLOSELY.match(reading):
        return Counted(number, reading)
    is_one_kanji = len(counter.rstrip("間目")) == 1
    has_h = is_one_kanji and reading[0] in "はひふへほ"
    if ((has_h or reading[0] in "かきくけこぱぴぷぺぽパ") and number.endswith(_CUT_BEFORE_K_OR_P)) or (
        reading[0] in "さしすせそたちつてとセト" and number.endswith(_CUT_BEFORE_S_OR_T)
    ):
        return Counted(number[:-1] + "っ", half_voiced(reading) if has_h else reading)
    if number.endswith("よん"):
        return Counted(number, half_voiced(reading) if counter[0] in _P_AFTER_YON and has_h else reading)
    if number.endswith("ん") and is_one_kanji and counter[0] in _VOICED_AFTER_N:
        return Counted(number, voiced(reading))
    if number.endswith("ん") and has_h:
        return Counted(number, half_voiced(reading))
    return Counted(number, reading)
