"""Finding the words and expressions of an inventory in text, each with its candidate senses."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from os.path import commonprefix

import numpy as np

from ..finding.occurrences import Occurrence, phrases, spanning
from ..finding.terms import inside_compound
from ..inventory.entries import Entry, Inventory, Sense
from ..model.core import Model
from ..model.term import LITERAL, TermSense, softmax
from ..parsing.sudachi import analyse, hiragana
from ..parsing.tokens import Kind, Tokens, inflects, kind_of
from .candidates import Candidates, Option, Question
from .corrections import with_examples
from .evidence import ALONE, BESIDE_TERM, Word, clues

_CACHED_WORDS = 30_000
_EXPRESSION_TOKENS = 7
_UNLISTED_SHARE = 0.02  # of a word's uses, for all the senses that its term leaves out
_LITERAL_ODDS = 0.3  # for an expression of which the model knows nothing


def word_name(tokens: Tokens, at: Occurrence, entry: Entry) -> str:
    """The name of the term that holds what is learned of this occurrence of the entry."""
    return _expression_name(entry) if at.first < at.last and entry.headword else word_at(tokens, at).norm


def _expression_name(entry: Entry) -> str:
    return (entry.spellings or entry.readings)[0].text


def word_at(tokens: Tokens, at: Occurrence) -> Word:
    if part := inside_compound(tokens, at):
        return _lone_word(part)
    if at.first < at.last:
        lemma = "".join(tokens.words[at.first : at.last]) + tokens.lemmas[at.last]
        return Word(lemma, "".join(tokens.norms[at.first : at.last + 1]))
    return _token_word(tokens, at.first, tokens.roles[at.first])


def _lone_word(text: str) -> Word:
    first, *more = analyse(text)
    return Word(text, text) if more else Word(text, first.norm, first.tag, first.reading)


def _token_word(tokens: Tokens, index: int, role: str) -> Word:
    surface, lemma, reading = tokens.words[index], tokens.lemmas[index], tokens.reading(index)
    if inflects(tokens.tags[index]):
        stem = len(commonprefix([surface, lemma]))  # noqa: RUF071
        reading = reading[: len(reading) - len(surface) + stem] + lemma[stem:]
    return Word(lemma, tokens.norms[index], tokens.tags[index], reading, role)


class Dictionary:
    def __init__(self, model: Model, inventory: Inventory) -> None:
        self._terms = model.terms
        self._inventory = inventory
        self.candidates = lru_cache(_CACHED_WORDS)(self._candidates)
        self._of_expression = lru_cache(_CACHED_WORDS)(self._expression_candidates)
        self._of_token: dict[tuple[int, int, int, int, str], Candidates | None] = {}

    def words(self, tokens: Tokens) -> Iterator[Question]:
        """Every content word; or its parts, for a compound that the inventory lacks."""
        if len(self._of_token) > _CACHED_WORDS:
            self._of_token = {}
        known, roles = self._of_token, tokens.roles
        content = np.flatnonzero((tokens.kind == Kind.WORD) | (tokens.kind == Kind.AFFIX))
        arrays = tokens.start, tokens.end, tokens.orth, tokens.norm, tokens.tag, tokens.morph
        columns = (array[content].tolist() for array in arrays)
        for i, start, end, orth, norm, tag, morph in zip(content.tolist(), *columns, strict=True):
            key = orth, norm, tag, morph, roles[i]
            if key not in known:
                known[key] = self.candidates(_token_word(tokens, i, roles[i]))
            if candidates := known[key]:
                yield Occurrence(i, i, start, end), candidates
            elif not inflects(tokens.tags[i]):
                yield from self._parts(tokens.words[i], i, start)

    def _parts(self, compound: str, index: int, start: int) -> Iterator[Question]:
        for unit in analyse(compound, short_units=True):
            word = Word(unit.surface, unit.norm, unit.tag, unit.reading)
            if kind_of(unit.tag) in (Kind.WORD, Kind.AFFIX) and (candidates := self.candidates(word)):
                yield Occurrence(index, index, start, start + len(unit.surface)), candidates
            start += len(unit.surface)

    def expressions(self, tokens: Tokens) -> Iterator[Question]:
        """Each has the literal reading among its candidates."""
        spellings = [
            (tokens.words, tokens.lemmas),
            (tokens.norms, tokens.norms),
            (tokens.words, tokens.words),
        ]
        kinds, seen = tokens.kind.tolist(), set()
        for at, form in phrases(tokens, spellings, self._inventory.expressions(), _EXPRESSION_TOKENS):
            if at.first == at.last or kinds[at.first] not in (Kind.WORD, Kind.AFFIX) or at[:2] in seen:
                continue
            candidates, is_known = self._of_expression(form)
            # Of those with one content word, such as ものだ or 上で, most matches are accidents.
            if is_known or sum(kinds[i] == Kind.WORD for i in at.own_tokens()) > 1:
                seen.add(at[:2])
                yield at, candidates

    def marked(self, tokens: Tokens, at: Occurrence, lemma: str | None) -> Question | None:
        """For a span that the user chose: as a whole if the inventory has it, or else by its head word."""
        if candidates := self.candidates(word_at(tokens, at)):
            return at, candidates
        if lemma and (candidates := self.candidates(_lone_word(lemma))):
            return at, candidates
        if at.first < at.last:
            head = max(range(at.first, at.last + 1), key=lambda i: (tokens.kind[i], i))
            return self.marked(tokens, spanning(tokens, head, head), None)
        return next(reversed(list(self._parts(tokens.words[at.first], at.first, at.start))), None)

    def entries(self, word: Word) -> list[Entry]:
        forms = dict.fromkeys([word.lemma, word.norm])
        entries = [entry for form in forms for entry in self._inventory.lookup(form)]
        if not entries and (in_hiragana := hiragana(word.lemma)) != word.lemma:
            entries = list(self._inventory.lookup(in_hiragana))
        return list(_without_repeats(entries))

    def _expression_candidates(self, form: str) -> tuple[Candidates, bool]:
        entries = self._inventory.lookup(form)
        name = next((name for name in map(_expression_name, entries) if name in self._terms), None)
        candidates = self._candidates(Word(form, name or form), with_literal=True)
        assert candidates
        return candidates, name is not None

    def _candidates(self, word: Word, *, with_literal: bool = False) -> Candidates | None:
        term = self._terms.get(word.norm) or self._terms.get(word.lemma)
        listed = term.senses if term else ()
        entries = self.entries(word)
        ids = {sense.id for entry in entries for sense in entry.senses}
        for own in listed:
            if own.id not in ids and (entry := self._inventory.entry_of(own.id)):
                entries.append(entry)
                ids.update(sense.id for sense in entry.senses)
        if not entries:
            return None
        options = [_option(word, entry, sense) for entry in entries for sense in entry.senses]
        if len(options) == 1 and not (term or with_literal):
            return Candidates(options, np.ones(1))
        evidence = clues(word, entries)
        weights = softmax(evidence @ ALONE)
        if not term:
            if with_literal:
                options.append(Option(word.lemma, LITERAL, None, None, None))
                weights = np.append(weights, _LITERAL_ODDS)
            return Candidates(options, weights)
        alone = {option.sense: weight for option, weight in zip(options, weights.tolist(), strict=True)}
        options, weights = _listed_first(word, listed, options, weights, evidence @ BESIDE_TERM)
        if not term.arrays:
            weights[: len(listed)] *= term.prior
        if not with_literal:
            weights[[option.sense == LITERAL for option in options]] = 0
        return with_examples(options, weights, term, alone) if term.arrays else Candidates(options, weights)


def _without_repeats(entries: Sequence[Entry]) -> Iterator[Entry]:
    """Each sense once: two forms may lead to one entry, or to WordNet entries that share a synset."""
    seen: set[str] = set()
    for entry in entries:
        if new := tuple(sense for sense in entry.senses if sense.id not in seen):
            seen.update(sense.id for sense in new)
            yield entry._replace(senses=new)


def _listed_first(
    word: Word, listed: Sequence[TermSense], options: list[Option], alone: np.ndarray, beside: np.ndarray
) -> tuple[list[Option], np.ndarray]:
    """The options and their weights, with the term's own senses in front."""
    rest = {option.sense: n for n, option in enumerate(options)}
    factors = np.exp(beside - beside.max()).tolist()
    first, weights = [], []
    for own in listed:
        n = rest.pop(own.id, None)
        option = Option(word.norm, own.id, None, None, None) if n is None else options[n]
        first.append(
            option._replace(gloss=own.gloss or option.gloss, paraphrase=own.paraphrase or option.paraphrase)
        )
        weights.append(1.0 if n is None else factors[n])
    weights += [_UNLISTED_SHARE * alone[n] * factors[n] for n in rest.values()]
    return first + [options[n] for n in rest.values()], np.array(weights)


def _option(word: Word, entry: Entry, sense: Sense) -> Option:
    readings = [form.text for form in entry.readings]
    allowed = [reading for reading in readings if reading in sense.only] or readings
    reading = word.lemma if word.lemma in allowed else word.reading if word.reading in allowed else None
    lemma = entry.headword or word.norm
    return Option(lemma, sense.id, sense.gloss, reading or next(iter(allowed), None), sense.paraphrase)
