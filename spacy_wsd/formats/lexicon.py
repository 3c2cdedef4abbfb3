"""The sense lexicon in ``assets/lexicon``, whose README gives the format."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..records import Record
from .streams import read_lines

_SENSE = re.compile(r"(\d+\.\d+|literal) (\d+(?:\.\d+)?) (\S.*)")
_SENTENCE = re.compile(r"  ([^\[\]]*)\[([^\[\]]+)\]([^\[\]]*)")


class LexiconSense(NamedTuple):
    word: str
    id: str
    share: float
    """Of the word's uses, from 0 to 1."""
    paraphrase: str
    examples: list[Record]
    origin: str


def sense_id(short: str) -> str:
    return f"jmdict:{short}" if short[0].isdigit() else short


def read_lexicon(source: Path) -> Iterator[LexiconSense]:
    """From the folder, or one of its files."""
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
            senses.append(LexiconSense(word, sense_id(sense[1]), float(sense[2]) / 100, sense[3], [], origin))
        elif senses and senses[-1].word == word and (sentence := _SENTENCE.fullmatch(line)):
            text, start = "".join(sentence.groups()), len(sentence[1])
            record = Record(text, start, start + len(sentence[2]), word, (senses[-1].id,), origin=origin)
            senses[-1].examples.append(record)
        elif line:
            raise InputError(
                f"{path}:{number}: expected `# word`, then `id share paraphrase`, then sentences that are "
                "indented by two spaces and have one [mark]."
            )
    return senses
