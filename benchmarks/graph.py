"""The exact Jaccard graph for one word, against scikit-learn's all-pairs search.

    python benchmarks/graph.py CORPUS.txt... [--word する] [--examples 100000] [--distinct 60000]

Rows are the paper's window features of real occurrences, one sentence a line. Sudachi's synonym
groups are the thesaurus, and the nearest content words stand in for dependency neighbours.
"""

import argparse
import resource
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.neighbors import NearestNeighbors
from sudachipy import Dictionary

from spacy_wsd.learners.overlap import first_duplicates, overlap_edges


def occurrences(paths: list[Path], word: str) -> Iterator[dict[str, int]]:
    tokenizer = Dictionary().create()
    for line in (line for path in paths for line in path.read_text(encoding="utf-8").splitlines()):
        tokens = list(tokenizer.tokenize(line))
        for i in (i for i, token in enumerate(tokens) if token.dictionary_form() == word):
            features = []
            for j in range(max(0, i - 2), min(len(tokens), i + 3)):
                tag = tokens[j].part_of_speech()
                values = [tokens[j].surface(), tag[:4], tag[:1], *tokens[j].synonym_group_ids()[:1]]
                features += [f"{j - i}:{value}" for value in values]
            for side, others in (("<", tokens[:i][::-1]), (">", tokens[i + 1 :])):
                content = (t for t in others if t.part_of_speech()[0] in ("名詞", "動詞", "形容詞"))
                for token in islice(content, 2):
                    features += [side + token.dictionary_form(), side + str(token.part_of_speech()[:4])]
            yield dict.fromkeys(features, 1)


def seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def all_pairs(rows: sparse.csr_array, metric: str, queries: int) -> float:
    """The time for every row's nearest neighbour, scaled from the first ``queries`` rows."""
    # scikit-learn's Jaccard takes dense rows only, so both sides are sampled.
    index = rows[:queries].astype(bool).toarray() if metric == "jaccard" else rows
    search = NearestNeighbors(n_neighbors=2, metric=metric, algorithm="brute").fit(index)
    return seconds(lambda: search.kneighbors(index[:queries])) * rows.shape[0] ** 2 / queries / index.shape[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--word", default="する")
    parser.add_argument("--examples", type=int, default=100_000)
    parser.add_argument("--distinct", type=int, default=60_000, help="occurrences read; the rest are copies")
    args = parser.parse_args()
    found = islice(occurrences(args.corpus, args.word), args.distinct)
    rows = sparse.csr_array(DictVectorizer(dtype=np.float32).fit_transform(found))
    rng = np.random.default_rng(0)
    copies = rng.integers(rows.shape[0], size=args.examples - rows.shape[0])
    rows = rows[rng.permutation(np.r_[np.arange(rows.shape[0]), copies])]
    distinct = len(np.unique(first_duplicates(rows)))
    print(f"{rows.shape[0]:,} examples, {distinct:,} distinct, {rows.nnz / rows.shape[0]:.1f} features each")
    ours = seconds(lambda: overlap_edges(rows))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"overlap_edges: {ours:.1f} s, peak memory of the process {peak:.2f} GB")
    for metric, queries in (("jaccard", 300), ("cosine", 1000)):
        theirs = all_pairs(rows, metric, min(queries, rows.shape[0]))
        print(f"scikit-learn, {metric}: {theirs:,.0f} s (scaled), {theirs / ours:,.0f} times as long")


if __name__ == "__main__":
    main()
