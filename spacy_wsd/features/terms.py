"""Learning the written forms of a term from its examples, and finding them in text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

from .occurrences import CASE_PARTICLES, Occurrence, phrases
from .sudachi import analyse, normalised
from .tokens import Kind, Tokens, inflects

_MAX_TOKENS = 12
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
    words = analyse(name)
    forms = {name, "".join(word.norm for word in words)}
    if len(words) == 1 and inflects(words[0].tag):
        forms.add(words[0].reading)  # Sudachi leaves a kana verb as it is where several verbs share it
    return forms


def _parts(form: str) -> list[str]:
    """What must be in a text that has the form. A phrase may be split after its case particle."""
    return re.split(f"[{CASE_PARTICLES}]", form) if len(analyse(form)) > 2 else [form]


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
        self._parts = [(_parts(form), terms) for form, terms in self.terms.items()]

    def possible_terms(self, text: str) -> set[str]:
        """All that ``find`` could find in the text, and perhaps more. It needs no parse."""
        spelt = text + normalised(text)
        return {
            term
            for parts, terms in self._parts
            if parts[0] in spelt and all(part in spelt for part in parts)
            for term in terms
        }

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
        """Only at the joints of Sudachi's short units, so that ライン is not found in オンライン."""
        for i, word in enumerate(tokens.words):
            if not self._any_form.search(word) or inflects(tokens.tags[i]):
                continue
            joints = [0, *accumulate(len(unit.surface) for unit in analyse(word, short_units=True))]
            offset = int(tokens.start[i])
            for n, start in enumerate(joints):
                for end in joints[n + 1 : n + 1 + _MAX_TOKENS]:
                    if end - start < len(word) and word[start:end] in self.terms:
                        yield Occurrence(i, i, offset + start, offset + end), word[start:end]
