"""Spearman correlation with the Japanese word similarity data set (Sakaizawa and Komachi).

    python benchmarks/similarity.py PAIRS_FOLDER CORPUS... [--half test]

Settings were chosen on the odd rows of each file (dev); the even rows are the test half. An entry's vector
is the sum over its content words. Every system is scored on the pairs whose words both the corpus's vectors
and GiNZA's cover. The plain baseline is PPMI over a window of 4 content words, and U * sqrt(S) of its SVD.
"""

import argparse
import csv
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.stats import spearmanr
from sklearn.utils.extmath import randomized_svd

from spacy_wsd.cooccurrence.contexts import text_units
from spacy_wsd.cooccurrence.corpus import Cooccurrence
from spacy_wsd.cooccurrence.settings import VECTOR_MIN_COUNT, CountSettings
from spacy_wsd.cooccurrence.space import WordSpace
from spacy_wsd.formats.inputs import read_records
from spacy_wsd.learners.measures import pairwise
from spacy_wsd.parsing.ginza import shared_ginza
from spacy_wsd.pipeline.vectors import with_ginza

PARTS = ("adj", "adv", "noun", "verb")
SETTINGS = CountSettings(form="norm")
Table = Mapping[str, np.ndarray]


class Rated(NamedTuple):
    a: list[str]
    b: list[str]
    score: float


def read_pairs(path: Path, half: str) -> list[Rated]:
    def words(text: str) -> list[str]:
        return [word for unit in text_units([text], SETTINGS) for word in unit if word]

    rows = list(csv.reader(path.read_text(encoding="utf-8").splitlines()))[1:]
    return [Rated(words(a), words(b), float(score)) for a, b, score, *_ in rows[half == "test" :: 2]]


def covers(table: Table, pair: Rated) -> bool:
    return bool(pair.a and pair.b) and all(word in table for word in pair.a + pair.b)


def correlation(table: Table, pairs: list[Rated]) -> float:
    def similarity(pair: Rated) -> float:
        a, b = (np.sum([table[word] for word in words], axis=0, dtype=np.float64) for words in pair[:2])
        return round(pairwise([a], [b])[0, 0], 6)  # equal entries must tie

    return spearmanr([similarity(pair) for pair in pairs], [pair.score for pair in pairs]).statistic


def systems(corpus: list[Path]) -> dict[str, Table]:
    def table(vectors: WordSpace) -> Table:
        return dict(zip(vectors.words, vectors.matrix, strict=True))

    sentences = list(text_units((record.text for record in read_records(corpus, labelled=False)), SETTINGS))
    plain = Cooccurrence.from_tokens(
        ([word for word in s if word] for s in sentences), min_count=VECTOR_MIN_COUNT
    )
    left, singular, _ = randomized_svd(
        plain.matrix(measure="ppmi").astype(np.float32), 300, n_iter=4, random_state=0
    )
    counts = Cooccurrence.from_tokens(sentences)
    print(f"{counts.n_tokens:,} content words")
    vectors = counts.vectors()
    ginza = shared_ginza().vocab
    return {
        "Plain PPMI and SVD": dict(zip(plain.words, left * np.sqrt(singular), strict=True)),
        "Corpus, kanji weight 0": table(counts.vectors(kanji_weight=0)),
        "Corpus": table(vectors),
        "GiNZA": {ginza.strings[key]: ginza.vectors.data[row] for key, row in ginza.vectors.key2row.items()},
        "Corpus with GiNZA": table(with_ginza(vectors)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="the folder with score_adj.csv and the others")
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--half", choices=["dev", "test"], default="test")
    args = parser.parse_args()
    parts = [read_pairs(args.pairs / f"score_{part}.csv", args.half) for part in PARTS]
    tables = systems(args.corpus)
    shared = [
        [pair for pair in part if all(covers(table, pair) for table in tables.values())] for part in parts
    ]
    print(f"{'':24}" + "".join(f"{name:>10}" for name in (*PARTS, "mean", "coverage")))
    print(
        f"{'Pairs scored':24}"
        + "".join(f"{f'{len(a)}/{len(b)}':>10}" for a, b in zip(shared, parts, strict=True))
    )
    for name, table in tables.items():
        scores = [correlation(table, pairs) for pairs in shared]
        coverage = np.mean([covers(table, pair) for part in parts for pair in part])
        print(f"{name:24}" + "".join(f"{score:10.3f}" for score in (*scores, np.mean(scores), coverage)))


if __name__ == "__main__":
    main()
