"""What people call the columns of a table."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

# Each field's names, likeliest first, as `_plain` spells them. Errors suggest the first two.
COLUMN_NAMES = {
    "text": "text 文 sentence 例文 用例 文章 本文 テキスト 用例文 原文 センテンス 文脈 example context "
    "examplesentence sentences texts utterance 発話 発言 content 内容 comment コメント "
    "review レビュー 口コミ message メッセージ 自由記述 自由回答 回答",
    "lemma": "lemma 単語 term word 対象語 用語 見出し語 語 対象単語 多義語 target targetword headword "
    "keyword キーワード 語句 語彙素 見出し ターゲット 言葉",
    "sense": "sense 語義 senseid 語義id senselabel 語義ラベル 語義番号 wordsense label ラベル 正解 gold "
    "意味 meaning tag タグ answer class category 分類",
    "gloss": "gloss 語釈 語義説明 語義の説明 語釈文 definition 定義 説明 description 意味 meaning",
    "start": "start 開始 開始位置 begin startoffset startchar 始点",
    "end": "end 終了 終了位置 endoffset endchar 終点",
    "genre": "genre ジャンル 分野 domain",
    "id": "id 番号 no",
}

_DECORATION = re.compile(r"\(.*?\)|[\W_]")
_LONGEST_NAME = 100
_SHOWN_COLUMNS, _SHOWN_CHARACTERS = 8, 20


def find_columns(header: Sequence[Any], known: Mapping[str, str] = COLUMN_NAMES) -> dict[str, int]:
    """The position of each field that the header names, in any case and width."""
    names = [_plain(cell) for cell in header]
    found: dict[str, int] = {}
    for field, synonyms in known.items():
        positions = (names.index(name) for name in synonyms.split() if name in names)
        position = next((position for position in positions if position not in found.values()), None)
        if position is not None:
            found[field] = position
    return found


def header_score(row: Sequence[Any]) -> int:
    """How many fields the row names, or 0 if the text is not one of them."""
    found = find_columns(row)
    return len(found) if "text" in found else 0


def missing_column(field: str, header: Iterable[Any]) -> str:
    found = [repr(str(cell)[:_SHOWN_CHARACTERS]) for cell in header if cell]
    shown = ", ".join(found[:_SHOWN_COLUMNS]) + ", ..." * (len(found) > _SHOWN_COLUMNS)
    english, japanese = COLUMN_NAMES[field].split()[:2]
    return (
        f"found no {field} column{f' among {shown}' if found else ''}. "
        f"Give the table a header row, and call that column {english} or {japanese}."
    )


def _plain(cell: Any) -> str:
    return _DECORATION.sub("", unicodedata.normalize("NFKC", str(cell)[:_LONGEST_NAME]).casefold())
