"""The sense lexicon in ``assets/lexicon``, whose README gives the format."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..formats.streams import read_lines
from ..inventory.cues import split_cues
from ..model.term import LITERAL
from ..parsing.sudachi import analyse
from ..records import Record

_SENSE = re.compile(r"(\d+\.\d+|literal) (\d+(?:\.\d+)?) ([^|\s][^|]*?)(?: \| (\S.*))?")
_SENTENCE = re.compile(r"  ([^\[\]]*)\[([^\[\]]+)\]([^\[\]]*)")


class LexiconSense(NamedTuple):
    word: str
    id: str
    share: float
    """Of the word's uses, from 0 to 1."""
    paraphrase: str
    cues: tuple[str, ...]
    """Each with its case, if it has one, as in を:バター."""
    examples: list[Record]
    origin: str


def sense_id(short: str) -> str:
    return short if short == LITERAL else f"jmdict:{short}"


def file_stem(word: str) -> str:
    """The name of a word's files: the first kana of its reading, unvoiced and in Latin letters."""
    first = unicodedata.normalize("NFD", analyse(word)[0].reading or word)[0]
    name = unicodedata.name(first, "")
    return name.split()[-1].lower() if name.startswith("HIRAGANA LETTER") else "other"


def read_lexicon(source: Path) -> Iterator[LexiconSense]:
    """Read the folder, or one of its files."""
    for path in sorted(source.glob("*.txt")) if source.is_dir() else [source]:
        yield from _read_file(path)


def _read_file(path: Path) -> list[LexiconSense]:
    senses: list[LexiconSense] = []
    word = ""
    for number, line in enumerate(map(str.rstrip, read_lines(path)), 1):
        origin = f"{path.name}:{number}"
        if line.startswith("# "):
            word = line[2:]
        elif word and (sense := _SENSE.fullmatch(line)):
            id_, share, paraphrase, cues = sense.groups("")
            senses.append(
                LexiconSense(
                    word, sense_id(id_), float(share) / 100, paraphrase, split_cues(cues), [], origin
                )
            )
        elif senses and senses[-1].word == word and (sentence := _SENTENCE.fullmatch(line)):
            text, start = "".join(sentence.groups()), len(sentence[1])
            record = Record(text, start, start + len(sentence[2]), word, (senses[-1].id,), origin=origin)
            senses[-1].examples.append(record)
        elif line:
            raise InputError(
                f"{path}:{number}: expected `# word`, then `id share paraphrase | cues`, then sentences that "
                "are indented by two spaces and have one [mark]."
            )
    return senses
