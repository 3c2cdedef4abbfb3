"""The text of a batch as Sudachi's short units, in flat arrays. Index -1 is a blank, as in `Tokens`."""

from functools import lru_cache

import numpy as np

from ..inventory.columns import bounds_of, firsts, ranges
from ..inventory.hashes import Chain, code_points, mixed, text_hash
from ..parsing.sudachi import Morpheme, hiragana, short_units
from ..parsing.tokens import Kind, Tokens, dictionary_reading, inflects, kind_of

HIRAGANA, KATAKANA, KANJI, DIGIT, LATIN, OTHER = range(6)
"""Scripts."""
_SCRIPTS = np.full(0x10001, OTHER, np.uint8)
for _script, _ranges in {
    HIRAGANA: ["ぁゟ"],
    KATAKANA: ["ァヺ", "ーヾ", "ｦﾟ"],
    KANJI: ["㐀鿿", "々〇", "\uf900\ufaff"],
    DIGIT: ["09"],
    LATIN: ["AZ", "az"],
}.items():
    for _low, _high in _ranges:  # type: ignore[str-unpack]
        _SCRIPTS[ord(_low) : ord(_high) + 1] = _script
_SCRIPTS[-1] = KANJI  # beyond the basic plane, it is nearly always a rare kanji or an emoji

_FIELDS = (
    *("length", "word", "lemma", "exact_lemma", "norm", "norm_length", "whole_norm", "negative"),
    *("reading", "spoken", "spoken_length", "tag", "inflection", "tag_kind", "inflects"),
)
_ROW = np.dtype([(name, np.uint64) for name in _FIELDS])
_I_TO_A = str.maketrans("いきぎしちにびみり", "わかがさたなばまら")
_NEGATIONS = "ず", "ぬ"
_CACHED_WORDS = 100_000


