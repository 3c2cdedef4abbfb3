"""The grammatical relations between the words of parsed text, named by case particle where there is one.

In a name, ～ stands for the collocate: 電話 is ``～を`` for 掛ける, and 掛ける is ``を～`` for 電話.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from spacy.strings import hash_string

from ..finding.occurrences import Occurrence
from ..parsing.tokens import NONE, Kind, Tokens
from .contexts import WordFilter
from .senses import Link
from .settings import CountSettings

# What the dependent is to its governor, and the governor to its dependent.
_MODIFIER = "modifier", "modifies"
_ADVERBIAL = "adverbial", "adverbial of"
_BARE_NOUN = "bare noun", "bare noun of"
_CLAUSE = "clause before", "clause after"
_COMPOUND = "compound before", "compound after"
LOOSE_RELATIONS = *_ADVERBIAL, *_CLAUSE
"""Common, and seldom telling."""
_MODIFYING = "acl", "amod", "nmod"
_OF_TIME_OR_AMOUNT = "副詞可能", "助数詞可能"
_LABELS = {hash_string(label): label for label in (*_MODIFYING, "advcl", "case", "fixed")}
_PARTICLE_TOKENS = 4


class Relations:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        chosen = map(
            WordFilter(CountSettings()), tokens.words, tokens.lemmas, tokens.norms, tokens.tags, strict=False
        )
        self._kinds, self._heads = tokens.kind.tolist(), tokens.bunsetsu_head.tolist()
        self._deps = [_LABELS.get(dep, "") for dep in tokens.dep.tolist()]
        self.words = [
            word if kind > Kind.GRAMMAR else None for word, kind in zip(chosen, self._kinds, strict=True)
        ]
        """Each content word's lemma; None for the other tokens."""
        self._tied: dict[int, list[tuple[str, int]]] = defaultdict(list)
        for first, second, (before, after) in self._arcs():
            self._tied[second].append((before, first))
            self._tied[first].append((after, second))

    def of_token(self, index: int) -> list[Link]:
        return self._links([index])

    def of_occurrence(self, at: Occurrence) -> list[Link]:
        """The ties that lead out of a word or phrase."""
        return self._links(at.own_tokens())

    def _links(self, own: list[int]) -> list[Link]:
        return [
            (relation, word)
            for index in own
            for relation, other in self._tied.get(index, ())
            if (word := self.words[other]) and other not in own
        ]

    def _arcs(self) -> Iterator[tuple[int, int, tuple[str, str]]]:
        governors = self.tokens.governor.tolist()
        for i in range(len(self.tokens)):
            if self._heads[i] == i and governors[i] != NONE:
                dependent, governor = self._main_word(i), self._main_word(governors[i])
                if governor < dependent == governor + 1:  # 飲み始める
                    yield governor, dependent, _COMPOUND
                else:
                    yield dependent, governor, self._names(i)
            if self._heads[i] == self._heads[i - 1] and min(self._kinds[i - 1], self._kinds[i]) >= Kind.NAME:
                yield i - 1, i, _COMPOUND

    def _main_word(self, head: int) -> int:
        """田中 rather than さん."""
        index = head
        while self._kinds[index] == Kind.AFFIX and self._heads[index - 1] == head:
            index -= 1
        return index

    def _names(self, head: int) -> tuple[str, str]:
        if particle := self._particle(head):
            return f"～{particle}", f"{particle}～"
        tag, dep = self.tokens.tags[head], self._deps[head]
        if dep in _MODIFYING:
            return _MODIFIER
        if dep == "advcl" and tag.startswith(("動詞", "名詞")):
            return _CLAUSE
        return _BARE_NOUN if tag.startswith("名詞") and not tag.endswith(_OF_TIME_OR_AMOUNT) else _ADVERBIAL

    def _particle(self, head: int) -> str:
        """The case particle if there is one (に of には, を of だけを), whole if it is complex (について)."""
        tokens, after = self.tokens, range(head + 1, len(self.tokens))
        tail = list(takewhile(lambda i: self._heads[i] == head, after))
        particles = [i for i in tail if self._deps[i] == "case" and tokens.tags[i].startswith("助詞")]
        if not particles:
            return ""
        first = next((i for i in particles if tokens.tags[i] == "助詞-格助詞"), particles[-1])
        rest = takewhile(lambda i: self._deps[i] == "fixed", after[first - head :][: _PARTICLE_TOKENS - 1])
        return "".join(
            tokens.words[i] for i in (first, *rest) if i == first or tokens.tags[i] != "助詞-係助詞"
        )
