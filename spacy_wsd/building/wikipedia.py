"""Reading Kyoto University's annotated Wikipedia articles, which give words, readings and names."""

import re
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from .sources import Files

type ArticleSplit = Literal["train", "tuning", "report"]

_SPLIT_OF_TENTH: dict[int, ArticleSplit] = {3: "report", 4: "tuning"}
_NO_WORD = re.compile(r"# S-ID:|[*+] -?\d+[DPIA]")  # a sentence's header, a bunsetsu or a phrase
_NAME_PART = re.compile(r"<NE:(\w+):(head|middle|tail|single)>")


class AnnotatedWord(NamedTuple):
    start: int
    end: int
    readings: tuple[str, ...]
    """How its characters are read, in hiragana. A few words, such as 日本, have several right readings."""
    lemma: str
    pos: str
    sub_pos: str
    """In the JUMAN tag set, like ``pos``. It is empty where the part of speech is not divided."""

    @property
    def reading(self) -> str:
        return self.readings[0]


class NamedEntity(NamedTuple):
    start: int
    end: int
    type: str
    """PERSON, LOCATION, ORGANIZATION, ARTIFACT, DATE, TIME, MONEY or PERCENT; OPTIONAL if it is unclear."""


class AnnotatedSentence(NamedTuple):
    article: str
    """The stem of its file's name."""
    text: str
    words: list[AnnotatedWord]
    entities: list[NamedEntity]

    @property
    def split(self) -> ArticleSplit:
        """Nothing may learn from the ``report`` articles, and only settings are chosen on ``tuning``."""
        return _SPLIT_OF_TENTH.get(zlib.crc32(self.article.encode()) % 10, "train")


def annotated_sentences(files: Files, split: ArticleSplit | None = None) -> Iterator[AnnotatedSentence]:
    """The sentences of the source ``wikipedia-annotated``: all of them, or those of one split.

    The corpus takes what stood in brackets out of its sentence, and gives it as a sentence of its own.
    """
    for path, content in files.items():
        for block in content.decode().split("\nEOS\n"):
            sentence = _sentence(PurePosixPath(path).stem, block)
            if sentence.words and split in (None, sentence.split):
                yield sentence


def _sentence(article: str, block: str) -> AnnotatedSentence:
    text, name_start = "", 0
    words, entities = [], []
    for line in block.split("\n"):
        if not line or _NO_WORD.match(line):
            continue
        surface, reading, lemma, pos, _, sub_pos, *_ = line.split(" ")
        start, text = len(text), text + surface
        readings = (reading,) if "/" in surface else tuple(reading.split("/"))
        words.append(AnnotatedWord(start, len(text), readings, lemma, pos, sub_pos.strip("*")))
        if part := _NAME_PART.search(line):
            name_type, place = part.groups()
            if place in ("head", "single"):
                name_start = start
            if place in ("tail", "single"):
                entities.append(NamedEntity(name_start, len(text), name_type))
    return AnnotatedSentence(article, text, words, entities)
