"""One model's answers for parsed text."""

from collections.abc import Sequence
from typing import NamedTuple

from ..errors import InputError
from ..finding.occurrences import Occurrence, marked
from ..model.core import Model
from ..model.knowledge import bundled_knowledge
from ..parsing.tokens import Tokens
from ..ranking.candidates import ExampleRanker, Question
from ..ranking.corrections import CorrectedRanker
from ..ranking.described import DescribedRanker
from ..ranking.protocol import Ranked, Ranker
from ..ranking.shared import shared_ranker
from ..records import Answer
from .dictionary_vote import VotedRanker
from .dictionary_words import DictionaryWords
from .overlaps import merge
from .own_terms import OwnTerms


class Mark(NamedTuple):
    """A span that must be answered."""

    start: int
    end: int
    lemma: str | None = None


class Answers(NamedTuple):
    found: list[list[Answer]]
    """Each Doc's mentions, in text order."""
    marked: list[Answer | None]
    """For each mark, with its own offsets. None where the model does not know the word."""


def check_threshold(threshold: float) -> None:
    if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
        raise InputError(f"The threshold must be a number from 0 to 1, not {threshold!r}.")


class Tagger:
    """``threshold`` withholds the answers that score less and, unless it is 0, novel uses of own terms."""

    def __init__(self, model: Model, *, threshold: float = 0.0) -> None:
        check_threshold(threshold)
        self.model = model
        self.threshold = threshold
        inventory, self.dictionary = model.inventory, None
        ranker: Ranker[Sequence[Question]] = VotedRanker(ExampleRanker(model))
        if inventory:
            knowledge = bundled_knowledge()
            shared = shared_ranker(inventory, knowledge, encoder=model.settings.encoder)
            if model.is_table:
                ranker = DescribedRanker(model, inventory, shared)
            else:
                self.dictionary = DictionaryWords(
                    inventory, knowledge, CorrectedRanker(shared, model, inventory)
                )
        self._own = OwnTerms(model, ranker)

    def may_answer(self, text: str) -> bool:
        """False only where nothing would be found in the text."""
        return bool(self.dictionary or self._own.finder.possible_terms(text))

    def answers(self, tokens: Tokens, marks: Sequence[tuple[int, Mark]] = ()) -> Answers:
        """Find every mention, and answer each mark, which comes with the number of its Doc."""
        found: list[list[Answer]] = [[] for _ in tokens.docs]
        places = [marked(tokens, doc, mark.start, mark.end, mark.lemma) for doc, mark in marks]
        for_marks: list[Answer | None] = [None] * len(marks)
        docs = tokens.doc.tolist()
        sources: list[DictionaryWords | OwnTerms | None] = [self.dictionary, self._own]
        for words in filter(None, sources):
            is_own, ranked = words is self._own, list(words.find(tokens))
            in_docs: list[list[Answer]] = [[] for _ in tokens.docs]
            for at, ranking in ranked:
                in_docs[docs[at.first]].append(self._withheld(ranking.answer(tokens, at, own=is_own)))
            found = list(map(merge, found, in_docs, strict=True))
            lemmas = [mark.lemma for _, mark in marks]
            for n, (at, ranking) in self._at_marks(words, tokens, places, lemmas, ranked).items():
                _, mark = marks[n]
                answer = self._withheld(ranking.answer(tokens, at, own=is_own))
                for_marks[n] = answer._replace(start=mark.start, end=mark.end)
        return Answers(found, for_marks)

    def _at_marks(
        self,
        words: DictionaryWords | OwnTerms,
        tokens: Tokens,
        places: Sequence[Occurrence | None],
        lemmas: Sequence[str | None],
        found: Sequence[Ranked],
    ) -> dict[int, Ranked]:
        """A span that was found anyway keeps its answer, unless the mark names another own term."""
        there = {(at.first, at.start, at.end): (at, ranking) for at, ranking in found} if places else {}
        kept, asked = {}, {}
        for n, (at, lemma) in enumerate(zip(places, lemmas, strict=True)):
            if not at:
                continue
            same = there.get((at.first, at.start, at.end))
            names_term = words is self._own and lemma in self.model.terms
            if same and not (names_term and lemma != same[1].best.lemma):
                kept[n] = same
            else:
                asked[n] = at, lemma
        forced = words.at_marks(tokens, list(asked.values())) if asked else []
        return kept | {n: ranked for n, ranked in zip(asked, forced, strict=True) if ranked}

    def _withheld(self, answer: Answer) -> Answer:
        if self.threshold and answer.novel and answer.own:
            reason = "the context is unlike every labelled example"
        elif answer.score < self.threshold:
            reason = f"the score is under {self.threshold:g}"
        else:
            return answer
        return answer._replace(sense=None, gloss=None, reading=None, paraphrase=None, withheld=reason)
