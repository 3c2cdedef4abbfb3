"""The mentions of chosen words in a stream of records, handed over with the parse that they came from."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from ..errors import InputError
from ..finding.occurrences import Occurrence, marked_as_written, spanning
from ..finding.terms import TermFinder, forms_of_name
from ..formats.inputs import strings
from ..parsing.chunks import analysable
from ..parsing.sudachi import normalised
from ..parsing.tokens import Tokens
from ..records import Answer, Record
from ..tagging.passages import Passage, Tagged, tag_passages
from ..tagging.records import passages_of
from ..tagging.tagger import Tagger
from .relations import Relations
from .senses import Use

logger = logging.getLogger(__name__)

_TERMS_NAMED = 10


class WordMention(NamedTuple):
    word: str
    answer: Answer
    """Its offsets are in ``text``."""
    text: str
    """The record's text, or a piece of a very long one."""
    record: Record
    at: Occurrence
    """The word's tokens, which may be only part of an expression that was answered."""


class Batch(NamedTuple):
    relations: Relations
    docs: list[int]
    """The Doc of each passage. A text that is repeated has one Doc, which is listed each time."""
    mentions: list[WordMention]

    def word_links(self) -> Iterator[tuple[str, list[tuple[str, str]]]]:
        bounds, words = self.relations.tokens.bounds.tolist(), self.relations.words
        for doc in self.docs:
            for index in range(bounds[doc], bounds[doc + 1]):
                if word := words[index]:
                    yield word, self.relations.of_token(index)

    def uses(self) -> list[Use]:
        lemmas = self.relations.tokens.lemmas
        return [
            Use(m.word, m.answer.sense, m.answer.gloss, lemmas[m.at.last], self.relations.of_occurrence(m.at))
            for m in self.mentions
        ]


class _ListedWord(NamedTuple):
    """How a chosen word of the dictionary is recognised."""

    senses: set[str]
    forms: set[str]
    norm: str