class Units:
    """Positions count through the characters of all the tokens, without the spaces between them.

    The hashes of a unit are in ``row``: of its ``word`` as written, its ``lemma`` and ``norm``, its
    ``reading`` in the dictionary form and as ``spoken`` there, and a verb's plain ``negative``.
    """

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        rows, self.token = _unit_rows(tokens)
        self.row = {name: np.ascontiguousarray(rows[name]) for name in _FIELDS}
        bounds = bounds_of(self.row["length"])
        self.start, self.end = bounds[:-1], bounds[1:]
        self.begins_token = firsts(self.token)
        self.ends_token = np.append(self.begins_token[1:], True)
        self.tag_kind = self.row["tag_kind"].astype(np.int8) * (tokens.kind[self.token] != Kind.BLANK)
        is_whole = self.begins_token & self.ends_token
        self.kind = np.where(is_whole, tokens.kind[self.token], self.tag_kind)
        self.line = tokens.line[self.token]
        self.line[-1] = -1

        token_start = self.start[self.begins_token]
        self.shift = (tokens.start - token_start)[self.token]
        """What to add to a position in the unit to get the offset in its Doc."""
        is_blank = self.kind == Kind.BLANK
        self.run = np.cumsum(firsts(self.shift) | firsts(self.line) | is_blank | np.roll(is_blank, 1))
        """No word reaches from one run into the next."""

        self.text = "".join(tokens.words)
        self.unit_at = np.append(np.repeat(np.arange(len(self.start)), self.end - self.start), -1)
        self.codes = exact = code_points(self.text, loose=False)
        self.script = np.append(_SCRIPTS[np.minimum(exact, 0x10000)], [OTHER])
        self.exact, self.loose = Chain(exact), Chain(code_points(self.text))
        self.norms = Chain(self.row["norm"], self.row["norm_length"])
        self.spoken = Chain(self.row["spoken"], self.row["spoken_length"])

    def __len__(self) -> int:
        return len(self.start) - 1

    def beside(self, units: np.ndarray, step: int) -> np.ndarray:
        """The unit so many steps from each, or -1 beyond its line."""
        others = np.minimum(np.maximum(units + step, -1), len(self))
        return np.where(self.line[others] == self.line[units], others, -1)

    def count(self, flags: np.ndarray, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        """The sum of ``flags`` over each range."""
        sums = bounds_of(flags)
        return sums[stop] - sums[start]

    def position(self, token: int, offset: int) -> int:
        """The position of an offset in the Doc that lies in, or at the end of, this token."""
        return offset - int(self.shift[self.token[:-1].searchsorted(token)])


def _unit_rows(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """A row for each unit, and the token of each."""
    keys = mixed(tokens.orth, tokens.lemma, tokens.norm, tokens.tag, tokens.morph)
    _, examples, word_of = np.unique(keys, return_index=True, return_inverse=True)
    strings, morphs = tokens.vocab.strings, tokens.morph[examples].tolist()
    words, lemmas, norms, tags = tokens.words, tokens.lemmas, tokens.norms, tokens.tags
    packed = [
        _rows(words[i], lemmas[i], norms[i], tags[i], strings[morph])
        for i, morph in zip(examples.tolist(), morphs, strict=True)
    ]
    bounds = bounds_of(np.array(list(map(len, packed))) // _ROW.itemsize)
    token, rows = ranges(bounds[word_of], bounds[word_of + 1])
    return np.frombuffer(b"".join(packed), _ROW)[rows], token


@lru_cache(_CACHED_WORDS)
def _rows(word: str, lemma: str, norm: str, tag: str, morph: str) -> bytes:
    features = dict(feature.partition("=")[::2] for feature in morph.split("|"))
    spoken, inflection = hiragana(features.get("Reading", "")), features.get("Inflection", "")
    may_split = len(lemma) > 1 and kind_of(tag) > Kind.GRAMMAR and kind_of(tag) != Kind.NUMBER
    *earlier, last = short_units(lemma, norm) if may_split else [Morpheme(lemma, norm, tag, spoken)]
    stem, said = "".join(unit.surface for unit in earlier), "".join(unit.reading for unit in earlier)
    if not (earlier and word.startswith(stem) and word != stem):
        return _row(Morpheme(word, norm, tag, spoken), lemma, norm, inflection)
    # Sudachi's reading of the whole is better than that of the parts, so the last part gets what remains.
    rest = Morpheme(word[len(stem) :], last.norm, tag if inflects(tag) else last.tag, spoken[len(said) :])
    rows = [_row(unit, unit.surface, norm, "") for unit in _read_as(earlier, spoken)]
    return b"".join([*rows, _row(rest, last.surface, norm, inflection)])


def _read_as(units: list[Morpheme], spoken: str) -> list[Morpheme]:
    bounds = np.cumsum([0, *(len(unit.reading) for unit in units)]).tolist()
    return [unit._replace(reading=spoken[bounds[n] : bounds[n + 1]]) for n, unit in enumerate(units)]


def _row(unit: Morpheme, lemma: str, whole_norm: str, inflection: str) -> bytes:
    word, spoken = unit.surface, unit.reading
    reading = dictionary_reading(word, lemma, spoken) if inflects(unit.tag) else spoken
    if unit.norm in _NEGATIONS:  # so that 知らん and 知らぬ match what is listed with 知らない
        lemma = "ない"
    values = {
        "length": len(word),
        "word": text_hash(word),
        "lemma": text_hash(lemma),
        "exact_lemma": text_hash(lemma, loose=False),
        "norm": text_hash(unit.norm),
        "norm_length": len(unit.norm),
        "whole_norm": text_hash(whole_norm),
        "negative": text_hash(_negative(unit, inflection)),
        "reading": text_hash(reading),
        "spoken": text_hash(spoken),
        "spoken_length": len(spoken),
        "tag": _label_hash(unit.tag),
        "inflection": _label_hash(inflection.partition(";")[2]),
        "tag_kind": kind_of(unit.tag),
        "inflects": inflects(unit.tag),
    }
    return np.array(list(values.values()), np.uint64).tobytes()


_label_hash = lru_cache(text_hash)


def _negative(unit: Morpheme, inflection: str) -> str:
    """What a verb and a following ません are in plain speech."""
    if not (unit.tag.startswith("動詞") and "連用形" in inflection):
        return ""
    if unit.norm == "有る":
        return "ない"
    stem = unit.surface[:-1] + unit.surface[-1].translate(_I_TO_A) if "五段" in inflection else unit.surface
    return f"{stem}ない"
