"""The split rule, which depends on the texts alone and so needs no seed."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..records import Record

MAX_UNLABELLED = 500


class Split(NamedTuple):
    test: list[Record]
    train: list[Record]
    unlabelled: list[Record]
    """Still with upstream's labels, where it has any."""


def sha1(text: str) -> str:
    return hashlib.sha1(text.encode()).hexdigest()


def labelled_examples(occurrences: Sequence[Record]) -> list[Record]:
    """One word's first labelled occurrence in each text, in order of the text's SHA-1."""
    labelled = _first_in_each_text(record for record in occurrences if record.senses)
    return sorted(labelled, key=lambda record: sha1(record.text))


def split_word(occurrences: Sequence[Record], *, test: int, train: int) -> Split:
    """The test examples come first, then the training examples; the word's other texts are unlabelled."""
    chosen = labelled_examples(occurrences)[: test + train]
    used = {record.text for record in chosen}
    others = _first_in_each_text(record for record in occurrences if record.text not in used)
    others.sort(key=lambda record: sha1("u" + record.text))
    return Split(chosen[:test], chosen[test:], others[:MAX_UNLABELLED])


def _first_in_each_text(records: Iterable[Record]) -> list[Record]:
    first: dict[str, Record] = {}
    for record in records:
        first.setdefault(record.text, record)
    return list(first.values())
