"""Window counts against NLTK's BigramCollocationFinder, and the memory that a long stream takes.

    python benchmarks/counting.py speed CORPUS.txt... [--tokens 3000000]
    python benchmarks/counting.py memory [--tokens 100000000] [--vocabulary 200000]

The stream's words are drawn independently by Zipf's law, which makes more distinct pairs than real text.
"""

import argparse
import resource
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from spacy_wsd.cooccurrence.contexts import text_units
from spacy_wsd.cooccurrence.corpus import Cooccurrence
from spacy_wsd.cooccurrence.settings import CountSettings
from spacy_wsd.cooccurrence.tally import batched

WINDOW = 4


def timed(job: Callable[[], Any], *, runs: int = 1) -> tuple[Any, float]:
    """The result, and the least CPU time."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        result = job()
        times.append(time.process_time() - start)
    return result, min(times)


def speed(paths: list[Path], n_tokens: int) -> None:
    from nltk.collocations import BigramCollocationFinder

    lines = (line for path in paths for line in path.read_text(encoding="utf-8").splitlines())
    units = text_units(lines, CountSettings(pos=["all"], form="surface"))
    sentences, tokenising = timed(lambda: next(batched(units, n_tokens)))
    total = sum(map(len, sentences))
    # NLTK skips None, so padding keeps its windows inside a sentence too.
    padded = [word for sentence in sentences for word in (*sentence, *[None] * WINDOW)]
    counts, ours = timed(lambda: Cooccurrence.from_tokens(sentences, window=WINDOW), runs=3)
    finder, theirs = timed(lambda: BigramCollocationFinder.from_words(padded, window_size=WINDOW + 1), runs=3)
    seen = finder.ngram_fd
    assert seen.N() == counts.counts.pairs.sum()
    assert all(counts.count(a, b) == seen[a, b] + seen[b, a] * (a != b) for a, b in list(seen)[::100])
    print(f"{total:,} tokens, {counts.counts.pairs.nnz:,} distinct pairs; the counts agree")
    for name, seconds in (("Splitting text into words", tokenising), ("from_tokens", ours), ("NLTK", theirs)):
        print(f"{name}: {total / seconds:,.0f} tokens/s")
    print(f"from_tokens is {theirs / ours:.1f} times as fast as NLTK")


def zipf_sentences(n_tokens: int, n_words: int) -> Iterator[list[str]]:
    words = np.array([f"w{rank}" for rank in range(n_words)], dtype=object)
    shares = 1 / np.arange(1, n_words + 1)
    rng = np.random.default_rng(0)
    for _ in range(n_tokens // 1_000_000):
        yield from rng.choice(words, size=(40_000, 25), p=shares / shares.sum()).tolist()


def memory(n_tokens: int, n_words: int) -> None:
    counts, seconds = timed(
        lambda: Cooccurrence.from_tokens(zipf_sentences(n_tokens, n_words), window=WINDOW)
    )
    counts.collocates("w100")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{counts.n_tokens:,} tokens, {counts.counts.pairs.nnz:,} distinct pairs: {seconds:.0f} s in all")
    print(f"Peak memory of the process, with one query of collocates: {peak:.2f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    jobs = parser.add_subparsers(dest="job", required=True)
    job = jobs.add_parser("speed")
    job.add_argument("corpus", nargs="+", type=Path)
    job.add_argument("--tokens", type=int, default=3_000_000)
    job = jobs.add_parser("memory")
    job.add_argument("--tokens", type=int, default=100_000_000)
    job.add_argument("--vocabulary", type=int, default=200_000)
    args = parser.parse_args()
    if args.job == "speed":
        speed(args.corpus, args.tokens)
    else:
        memory(args.tokens, args.vocabulary)


if __name__ == "__main__":
    main()
