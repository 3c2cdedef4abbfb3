"""Learning the written forms of a term from its examples, and finding them in text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

from ..parsing.spelling import respell
from ..parsing.sudachi import analyse, morphemes
from ..parsing.tokens import Kind, Tokens, inflects
from .occurrences import CASE_PARTICLES, Occurrence, phrases

_MAX_TOKENS = 12
_SPACE = re.compile(r"\s")
_AUXILIARY = "~"  # before a form that an example showed in auxiliary use, as いる in ている


class Found(NamedTuple):
    occurrence: Occurrence
    terms: dict[str, int]
    """The terms that are written so, and in how many of their examples."""


def inferred_lemma(tokens: Tokens, at: Occurrence) -> str:
    """The name of a term that the user left unnamed: the same for all its inflections and spellings."""
    return inside_compound(tokens, at) or "".join(tokens.words[at.first : at.last]) + tokens.norms[at.last]


def inside_compound(tokens: Tokens, at: Occurrence) -> str | None:
    """The marked characters, where they are only part of a word that does not inflect."""
    offset = int(tokens.start[at.first])
    if inflects(tokens.tags[at.last]) or (at.start, at.end) == (offset, tokens.end[at.last]):
        return None
    return "".join(tokens.words[at.first : at.last + 1])[at.start - offset : at.end - offset]


def forms_of_example(tokens: Tokens, at: Occurrence) -> set[str]:
    if part := inside_compound(tokens, at):
        return {part}
    own = slice(at.first, at.last + 1)
    forms = {"".join(tokens.norms[own])}
    if not inflects(tokens.tags[at.last]):
        forms.add("".join(tokens.words[own]))
    if tokens.kind[at.first] == Kind.GRAMMAR:
        forms |= {_AUXILIARY + form for form in forms}
    return forms


def forms_of_name(lemma: str) -> set[str]:
    """The forms of a term that is known only by its name, such as 掛ける or 居る(いる)."""
    name = re.sub(r"(?<=.)[(（].*[)）]$", "", lemma)
    words = analyse(plain := respell(name).text)
    forms = {name, plain, "".join(word.norm for word in words)}
    if len(words) == 1 and inflects(words[0].tag):
        forms.add(words[0].reading)  # Sudachi leaves a kana verb as it is where several verbs share it
    return forms


class _Sieve:
    """The forms that a run of words spells, or that a parse could tie together around a case particle.

    It ignores white space, of which spaCy drops some.
    """

    def __init__(self, forms: Iterable[str]) -> None:
        self._whole: dict[str, list[str]] = defaultdict(list)
        self._split: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for form in forms:
            spelt = "".join(form.split())
            self._whole[spelt].append(form)
            for n, character in enumerate(spelt[1:-1], 1):
                if character in CASE_PARTICLES:
                    self._split[spelt[:n]].append((spelt[n + 1 :], form))
        self._prefixes = {spelt[: n + 1] for spelt in self._whole for n in range(len(spelt))}
        self._written = re.compile("|".join(map(re.escape, [*self._whole, *self._split])) or "(?!)")

    def may_pass(self, text: str, norms: list[str]) -> bool:
        """A quick first look. It is false only where neither the text nor its words' norms hold a form."""
        if _SPACE.search("".join(norms)):
            norms = [_SPACE.sub("", norm) for norm in norms]
        return not self._prefixes.isdisjoint(norms) or bool(self._written.search("".join(text.split())))

    def __call__(self, words: list[str]) -> Iterator[str]:
        for first in [n for n, word in enumerate(words) if word in self._prefixes]:
            yield from (form for rest, form in self._split.get(words[first], ()) if rest in words)
            spelt = ""
            for n in range(first, len(words)):
                if (spelt := spelt + words[n]) not in self._prefixes:
                    break
                yield from self._whole.get(spelt, ())


class TermFinder:
    def __init__(self, forms: Mapping[str, Mapping[str, int]]) -> None:
        """``forms`` gives each term's forms, and how many of its examples had each."""
        self.terms: dict[str, dict[str, int]] = defaultdict(dict)
        for term, counts in forms.items():
            for form, count in counts.items():
                self.terms[form][term] = count
        self.terms = dict(self.terms)
        self._longest = min(_MAX_TOKENS, max(map(len, self.terms), default=1))
        self._any_form = re.compile("|".join(map(re.escape, self.terms)) or "(?!)")
        self._sieve = _Sieve(self.terms)

    def only(self, term: str) -> TermFinder:
        """A finder of just that term, which is quicker where there are many."""
        return TermFinder({term: {form: terms[term] for form, terms in self.terms.items() if term in terms}})

    def possible_terms(self, text: str) -> set[str]:
        """All that ``find`` could find in the text, and perhaps more. It needs no parse."""
        found = morphemes(text := respell(text).text)
        norms = [m.normalized_form() for m in found]
        if not self._sieve.may_pass(text, norms):
            return set()
        words = [m.surface() for m in found]
        forms: set[str] = set()
        if self._any_form.search(text):
            for morpheme, word in zip(found, words, strict=True):
                if self._any_form.search(word) and not inflects(morpheme.part_of_speech()[0]):
                    forms.update(word[start:end] for start, end in self._inner_spans(word))
        if "" in words or _SPACE.search("".join(words + norms)):
            kept = [n for n, word in enumerate(words) if word.strip()]
            words, norms = ([_SPACE.sub("", spelling[n]) for n in kept] for spelling in (words, norms))
        forms.update(self._sieve(words), self._sieve(norms))
        return {term for form in forms for term in self.terms[form]}

    def find(self, tokens: Tokens) -> list[Found]:
        found: dict[tuple[int, int, int], Found] = {}
        spellings = [(tokens.norms, tokens.norms), (tokens.words, tokens.words)]
        for at, form in (*phrases(tokens, spellings, self.terms, self._longest), *self._in_compounds(tokens)):
            terms = self.terms.get(_AUXILIARY + form if tokens.kind[at.first] == Kind.GRAMMAR else form)
            if terms and tokens.kind[at.first] != Kind.BLANK:
                known = found.setdefault((at.first, at.start, at.end), Found(at, {})).terms
                known.update({term: max(count, known.get(term, 0)) for term, count in terms.items()})
        return [found[place] for place in sorted(found)]

    def terms_at(self, tokens: Tokens, at: Occurrence) -> dict[str, int]:
        """The terms that a marked span may be."""
        forms = sorted(forms_of_example(tokens, at))
        return {term: count for form in forms for term, count in self.terms.get(form, {}).items()}

    def _in_compounds(self, tokens: Tokens) -> Iterator[tuple[Occurrence, str]]:
        for i, word in enumerate(tokens.words):
            if self._any_form.search(word) and not inflects(tokens.tags[i]):
                offset = int(tokens.start[i])
                for start, end in self._inner_spans(word):
                    yield Occurrence(i, i, offset + start, offset + end), word[start:end]

    def _inner_spans(self, word: str) -> Iterator[tuple[int, int]]:
        """Only at the joints of Sudachi's short units, so that ライン is not found in オンライン."""
        joints = [0, *accumulate(len(unit.surface) for unit in analyse(word, short_units=True))]
        for n, start in enumerate(joints):
            for end in joints[n + 1 : n + 1 + _MAX_TOKENS]:
                if end - start < len(word) and word[start:end] in self.terms:
                    yield start, end
