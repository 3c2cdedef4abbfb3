"""The scripts of Japanese, and the rows and columns of the kana table."""

import unicodedata

# For use inside the brackets of a regular expression.
KANJI = "々〆\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HIRAGANA = "ぁ-ゖ"
KATAKANA = "ァ-ヺ"
JAPANESE = KANJI + HIRAGANA + KATAKANA + "ー"

COLUMNS = {
    "あ": "あかがさざただなはばぱまやらわゃぁ",
    "い": "いきぎしじちぢにひびぴみいりいいぃ",
    "う": "うくぐすずつづぬふぶぷむゆるうゅぅ",
    "え": "えけげせぜてでねへべぺめえれええぇ",
    "お": "おこごそぞとどのほぼぽもよろおょぉ",
}
"""The kana that end in each vowel. The same position has the same consonant."""

_VOWELS = {kana: vowel for vowel, column in COLUMNS.items() for kana in column}
_VOICING_MARK = "\u3099"
_HALF_VOICING_MARK = "\u309a"


def vowel_of(kana: str) -> str:
    """The vowel of a hiragana, or nothing for any other character."""
    return _VOWELS.get(kana, "")


def with_vowel(kana: str, vowel: str) -> str:
    """The hiragana with the same consonant and another vowel: け with あ gives か."""
    return COLUMNS[vowel][COLUMNS[vowel_of(kana)].index(kana)]


def unvoiced(word: str) -> str:
    """The word without a voicing mark on its first kana: がわ gives かわ, and ぽん gives ほん."""
    return unicodedata.normalize("NFD", word[:1])[:1] + word[1:]


def voiced(word: str) -> str:
    """The word with its first kana voiced, if it can be: かわ gives がわ."""
    return _marked(word, _VOICING_MARK)


def half_voiced(word: str) -> str:
    """The word with p for a first h: ほん gives ぽん."""
    return _marked(word, _HALF_VOICING_MARK)


def _marked(word: str, mark: str) -> str:
    first = unicodedata.normalize("NFC", unvoiced(word[:1]) + mark)
    return first + word[1:] if word and len(first) == 1 and first not in "ゔヴ" else word


def compound_forms(reading: str) -> set[str]:
    """How a reading may sound inside a compound: voiced at its start, or cut short at its end."""
    forms = {reading, voiced(reading), half_voiced(reading)}
    if len(reading) > 1 and reading[-1] in "つちくきう":
        forms |= {form[:-1] + "っ" for form in forms}
    return forms
