"""Unlabelled sentences of four genres, without those that are held out for measuring."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Set

from .sources import Files
from .splits import sha1

_SENTENCE = re.compile(r"[^。！？\r\n]+[。！？]*[」』）]?")
_SENTENCE_LENGTHS = range(8, 151)
_HIRAGANA = re.compile("[ぁ-ん]")
_AOZORA_MARKUP = re.compile(r"《.*?》|｜|※?［＃.*?］")
# Wherever any sentence splitter might cut.
_POSSIBLE_BREAK = re.compile(r"[。．！？!?「」『』\s]")
_NOT_A_LETTER = re.compile(r"\W")
_SHORTEST_PIECE = 12
_EDGE = 24
_HASH_DIGITS = 10


def _books(content: bytes) -> list[str]:
    body = re.split(r"-{20,}", content.decode("cp932", "replace"))[-1].split("底本：")[0]
    return [_AOZORA_MARKUP.sub("", body)]


def _chat(content: bytes) -> list[str]:
    return [utterance["text"] for utterance in json.loads(content)["utterances"]]


def _whitepaper(content: bytes) -> list[str]:
    return [content.decode()]


def _wikipedia(content: bytes) -> list[str]:
    return [part["context"] for article in json.loads(content)["data"] for part in article["paragraphs"]]


GENRES: dict[str, Callable[[bytes], list[str]]] = {
    "books": _books,
    "chat": _chat,
    "whitepaper": _whitepaper,
    "wikipedia": _wikipedia,
}


def genre_sentences(genre: str, files: Files, *, held_out: Set[str]) -> list[str]:
    """The distinct sentences that share no fingerprint with ``held_out``, in order of their SHA-1."""
    texts = (text for content in files.values() for text in GENRES[genre](content))
    distinct = {sentence for text in texts for sentence in split_sentences(text)}
    return sorted(
        (sentence for sentence in distinct if held_out.isdisjoint(fingerprints(sentence))), key=sha1
    )


def split_sentences(text: str) -> Iterator[str]:
    for match in _SENTENCE.finditer(text):
        sentence = match[0].strip()
        if len(sentence) in _SENTENCE_LENGTHS and _HIRAGANA.search(sentence):
            yield sentence


def held_out_fingerprints(texts: Iterable[str]) -> set[str]:
    """What assets/corpora/held-out.txt lists for the texts that the benchmarks use."""
    return {mark for text in texts for part in (text, *split_sentences(text)) for mark in fingerprints(part)}


def fingerprints(sentence: str) -> set[str]:
    """Short hashes of which one survives other punctuation, another sentence split or a small edit."""
    pieces = [_NOT_A_LETTER.sub("", piece) for piece in _POSSIBLE_BREAK.split(sentence)]
    letters = "".join(pieces)
    parts = {letters, letters[:_EDGE], letters[-_EDGE:]}
    parts.update(piece for piece in pieces if len(piece) >= _SHORTEST_PIECE)
    return {sha1(part)[:_HASH_DIGITS] for part in parts}
