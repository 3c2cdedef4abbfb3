"""Training the bundled dictionary model from the project's assets and the public corpora."""

import csv
import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..features.views import DEFAULT_ENCODER
from ..formats.inputs import read_records
from ..formats.lexicon import LexiconSense, read_lexicon, sense_id
from ..inventory.jmdict import JMdict
from ..learners.graph import dump_graphs
from ..model.core import Model
from ..model.folder import check_destination, save_model
from ..model.settings import Settings
from ..model.term import Term, TermSense
from ..progress import SILENT, Monitor
from ..records import Record
from ..training.changes import add_examples
from ..training.observed import Observed
from ..training.validation import Trial, cross_validate
from .genres import fingerprint
from .splits import sha1

logger = logging.getLogger(__name__)

_LEXICON_WEIGHT = 8  # the lexicon's shares count as this many labelled occurrences
_TANAKA_PER_SENSE = 10  # its counts are not frequencies, and its sentences are unlike running text
_UNLABELLED_PER_WORD = 12
_DOUBTFUL = 0.25  # of the probability that a guess at random would give


def build_bundled(assets: Path, corpus: Path, output: Path, *, monitor: Monitor = SILENT) -> None:
    check_destination(output, overwrite=True)
    lexicon = list(read_lexicon(assets / "lexicon"))
    running = list(corpus_labels(assets / "labels", corpus / "genres"))
    own = [record for sense in lexicon for record in sense.examples]
    labelled = [*own, *running, *tanaka_labels(corpus / "tanaka-jmdict.jsonl.gz", lexicon)]
    settings = Settings(encoder=DEFAULT_ENCODER, cascade=True, max_unlabelled=_UNLABELLED_PER_WORD)
    empty = Model(settings=settings, terms=listed_terms(lexicon, running), inventory=JMdict())
    model = add_examples(empty, labelled, read_records(corpus / "genres", labelled=False), monitor=monitor)
    save_model(_only_own_sentences(model, own), output, overwrite=True)


def doubtful_sentences(lexicon: Path, *, monitor: Monitor = SILENT) -> list[tuple[str, Trial]]:
    """The lexicon's sentences whose sense their word's other sentences all but rule out, worst first."""
    doubts: list[tuple[str, Trial]] = []

    def validate(observed: Mapping[str, Observed]) -> None:
        for word, seen in observed.items():
            trials = cross_validate(seen, Settings()).trials
            doubts.extend((word, trial) for trial in trials if trial.score * len(_senses(seen)) < _DOUBTFUL)

    own = [record for sense in read_lexicon(lexicon) for record in sense.examples]
    add_examples(Model(), own, monitor=replace(monitor, observed=validate))
    return sorted(doubts, key=lambda doubt: doubt[1].score)


def _senses(seen: Observed) -> set[str | None]:
    return {example.sense for example in seen.examples}


def corpus_labels(labels: Path, genres: Path) -> Iterator[Record]:
    """The occurrences that ``labels`` points to by their sentence's hash."""
    sentences = {fingerprint(record.text): record for record in read_records(genres, labelled=False)}
    missing = 0
    for path in sorted(labels.glob("*.tsv")):
        with path.open(encoding="utf-8", newline="") as table:
            for row in csv.DictReader(table, delimiter="\t"):
                if sentence := sentences.get(row["sentence"]):
                    senses = tuple(map(sense_id, row["senses"].split(",")))
                    start, end = int(row["start"]), int(row["end"])
                    yield replace(sentence, start=start, end=end, lemma=row["word"], senses=senses)
                else:
                    missing += 1
    if missing:
        logger.warning("%d labels are left out: %s lacks their sentences.", missing, genres)


def tanaka_labels(path: Path, lexicon: Sequence[LexiconSense]) -> Iterator[Record]:
    """A few for each sense of the lexicon that has sentences, under the word of which it is most used."""
    by_share = sorted(lexicon, key=lambda sense: sense.share)
    word_of = {sense.id: sense.word for sense in by_share if sense.examples}
    taken: Counter[str] = Counter()
    for record in sorted(read_records(path, labelled=True), key=lambda record: sha1(record.text)):
        sense = record.senses[0]
        if sense in word_of and taken[sense] < _TANAKA_PER_SENSE:
            taken[sense] += 1
            yield replace(record, lemma=word_of[sense])


def listed_terms(lexicon: Iterable[LexiconSense], running: Iterable[Record]) -> dict[str, Term]:
    """Terms without examples, whose shares blend the lexicon's with the counts in running text."""
    uses: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    paraphrases = {}
    for sense in lexicon:
        uses[sense.word][sense.id] += _LEXICON_WEIGHT * sense.share
        paraphrases[sense.word, sense.id] = paraphrases["", sense.id] = sense.paraphrase
    for record in running:
        for acceptable in record.senses:
            uses[record.lemma or ""][acceptable] += 1 / len(record.senses)
    return {
        word: Term(
            tuple(
                TermSense(
                    sense,
                    paraphrase=paraphrases.get((word, sense), paraphrases.get(("", sense))),
                    share=max(0.001, round(count / sum(counts.values()), 3)),
                )
                for sense, count in counts.items()
            )
        )
        for word, counts in uses.items()
    }


def _only_own_sentences(model: Model, own: Iterable[Record]) -> Model:
    places = {(record.lemma, record.text, record.start) for record in own}
    graphs = {
        name: graph.keeping(np.array([(name, *example.place) in places for example in graph.examples]))
        for name, graph in model.graphs.items()
    }
    return replace(
        model, store=dump_graphs({name: graph for name, graph in graphs.items() if graph.examples})
    )
