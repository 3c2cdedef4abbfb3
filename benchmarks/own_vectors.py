"""Whether vectors and word classes from `cooccur vectors` help training.

    python benchmarks/own_vectors.py VECTORS CLASSES DATA_FOLDER...

A folder holds train, test and unlabelled .jsonl.gz. Each word is parsed once and fitted in every way.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from spacy_wsd.experiments.statistics import accuracy, paired_difference
from spacy_wsd.features.views import Features
from spacy_wsd.finding.occurrences import marked_as_written
from spacy_wsd.formats.inputs import read_records
from spacy_wsd.learners import DEFAULT_METHOD
from spacy_wsd.learners.graph import Example
from spacy_wsd.model.core import Model
from spacy_wsd.model.settings import Settings
from spacy_wsd.parsing.ginza import parsed
from spacy_wsd.training.fitting import fit_terms
from spacy_wsd.training.observed import Observed
from spacy_wsd.training.resources import read_thesaurus, read_word_vectors
from spacy_wsd.training.sample import example_of

PLAIN = "nothing"
METHODS = {
    DEFAULT_METHOD: Settings(),
    "svm": Settings(method="svm"),
    "svm --views rich": Settings(method="svm", views="rich"),
}


def systems(vectors_file: Path, classes_file: Path) -> dict[tuple[str, str], Model]:
    vectors, classes = (
        {"vectors": read_word_vectors(vectors_file)},
        {"thesaurus": read_thesaurus(classes_file)},
    )
    additions = {PLAIN: {}, "classes": classes, "vectors": vectors, "both": classes | vectors}
    return {
        (method, name): Model(settings=settings, **added)
        for method, settings in METHODS.items()
        for name, added in additions.items()
        if settings.rich or "vectors" not in added  # the paper's features have no place for vectors
    }


def examples_by_word(folder: Path, *parts: str) -> dict[str, list[Example]]:
    words = defaultdict(list)
    for record in read_records([folder / f"{part}.jsonl.gz" for part in parts], labelled=True):
        words[record.lemma].append(example_of(record))
    return words


def outcomes(
    word: str, train: list[Example], test: list[Example], models: list[Model]
) -> Iterator[list[bool]]:
    """For each model, whether it answers each test example rightly."""
    batches = [
        (tokens, [marked_as_written(tokens, doc, example.start, example.end, word) for doc, example in batch])
        for tokens, batch in parsed(train + test, lambda example: example.text)
    ]
    for model in models:
        features = Features.stack([model.views(*batch) for batch in batches])
        seen = Observed(train, features.take(slice(len(train))), [])
        term = fit_terms({word: seen}, model.settings, own=[word])[word].term
        answers = term.probabilities(features.take(slice(len(train), None)), model.settings.method).argmax(
            axis=1
        )
        yield [term.senses[answer].id == example.sense for answer, example in zip(answers, test, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", type=Path)
    parser.add_argument("classes", type=Path)
    parser.add_argument("data", nargs="+", type=Path)
    args = parser.parse_args()
    models = systems(args.vectors, args.classes)
    for folder in args.data:
        train, test = examples_by_word(folder, "train", "unlabelled"), examples_by_word(folder, "test")
        rows = np.hstack([list(outcomes(word, train[word], test[word], [*models.values()])) for word in test])
        correct = dict(zip(models, rows[:, None], strict=True))
        print(f"{folder.name}: {len(test)} words, {rows.shape[1]:,} test examples")
        for (method, added), own in correct.items():
            gain, p = paired_difference(own, correct[method, PLAIN])
            change = f"{gain.mean:+6.2f} ± {gain.margin:.2f}, p = {p:.3f}" * (added != PLAIN)
            print(f"  {method:18}{added:9}{accuracy(own).mean:6.2f} {change}", flush=True)


if __name__ == "__main__":
    main()
