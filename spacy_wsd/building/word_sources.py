"""All that the assets hold about one word, for a contributor who wants to check or change it."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..formats.marker import mark
from ..parsing.sudachi import normalised
from .labelled import genre_sentences, label_rows
from .lexicon_files import LexiconSense, file_stem, read_lexicon


class ShownLabel(NamedTuple):
    origin: str
    senses: str
    sentence: str


def lexicon_entry(word: str, assets: Path) -> list[LexiconSense]:
    """The senses under the word as it is written, or else under its normalised form."""
    for heading in (word, normalised(word)) if word.strip() else ():
        path = assets / "lexicon" / f"{file_stem(heading)}.txt"
        if path.exists() and (senses := [sense for sense in read_lexicon(path) if sense.word == heading]):
            return senses
    raise InputError(f"{assets / 'lexicon'} has no word {word!r}. Give its dictionary form, such as 掛ける.")


def word_labels(heading: str, assets: Path, corpus: Path) -> Iterator[ShownLabel]:
    path = assets / "labels" / f"{file_stem(heading)}.tsv"
    rows = enumerate(label_rows(path), 2) if path.exists() else ()
    own = [(line, row) for line, row in rows if row["word"] == heading]
    sentences = genre_sentences(corpus) if own else {}
    for line, row in own:
        text = sentences.get(row["sentence"])
        shown = mark(text, int(row["start"]), int(row["end"])) if text else f"(not in {corpus})"
        yield ShownLabel(f"{path.name}:{line}", row["senses"], shown)
