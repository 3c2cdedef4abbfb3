"""Planetoid with the paper's full schedule: all words together, against one word at a time.

    python benchmarks/planetoid.py corpus/tanaka50 [--every 5]

Both sides run the same code, on one core. Times are CPU seconds, without the parse.
"""

import argparse
import time
from collections.abc import Mapping
from pathlib import Path

from spacy_wsd.formats.inputs import read_records
from spacy_wsd.model.core import Model
from spacy_wsd.model.settings import Settings
from spacy_wsd.progress import Monitor
from spacy_wsd.training.changes import add_examples
from spacy_wsd.training.fitting import fit_terms
from spacy_wsd.training.observed import Observed


def observed_words(folder: Path) -> dict[str, Observed]:
    words: dict[str, Observed] = {}
    add_examples(
        Model(settings=Settings(method="mfs")),
        list(read_records(folder / "train.jsonl.gz", labelled=True)),
        read_records(folder / "unlabelled.jsonl.gz", labelled=False),
        monitor=Monitor(observed=words.update),
    )
    return words


def seconds(words: Mapping[str, Observed]) -> float:
    start = time.process_time()
    fit_terms(words, Settings(method="planetoid"))
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with train.jsonl.gz and unlabelled.jsonl.gz")
    parser.add_argument("--every", type=int, default=5, help="time every nth word alone, and scale up")
    args = parser.parse_args()
    words = observed_words(args.data)
    by_size = sorted(words, key=lambda name: len(words[name].examples))
    timed = by_size[args.every // 2 :: args.every]
    seconds({by_size[0]: words[by_size[0]]})  # neither side pays for imports
    together = seconds(words)
    alone = sum(seconds({name: words[name]}) for name in timed) * len(words) / len(timed)
    print(f"{len(words)} words together: {together:.1f} s")
    print(f"one at a time: {alone:.1f} s (from {len(timed)} words); the ratio is {together / alone:.3f}")


if __name__ == "__main__":
    main()
