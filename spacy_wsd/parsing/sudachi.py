"""Sudachi by itself, for what needs no parse."""

from functools import cache, lru_cache
from threading import local
from typing import Any, NamedTuple

from sudachipy import Dictionary, SplitMode

from .chunks import analysable, split_text

_per_thread = local()  # a tokenizer cannot be shared between threads
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}


class Morpheme(NamedTuple):
    surface: str
    norm: str
    tag: str
    reading: str


@cache
def _dictionary() -> Any:
    return Dictionary()


def new_tokenizer() -> Any:
    """All of them share one dictionary, of which a long run reads about 150 MB."""
    return _dictionary().create(SplitMode.C)


def tokenize(text: str, mode: Any = SplitMode.C) -> Any:
    """Sudachi's own result for a text that is short and `analysable`."""
    if not hasattr(_per_thread, "tokenizer"):
        _per_thread.tokenizer = new_tokenizer()
    return _per_thread.tokenizer.tokenize(text, mode)


def morphemes(text: str, mode: Any = SplitMode.C) -> list[Any]:
    return [m for piece in split_text(analysable(text)) for m in tokenize(piece, mode)]


def tag_of(morpheme: Any) -> str:
    return "-".join(part for part in morpheme.part_of_speech()[:4] if part != "*")


@lru_cache(50_000)
def readings_of(spelling: str) -> tuple[str, ...]:
    """Every reading that the dictionary has for exactly these characters, in hiragana."""
    entries = _dictionary().lookup(analysable(spelling))
    return tuple(dict.fromkeys(hiragana(entry.reading_form()) for entry in entries))


@lru_cache(50_000)
def is_loanword(katakana: str) -> bool:
    """Whether the dictionary has it as a common noun whose usual spelling is in katakana."""
    return any(
        entry.part_of_speech()[1] == "普通名詞" and "ァ" <= entry.normalized_form()[0] <= "ヺ"
        for entry in _dictionary().lookup(katakana)
    )


def hiragana(text: str) -> str:
    return text.translate(_TO_HIRAGANA)


def normalised(text: str) -> str:
    """The normalised forms of the words, joined."""
    return "".join([morpheme.normalized_form() for morpheme in morphemes(text)])


@lru_cache(50_000)
def analyse(text: str, *, short_units: bool = False) -> tuple[Morpheme, ...]:
    """The words of a term or a short phrase."""
    return tuple(map(_plain, morphemes(text, SplitMode.A if short_units else SplitMode.C)))


def short_units(lemma: str, norm: str) -> list[Morpheme]:
    """The parts of one word. It stays whole if Sudachi, seeing it alone, takes it for another."""
    first, *more = morphemes(lemma)
    parts = () if more or first.normalized_form() != norm else first.split(SplitMode.A)
    return list(map(_plain, parts)) if len(parts) > 1 else [Morpheme(lemma, norm, "", "")]


def _plain(morpheme: Any) -> Morpheme:
    return Morpheme(
        morpheme.surface(), morpheme.normalized_form(), tag_of(morpheme), hiragana(morpheme.reading_form())
    )


@lru_cache(100_000)
def synonym_groups(word: str) -> tuple[str, ...]:
    return tuple(str(group) for m in morphemes(word)[-1:] for group in m.synonym_group_ids())
