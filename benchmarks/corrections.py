"""What one example of a dictionary word does to its other answers: python benchmarks/corrections.py [WORDS]

The words and sentences are those of assets/labels. The bundled model has learned from them, so its errors
there are few. The last trial therefore gives each word's second sense a new name, which it cannot know.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from spacy_wsd import Record
from spacy_wsd.building.labelled import genre_sentences, label_rows
from spacy_wsd.building.lexicon_files import sense_id
from spacy_wsd.model.core import Model
from spacy_wsd.model.folder import load_model
from spacy_wsd.parsing.ginza import remembering_parses
from spacy_wsd.tagging.records import tag_records
from spacy_wsd.tagging.tagger import Tagger
from spacy_wsd.training.changes import add_examples
from spacy_wsd.training.placement import locate

SENTENCES = 30


class Item(NamedTuple):
    record: Record
    answer: str | None

    @property
    def is_right(self) -> bool:
        return self.answer in self.record.senses


def labelled_words(count: int) -> list[list[Record]]:
    """Random words that have enough sentences, in more than one sense."""
    sentences, by_word = genre_sentences(Path("corpus")), defaultdict(dict)
    for row in (row for path in sorted(Path("assets/labels").glob("*.tsv")) for row in label_rows(path)):
        text, senses = sentences[row["sentence"]], tuple(map(sense_id, row["senses"].split(",")))
        if "literal" not in senses:
            by_word[row["word"]][text] = Record(text, int(row["start"]), int(row["end"]), senses=senses)
    full = [list(own.values())[:SENTENCES] for own in by_word.values() if len(own) >= SENTENCES]
    return Random(0).sample([own for own in full if len({record.senses[0] for record in own}) > 1], count)


def answered(model: Model, records: Sequence[Record]) -> list[Item]:
    tagged = tag_records([Tagger(model)], records, only_marked=True)
    return [Item(record, answers[0].sense) for record, answers in tagged]


def renamed(items: Sequence[Item]) -> list[Item]:
    _, (second, _) = Counter(item.record.senses[0] for item in items).most_common(2)
    return [
        item._replace(record=replace(item.record, senses=("new",)))
        if item.record.senses[0] == second
        else item
        for item in items
    ]


def trial(name: str, words: Sequence[Sequence[Item]], is_example: Callable[[Item], bool]) -> None:
    """Each word's first item that ``is_example`` accepts is added, and its others are answered again."""
    bundled, examples, others = load_model("dictionary"), [], []
    for items in words:
        if example := next(filter(is_example, items), None):
            sense = example.answer if example.is_right else example.record.senses[0]
            examples.append(replace(example.record, senses=(sense or "",)))
            others += [item for item in items if item is not example]
    model = add_examples(bundled, locate(examples, bundled))
    pairs = list(zip(others, answered(model, [item.record for item in others]), strict=True))
    changed = sum(before.answer != after.answer for before, after in pairs)
    fixed = sum(after.is_right > before.is_right for before, after in pairs)
    broken = sum(after.is_right < before.is_right for before, after in pairs)
    learned = sum(item.is_right for item in answered(model, examples))
    print(
        f"{name}, for {len(examples)} words: {changed / max(1, len(pairs)):.1%} of {len(pairs):,} other "
        f"answers change; {fixed} are fixed and {broken} broken. {learned} examples get their own label."
    )


@remembering_parses()
def main(count: str = "40") -> None:
    words = [answered(load_model("dictionary"), records) for records in labelled_words(int(count))]
    trial("One agreeing example", words, lambda item: item.is_right)
    trial("One correction", words, lambda item: not item.is_right)
    trial("One example of a new sense", list(map(renamed, words)), lambda item: "new" in item.record.senses)


if __name__ == "__main__":
    main(*sys.argv[1:])
