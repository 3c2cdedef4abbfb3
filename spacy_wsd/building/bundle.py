"""Training the bundled dictionary from the project's assets and the public corpora.

The ranker and the confidence must learn how far to trust the finder and the word classifiers. So those are
also fitted several times without a fold of the labels, and tried on that fold.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..features.dense import ginza_vectors
from ..features.views import DEFAULT_ENCODER
from ..finding.index import FormIndex
from ..finding.words import Lattice
from ..inventory.columns import Arrays, named, pack_strings
from ..inventory.compiled import Inventory
from ..inventory.lexicon import Lexicon
from ..model.knowledge import JMDICT_FILE, KNOWLEDGE_FILE, Knowledge, write_arrays
from ..parsing.ginza import parsed, parser_versions
from ..parsing.spelling import respell
from ..parsing.tokens import Tokens
from ..progress import SILENT, Monitor
from ..ranking.cue_matches import CueMatcher
from ..ranking.encoder_vote import Ballot, ballot_of
from ..ranking.shared import sense_probabilities
from .calibration import fit_confidence
from .encoder_training import encoder_classifiers, fit_vote, sense_vectors
from .finder_training import FinderLearner, Lesson, lesson_of
from .jamdict import compile_jmdict
from .labelled import (
    FOLDS,
    LabelledText,
    LabelSource,
    all_words_texts,
    genre_sentences,
    lexicon_texts,
    running_texts,
    tanaka_texts,
    wikipedia_texts,
)
from .lexicon_files import LexiconSense, read_lexicon
from .ranker_training import Exercise, exercise_of, fit_ranker
from .word_training import WordUse, blended_shares, fit_classifiers, lexicon_contents, uses_in

_LABELLED_ASSETS = "lexicon/*.txt", "labels/*.tsv", "all-words/training/*.jsonl", "tanaka-to-jmdict.tsv"
_CUE_WIDTH = 128
_VOTED_BELOW = 0.9  # the encoder learns its vote where the ranker is less sure than this
_FIRST_EPOCHS, _LAST_EPOCHS = 2, 4
_REPLAYED = 10  # the last epochs each repeat one in so many of the first lessons
_SENSE_SOURCES = "all-words", "running", "doubtful", "lexicon"


class LabelledBatch(NamedTuple):
    """Texts of one source and one fold, with the numbers of their Docs."""

    tokens: Tokens
    texts: list[tuple[int, LabelledText]]

    @property
    def fold(self) -> int:
        return self.texts[0][1].fold

    @property
    def source(self) -> LabelSource:
        return self.texts[0][1].source


def build_bundled(assets: Path, corpus: Path, output: Path, *, monitor: Monitor = SILENT) -> None:
    made_with = pack_strings(map("=".join, {**parser_versions(), "assets": assets_digest(assets)}.items()))
    training = Training.from_folders(assets, corpus, monitor)
    write_arrays(output / KNOWLEDGE_FILE, {**training.arrays(), "made_with": made_with})
    write_arrays(output / JMDICT_FILE, training.jmdict.arrays)


def assets_digest(assets: Path) -> str:
    """It changes with the lexicon and the labels, but not with the line ends of a checkout."""
    digest = hashlib.sha256()
    for path in (
        path for pattern in _LABELLED_ASSETS for path in sorted(assets.glob(pattern), key=Path.as_posix)
    ):
        digest.update(path.read_text("utf-8").encode())
    return digest.hexdigest()


class Training:
    def __init__(
        self,
        jmdict: Inventory,
        lexicon: Sequence[LexiconSense],
        texts: Sequence[LabelledText],
        monitor: Monitor = SILENT,
        encoder: str = DEFAULT_ENCODER,
    ) -> None:
        self.jmdict, self._encoder = jmdict, encoder
        self._index, self._progress = FormIndex(jmdict), monitor.progress
        self._shares, self._notes = lexicon_contents(lexicon, jmdict)
        self.listed = Lexicon(Lexicon.pack(self._shares, self._notes))
        """The lexicon with its own shares, before any label has moved them."""
        self._first_lessons: list[Lesson] = []
        self._lessons: list[tuple[int, Lesson]] = []
        self._uses: list[WordUse] = []
        self._batches: list[LabelledBatch] = []
        unlabelled: Counter[int] = Counter()
        for batch in _batches([*texts, *lexicon_texts(lexicon)], monitor):
            lattice, source = self._lattice(batch), batch.source
            self._uses += uses_in(lattice, batch.texts, unlabelled, encoder)
            if source not in _SENSE_SOURCES:
                self._first_lessons.append(lesson_of(lattice, batch.texts))
                continue
            self._batches.append(batch)
            if source in ("all-words", "running"):  # the others would misstate how common an entry is
                self._lessons.append((batch.fold, lesson_of(lattice, batch.texts)))

    @classmethod
    def from_folders(cls, assets: Path, corpus: Path, monitor: Monitor = SILENT) -> Training:
        sentences = genre_sentences(corpus)
        texts = running_texts(assets / "labels", sentences)
        texts += all_words_texts(assets / "all-words/training", sentences)
        jmdict = compile_jmdict()
        texts += tanaka_texts(corpus, jmdict) + wikipedia_texts(corpus)
        return cls(jmdict, list(read_lexicon(assets / "lexicon")), texts, monitor)

    def arrays(self) -> Arrays:
        """All that `Knowledge` holds."""
        ranker = fit_ranker([exercise for _, exercise in self.exercises])
        senses = sense_vectors(self._encoder, self.jmdict, self.listed, list(self._notes))
        shared = named("ranker", {**ranker, "axes": self._axes}) | named("encoder", senses)
        tried = [Knowledge({**arrays, **shared}) for arrays in self._folds]
        ballots = [self._ballot(tried[batch.fold], batch, exercise) for batch, exercise in self.exercises]
        shared |= named("encoder", fit_vote(list(filter(None, ballots)), senses["axes"]))
        all_words = [(tried[b.fold], b.tokens, b.texts) for b in self._batches if b.source == "all-words"]
        return {**self._without(None), **shared, "confidence": fit_confidence(self.jmdict, all_words)}

    @cached_property
    def _first_learner(self) -> FinderLearner:
        """The finder as the corpora alone teach it."""
        learner = FinderLearner()
        for epoch in range(_FIRST_EPOCHS):
            learner.learn(self._first_lessons, seed=epoch)
        return learner

    @cached_property
    def _folds(self) -> list[Arrays]:
        return [self._without(fold) for fold in self._progress(range(FOLDS), "Fitting folds")]

    @cached_property
    def _axes(self) -> np.ndarray:
        """The directions in which word vectors vary most. Cues are matched in these alone, for speed."""
        table = ginza_vectors(self._batches[0].tokens).table
        return np.ascontiguousarray(np.linalg.eigh(table.T @ table).eigenvectors[:, -_CUE_WIDTH:], np.float32)

    @cached_property
    def exercises(self) -> list[tuple[LabelledBatch, Exercise]]:
        """The ranker's training data, each batch with the evidence of the fit that has not seen it."""
        vectors = ginza_vectors(self._batches[0].tokens)
        return list(self._exercises(self._folds, CueMatcher(self.jmdict, self.listed, vectors, self._axes)))

    def _ballot(
        self, knowledge: Knowledge, batch: LabelledBatch, exercise: Exercise
    ) -> tuple[Ballot, np.ndarray, float] | None:
        questions = exercise.questions
        probability = sense_probabilities(knowledge, questions, exercise.seen)
        if not (kept := questions.maximum(probability) < _VOTED_BELOW).any():
            return None
        own, jmdict = kept[questions.question], self.jmdict
        ballot = ballot_of(
            self._encoder, batch.tokens, questions.take(kept), probability[own], jmdict, knowledge
        )
        return ballot, exercise.is_right[own], exercise.weight

    def _lattice(self, batch: LabelledBatch) -> Lattice:
        return Lattice(batch.tokens, self._index, self.listed)

    def _without(self, fold: int | None) -> Arrays:
        """The finder, the shares and the classifiers. Only the final ones learn from unlabelled uses too."""
        learner = deepcopy(self._first_learner)
        lessons = [lesson for own, lesson in self._lessons if own != fold]
        for epoch in range(_LAST_EPOCHS):
            learner.learn(lessons + self._first_lessons[epoch::_REPLAYED], seed=epoch)
        learner.learn([lesson for lesson in lessons if lesson.source == "all-words"], seed=0)
        uses = [use for use in self._uses if fold is None or (use.senses and use.fold != fold)]
        shares = blended_shares(self._shares, self.listed.words.tolist(), uses)
        return {
            **named("finder", learner.arrays()),
            **named("lexicon", Lexicon.pack(shares, self._notes)),
            **named("classifiers", fit_classifiers(uses)),
            **named("encoder", encoder_classifiers(uses)),
        }

    def _exercises(
        self, folds: Sequence[Arrays], matcher: CueMatcher
    ) -> Iterator[tuple[LabelledBatch, Exercise]]:
        knowledge = list(map(Knowledge, folds))
        words = self.listed.words.tolist()
        written = (use._replace(source="running") for use in self._uses if use.source == "lexicon")
        evenly = blended_shares(
            {word: dict.fromkeys(own, 1e-4) for word, own in self._shares.items()}, words, written
        )
        in_examples = Lexicon(Lexicon.pack(evenly, {}))
        for batch in self._progress(self._batches, "Gathering evidence"):
            own = knowledge[batch.fold]
            lattice = Lattice(batch.tokens, self._index, own.lexicon)
            if exercise := exercise_of(lattice, batch.texts, own, matcher, in_examples):
                yield batch, exercise


def _batches(texts: Sequence[LabelledText], monitor: Monitor) -> Iterator[LabelledBatch]:
    groups = defaultdict(list)
    for text in texts:
        if not respell(text.text).is_changed:  # else its labels' offsets would not be those of the parse
            groups[text.source, text.fold].append(text)
    for own in monitor.progress(list(groups.values()), "Parsing"):
        yield from (LabelledBatch(*batch) for batch in parsed(own, lambda text: text.text))
