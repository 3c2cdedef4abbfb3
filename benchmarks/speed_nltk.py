"""The peer of `spacy-wsd cooccur count` in speed.py."""

import sys
from pathlib import Path

from nltk.collocations import BigramCollocationFinder
from sudachipy import Dictionary


def count_pairs(text: Path) -> BigramCollocationFinder:
    tokenizer, lines = Dictionary().create(), text.read_text(encoding="utf-8").splitlines()
    words = (word.surface() for line in lines for word in tokenizer.tokenize(line))
    return BigramCollocationFinder.from_words(words, window_size=5)


if __name__ == "__main__":
    count_pairs(Path(sys.argv[1]))
