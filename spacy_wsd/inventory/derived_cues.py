"""Cue words that JMdict gives for free, for the senses that nobody has written any for."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from .cues import describing
from .entries import Entry, Sense
from .glosses import english_words, plain_glosses

_SYNONYMS, _TRANSLATIONS, _COMPOUNDS = 3, 4, 4


def with_derived_cues(entries: Sequence[Entry], normalised: Callable[[str], str]) -> Iterator[Entry]:
    """Give cues to the senses of each entry that has several, or that is spelled like another."""
    sources, normalised = _Sources(entries), cache(normalised)
    for entry in entries:
        if len(entry.senses) > 1 or len(sources.written[entry.headword]) > 1:
            cues = (describing(map(normalised, sources.cues(entry, sense))) for sense in entry.senses)
            senses = tuple(sense._replace(cues=own) for sense, own in zip(entry.senses, cues, strict=True))
            entry = entry._replace(senses=senses)
        yield entry


class _Sources:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.written: dict[str, list[Entry]] = defaultdict(list)
        self._glossed: dict[str, list[str]] = defaultdict(list)
        self._translation: dict[str, str] = {}
        self._compounds: dict[str, list[tuple[str, Entry]]] = defaultdict(list)
        by_priority = [(entry.headword, entry) for entry in sorted(entries, key=lambda e: -e.priority)]
        for word, entry in by_priority:
            self.written[word].append(entry)
            for gloss in plain_glosses(entry.senses[0].gloss):
                self._glossed[gloss].append(word)
            if entry.priority:
                self._translation.setdefault(plain_glosses(entry.senses[0].gloss)[0], word)
        for word, entry in by_priority:
            for cut in range(2, len(word) - 1):
                if (left := word[:cut]) in self.written and (right := word[cut:]) in self.written:
                    self._compounds[left].append((right, entry))
                    self._compounds[right].append((left, entry))

    def cues(self, entry: Entry, sense: Sense) -> list[str]:
        """Synonyms, translations of the gloss and field, and the partners in compounds that use the sense."""
        word, english = entry.headword, english_words(sense.gloss)
        synonyms = [
            other for gloss in plain_glosses(sense.gloss) for other in self._glossed.get(gloss, ())[:2]
        ]
        field = sense.usage[-1:] if "field" in sense.marks else ()
        translations = [self._translation.get(each, word) for each in (*field, *english)]
        own = set(english).difference(*(english_words(s.gloss) for s in entry.senses if s is not sense))
        partners = [
            partner
            for partner, compound in self._compounds.get(word, ())
            if not own.isdisjoint(english_words(compound.senses[0].gloss))
        ]
        lists = (synonyms, _SYNONYMS), (translations, _TRANSLATIONS), (partners, _COMPOUNDS)
        return [cue for cues, most in lists for cue in [c for c in dict.fromkeys(cues) if c != word][:most]]
