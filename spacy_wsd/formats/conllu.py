"""CoNLL-U, with ``Sense=a,b`` in the MISC column.

``SenseSpan=start-end`` and ``SenseLemma=term`` are added where the mention is not exactly the token.
Further mentions that start in the same token have ``Sense2``, ``SenseSpan2`` and so on.
"""

import logging
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from ..records import Record
from .fields import make_record
from .keys import escape, unescape
from .streams import MAX_SENTENCE_LINES, NOT_TEXT, check_sentence_lines, is_text

logger = logging.getLogger(__name__)

_COLUMNS = 10
_ID = re.compile(r"(\d{1,9})(?:-(\d{1,9})|(\.\d+))?")
_SENT_ID = re.compile(r"#\s*sent_id\s*=(.*)")
_SENSE = re.compile(r"Sense(\d*)")
_OURS = re.compile(r"Sense(Span|Lemma)?\d*=|_\Z")
_SPACES = " \t\r\n"


class _Word(NamedTuple):
    line: int
    cells: list[str]
    start: int
    end: int


class _Sentence(NamedTuple):
    text: str
    words: list[_Word]
    error: str | None


def read_conllu(lines: Iterable[str], *, source: str, labelled: bool) -> Iterator[Record]:
    """A record for each sense if ``labelled``, and otherwise, or if it has none, for the sentence."""
    for blank, group in groupby(enumerate(lines, 1), key=lambda pair: not pair[1].strip()):
        if blank:
            continue
        numbered = list(islice(group, MAX_SENTENCE_LINES + 1))
        check_sentence_lines(f"{source}:{numbered[0][0]}", len(numbered))
        block = tuple(line.rstrip("\r\n") for _, line in numbered)
        if all(line.startswith("#") for line in block):
            continue
        first, sentence = numbered[0][0], _parse(block)
        name = next((match[1].strip() for line in block if (match := _SENT_ID.match(line))), None)
        whole = Record(sentence.text, id=name, origin=f"{source}:{first}", lines=block, error=sentence.error)
        gold = [
            record
            for word in (sentence.words if labelled else [])
            for record in _gold(word, whole, origin=f"{source}:{first + word.line}")
        ]
        yield from gold or [whole]


def conllu_lines(sentences: Iterable[tuple[Record, Sequence[Record]]]) -> Iterator[str]:
    """Each sentence with its mentions. One that was read from CoNLL-U keeps its tokens and their columns."""
    left_out = 0
    for number, (record, mentions) in enumerate(sentences, 1):
        lines = list(record.lines or _cut(record, mentions, number))
        words = _parse(lines).words
        if not words:
            left_out += 1
            continue
        _add_senses(words, mentions)
        for word in words:
            lines[word.line] = "\t".join(word.cells)
        yield from (f"{line}\n" for line in [*lines, ""])
    if left_out:
        logger.warning("Records without text have no sentence in CoNLL-U: %d.", left_out)


def _misc(cells: Sequence[str]) -> dict[str, str]:
    return {name: value for name, _, value in (item.partition("=") for item in cells[-1].split("|"))}


def _parse(lines: Sequence[str]) -> _Sentence:
    text, gap, error = "", "", None
    words: list[_Word] = []
    start = covered = 0
    for position, line in enumerate(lines):
        if line.startswith("#"):
            continue
        cells = line.split("\t")
        if not is_text(line):
            error = NOT_TEXT
        elif len(cells) != _COLUMNS or not (match := _ID.fullmatch(cells[0])):
            error = f"has a line that is not a token's number and {_COLUMNS - 1} more columns, split by tabs"
        elif not match[3]:  # Empty nodes have no text.
            # The words of a multiword token all take its span.
            if int(match[1]) > covered:
                misc = _misc(cells)
                text += gap + unescape(misc.get("SpacesBefore", ""))
                start = len(text)
                text += cells[1]
                gap = unescape(misc.get("SpacesAfter", "" if misc.get("SpaceAfter") == "No" else " "))
                covered = int(match[2] or 0)
            if not match[2]:
                words.append(_Word(position, cells, start, len(text)))
    # Only spaces that are spelled out can end a text.
    trailing = gap if words and "SpacesAfter" in _misc(words[-1].cells) else ""
    return _Sentence(text + trailing, words, error)


def _gold(word: _Word, sentence: Record, *, origin: str) -> Iterator[Record]:
    misc = _misc(word.cells)
    for name, senses in misc.items():
        if not (match := _SENSE.fullmatch(name)):
            continue
        start, _, end = misc.get(f"SenseSpan{match[1]}", f"{word.start}-{word.end}").partition("-")
        lemma = unescape(misc.get(f"SenseLemma{match[1]}", "")) or word.cells[2]
        values = {
            "text": sentence.text,
            "start": start,
            "end": end,
            "lemma": None if lemma == "_" else lemma,
            "sense": [unescape(sense) for sense in senses.split(",")],
            "id": sentence.id and f"{sentence.id}.{word.cells[0]}{match[1] and '.'}{match[1]}",
        }
        record = make_record(values, fields={}, origin=origin, labelled=True)
        yield replace(record, lines=sentence.lines, error=sentence.error or record.error)


def _cut(record: Record, mentions: Sequence[Record], number: int) -> Iterator[str]:
    """With no tokenizer at hand, the tokens are the mentions and the stretches between them."""
    text = record.text
    yield f"# sent_id = {number}"
    yield f"# text = {' '.join(text.splitlines())}"
    edges = sorted({0, len(text), *(edge for mention in mentions for edge in mention.span or ())})
    stretch = re.compile(f"[^{_SPACES}]+")
    spans = [match.span() for start, end in pairwise(edges) for match in stretch.finditer(text, start, end)]
    for count, ((start, end), (following, _)) in enumerate(pairwise([*spans, (len(text), 0)]), 1):
        misc = [f"SpacesBefore={escape(text[:start])}"] if count == 1 and start else []
        if (gap := text[end:following]) != " " or count == len(spans):
            misc.append(f"SpacesAfter={escape(gap)}" if gap else "SpaceAfter=No")
        yield "\t".join([str(count), text[start:end], *"_" * (_COLUMNS - 3), "|".join(misc) or "_"])


def _add_senses(words: Sequence[_Word], mentions: Sequence[Record]) -> None:
    items = {
        word.line: [item for item in word.cells[-1].split("|") if not _OURS.match(item)] for word in words
    }
    ends = [word.end for word in words]
    counts: Counter[int] = Counter()
    for mention in mentions:
        if not mention.senses:
            continue
        word = words[min(bisect_right(ends, mention.start or 0), len(words) - 1)]
        counts[word.line] += 1
        suffix = counts[word.line] if counts[word.line] > 1 else ""
        items[word.line].append(f"Sense{suffix}={','.join(map(escape, mention.senses))}")
        if mention.span != (word.start, word.end):
            span = f"{mention.start}-{mention.end}" if mention.span else "-"
            items[word.line].append(f"SenseSpan{suffix}={span}")
        if mention.lemma and mention.lemma != word.cells[2]:
            items[word.line].append(f"SenseLemma{suffix}={escape(mention.lemma)}")
    for word in words:
        word.cells[-1] = "|".join(items[word.line]) or "_"
