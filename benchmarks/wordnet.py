"""Accuracy of WordNet models on running text: python benchmarks/wordnet.py {tuning,test} MODEL...

assets/wordnet holds one ambiguous word from each of some random sentences of the four genres, model-labelled
in one pass with every acceptable synset. Words that no synset fitted were left out.
"""

import sys
from pathlib import Path

import spacy_wsd
from spacy_wsd.building.bundle import corpus_labels


def main(half: str, *models: str) -> None:
    gold = list(corpus_labels(Path("assets/wordnet") / half, Path("corpus/genres")))
    for model in models:
        scores = spacy_wsd.evaluate(gold, model)
        first = [min(answer.scores)[0] in record.senses for record, answer in scores.items if answer]
        print(
            f"{model}: {scores.overall.accuracy:.1%} of {len(gold)}; "
            f"without the context's words {scores.overall.most_frequent:.1%}; "
            f"the first synset in the file {sum(first) / len(gold):.1%}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
