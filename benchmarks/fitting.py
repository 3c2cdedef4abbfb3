"""The time to fit one word with 50 labels, beside the time to parse its examples, as unlabelled ones grow.

    python benchmarks/fitting.py corpus/idioms89/train.jsonl.gz

The file's examples are pooled as if they were one word's. Beyond 10,000, their features are repeated.
"""

import sys
from itertools import islice
from time import process_time

import numpy as np

from spacy_wsd.features.views import Views
from spacy_wsd.formats.inputs import read_records
from spacy_wsd.model.settings import Settings
from spacy_wsd.parsing.ginza import parse
from spacy_wsd.training.fitting import fit_terms
from spacy_wsd.training.observed import Observed, observe
from spacy_wsd.training.sample import example_of, rank

LABELS, PARSED = 50, 10_000


def main() -> None:
    examples = sorted(
        map(example_of, islice(read_records(sys.argv[1], labelled=True), LABELS + PARSED)), key=rank
    )
    examples[LABELS:] = [example._replace(sense=None) for example in examples[LABELS:]]
    seen = Observed.join(list(observe("word", examples, Views())))
    start = process_time()
    list(parse(example.text for example in examples[: LABELS + 500]))
    print(f"parsing {LABELS} + 500: {process_time() - start:.2f} s")
    for size in (500, 10_000, 100_000):
        word = seen.take(np.r_[:LABELS, np.resize(np.arange(LABELS, len(seen.examples)), size)])
        start = process_time()
        fit_terms({"word": word}, Settings())
        print(f"fitting {LABELS} + {size:,}: {process_time() - start:.2f} s")


if __name__ == "__main__":
    main()
