"""Spellings that imitate speech: stretched vowels, doubled consonants, casual and Kansai forms."""

import re
from collections.abc import Iterator

from ..kana import HIRAGANA, KANJI, vowel_of, with_vowel
from .trials import Rule, TrialAnalysis

_STRETCH = "ー〜～~"
_SMALL_VOWELS = "ぁぃぅぇぉ"
_FULL_SIZE = str.maketrans(_SMALL_VOWELS, "あいうえお")
_LENGTHENED_BY = {"あ": "あ", "い": "い", "う": "う", "え": "いえ", "お": "うお"}
_E_COLUMN = "けげせぜてでねべぺめれ"
_I_COLUMN = "きじちびみり"


def _changes_words(written: TrialAnalysis, meant: TrialAnalysis) -> bool:
    """Where Sudachi finds the same words either way, as in ですねー, there is nothing to repair."""
    word = meant.word_at(meant.length - 1)
    if not word.is_known or word.tag.startswith(("名詞-固有名詞", "補助記号", "記号")):
        return False
    # Almost any two kana are some interjection, and almost any long vowel is some ending.
    is_accident = word.end - word.start < 3 and word.tag.startswith(
        ("感動詞", "助") if meant.length else "感動詞"
    )
    return not is_accident and word.start < 0 and written.norms != meant.norms


def _unstretched(match: re.Match[str]) -> Iterator[str]:
    yield ""
    yield from _LENGTHENED_BY.get(vowel_of(match.string[match.start() - 1]), "")
    if match[0][0] in _SMALL_VOWELS:
        yield match[0][0].translate(_FULL_SIZE)


def _uncontracted(match: re.Match[str]) -> Iterator[str]:
    """An adjective's ai and oi become a long e in casual speech, and its ui a long i."""
    kana = match[0][0]
    return (with_vowel(kana, vowel) + "い" for vowel in ("あお" if kana in _E_COLUMN else "う"))


def _makes_adjective(written: TrialAnalysis, meant: TrialAnalysis) -> bool:
    word = meant.word_at(-1)
    return word.tag.startswith("形容詞") and word.end > 0 and written.word_at(0).norm != word.norm


def _makes_one_word(written: TrialAnalysis, meant: TrialAnalysis) -> bool:
    return (
        meant.joins("形容詞", "形状詞", "副詞", "名詞-普通名詞-副詞可能")
        and written.word_at(0).norm != meant.word_at(0).norm
    )


def _follows_noun(written: TrialAnalysis, meant: TrialAnalysis) -> bool:
    return meant.word_at(-1).tag.startswith("名詞-普通名詞") and meant.word_at(0).tag.startswith("助詞")


def _is_before_predicate(written: TrialAnalysis, meant: TrialAnalysis) -> bool:
    return _follows_noun(written, meant) and meant.word_at(1).tag.startswith(("動詞", "形容詞"))


def _follows_verb(written: TrialAnalysis, meant: TrialAnalysis) -> bool:
    return meant.word_at(-1).tag.startswith("動詞") and written.word_at(-1).norm != meant.word_at(-1).norm


SPEECH_RULES = (
    # Kansai speech lengthens a noun of one syllable in place of its particle: 気ぃつけて, 目ぇ覚めた.
    Rule(
        re.compile(f"[{_SMALL_VOWELS}](?<=[{KANJI}].)(?=[{KANJI}{HIRAGANA}])"),
        lambda match: "をが",
        margin=0,
        fits=lambda written, meant: (
            _is_before_predicate(written, meant) and not written.joins("形容詞", "動詞")
        ),
    ),
    # The Kansai negatives of 来る, する, 見る and others with a stem of one syllable: 来えへん, 見いひん.
    Rule(
        re.compile("[えいおやーぇぃ](?<=[来見出寝居着しこき].)[へひ]ん(?:かっ)?"),
        lambda match: ["なかっ" if match[0].endswith("かっ") else "ない"],
        margin=3000,
        fits=lambda written, meant: meant.word_at(-1).tag.startswith("動詞"),
    ),
    Rule(
        re.compile("け[えーぇ]へん"),
        lambda match: ["こない"],
        margin=3000,
        fits=lambda written, meant: meant.word_at(0).norm == "来る",
    ),
    # The western とう for ている: 好いとう, 知っとう.
    Rule(re.compile(f"とう(?<=[{KANJI}][いっ]とう)"), lambda match: ["てる"], 3000, _follows_verb),
    # すごーい, だめぇぇ, ありがとー, かわいいいい
    Rule(
        re.compile(
            f"[{_STRETCH}{_SMALL_VOWELS}](?:(?<=[{HIRAGANA}].)|(?<=[{KANJI}].)(?=[{_STRETCH}]{{0,9}}[いくっ]))"
            f"[{_STRETCH}{_SMALL_VOWELS}]*"
        ),
        _unstretched,
        margin=4000,
        fits=_changes_words,
    ),
    Rule(
        re.compile(r"([あうえお])\1{2,}|いいい(?:い+|(?!\w))"),
        lambda match: ["", match[0][:1], match[0][:2]],
        3000,
        _changes_words,
    ),
    # やべぇ, ねみー, うぜえ
    Rule(
        re.compile(f"[{_E_COLUMN}][えぇ{_STRETCH}]+|[{_I_COLUMN}][ぃ{_STRETCH}]+"),
        _uncontracted,
        margin=6000,
        fits=_makes_adjective,
    ),
    # たっかい, さっっむい, ぜっっったい
    Rule(
        re.compile(f"っ(?<=[{HIRAGANA}]っ)(?:っ+|(?=[な-もや-ろわがぎぐげござ-ぞだでどば]|[か-そ]し?い))"),
        lambda match: ["", "っ"] if len(match[0]) > 1 else [""],
        margin=5000,
        fits=_makes_one_word,
    ),
    # An exclamation drops an adjective's ending: さむっ！
    Rule(re.compile(f"っ(?<=[{HIRAGANA}]{{2}}っ)(?!\\w)"), lambda match: "い", 5000, _makes_adjective),
    # After a determiner, 光って is a noun with the casual topic marker, which Sudachi takes for a verb.
    Rule(
        re.compile(f"って(?<=[こそあ]の[{KANJI}]って)(?![いるたおくきしみもは来行]|ない)"),
        lambda match: ["は"],
        margin=-5000,
        fits=lambda written, meant: written.joins("動詞") and _follows_noun(written, meant),
    ),
)