class MentionReader:
    """Finds ``words``, or without any the model's own terms and every word that it has examples of, if any.

    A record that marks a span counts for that span alone. Unless ``parse_all``, text that cannot hold one of
    the words is not parsed. ``every_word`` also finds the words that have no examples.
    """

    def __init__(
        self, tagger: Tagger, words: Iterable[str] = (), *, parse_all: bool = False, every_word: bool = False
    ) -> None:
        self.tagger = tagger
        self.words = strings(words)
        self.n_records = 0
        self.left_out: Counter[str] = Counter()
        """The number of records that gave nothing, for each reason."""
        self._first_left_out: dict[str, str] = {}
        self._own: dict[str, list[str]] = defaultdict(list)
        self._listed: dict[str, _ListedWord] = {}
        forms = {word: dict.fromkeys(self._choose(word), 1) for word in self.words}
        self._finder = TermFinder(forms) if forms else None
        self._parse_all = parse_all
        self._every_word = every_word

    def read(self, records: Iterable[Record]) -> Iterator[Batch]:
        for tokens, batch in tag_passages([self.tagger], self._passages(records)):
            mentions = [
                WordMention(word, answer, tagged.passage.text, tagged.passage.source, at)
                for tagged in batch
                for answer in self._answers(tagged)
                for word, at in self._words_of(
                    tokens, tagged.doc, answer, is_marked=bool(tagged.passage.mark)
                )
            ]
            yield Batch(Relations(tokens), [tagged.doc for tagged in batch], mentions)
        for reason, count in self.left_out.items():
            logger.warning(
                "Rows that %s are left out: %d. The first is %s", reason, count, self._first_left_out[reason]
            )

    def check_found(self, found: Collection[str]) -> list[str]:
        """The chosen words or own terms that are not among ``found``. It is an error if nothing is."""
        terms = self.tagger.model.terms
        wanted = self.words or [name for name in terms if terms[name].is_own]
        if not found:
            raise InputError(f"The input does not mention {_some(wanted) or 'any ambiguous word'}.")
        if absent := [word for word in wanted if word not in found]:
            logger.warning("The input does not mention %s.", _some(absent))
        return absent

    def _is_taught(self, answer: Answer) -> bool:
        """Whether a word of the inventory has examples. WordNet comes with none, so there all words count."""
        inventory = self.tagger.model.inventory
        return answer.basis == "examples" or bool(inventory and inventory.kind == "wordnet")

    def _choose(self, word: str) -> set[str]:
        """Note how the word is recognised, and give the forms in which it may be written."""
        model, forms = self.tagger.model, forms_of_name(word) if word.strip() else set()
        own = [name for name, term in model.terms.items() if term.is_own]
        names = [word] if word in own else [name for name in own if forms & model.terms[name].forms.keys()]
        for name in names:
            self._own[name].append(word)
        if names:
            return {form for name in names for form in model.terms[name].forms}
        if not (self.tagger.dictionary and model.inventory):
            raise InputError(f"The model has no term {word!r}. Its terms are: {_some(own)}.")
        if not (entries := model.inventory.lookup(word) or model.inventory.lookup(normalised(word))):
            raise InputError(
                f"The dictionary has no word {word!r}. Give its dictionary form, such as 掛ける."
            )
        forms |= {form.text for entry in entries for form in (*entry.spellings, *entry.readings)}
        senses = {sense.id for entry in entries for sense in entry.senses}
        self._listed[word] = _ListedWord(senses, forms, normalised(word))
        return forms | set(map(normalised, forms))

    def _passages(self, records: Iterable[Record]) -> Iterator[Passage[Record]]:
        for record in records:
            self.n_records += 1
            if record.error:
                self._leave_out("cannot be used", f"{record.origin}: {record.error}")
            is_needed = (lambda text: False) if record.span else self._is_needed
            for passage in passages_of(record, record, is_needed):
                yield passage._replace(text=analysable(passage.text))

    def _is_needed(self, text: str) -> bool:
        if self._parse_all:
            return True
        return bool(self._finder.possible_terms(text)) if self._finder else self.tagger.may_answer(text)

    def _answers(self, tagged: Tagged[Record]) -> list[Answer]:
        if not tagged.passage.mark:
            return tagged.found
        if not tagged.marked:
            self._leave_out("mark a word that the model does not know", tagged.passage.source.origin)
        return [tagged.marked] if tagged.marked else []

    def _words_of(
        self, tokens: Tokens, doc: int, answer: Answer, *, is_marked: bool
    ) -> Iterator[tuple[str, Occurrence]]:
        """The words for which an answer counts, each with its tokens."""
        is_wanted = self.words or self._every_word or is_marked or answer.own
        if not (is_wanted or self._is_taught(answer)):
            return
        if not (at := marked_as_written(tokens, doc, answer.start, answer.end, answer.lemma)):
            return
        if answer.gap:
            between = range(*tokens.spellings[doc].parsed_span(*answer.gap))
            gap = [i for i in range(at.first, at.last) if int(tokens.start[i]) in between]
            at = at._replace(gap=range(gap[0], gap[-1] + 1)) if gap else at
        if not self.words:
            yield answer.lemma, at
        elif answer.own:
            yield from ((word, at) for word in self._own.get(answer.lemma, ()))
        else:
            yield from self._listed_words(tokens, at, answer.scores[0][0])

    def _listed_words(self, tokens: Tokens, at: Occurrence, sense: str) -> Iterator[tuple[str, Occurrence]]:
        """An expression such as 電話を掛ける stands in place of its words, so it is a sense of each."""
        for word, listed in self._listed.items():
            if sense in listed.senses:
                yield word, at
                continue
            for i in at.own_tokens():
                if tokens.norms[i] == listed.norm or (
                    at.first < at.last and tokens.lemmas[i] in listed.forms
                ):
                    yield word, spanning(tokens, i, i)
                    break

    def _leave_out(self, reason: str, where: str) -> None:
        self.left_out[reason] += 1
        self._first_left_out.setdefault(reason, where)


def _some(words: list[str]) -> str:
    return ", ".join(words[:_TERMS_NAMED]) + " and others" * (len(words) > _TERMS_NAMED)
