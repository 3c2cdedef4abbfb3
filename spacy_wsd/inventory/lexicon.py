"""What the lexicon says of JMdict's words and senses: shares, paraphrases, cue words and sentences.

A word here is a heading of the lexicon: a normalised form, or the spelling of an expression.
Senses go by their `sense_key`, so that all this also serves other editions of JMdict. The literal reading
of an expression is kept as its sense 0.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .columns import Arrays, Strings, firsts, named, pack_strings, positions_in, section
from .cues import CueTable
from .entries import entry_number, is_literal_key
from .hashes import string_hashes, text_hash

UNKNOWN = -1
_KEY_MASK = 2**32 - 1


class SenseNotes(NamedTuple):
    paraphrase: str = ""
    cues: Sequence[str] = ()
    sentences: Sequence[str] = ()
    """Each has its word in [brackets]."""


class Coverage(NamedTuple):
    senses: float
    """The part of the lexicon's senses, from 0 to 1."""
    uses: float
    """The same with each sense weighted by its share of its word's uses."""


def word_and(words: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """A word's number and a 32-bit key as one number."""
    return words.astype(np.int64) << 32 | keys


class Lexicon:
    def __init__(self, arrays: Arrays) -> None:
        self.words = Strings(arrays["words"])
        self._hashes = string_hashes(self.words)
        self._uses = word_and(arrays["use_words"], arrays["use_keys"])
        self._shares = np.append(arrays["use_shares"], [0])
        entries = word_and(arrays["use_words"], entry_number(arrays["use_keys"]))
        heads = np.flatnonzero(firsts(entries))
        self._entries = entries[heads]
        meant = self._shares[:-1] * ~is_literal_key(arrays["use_keys"])
        self._entry_shares = np.append(np.add.reduceat(meant, heads), 0)
        self._keys = arrays["keys"]
        self.shares_in_entry = np.append(arrays["shares_in_entry"], [0])
        self.paraphrases, self.sentences = Strings(arrays["paraphrases"]), Strings(arrays["sentences"])
        self.cues = CueTable(section(arrays, "cues"))
        """These four are in the order of `sense_rows`."""

    @staticmethod
    def pack(shares: Mapping[str, Mapping[int, float]], notes: Mapping[int, SenseNotes]) -> Arrays:
        """``shares`` gives, for each word, the part of its uses that each sense has."""
        words = sorted(shares, key=text_hash)
        uses = [
            (n, key, share) for n, word in enumerate(words) for key, share in sorted(shares[word].items())
        ]
        of_sense: dict[int, float] = defaultdict(float)
        of_entry: dict[int, float] = defaultdict(float)
        for _, key, share in uses:
            of_sense[key] += share
            of_entry[entry_number(key)] += share
        keys = sorted(notes)
        return {
            "words": pack_strings(words),
            "use_words": np.array([word for word, _, _ in uses], np.uint32),
            "use_keys": np.array([key for _, key, _ in uses], np.uint32),
            "use_shares": np.array([share for _, _, share in uses], np.float16),
            "keys": np.array(keys, np.uint32),
            "shares_in_entry": np.array(
                [of_sense[k] / (of_entry[entry_number(k)] or 1) for k in keys], np.float16
            ),
            "paraphrases": pack_strings(notes[key].paraphrase for key in keys),
            "sentences": pack_strings("\n".join(notes[key].sentences) for key in keys),
            **named("cues", CueTable.pack(notes[key].cues for key in keys)),
        }

    def word_numbers(self, hashes: np.ndarray) -> np.ndarray:
        """The number of the word with each loose hash, or `UNKNOWN`."""
        return positions_in(self._hashes, hashes)

    def word_number(self, word: str) -> int:
        return int(self.word_numbers(np.array([text_hash(word)], np.uint64))[0])

    def sense_rows(self, keys: np.ndarray) -> np.ndarray:
        return positions_in(self._keys, keys.astype(np.uint32))

    def shares(self, words: np.ndarray, keys: np.ndarray) -> np.ndarray:
        """The part of each word's uses that a sense has. It is 0 for a sense that is not listed."""
        return self._shares[positions_in(self._uses, word_and(words, keys))]

    def shares_of(self, word: str) -> dict[int, float]:
        """The share of each of a word's senses, by its key."""
        number = self.word_number(word)
        own = slice(*self._uses.searchsorted([number << 32, (number + 1) << 32]))
        return dict(zip((self._uses[own] & _KEY_MASK).tolist(), self._shares[own].tolist(), strict=True))

    def entry_shares(self, words: np.ndarray, numbers: np.ndarray) -> np.ndarray:
        """The same for whole entries, and `UNKNOWN` where the word is."""
        shares = self._entry_shares[positions_in(self._entries, word_and(words, numbers))]
        return np.where(words == UNKNOWN, UNKNOWN, shares)

    def coverage(self, keys: np.ndarray) -> Coverage:
        """How much of the lexicon serves an edition whose senses have these keys."""
        listed = self._uses & _KEY_MASK
        is_sense = ~is_literal_key(listed)
        listed, shares = listed[is_sense], self._shares[:-1][is_sense]
        of_uses = np.average(np.isin(listed, keys), weights=shares)
        return Coverage(float(np.isin(np.unique(listed), keys).mean()), float(of_uses))

    def notes(self, key: int) -> SenseNotes:
        """What is written of a sense. It is empty for a sense that is not listed."""
        [row] = self.sense_rows(np.array([key]))
        if row == UNKNOWN:
            return SenseNotes()
        return SenseNotes(self.paraphrases[row], self.cues[row], self.sentences[row].splitlines())
