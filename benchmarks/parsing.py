"""The fast parse beside stock ja_ginza without NER: CPU time on one thread, and how many tokens agree.

python benchmarks/parsing.py TEXT
"""

import sys
from pathlib import Path
from time import process_time

import numpy as np
import spacy
from threadpoolctl import threadpool_limits

import spacy_wsd

TURN = 256


def main() -> None:
    texts = Path(sys.argv[1]).read_text("utf-8").splitlines()
    stock, fast = (spacy.load("ja_ginza", exclude=["ner"]) for _ in range(2))
    spacy_wsd.accelerate(fast)
    seconds, equal = [0.0, 0.0], []
    for start in range(0, len(texts), TURN):  # in turns, so that both meet the same load
        arrays = []
        for n, nlp in enumerate((stock, fast)):
            before = process_time()
            docs = list(nlp.pipe(texts[start : start + TURN], batch_size=128))
            seconds[n] += process_time() - before
            arrays.append(np.vstack([doc.to_array(["HEAD", "DEP"]) for doc in docs]))
        equal += (arrays[0] == arrays[1]).all(axis=1).tolist()
    print(f"{len(equal):,} tokens: stock {seconds[0]:.1f} s, fast {seconds[1]:.1f} s")
    print(f"{seconds[0] / seconds[1]:.2f} times as fast; heads and labels equal on {np.mean(equal):.3%}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
