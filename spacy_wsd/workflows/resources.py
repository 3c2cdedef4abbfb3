"""The user's own thesaurus and word vectors."""

from collections import defaultdict
from pathlib import Path

from ..cooccurrence.word2vec import read_vectors
from ..errors import InputError
from ..features.dense import WordVectors
from ..features.sudachi import normalised
from ..formats.delimited import read_delimited
from ..formats.streams import read_lines, suffix_of


def read_thesaurus(path: Path) -> dict[str, list[str]]:
    """A CSV or TSV of a word and a code in each row. A code's class is its part before any hyphen."""
    classes: dict[str, dict[str, None]] = defaultdict(dict)
    for row in read_delimited(read_lines(path), usual_separator="," if suffix_of(path) == ".csv" else "\t"):
        word, code, *_ = [*(value.strip() for value in row.values), "", ""]
        if row.error or (bool(word) != bool(code) and classes):  # above the first pair, it is a title
            raise InputError(f"{path}:{row.number}: {row.error or 'expected a word and a code'}.")
        if word and code:
            classes[normalised(word)][code.partition("-")[0]] = None
    if not classes:
        raise InputError(f"{path}: expected a word and a code in each row, separated by a tab or a comma.")
    return {word: list(codes) for word, codes in classes.items()}


def read_word_vectors(path: Path) -> WordVectors:
    return WordVectors(*read_vectors(path))
