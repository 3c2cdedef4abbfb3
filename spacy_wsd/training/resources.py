"""The user's own thesaurus and word vectors."""

from collections import defaultdict
from pathlib import Path

from ..cooccurrence.word2vec import read_vectors
from ..features.dense import WordVectors
from ..formats.thesaurus import read_word_codes
from ..parsing.sudachi import normalised


def read_thesaurus(path: Path) -> dict[str, list[str]]:
    """Each normalised form's classes. A code's class is its part before any hyphen."""
    classes: dict[str, dict[str, None]] = defaultdict(dict)
    for word, code in read_word_codes(path):
        classes[normalised(word)][code.partition("-")[0]] = None
    return {word: list(codes) for word, codes in classes.items()}


def read_word_vectors(path: Path) -> WordVectors:
    return WordVectors(*read_vectors(path))
