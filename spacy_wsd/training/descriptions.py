"""The words with which an inventory describes a sense."""

from collections.abc import Iterable

from ..parsing.sudachi import morphemes
from ..parsing.tokens import Kind, kind_of


def cue_words(texts: Iterable[str]) -> list[str]:
    """The normalised content words, without the likes of こと and する."""
    tagged = ((word, "-".join(word.part_of_speech())) for word in morphemes("\n".join(texts)))
    norms = (word.normalized_form() for word, tag in tagged if kind_of(tag) >= Kind.NAME)
    return [norm for norm in norms if norm not in _EMPTY]


_EMPTY = {"こと", "事", "物", "もの", "為る", "有る", "居る", "成る", "無い", "様", "為", "其の", "言う"}
