"""Aozora Bunko's notation in plain text: ruby as 俯《うつむ》いて, ［＃notes］, a legend and a colophon."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from ..records import Record, Ruby

_RULE = re.compile(r"-{10,}\s*")
_LEGEND = re.compile(r"[【《［]?(テキスト中に現れる記号|表記)について")
_COLOPHON = re.compile(r"底本(・初出)?[：:]|［＃本文終わり］")
_CREDITS = re.compile(r"青空文庫|^入力[：:]")
_LAST_CREDIT = "ボランティアの皆さんです"
_TITLE_LINES, _LOOKAHEAD_LINES = 12, 100

_NOTE = re.compile(r"(※?)［＃([^［］]*)］")
_NOTE_DEPTH = 3
_JIS_CODE = re.compile(r"(?:水準|、)([12])-(\d{1,2})-(\d{1,2})")
_UNICODE_CODE = re.compile(r"U\+((?![Dd][89A-Fa-f]\w\w\b)[0-9A-Fa-f]{4,5})")
_MISSING_CHARACTER = "〓"
# A note may stand for one of the notation's own signs. Until the ruby is out, a noncharacter holds its place.
_SIGNS, _PLACEHOLDERS = "《》｜［］", "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4"
_HIDE_SIGNS, _SHOW_SIGNS = str.maketrans(_SIGNS, _PLACEHOLDERS), str.maketrans(_PLACEHOLDERS, _SIGNS)

_BRACKETS = re.compile("《([^《》]+)》")
_KANJI = "々〆〇ヶ〻〓㐀-鿿\uf900-\ufaff\U00020000-\U0003ffff\ufe00-\ufe0f\U000e0100-\U000e01ef"
_MARKED_BASE = re.compile(r"[｜|]([^｜|]+)\Z")
_KANJI_BASE = re.compile(rf"[{_KANJI}]+\Z")
_ONE_KANJI = re.compile(f"[{_KANJI}]")
_OTHER_BASE = re.compile(r"(?:[ァ-ヾ]+|[ぁ-ゞ]+|[A-Za-zÀ-ɏＡ-Ｚａ-ｚΑ-я0-9０-９'’.-]+|〔[^〔〕]+〕)\Z")
_LONGEST_BASE = 100
_HIRAGANA, _KANA = re.compile("[ぁ-ゞー／″＼]+"), re.compile("[ぁ-ゞァ-ヾ／″＼]+")
_KANA_FOR_A_KANJI = 6
# After these words, brackets hold a title, as in 小説《こころ》, unless they hold the word's own reading.
_BEFORE_TITLES = dict(
    pair.split(":")
    for pair in [
        "映画:えいが",
        "小説:しょうせつ",
        "作品:さくひん",
        "絵本:えほん",
        "絵画:かいが",
        "漫画:まんが",
        "番組:ばんぐみ",
        "雑誌:ざっし",
        "詩集:ししゅう",
        "歌集:かしゅう",
        "童謡:どうよう",
        "童話:どうわ",
        "楽曲:がっきょく",
        "新曲:しんきょく",
        "名曲:めいきょく",
        "歌劇:かげき",
        "新作:しんさく",
        "名作:めいさく",
        "代表作:だいひょうさく",
        "題名:だいめい",
        "商品:しょうひん",
        "特集:とくしゅう",
    ]
)


def without_aozora_notation(records: Iterable[Record]) -> Iterator[Record]:
    """The lines of a plain text without notes, legend and colophon, and with their ruby in ``Record.ruby``.

    Brackets that may be ordinary ones stay, until a legend or a note has shown the text to use the notation.
    """
    reader, lines = _Reader(), iter(records)
    ahead = list(islice(lines, _TITLE_LINES))[::-1]  # The next line is the last.
    reader.is_aozora = any(_LEGEND.match(record.text) for record in ahead)
    while record := ahead.pop() if ahead else next(lines, None):
        text = record.text
        if _RULE.fullmatch(text) or _COLOPHON.match(text):
            window = [*reversed(ahead), *islice(lines, _LOOKAHEAD_LINES - len(ahead))]
            length = _legend_length(window) if _RULE.fullmatch(text) else reader.colophon_length(window)
            ahead = window[length or 0 :][::-1]
            if length is not None:
                reader.is_aozora = True
                continue
        yield reader.read(record) if "《" in text or "［＃" in text else record


def _legend_length(following: list[Record]) -> int | None:
    """How many more lines the legend has, or None if the rule before them opens no legend."""
    if not any(_LEGEND.match(record.text) for record in following[:2]):
        return None
    return next((n for n, record in enumerate(following, 1) if _RULE.fullmatch(record.text)), None)


class _Reader:
    def __init__(self) -> None:
        self.is_aozora = False
        self._has_ruby = False

    def colophon_length(self, following: list[Record]) -> int | None:
        """How many more lines the colophon has, or None if they are ordinary text."""
        texts = [record.text for record in following]
        last = [n for n, text in enumerate(texts, 1) if _LAST_CREDIT in text]
        is_the_end = len(texts) < _LOOKAHEAD_LINES
        if last or (is_the_end and (self.is_aozora or any(map(_CREDITS.search, texts)))):
            return last[0] if last else len(texts)
        return None

    def read(self, record: Record) -> Record:
        source = record.text
        for _ in range(_NOTE_DEPTH):
            source, notes = _NOTE.subn(_noted_character, source)
            self.is_aozora |= bool(notes)
        pieces, ruby, length, done = [], [], 0, 0
        for match in _BRACKETS.finditer(source):
            before, done = source[done : match.start()], match.end()
            if base := self._base(before[-_LONGEST_BASE:], match[1]):
                characters = base[base.lastindex or 0]
                before = before.removesuffix(base[0]) + characters
                end = length + len(before)
                ruby.append(Ruby(end - len(characters), end, match[1].translate(_SHOW_SIGNS)))
                self._has_ruby = True
            else:
                before += match[0]
            pieces.append(before)
            length += len(before)
        text = "".join([*pieces, source[done:]]).translate(_SHOW_SIGNS)
        return replace(record, text=text, fields={**record.fields, "text": text}, ruby=tuple(ruby))

    def _base(self, before: str, reading: str) -> re.Match[str] | None:
        """The end of ``before`` that the brackets give the reading of, or None if they are ordinary ones."""
        marked, kanji = _MARKED_BASE.search(before), _KANJI_BASE.search(before)
        is_kana = bool(_KANA.fullmatch(reading))
        if marked and (is_kana or self.is_aozora):
            return marked
        if not kanji:
            other = _OTHER_BASE.search(before) if self.is_aozora else None
            return None if other and _HIRAGANA.fullmatch(other[0]) and not is_kana else other
        if self.is_aozora:
            return kanji if 2 * len(_ONE_KANJI.findall(reading)) < len(reading) else None
        is_title = any(
            before.endswith(word) and not reading.endswith(kana) for word, kana in _BEFORE_TITLES.items()
        )
        fits = len(kanji[0]) - 1 <= len(reading) <= _KANA_FOR_A_KANJI * len(kanji[0])
        is_reading = is_kana if self._has_ruby else _HIRAGANA.fullmatch(reading)
        return kanji if is_reading and fits and not is_title else None


def _noted_character(note: re.Match[str]) -> str:
    """The character that a note after ※ describes. Any other note gives nothing."""
    return described_character(note[2]).translate(_HIDE_SIGNS) if note[1] else ""


def described_character(description: str) -> str:
    """The character whose place in JIS X 0213 or Unicode the description gives, or else 〓."""
    if code := _UNICODE_CODE.search(description):
        return chr(int(code[1], 16))
    if code := _JIS_CODE.search(description):
        plane, row, cell = map(int, code.groups())
        with suppress(ValueError):
            return bytes([*[0x8F] * (plane == 2), row + 0xA0, cell + 0xA0]).decode("euc_jis_2004")
    return _MISSING_CHARACTER
