"""The kana spelling of before 1946: 思ふ, なつた, ゐる, やうに, でせう."""

import re
from collections.abc import Iterator

from ..kana import HIRAGANA, KANJI, vowel_of, with_vowel
from .edits import Edit
from .trials import Rule, TrialAnalysis

_A_COLUMN = "あかがさざただなはばぱまやらわ"
_PALATAL = "きぎしじちぢにひびみり"
_ONE_FOR_ONE = dict(zip("はひふへほゐゑをぢづつやゆよ", "わいうえおいえおじずっゃゅょ", strict=True))
_CLEAR_GAIN = 2500
_SENTENCE = re.compile(r"[^。！？\n]+")


def _options(match: re.Match[str]) -> Iterator[str]:
    old = match[0]
    if old in ("くわ", "ぐわ"):
        yield with_vowel(old[0], "あ")
        return
    if old[-1] in "うふ" and len(old) > 1:  # a long vowel
        first = old[-2]
        if len(old) == 3:
            yield old[0] + ("ゅう" if first == "ゆ" else "ょう")
        elif vowel_of(first) == "あ":
            yield with_vowel(first, "お") + "う"
        else:
            yield with_vowel(first, "い") + ("ょう" if vowel_of(first) == "え" else "ゅう")
    plain = [_ONE_FOR_ONE.get(kana, kana) for kana in old]
    yield from sorted({"".join(plain), old[:-1] + plain[-1], old[0] + "".join(plain[1:])} - {old})
    if old == "はう":
        yield "おう"


def _fits(written: TrialAnalysis, modern: TrialAnalysis) -> bool:
    """The new kana must be inside words, so that a particle such as は or へ is never rewritten as one."""
    words = modern.own_words
    return all(word.is_known and not word.tag.startswith(("感動詞", "名詞-固有名詞")) for word in words) and (
        words[-1].end - words[-1].start > 1 or words[-1].norm == "居る"
    )


def _fits_old_text(written: TrialAnalysis, modern: TrialAnalysis) -> bool:
    """One kana must make a clear difference to give other words, since it may be a particle."""
    is_clear = written.length > 1 or written.norms == modern.norms or modern.cost < written.cost - _CLEAR_GAIN
    return is_clear and _fits(written, modern)


def _mends_word(written: TrialAnalysis, modern: TrialAnalysis) -> bool:
    return _fits(written, modern) and modern.joins() and written.norms != modern.norms


# What is rare in modern text. One of these must be confirmed before the rest of a sentence is touched.
_SIGNS = Rule(
    re.compile(
        f"[ゐゑ]|つ(?=[たて])|[やさせ]う|らう(?<=[だあか]らう)|けふ|ふ(?<=[{KANJI}いまがらもろ]ふ)|ひ(?<=[{KANJI}]ひ)"
        f"|へ(?<=[{KANJI}]へ)(?=[るたてば]|ない|ま[すし])|は(?<=[{KANJI}]は)(?=[れぬ]|ず[^れ])|よつ(?=と)"
    ),
    _options,
    margin=3500,
    fits=_fits,
)
# What is common in modern text too, and so must make a greater difference: きつと, ぢやない, もらひます.
_WEAK_SIGNS = Rule(
    re.compile(
        "つ(?<=[きずどふほもやあかはわ]つ)(?=[とちこきさしぱぽ])|や(?<=[ちじぢ]や)|[ひは](?<=[らなまが].)(?=ま[すし]|れ[たてる])"
    ),
    _options,
    margin=7000,
    fits=_mends_word,
)
_IN_OLD_TEXT = Rule(
    re.compile(
        f"[{_PALATAL}][やゆよ][うふ]|[{_A_COLUMN}けげせぜてでねへべめれきしちり][うふ]|[くぐ]わ|[ゐゑをぢづ]"
        f"|(?<=[{_PALATAL}])[やゆよ]つ?|(?<=[{KANJI}{HIRAGANA}])(?:[はひふへほ]つ?|つ(?=[か-とぱ-ぽ]))"
    ),
    _options,
    margin=-500,
    fits=_fits_old_text,
)


def modern_kana(text: str) -> Iterator[Edit]:
    """Modernise each sentence that shows a sure sign of the old spelling."""
    signs = [rule for rule in (_SIGNS, _WEAK_SIGNS) if rule.pattern.search(text)]
    for sentence in _SENTENCE.finditer(text) if signs else ():
        if any(any(rule.edits(sentence[0])) for rule in signs):
            at = sentence.start()
            for edit in _IN_OLD_TEXT.edits(sentence[0]):
                yield edit._replace(start=edit.start + at, end=edit.end + at)
