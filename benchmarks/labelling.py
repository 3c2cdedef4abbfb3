"""Accuracy by the number of labels, chosen by `start` and `suggest` or at random.

    python benchmarks/labelling.py [--test corpus/idioms30/test.jsonl.gz] [--plot docs/images/labelling.png]

Upstream's labels of the unlabelled pool stand in for the analyst. Each sentence is parsed once; rows are then
chosen and fitted as the commands do it, 10 at a time. The choice is deterministic, so each repeat draws
another nine tenths of the pool, which both ways of choosing share.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from spacy_wsd.experiments.statistics import accuracy, paired_difference
from spacy_wsd.features.views import Views
from spacy_wsd.formats.inputs import read_records
from spacy_wsd.labelling.selection import choose
from spacy_wsd.labelling.sheets import ROWS
from spacy_wsd.learners.graph import Example
from spacy_wsd.model.settings import Settings
from spacy_wsd.model.term import Term
from spacy_wsd.training.fitting import fit_terms
from spacy_wsd.training.observed import Observed, observe
from spacy_wsd.training.sample import example_of

LABELS = range(ROWS, 61, ROWS)
POOL_SHARE = 0.9
SETTINGS = Settings()
WAYS = ("start and suggest", "random")


def by_term(path: Path) -> dict[str, list[Example]]:
    examples = defaultdict(list)
    for record in read_records(path, labelled=True):
        examples[record.lemma].append(example_of(record))
    return examples


def revealing(pool: Observed, rows: list[int]) -> Observed:
    hidden = [
        example if n in rows else example._replace(sense=None) for n, example in enumerate(pool.examples)
    ]
    return replace(pool, examples=hidden)


def fitted(seen: Observed) -> Term:
    return fit_terms({"": seen}, SETTINGS, own=[""])[""].term


def chosen_models(pool: Observed) -> Iterator[Term]:
    rows, probabilities = [], None
    for _ in LABELS:
        rows += choose(revealing(pool, rows), ROWS, probabilities)
        yield (term := fitted(revealing(pool, rows)))
        probabilities = term.probabilities(pool.features, SETTINGS.method)


def is_right(term: Term, test: Observed) -> list[bool]:
    answers = term.probabilities(test.features, SETTINGS.method).argmax(axis=1)
    return [term.senses[n].id == example.sense for n, example in zip(answers, test.examples, strict=True)]


def curves(whole_pool: Observed, test: Observed, rng: np.random.Generator) -> list[list[list[bool]]]:
    """(ways, numbers of labels, test items)"""
    size = len(whole_pool.examples)
    pool = whole_pool.take(np.sort(rng.permutation(size)[: int(POOL_SHARE * size)]))
    shuffled = rng.permutation(len(pool.examples)).tolist()
    at_random = (fitted(revealing(pool, shuffled[:count])) for count in LABELS)
    return [[is_right(term, test) for term in models] for models in (chosen_models(pool), at_random)]


def plot(means: np.ndarray, path: Path) -> None:
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    for way, curve, colour in zip(WAYS, means, ("#0072b2", "#999999"), strict=True):
        axes.plot(LABELS, curve, "o-", color=colour, label=way)
    axes.axhline(means[1, LABELS.index(40)], color="#999999", linestyle=":", label="40 random labels")
    axes.set(xlabel="Labels for each idiom", ylabel="Accuracy (%)", xticks=LABELS)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=130)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pool", type=Path, default=Path("corpus/idioms30-pool.jsonl.gz"))
    parser.add_argument("--test", type=Path, default=Path("corpus/idioms30/test.jsonl.gz"))
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--plot", type=Path)
    args = parser.parse_args()
    pools, rng, results = by_term(args.pool), np.random.default_rng(0), []
    for name, items in by_term(args.test).items():
        tested = {example.text for example in items}
        others = [example for example in pools[name] if example.text not in tested]
        pool, test = (Observed.join(list(observe(name, part, Views()))) for part in (others, items))
        results.append([curves(pool, test, rng) for _ in range(args.repeats)])
    correct = np.concatenate(results, axis=-1).transpose(1, 2, 0, 3)  # (ways, labels, repeats, items)
    means = np.array([[accuracy(runs).mean for runs in way] for way in correct])
    print("labels", *WAYS, sep="\t")
    for count, row in zip(LABELS, means.T, strict=True):
        print(count, *(f"{mean:.1f}" for mean in row), sep="\t")
    gain, _ = paired_difference(correct[0, LABELS.index(20)], correct[1, LABELS.index(40)])
    print(f"20 chosen less 40 random: {gain.mean:+.2f} ± {gain.margin:.2f} on {correct.shape[-1]:,} items")
    if args.plot:
        plot(means, args.plot)


if __name__ == "__main__":
    main()
