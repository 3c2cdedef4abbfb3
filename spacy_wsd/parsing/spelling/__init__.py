"""The spelling step: from text as it is written to text that Sudachi reads well, and back."""

from collections.abc import Iterable

from ...records import Ruby
from .characters import plain_characters, written_out_repeats
from .edits import Respelled
from .furigana import without_furigana
from .katakana import KATAKANA_RULES, hiragana_clauses
from .old_kana import modern_kana
from .old_kanji import modern_kanji
from .speech import SPEECH_RULES
from .wrapping import unwrapped, with_whole_words

__all__ = ["Respelled", "respell", "with_whole_words"]

# Each step reads what the earlier ones have repaired.
_WORD_STEPS = (
    unwrapped,
    modern_kanji,
    written_out_repeats,
    hiragana_clauses,
    modern_kana,
    *(rule.edits for rule in (*KATAKANA_RULES, *SPEECH_RULES)),
)


def respell(text: str, ruby: Iterable[Ruby] = ()) -> Respelled:
    """The text to parse in place of ``text``. Ordinary text comes back as it is."""
    spelling = Respelled.unchanged(text, ruby)
    spelling = without_furigana(spelling.edited(plain_characters(text)))
    for step in _WORD_STEPS:
        if edits := list(step(spelling.text)):
            spelling = spelling.edited(edits)
    return spelling
