"""The tokens of a batch of Docs as flat arrays. Index -1 is a blank that stands for "no token"."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cache, cached_property
from os.path import commonprefix
from typing import Any

import numpy as np
from spacy.attrs import DEP, HEAD, IDX, LEMMA, LENGTH, MORPH, NORM, ORTH, TAG
from spacy.strings import hash_string
from spacy.tokens import Doc
from thinc.api import to_numpy

from ..errors import SetupError
from ..records import Ruby
from .spelling import Respelled
from .sudachi import hiragana

NONE = -1
_COLUMNS = [ORTH, LEMMA, NORM, TAG, MORPH, DEP, HEAD, IDX, LENGTH]
_TAG_FLAGS = np.dtype([(name, bool) for name in ("is_noun", "inflects", "is_stop", "is_comma")])
_INSIDE_BUNSETSU = {"case", "aux", "mark", "fixed", "cop", "compound", "nummod", "punct", "flat"}


class Kind(IntEnum):
    BLANK = 0
    SYMBOL = 1
    GRAMMAR = 2
    """Particles, auxiliaries, and content words in auxiliary use."""
    AFFIX = 3
    NUMBER = 4
    NAME = 5
    WORD = 6


@cache
def kind_of(tag: str) -> Kind:
    for kind, marks in (
        (Kind.BLANK, ("空白",)),
        (Kind.SYMBOL, ("記号",)),
        (Kind.GRAMMAR, ("助詞", "助動詞")),
        (Kind.AFFIX, ("接頭辞", "接尾辞")),
        (Kind.NUMBER, ("名詞-数詞",)),  # not 助数詞可能, which 手 and 日 are
        (Kind.NAME, ("固有名詞",)),
    ):
        if any(mark in tag for mark in marks):
            return kind
    return Kind.WORD


def inflects(tag: str) -> bool:
    return tag.startswith(("動詞", "形容詞", "助動詞"))


@cache
def _tag_flags(tag: str) -> bytes:
    return bytes([tag.startswith("名詞"), inflects(tag), tag.endswith("句点"), tag.endswith("読点")])


def dictionary_reading(word: str, lemma: str, spoken: str) -> str:
    """The reading of a lemma, from that of a word that may be inflected."""
    stem = len(commonprefix([word, lemma]))  # noqa: RUF071
    return spoken[: len(spoken) - len(word) + stem] + lemma[stem:]


class Tokens:
    """``orth``, ``lemma``, ``norm``, ``tag``, ``morph`` and ``dep`` are hashes; ``head`` is a flat index."""

    def __init__(self, docs: Sequence[Doc], spellings: Sequence[Respelled] | None = None) -> None:
        self.docs = docs
        self._spellings = spellings
        self.ruby: list[list[Ruby]] = [each.ruby for each in spellings] if spellings else [[] for _ in docs]
        """For each Doc, the readings that its author gave: in hiragana, in order, by offsets in the Doc."""
        self.vocab = docs[0].vocab
        self.bounds = np.cumsum([0, *map(len, docs)])
        table = np.concatenate(
            [*(doc.to_array(_COLUMNS) for doc in docs), np.zeros((1, len(_COLUMNS)), "u8")]
        )
        self.orth, self.lemma, self.norm, self.tag, self.morph, dep = table.T[:6].copy()
        relative, self.start, length = table.T[6:].astype(np.int64)
        if not (dep[:-1].all() and self.tag[:-1].all()):
            raise SetupError(
                'wsd needs GiNZA\'s tokenizer and parse. Add it last to spacy.load("ja_ginza"), with tok2vec '
                "and parser enabled, or use spacy_wsd.load(). Give the pipeline text, not a list of words."
            )
        self.end = self.start + length
        self.head = np.arange(len(table)) + relative
        self.head[NONE] = NONE
        self.doc = np.append(np.repeat(np.arange(len(docs)), np.diff(self.bounds)), NONE)
        self.dep = self.map(dep, lambda label: hash_string(label.removesuffix("_bunsetu")), np.uint64)
        self.kind = self._kinds()
        self.vector_rows: dict[object, np.ndarray] = {}
        """Each token's row in the tables of word vectors that have been asked."""

    @cached_property
    def spellings(self) -> Sequence[Respelled]:
        """For each Doc, the way between its offsets and those of the text as it was written."""
        return self._spellings or [Respelled.unchanged(doc.text) for doc in self.docs]

    def __len__(self) -> int:
        return len(self.orth) - 1

    def map(self, hashes: np.ndarray, function: Callable[[str], Any], dtype: Any) -> np.ndarray:
        """``function`` of each hash's string, called once for each distinct one."""
        keys, strings = hashes.tolist(), self.vocab.strings
        values = {key: function(strings[key]) for key in set(keys)}
        return np.array(list(map(values.__getitem__, keys)), dtype)

    @cached_property
    def words(self) -> list[str]:
        return self._strings(self.orth)

    @cached_property
    def lemmas(self) -> list[str]:
        return self._strings(self.lemma)

    @cached_property
    def norms(self) -> list[str]:
        return self._strings(self.norm)

    @cached_property
    def tags(self) -> list[str]:
        return self._strings(self.tag)

    def _strings(self, hashes: np.ndarray) -> list[str]:
        return list(map(self.vocab.strings.__getitem__, hashes.tolist()))

    def reading(self, index: int) -> str:
        """Sudachi's guess for the token as it is inflected, in hiragana."""
        _, found, reading = self.vocab.strings[int(self.morph[index])].partition("Reading=")
        return hiragana(reading.partition("|")[0]) if found else ""

    def _has_dep(self, *labels: str) -> np.ndarray:
        return (self.dep[:, None] == np.array([hash_string(label) for label in labels], np.uint64)).any(
            axis=1
        )

    def _kinds(self) -> np.ndarray:
        kind = np.array([kind_of(tag) for tag in self.tags], np.int8)
        kind[[word.isspace() or not word for word in self.words]] = Kind.BLANK
        bound = self._has_dep("fixed", "aux", "cop")
        for i in np.flatnonzero(kind == Kind.WORD).tolist():
            light = self.tags[i].endswith("非自立可能") and self.doc[i] == self.doc[i - 1]
            after_te = self.tags[i - 1] == "助詞-接続助詞" and self.words[i - 1] in ("て", "で")
            in_kana = self.words[i][0] < "ァ"
            if (bound[i] and (light or in_kana)) or (light and after_te and in_kana):
                kind[i] = Kind.GRAMMAR
        return kind

    @cached_property
    def tag_flags(self) -> np.ndarray:
        """For each token, whether it ``is_noun``, ``inflects``, ``is_stop`` or ``is_comma``."""
        return np.frombuffer(b"".join(map(_tag_flags, self.tags)), _TAG_FLAGS)

    @cached_property
    def line(self) -> np.ndarray:
        """Context does not reach across documents or line breaks."""
        breaks = np.diff(self.doc, prepend=0) != 0
        for i in np.flatnonzero(self.kind == Kind.BLANK).tolist():
            breaks[i] |= "\n" in self.words[i]
        return np.cumsum(breaks)

    @cached_property
    def bunsetsu_head(self) -> np.ndarray:
        """Read from the arcs, since GiNZA's own record does not survive every operation on a Doc."""
        head = np.where(self._has_dep(*_INSIDE_BUNSETSU), self.head, np.arange(len(self.head)))
        while not np.array_equal(higher := head[head], head):
            head = higher
        head[NONE] = NONE
        return head

    @cached_property
    def governor(self) -> np.ndarray:
        """The head of the bunsetsu on which each token's bunsetsu depends."""
        governor = self.bunsetsu_head[self.head[self.bunsetsu_head]]
        return np.where((governor == self.bunsetsu_head) | (self.line[governor] != self.line), NONE, governor)

    @cached_property
    def marker(self) -> np.ndarray:
        """The last particle or auxiliary of each token's bunsetsu."""
        marker = np.full(len(self.head), NONE)
        grammar = np.flatnonzero(self.kind == Kind.GRAMMAR)
        np.maximum.at(marker, self.bunsetsu_head[grammar], grammar)
        return marker[self.bunsetsu_head]

    def dependents(self, heads: np.ndarray, count: int) -> np.ndarray:
        """(len(heads), count): the heads of the bunsetsu that depend on each of ``heads``, last first."""
        children, governors = self._children
        positions = np.searchsorted(governors, heads, side="right")[:, None] - 1 - np.arange(count)
        positions = np.maximum(positions, NONE)
        return np.where(governors[positions] == heads[:, None], children[positions], NONE)

    @cached_property
    def _children(self) -> tuple[np.ndarray, np.ndarray]:
        is_head = self.bunsetsu_head == np.arange(len(self.head))
        children = np.flatnonzero(is_head & (self.governor != NONE) & (self.kind > Kind.SYMBOL))
        children = children[np.argsort(self.governor[children], kind="stable")]
        return np.append(children, NONE), np.append(self.governor[children], len(self.head))

    @cached_property
    def tensor(self) -> np.ndarray:
        if any(len(doc) and len(doc.tensor) != len(doc) for doc in self.docs):
            raise SetupError(
                "doc.tensor does not match the tokens. Keep tok2vec enabled, and put wsd before any "
                "component that splits tokens, such as compound_splitter in mode A or B."
            )
        tensors = [to_numpy(doc.tensor) for doc in self.docs if len(doc)]
        return np.concatenate([*tensors, np.zeros_like(tensors[0][:1])])
