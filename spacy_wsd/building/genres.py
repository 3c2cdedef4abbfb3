"""Unlabelled sentences of each genre, without those that are held out for measuring."""

import csv
import gzip
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Set

from .sources import Files
from .splits import sha1

_SENTENCE = re.compile(r"[^。！？\r\n]+[。！？]*[」』）]?")
_SENTENCE_LENGTHS = range(8, 151)
_HIRAGANA = re.compile("[ぁ-ん]")
_AOZORA_MARKUP = re.compile(r"《.*?》|｜|※?［＃.*?］")
_MARKDOWN = re.compile(r"```.*?```|<!--.*?-->|\]\([^)]*\)|^[ #>*-]+|[`*\[\]]", re.DOTALL | re.MULTILINE)
_QUOTES = "「」『』（）"
_EDGE = 24
_HASH_DIGITS = 12


def _books(content: bytes) -> list[str]:
    body = re.split(r"-{20,}", content.decode("cp932", "replace"))[-1].split("底本：")[0]
    return [_AOZORA_MARKUP.sub("", body)]


def _chat(content: bytes) -> list[str]:
    return [utterance["text"] for utterance in json.loads(content)["utterances"]]


def _whitepaper(content: bytes) -> list[str]:
    return [content.decode()]


def _wikipedia(content: bytes) -> list[str]:
    return [part["context"] for article in json.loads(content)["data"] for part in article["paragraphs"]]


def _news(content: bytes) -> list[str]:
    rows = (line.split("\t") for line in gzip.decompress(content).decode().splitlines()[1:])
    return [row[1].replace(" ", "") for row in rows]


def _programming(content: bytes) -> list[str]:
    return [_MARKDOWN.sub("", content.decode())]


def _medicine(content: bytes) -> list[str]:
    return [row["question"] for row in csv.DictReader(io.StringIO(content.decode()))]


def _law(content: bytes) -> list[str]:
    return [_MARKDOWN.sub("", sample["コンテキスト"]) for sample in json.loads(content)["samples"]]


PAPER_GENRES = "books", "chat", "whitepaper", "wikipedia"
"""The genres of the paper's experiments and the similarity benchmark. The dictionary learns from all."""
GENRES: dict[str, Callable[[bytes], list[str]]] = {
    "books": _books,
    "chat": _chat,
    "whitepaper": _whitepaper,
    "wikipedia": _wikipedia,
    "fiction": _books,
    "law": _law,
    "medicine": _medicine,
    "news": _news,
    "programming": _programming,
}


def genre_sentences(genre: str, files: Files, *, held_out: Set[str]) -> list[str]:
    """The distinct sentences that share no fingerprint with ``held_out``, in order of their SHA-1."""
    texts = (text for content in files.values() for text in GENRES[genre](content))
    distinct = {sentence for text in texts for sentence in split_sentences(text)}
    return sorted((sentence for sentence in distinct if not _is_held_out(sentence, held_out)), key=sha1)


def split_sentences(text: str) -> Iterator[str]:
    for match in _SENTENCE.finditer(text):
        sentence = match[0].strip()
        if len(sentence) in _SENTENCE_LENGTHS and _HIRAGANA.search(sentence):
            yield sentence


def held_out_fingerprints(texts: Iterable[str]) -> set[str]:
    """What assets/corpora/held-out.txt lists: hashes of both ends of each text and of its sentences."""
    parts = {part.strip(_QUOTES) for text in texts for part in (text, *split_sentences(text))}
    return {fingerprint(end) for part in parts for end in (part[:_EDGE], part[-_EDGE:])}


def _is_held_out(sentence: str, held_out: Set[str]) -> bool:
    """Every stretch is tried, since another splitter may have taken its sentence from the middle of ours."""
    bare = sentence.strip(_QUOTES)
    starts = range(max(1, len(bare) - _EDGE + 1))
    return any(fingerprint(bare[start : start + _EDGE]) in held_out for start in starts)


def fingerprint(text: str) -> str:
    return sha1(text)[:_HASH_DIGITS]
