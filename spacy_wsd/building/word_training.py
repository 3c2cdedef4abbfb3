"""Learning what is kept for each word: its senses' shares and its own classifier."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..features.views import Features, Views, encoded
from ..finding.marks import marked_proposals
from ..finding.occurrences import Occurrence, marked
from ..finding.proposals import Proposals
from ..finding.words import Lattice
from ..inventory.columns import Arrays, firsts
from ..inventory.compiled import Inventory
from ..inventory.cues import describing, normalised_cues
from ..inventory.entries import entry_number, literal_key, sense_key
from ..inventory.hashes import text_hash
from ..inventory.lexicon import UNKNOWN, SenseNotes
from ..learners.graph import Example
from ..model.settings import Settings
from ..model.term import LITERAL
from ..model.word_classifiers import WordClassifiers
from ..parsing.sudachi import normalised
from ..records import Record
from ..training.descriptions import cue_words
from ..training.fitting import fit_terms
from ..training.observed import Observed, Written
from .labelled import LITERAL_KEY, Label, LabelledText, LabelSource
from .lexicon_files import LexiconSense

type Shares = dict[str, dict[int, float]]

_LEXICON_WEIGHT = 8  # the lexicon's shares count as this many labelled occurrences
_LEAST_EXAMPLES = 8  # for a word to get a classifier
_UNLABELLED_PER_WORD = 12


class WordUse(NamedTuple):
    """An occurrence of one of the lexicon's words."""

    word: int
    senses: tuple[int, ...]
    """Empty if it has no label."""
    source: LabelSource
    fold: int
    features: Features
    encoded: np.ndarray


def lexicon_contents(
    lexicon: Sequence[LexiconSense], jmdict: Inventory
) -> tuple[Shares, dict[int, SenseNotes]]:
    """Words that differ only in script are one word. A sense has the notes from under all its words."""
    norm = cache(normalised)
    entry_of = {
        s.word: entry_number(sense_key(s.id))
        for s in sorted(lexicon, key=lambda s: s.share)
        if s.id != LITERAL
    }
    names: dict[int, str] = {}
    shares: Shares = defaultdict(lambda: defaultdict(float))
    listed = defaultdict(list)
    for sense in lexicon:
        key = literal_key(entry_of[sense.word]) if sense.id == LITERAL else sense_key(sense.id)
        shares[names.setdefault(text_hash(sense.word), sense.word)][key] += sense.share
        listed[key].append(sense)
    notes = {}
    for key, senses in listed.items():
        paraphrase = max(senses, key=lambda sense: sense.share).paraphrase
        cues = normalised_cues((cue for sense in senses for cue in sense.cues), norm)
        if senses[0].id != LITERAL:
            cues += describing(cue_words([paraphrase])) + jmdict.cues[jmdict.sense_row(senses[0].id)]
        sentences = [_bracketed(record) for sense in senses for record in sense.examples]
        notes[key] = SenseNotes(paraphrase, cues, sentences)
    return {word: _normalised(own) for word, own in shares.items()}, notes


def _bracketed(record: Record) -> str:
    text, start, end = record.text, record.start, record.end
    return f"{text[:start]}[{text[start:end]}]{text[end:]}"


def _normalised(counts: Mapping[int, float]) -> dict[int, float]:
    total = sum(counts.values())
    return {key: count / total for key, count in counts.items()}


def blended_shares(listed: Shares, words: Sequence[str], uses: Iterable[WordUse]) -> Shares:
    """The lexicon's shares, moved towards the counts in running text."""
    counts = {
        word: Counter({key: _LEXICON_WEIGHT * share for key, share in own.items()})
        for word, own in listed.items()
    }
    for use in uses:
        if use.source in ("running", "all-words"):
            counts[words[use.word]].update(dict.fromkeys(use.senses, 1 / (len(use.senses) or 1)))
    return {word: _normalised(own) for word, own in counts.items()}


