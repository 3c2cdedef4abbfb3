"""Lopsided terms, and how often the intervals of `count` cover the true share.

    python benchmarks/shares.py corpus/tanaka50 corpus/idioms30

A set is a folder as for accuracy.py. Its training and test examples are pooled, and labels and text are drawn
from the pool, so that the text's true senses are known.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from accuracy import observed, read

from spacy_wsd.counting.correction import corrected_shares
from spacy_wsd.counting.intervals import ExpectedCount, lean
from spacy_wsd.model.settings import Settings
from spacy_wsd.training.fitting import fit_terms
from spacy_wsd.training.observed import Observed

SEEDS = 3
RARE_SHARE = 0.04
CHECKED = 30
Results = Iterator[tuple[str, tuple[float, ...]]]


def answered(pool: Observed, labelled: np.ndarray, text: np.ndarray, *, learns_text: bool = True) -> tuple:
    """Each sense's number of labels, and the probabilities for ``text`` in that order."""
    hidden = pool.take(text if learns_text else [])
    hidden = replace(hidden, examples=[example._replace(sense=None) for example in hidden.examples])
    term = fit_terms({"": Observed.join([pool.take(labelled), hidden])}, Settings(), own=[""])[""].term
    examples = {sense.id: sense.examples for sense in term.senses}
    return examples, term.probabilities(pool.features.take(text), Settings().method)


def coverage(name: str, examples: dict, probabilities: np.ndarray, truth: np.ndarray) -> Results:
    """``truth`` is in random order, so its first rows serve as the checked sample."""
    senses = list(dict.fromkeys([*examples, *truth]))
    answers, numbers = probabilities.argmax(axis=1), np.array([senses.index(sense) for sense in truth])
    counts = np.bincount(answers, minlength=len(senses))
    confusion = np.zeros((len(senses), len(senses)))
    np.add.at(confusion, (numbers[:CHECKED], answers[:CHECKED]), 1)
    corrected = corrected_shares(counts[None], confusion)
    for n, sense in enumerate(examples):
        expected, share = ExpectedCount(lean(sense, examples)), np.mean(numbers == n)
        for probability in probabilities[:, n]:
            expected.add(float(probability))
        low, high = expected.interval(int(counts[n]), len(truth))
        yield f"coverage and width, {name}", (low <= share <= high, high - low)
        low, high = corrected.low[0, n], corrected.high[0, n]
        yield f"coverage and width, with {CHECKED} checked rows", (low <= share <= high, high - low)


def term_results(pool: Observed, rng: np.random.Generator) -> Results:
    gold = np.array([example.sense for example in pool.examples])
    order = rng.permutation(len(gold))
    for count in (10, 20, 50):
        if len(text := order[count:]) >= CHECKED:
            yield from coverage(f"{count} random labels", *answered(pool, order[:count], text), gold[text])
    common, rare, *_ = [order[gold[order] == sense] for sense, _ in Counter(gold).most_common()] + [[]]
    for many, few in ((8, 2), (16, 4), (10, 10)):
        n_rare = round((len(common) - many) * RARE_SHARE / (1 - RARE_SHARE))
        if len(common) < 32 + many or len(rare) < few + n_rare:
            continue
        labelled = np.r_[common[:many], rare[:few]]
        text = rng.permutation(np.r_[common[many:], rare[few : few + n_rare]])
        is_rare = gold[text] == gold[rare[0]]
        for learns_text in (False, True):
            examples, probabilities = answered(pool, labelled, text, learns_text=learns_text)
            said_rare = np.array(list(examples))[probabilities.argmax(axis=1)] == gold[rare[0]]
            figures = np.mean(said_rare == is_rare), said_rare.mean(), said_rare[is_rare].mean()
            how = "with" if learns_text else "without"
            yield f"accuracy, share and recall, {many} and {few} labels {how} the text", figures
        yield from coverage(f"{many} and {few} labels", examples, probabilities, gold[text])


def report(pools: list[Observed]) -> None:
    results, rng = defaultdict(list), np.random.default_rng(0)
    for pool in pools * SEEDS:
        for name, figures in term_results(pool, rng):
            results[name].append(figures)
    for name, rows in sorted(results.items()):
        print(f"  {name}:", *(f"{mean:.1%}" for mean in np.mean(rows, axis=0)), f"({len(rows)} trials)")


if __name__ == "__main__":
    for folder in map(Path, sys.argv[1:]):
        train, test = read(folder / "train.jsonl.gz"), read(folder / "test.jsonl.gz")
        print(folder)
        report([observed(name, train[name] + test[name], Settings()) for name in train])
