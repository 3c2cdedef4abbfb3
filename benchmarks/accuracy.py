"""The default learner beside the SVM on any sets: accuracy, calibration and the new-sense mark.

    python benchmarks/accuracy.py corpus/tanaka50 corpus/idioms30 [--encoder] [--labels 20] [--no-svm]

A set is a folder with train.jsonl.gz, test.jsonl.gz and perhaps unlabelled.jsonl.gz. To try the new-sense
mark, each term's second most frequent sense is hidden from training. The dictionary's vote is left out.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from spacy_wsd.evaluation.scores import calibration_error
from spacy_wsd.features.views import encoder_width
from spacy_wsd.formats.inputs import read_records
from spacy_wsd.learners.graph import Example
from spacy_wsd.model.core import Model
from spacy_wsd.model.settings import Settings
from spacy_wsd.ranking.candidates import Candidates
from spacy_wsd.ranking.protocol import Option, Ranking
from spacy_wsd.training.fitting import fit_terms
from spacy_wsd.training.observed import Observed, observe
from spacy_wsd.training.sample import example_of, rank

Results = Iterator[tuple[str, list[tuple[float, bool]]]]
"""For each system, a score and an outcome for each test item."""


def read(path: Path) -> dict[str, list[Example]]:
    terms = defaultdict(list)
    for record in read_records(path, labelled=True) if path.exists() else ():
        terms[record.lemma or ""].append(example_of(record))
    return terms


def observed(name: str, examples: list[Example], settings: Settings) -> Observed:
    return Observed.join(list(observe(name, sorted(examples, key=rank), Model(settings=settings).views)))


def without_encoder(seen: Observed, encoder: str) -> Observed:
    return replace(
        seen, features=seen.features._replace(dense=seen.features.dense[:, : -encoder_width(encoder)])
    )


def answers(seen: Observed, kept: list[Example], test: Observed, settings: Settings) -> list[Ranking]:
    wanted = set(kept)
    rows = seen.take([n for n, example in enumerate(seen.examples) if example in wanted])
    term = fit_terms({"": rows}, settings, own=[""])[""].term
    options = [Option("", sense.id, None, None, None) for sense in term.senses]
    return Candidates(options, np.ones(len(options)), term).by_examples(test.features, settings.method)


def term_results(name: str, parts: list[list[Example]], args: argparse.Namespace) -> Results:
    labelled, unlabelled, tested = parts
    full, default, svm = Settings(encoder=args.encoder), Settings(), Settings(method="svm")
    seen, test = observed(name, labelled + unlabelled, full), observed(name, tested, full)
    systems = {"encoder": (seen, test, full)} if full.encoder else {}
    if full.encoder:
        seen, test = without_encoder(seen, full.encoder), without_encoder(test, full.encoder)
    systems["default"] = seen, test, default
    if not args.no_svm:
        systems["SVM"] = observed(name, labelled, svm), observed(name, tested, svm), svm
    gold = [example.sense for example in test.examples]
    conditions = {"": labelled + unlabelled, ", without unlabelled": labelled}
    if args.labels:
        conditions[f", {args.labels} labels"] = labelled[: args.labels] + unlabelled
    for condition, kept in conditions.items():
        for system, (rows, items, settings) in systems.items():
            ranked = list(zip(answers(rows, kept, items, settings), gold, strict=True))
            yield system + condition, [(r.scores[0][1], r.best.sense == sense) for r, sense in ranked]
        yield f"most frequent sense{condition}", [(1.0, r.commonest == sense) for r, sense in ranked]
    for hidden, _ in Counter(example.sense for example in labelled).most_common()[1:2]:
        rest = answers(seen, [example for example in labelled if example.sense != hidden], test, default)
        yield from novelty_results(rest, [sense == hidden for sense in gold])


def novelty_results(ranked: list[Ranking], hidden: list[bool]) -> Results:
    for key, wanted in (("hidden", True), ("known", False)):
        yield (
            key,
            [(0.0, r.novel) for r, is_hidden in zip(ranked, hidden, strict=True) if is_hidden == wanted],
        )
    if len(set(hidden)) > 1:
        yield "area", [(roc_auc_score(hidden, [-r.familiarity for r in ranked]), True)]


def report(folder: Path, args: argparse.Namespace) -> None:
    train, unlabelled, test = (read(folder / f"{part}.jsonl.gz") for part in ("train", "unlabelled", "test"))
    results = defaultdict(list)
    for name in train:
        for system, items in term_results(name, [train[name], unlabelled[name], test[name]], args):
            results[system].append(np.array(items, float).reshape(-1, 2))
    hidden, known, area = (np.vstack(results.pop(key)).mean(axis=0) for key in ("hidden", "known", "area"))
    print(folder)
    for system, terms in results.items():
        scores, correct = np.vstack(terms).T
        per_term, error = np.mean([term[:, 1].mean() for term in terms]), calibration_error(scores, correct)
        print(f"  {system}: {correct.mean():.2%}, mean per term {per_term:.2%}, calibration {error:.3f}")
    print(
        f"  novel: {hidden[1]:.1%} of the hidden sense, {known[1]:.1%} of others; AUC {area[0]:.3f}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--encoder", action="store_true", help="also with the encoder")
    parser.add_argument("--labels", type=int, help="also with only this many labels of each term")
    parser.add_argument("--no-svm", action="store_true")
    args = parser.parse_args()
    for folder in args.sets:
        report(folder, args)


if __name__ == "__main__":
    main()