def placed_labels(
    lattice: Lattice, texts: Sequence[tuple[int, LabelledText]]
) -> Iterator[tuple[Occurrence, Proposals, tuple[int, ...]]]:
    """Each label that has senses and can be placed, with its proposals, a right one first, and its senses."""
    labels: list[Label] = []
    marks: list[tuple[Occurrence, str | None]] = []
    for doc, text in texts:
        for label in (each for whole in text.labels for each in (whole, *whole.parts) if each.senses):
            if at := marked(lattice.units.tokens, doc, label.start, label.end, None):
                labels.append(label)
                marks.append((at, None))
    numbers = lattice.index.inventory.arrays["numbers"]
    for label, placed in zip(labels, marked_proposals(lattice, marks), strict=True):
        if placed:
            at, found = placed
            entries = numbers[lattice.index.entry[found.variant]].astype(np.int64)
            if label.senses == (LITERAL_KEY,):
                literal = literal_key(entries[lattice.lexicon.sense_rows(literal_key(entries)) != UNKNOWN])
                yield from [(at, found, (int(literal[0]),))] if len(literal) and at.first < at.last else ()
            elif (right := np.flatnonzero(np.isin(entries, list(label.entries)))).size:
                yield (
                    at,
                    found.take(np.append(right, np.setdiff1d(np.arange(len(entries)), right))),
                    label.senses,
                )


def uses_in(
    lattice: Lattice, texts: Sequence[tuple[int, LabelledText]], unlabelled: Counter[int], encoder: str
) -> list[WordUse]:
    """The labelled uses in a batch, and unlabelled ones until ``unlabelled`` counts enough of a word."""
    _, first = texts[0]
    placed = list(placed_labels(lattice, texts))
    if not placed:
        return []
    words = lattice.words(Proposals.joined([found.take(np.array([0])) for _, found, _ in placed])).tolist()
    wanted = [
        (word, at, senses) for word, (at, _, senses) in zip(words, placed, strict=True) if word != UNKNOWN
    ]
    if first.source == "running":
        found, taken = (
            lattice.found.take(np.flatnonzero(firsts(lattice.found.span))),
            {at.first for at, _, _ in placed},
        )
        tokens = lattice.units.tokens
        for word, at in zip(
            lattice.words(found).tolist(), lattice.occurrences(found.start, found.end), strict=True
        ):
            is_token = (at.start, at.end) == (tokens.start[at.first], tokens.end[at.first])
            if (
                word != UNKNOWN
                and unlabelled[word] < _UNLABELLED_PER_WORD
                and is_token
                and at.first not in taken
            ):
                unlabelled[word] += 1
                wanted.append((word, at, ()))
    if not wanted:
        return []
    features = Views()(lattice.units.tokens, [at for _, at, _ in wanted])
    vectors = encoded(encoder, lattice.units.tokens, [at for _, at, _ in wanted])
    return [
        WordUse(word, senses, first.source, first.fold, features.take(slice(n, n + 1)), vectors[n])
        for n, (word, _, senses) in enumerate(wanted)
    ]


def by_word(uses: Iterable[WordUse]) -> dict[int, list[WordUse]]:
    """The uses of each word that has enough labelled ones for a classifier."""
    grouped = defaultdict(list)
    for use in uses:
        grouped[use.word].append(use)
    labelled = {word: [use.senses[0] for use in own if use.senses] for word, own in grouped.items()}
    return {
        word: grouped[word]
        for word, keys in labelled.items()
        if len(keys) >= _LEAST_EXAMPLES and len(set(keys)) > 1
    }


def fit_classifiers(uses: Iterable[WordUse]) -> Arrays:
    terms = {}
    for word, own in by_word(uses).items():
        examples = [Example("", 0, 0, f"{use.senses[0]:010}" if use.senses else None) for use in own]
        seen = Observed(
            examples, Features.stack([use.features for use in own]), [Written(set(), "")] * len(own)
        )
        terms[word] = fit_terms({"": seen}, Settings())[""].term
    return WordClassifiers.pack(terms)
