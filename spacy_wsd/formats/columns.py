"""What people call the columns of a table."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

# Names are spelled as `plain_name` gives them, the likeliest first. Errors suggest the first two.
DEFINITE_NAMES = {
    "text": "text 文 sentence 例文 用例 文章 本文 テキスト 用例文 原文 センテンス 文脈 examplesentence "
    "sentences texts",
    "lemma": "lemma 単語 term word 対象語 用語 見出し語 語 対象単語 多義語 targetword headword 語彙素",
    "sense": "sense 語義 senseid 語義id senselabel 語義ラベル 語義番号 wordsense 正解 gold",
    "gloss": "gloss 語釈 語義説明 語義の説明 語釈文",
    "start": "startoffset 開始位置 startchar",
    "end": "endoffset 終了位置 endchar",
    "genre": "genre ジャンル",
    "id": "id 番号",
}
# Ordinary tables use these names for other things too, so they count only where the table bears them out.
LOOSE_NAMES = {
    "text": "example context utterance 発話 発言 content 内容 comment コメント review レビュー 口コミ "
    "message メッセージ 自由記述 自由回答 回答",
    "lemma": "target keyword キーワード 語句 見出し ターゲット 言葉",
    "sense": "label ラベル 意味 meaning tag タグ answer class category 分類",
    "gloss": "definition 定義 説明 description 意味 meaning",
    "start": "start 開始 begin 始点",
    "end": "end 終了 終点",
    "genre": "分野 domain",
    "id": "no",
}
COLUMN_NAMES = {field: f"{names} {LOOSE_NAMES[field]}" for field, names in DEFINITE_NAMES.items()}

_DECORATION = re.compile(r"\(.*?\)|[\W_]")
_LONGEST_NAME = 100
_SHOWN_COLUMNS, _SHOWN_CHARACTERS = 12, 60


def find_columns(header: Sequence[Any], known: Mapping[str, str] = COLUMN_NAMES) -> dict[str, int]:
    """The position of each field that the header names, in any case and width."""
    names = [plain_name(cell) for cell in header]
    found: dict[str, int] = {}
    for field, synonyms in known.items():
        positions = (names.index(name) for name in synonyms.split() if name in names)
        position = next((position for position in positions if position not in found.values()), None)
        if position is not None:
            found[field] = position
    return found


def is_name_of(field: str, title: Any, known: Mapping[str, str] = COLUMN_NAMES) -> bool:
    return plain_name(title) in known[field].split()


def plain_name(title: Any) -> str:
    """A column's title without case, width, punctuation or a remark in parentheses."""
    return _DECORATION.sub("", unicodedata.normalize("NFKC", str(title)[:_LONGEST_NAME]).casefold())


def listed_titles(header: Iterable[Any]) -> str:
    """The first few titles of a header, for a message."""
    titles = [repr(str(cell)[:_SHOWN_CHARACTERS]) for cell in header if cell]
    return ", ".join(titles[:_SHOWN_COLUMNS]) + ", ..." * (len(titles) > _SHOWN_COLUMNS)


def missing_column(field: str, header: Iterable[Any]) -> str:
    titles = listed_titles(header)
    english, japanese = COLUMN_NAMES[field].split()[:2]
    return (
        f"found no {field} column{titles and f' among {titles}'}. "
        f"Give the table a header row, and call that column {english} or {japanese}"
        f"{', or name it with --column' * (field == 'text')}."
    )
