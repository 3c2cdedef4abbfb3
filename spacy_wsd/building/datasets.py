"""The benchmarks and training text that are made from the fetched sources."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..formats.fields import record_values
from ..formats.jsonl import json_line
from ..formats.streams import create_bytes, write_lines
from ..records import Record
from .examples import idiom_records, tanaka_records
from .genres import GENRES, PAPER_GENRES, genre_sentences
from .sources import stored_files, stored_path
from .splits import Split, labelled_examples, split_word

Words = Mapping[str, Sequence[Record]]
Outputs = Iterator[tuple[str, list[str]]]
"""Files by path, as their lines."""

_TANAKA_EXAMPLES = 50
_TUNING_MAJORITY = 0.9
_IDIOM_LABELS_NEEDED = 50


def build(*, assets: Path, output: Path) -> Iterator[tuple[Path, int | None]]:
    """Write every data set under ``output``, yielding each file with its number of lines, if it has any."""
    for make in (_tanaka_sets, _idiom_sets, _genres):
        for name, lines in make(assets, output):
            write_lines(output / name, lines)
            yield output / name, len(lines)
    copies = {
        f"word-similarity/{Path(name).name}": content
        for name, content in stored_files(output, "word-similarity").items()
    }
    if stored_path(output, "citeseer").exists():
        copies["citeseer.npz"] = stored_files(output, "citeseer")["citeseer.npz"]
    for name, content in copies.items():
        with create_bytes(output / name) as stream:
            stream.write(content)
        yield output / name, None


def _tanaka_sets(assets: Path, output: Path) -> Outputs:
    sources = stored_files(output, "tanaka-indices"), stored_files(output, "tanaka-sentences")
    words = _by_lemma(tanaka_records(*sources))
    chosen = _listed(assets, "tanaka50.txt")
    size = _TANAKA_EXAMPLES
    yield from _split_files("tanaka50", [split_word(words[word], test=size, train=size) for word in chosen])
    others = (_tuning_split(words[word]) for word in sorted(words) if word not in chosen)
    yield from _split_files("tanaka-other", [split for split in others if split])
    yield "tanaka-jmdict.jsonl.gz", list(dict.fromkeys(map(json_line, _jmdict_examples(words, assets))))


def _tuning_split(occurrences: Sequence[Record]) -> Split | None:
    """As in tanaka50, but since few other words have 100 labels, one with 50 to 99 is halved."""
    counts = Counter(record.senses for record in labelled_examples(occurrences))
    if counts.total() < _TANAKA_EXAMPLES or max(counts.values()) > _TUNING_MAJORITY * counts.total():
        return None
    return split_word(occurrences, test=min(_TANAKA_EXAMPLES, counts.total() // 2), train=_TANAKA_EXAMPLES)


def _jmdict_examples(words: Words, assets: Path) -> Iterator[dict[str, Any]]:
    with (assets / "tanaka-to-jmdict.tsv").open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            lemma = f"{row['headword']}({row['reading']})" if row["reading"] else row["headword"]
            for record in words[lemma]:
                if row["senses"] and record.senses == (row["number"],):
                    yield record_values(record) | {"sense": row["senses"].split(",")}


def _idiom_sets(assets: Path, output: Path) -> Outputs:
    idioms = _by_lemma(idiom_records(stored_files(output, "openmwe")))
    chosen = [idioms[idiom] for idiom in _listed(assets, "idioms30.txt")]
    splits = [split_word(examples, test=100, train=20) for examples in chosen]
    yield from _split_files("idioms30", splits)
    yield "idioms30-pool.jsonl.gz", _lines(record for split in splits for record in split.unlabelled)

    tested = {record.text for split in splits for record in split.test}
    rest = [[record for record in examples if record.text not in tested] for examples in chosen]
    yield from _split_files("idioms30-dev", [split_word(examples, test=200, train=20) for examples in rest])

    tenths = []
    for examples in (labelled_examples(idioms[idiom]) for idiom in sorted(idioms)):
        counts = Counter(record.senses for record in examples)
        if len(counts) > 1 and min(counts.values()) >= _IDIOM_LABELS_NEEDED:
            tenths.append(split_word(examples, test=len(examples) // 10, train=len(examples)))
    yield from _split_files("idioms89", tenths)


def _genres(assets: Path, output: Path) -> Outputs:
    held_out = set(_listed(assets, "held-out.txt"))
    for genre in GENRES:
        sentences = genre_sentences(genre, stored_files(output, genre), held_out=held_out)
        folder = "genres" if genre in PAPER_GENRES else "more-genres"
        yield f"{folder}/{genre}.txt", [f"{sentence}\n" for sentence in sentences]


def _split_files(name: str, splits: Sequence[Split]) -> Outputs:
    yield f"{name}/train.jsonl.gz", _lines(record for split in splits for record in split.train)
    yield f"{name}/test.jsonl.gz", _lines(record for split in splits for record in split.test)
    if lines := _lines(replace(record, senses=()) for split in splits for record in split.unlabelled):
        yield f"{name}/unlabelled.jsonl.gz", lines


def _lines(records: Iterable[Record]) -> list[str]:
    return [json_line(record_values(record)) for record in records]


def _by_lemma(records: Iterable[Record]) -> Words:
    words = defaultdict(list)
    for record in records:
        words[record.lemma or ""].append(record)
    return words


def _listed(assets: Path, name: str) -> list[str]:
    return (assets / "corpora" / name).read_text("utf-8").split()
