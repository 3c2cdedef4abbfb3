"""The default learner beside the SVM on any sets: accuracy, calibration and the new-sense mark.

    python benchmarks/accuracy.py corpus/tanaka50 corpus/idioms30 [--encoder] [--labels 20]

A set is a folder with train.jsonl.gz, test.jsonl.gz and perhaps unlabelled.jsonl.gz. Each term is parsed
once for each kind of view. To try the new-sense mark, its second most frequent sense is hidden from training.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from spacy_wsd.graph.store import Example
from spacy_wsd.model.candidates import Candidates, Option, Ranking
from spacy_wsd.model.core import Model
from spacy_wsd.model.fitting import fit_terms
from spacy_wsd.model.observing import Observed, observe
from spacy_wsd.model.sampling import example_of, rank
from spacy_wsd.model.scoring import calibration_error
from spacy_wsd.model.settings import Settings
from spacy_wsd.workflows.inputs import read_records


def read(path: Path) -> dict[str, list[Example]]:
    terms = defaultdict(list)
    for record in read_records(path, labelled=True) if path.exists() else ():
        terms[record.lemma or ""].append(example_of(record))
    return terms


def observed(name: str, examples: list[Example], settings: Settings) -> Observed:
    return Observed.join(list(observe(name, sorted(examples, key=rank), Model(settings=settings).views)))


def answers(seen: Observed, test: Observed, settings: Settings) -> list[Ranking]:
    term = fit_terms({"": seen}, settings)[""].term
    options = [Option("", sense.id, None, None, None) for sense in term.senses]
    return Candidates(options, np.ones(len(options)), term).by_examples(test.features, settings.method)


def trials(
    name: str, parts: list[list[Example]], settings: Settings, *, svm: bool
) -> Iterator[tuple[str, list[tuple[float, bool]]]]:
    """For each system, a score and an outcome for each test item."""
    labelled, unlabelled, tested = parts
    seen, test = observed(name, labelled + unlabelled, settings), observed(name, tested, settings)
    gold = [example.sense for example in test.examples]
    alone = seen.take([n for n, example in enumerate(seen.examples) if example.sense])
    for system, rows in (("default", seen), ("without unlabelled", alone)):
        ranked = answers(rows, test, settings)
        yield system, [(r.scores[0][1], r.best.sense == sense) for r, sense in zip(ranked, gold, strict=True)]
    yield "most frequent sense", [(1.0, ranked[0].commonest == sense) for sense in gold]
    if svm:
        paper = Settings(method="svm")
        ranked = answers(observed(name, labelled, paper), observed(name, tested, paper), paper)
        yield "SVM", [(r.scores[0][1], r.best.sense == sense) for r, sense in zip(ranked, gold, strict=True)]
    for hidden, _ in Counter(example.sense for example in labelled).most_common()[1:2]:
        rest = alone.take([n for n, example in enumerate(alone.examples) if example.sense != hidden])
        marks = list(zip(answers(rest, test, settings), (sense == hidden for sense in gold), strict=True))
        yield "hidden", [(0.0, r.novel) for r, is_hidden in marks if is_hidden]
        yield "known", [(0.0, r.novel) for r, is_hidden in marks if not is_hidden]
        if len({is_hidden for _, is_hidden in marks}) > 1:
            yield "area", [(roc_auc_score([h for _, h in marks], [-r.familiarity for r, _ in marks]), True)]


def report(folder: Path, settings: Settings, labels: int | None, *, svm: bool) -> None:
    train, unlabelled, test = (read(folder / f"{part}.jsonl.gz") for part in ("train", "unlabelled", "test"))
    results = defaultdict(list)
    for name in train:
        parts = [train[name][:labels], unlabelled[name], test[name]]
        for system, items in trials(name, parts, settings, svm=svm):
            results[system].append(np.array(items, float).reshape(-1, 2))
    hidden, known, area = (np.vstack(results.pop(key)).mean(axis=0) for key in ("hidden", "known", "area"))
    print(folder)
    for system, terms in results.items():
        scores, correct = np.vstack(terms).T
        per_term = np.mean([term[:, 1].mean() for term in terms])
        error = calibration_error(scores, correct)
        print(
            f"  {system}: {correct.mean():.2%}, mean per term {per_term:.2%}, calibration error {error:.3f}"
        )
    print(f"  marked novel: {hidden[1]:.1%} of the hidden sense, {known[1]:.1%} of others; AUC {area[0]:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--encoder", action="store_true")
    parser.add_argument("--labels", type=int, help="use only this many labels of each term")
    parser.add_argument("--no-svm", action="store_true")
    args = parser.parse_args()
    for folder in args.sets:
        report(folder, Settings(encoder=args.encoder), args.labels, svm=not args.no_svm)


if __name__ == "__main__":
    main()
