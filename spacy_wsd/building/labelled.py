"""The labelled text that the bundled model learns from, in one form whatever its source."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

from ..errors import InputError
from ..formats.all_words import GoldWord, gold_text
from ..formats.inputs import read_records
from ..inventory.compiled import Inventory
from ..inventory.entries import entry_number, sense_key
from ..model.term import LITERAL
from ..records import Record
from .examples import tanaka_records
from .genres import fingerprint
from .lexicon_files import LexiconSense, sense_id
from .sources import stored_files
from .splits import sha1
from .wikipedia import AnnotatedSentence, annotated_sentences

type LabelSource = Literal["all-words", "running", "doubtful", "lexicon", "tanaka", "wikipedia"]
type Span = tuple[int, int]

_SOURCES: dict[str, LabelSource] = {"random": "running", "doubt": "doubtful"}
FOLDS = 4
LITERAL_KEY = 0
_TANAKA_PER_SENSE = 10  # its counts are not frequencies, and its sentences are unlike running text


class Label(NamedTuple):
    start: int
    end: int
    entries: frozenset[int]
    """The JMdict entries that are right."""
    senses: tuple[int, ...] = ()
    """The keys of the senses that are right, best first, if they are known; or `LITERAL_KEY`."""
    parts: tuple[Label, ...] = ()
    """Shorter words that are as good an answer."""

    @classmethod
    def of(cls, start: int, end: int, ids: Iterable[str], parts: Iterable[Label] = ()) -> Label:
        keys = tuple(LITERAL_KEY if id_ == LITERAL else sense_key(id_) for id_ in ids)
        return cls(start, end, frozenset(map(entry_number, keys)), keys, tuple(parts))


class LabelledText(NamedTuple):
    """In ``all-words`` and ``tanaka``, what has no label and is not optional is no word."""

    text: str
    source: LabelSource
    labels: Sequence[Label] = ()
    optional: Sequence[Span] = ()
    annotated: AnnotatedSentence | None = None

    @property
    def fold(self) -> int:
        return int(fingerprint(self.text), 16) % FOLDS


def genre_sentences(corpus: Path) -> dict[str, str]:
    """The sentences of every genre, by the hashes with which labels point to them."""
    paths = sorted(corpus.glob("*genres/*.txt"))
    return {fingerprint(line): line for path in paths for line in path.read_text("utf-8").split("\n")}


def label_rows(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as table:
        yield from csv.DictReader(table, delimiter="\t")


def running_texts(labels: Path, sentences: Mapping[str, str]) -> list[LabelledText]:
    """Sentences in which a few words are labelled: at random, or where the model was in doubt."""
    by_sentence = defaultdict(list)
    for row in (row for path in sorted(labels.glob("*.tsv")) for row in label_rows(path)):
        label = Label.of(int(row["start"]), int(row["end"]), map(sense_id, row["senses"].split(",")))
        by_sentence[row["sentence"], _SOURCES[row["chosen"]]].append(label)
    _check_sentences(labels, (key for key, _ in by_sentence), sentences)
    return [LabelledText(sentences[key], source, own) for (key, source), own in sorted(by_sentence.items())]


def all_words_texts(folder: Path, sentences: Mapping[str, str]) -> list[LabelledText]:
    """Sentences of which every word is labelled. One from a corpus is named by its hash."""
    rows = list(read_records(folder, labelled=False))
    _check_sentences(folder, {row.fields["sentence"] for row in rows if "sentence" in row.fields}, sentences)
    texts = []
    for row in rows:
        text = row.fields.get("text") or sentences[row.fields["sentence"]]
        words = gold_text(replace(row, fields={**row.fields, "text": text})).words
        optional = [(word.start, word.end) for word in words if word.optional]
        texts.append(
            LabelledText(text, "all-words", [_gold_label(word) for word in words if word.senses], optional)
        )
    return texts


def _gold_label(word: GoldWord) -> Label:
    return Label.of(word.start, word.end, word.senses, map(_gold_label, word.parts))


def _check_sentences(labels: Path, wanted: Iterable[str], sentences: Mapping[str, str]) -> None:
    if missing := set(wanted) - sentences.keys():
        raise InputError(
            f"The corpus lacks {len(missing):,} sentences that {labels} points to, such as {min(missing)}. "
            "Run `spacy-wsd corpora fetch` and `spacy-wsd corpora build`."
        )


def lexicon_texts(lexicon: Iterable[LexiconSense]) -> list[LabelledText]:
    records = [record for sense in lexicon for record in sense.examples]
    return [LabelledText(record.text, "lexicon", [_label_of(record)]) for record in records]


def _label_of(record: Record) -> Label:
    start, end = record.span or (0, 0)
    return Label.of(start, end, record.senses)


def tanaka_texts(corpus: Path, jmdict: Inventory) -> list[LabelledText]:
    """Each word has its entry, and a few their sense. The benchmarks' test sentences are left out."""
    tested = {record.text for record in read_records(sorted(corpus.glob("tanaka*/test.*")), labelled=False)}
    by_sense = defaultdict(list)
    for record in read_records(corpus / "tanaka-jmdict.jsonl.gz", labelled=True):
        if record.text not in tested:
            by_sense[record.senses[0]].append(record)
    chosen = (
        sorted(own, key=lambda record: sha1(record.text))[:_TANAKA_PER_SENSE] for own in by_sense.values()
    )
    with_sense = {(record.text, record.start): _label_of(record) for own in chosen for record in own}

    @cache
    def entries(lemma: str) -> frozenset[int]:
        headword, _, reading = lemma.removesuffix(")").partition("(")
        found = [
            e for e in jmdict.lookup(headword) if not reading or reading in (form.text for form in e.readings)
        ]
        usual = [e for e in found if headword in (e.headword, (e.spellings + e.readings)[0].text)]
        return frozenset(entry.number for entry in usual or found)

    records = tanaka_records(stored_files(corpus, "tanaka-indices"), stored_files(corpus, "tanaka-sentences"))
    texts = {}
    for text, words in groupby(records, lambda record: record.text):
        labels = [
            with_sense.get((text, word.start)) or Label(*word.span or (0, 0), entries(word.lemma or ""))
            for word in words
        ]
        edges = [0, *(edge for label in labels for edge in (label.start, label.end)), len(text)]
        texts[text] = LabelledText(text, "tanaka", labels, list(zip(edges[::2], edges[1::2], strict=True)))
    return [texts[text] for text in sorted(texts.keys() - tested, key=sha1)]


def wikipedia_texts(corpus: Path) -> list[LabelledText]:
    sentences = annotated_sentences(stored_files(corpus, "wikipedia-annotated"), "train")
    return [LabelledText(sentence.text, "wikipedia", annotated=sentence) for sentence in sentences]
