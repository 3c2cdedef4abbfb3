"""Accuracy of WordNet models on running text: python benchmarks/wordnet.py {tuning,test} MODEL...

assets/wordnet holds one ambiguous word from each of some random sentences of the four genres, model-labelled
in one pass with every acceptable synset. Words that no synset fitted were left out.
"""

import sys
from pathlib import Path

import spacy_wsd
from spacy_wsd import Record
from spacy_wsd.building.labelled import genre_sentences, label_rows


def main(half: str, *models: str) -> None:
    sentences = genre_sentences(Path("corpus"))
    gold = [
        Record(
            sentences[row["sentence"]],
            int(row["start"]),
            int(row["end"]),
            senses=tuple(row["senses"].split(",")),
        )
        for row in label_rows(Path("assets/wordnet") / half / "labels.tsv")
    ]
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
