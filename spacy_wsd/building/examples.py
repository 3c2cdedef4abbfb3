"""The labelled corpora as records: the Tanaka corpus and OpenMWE."""

import logging
import re
from collections.abc import Iterator

from ..records import Record
from .sources import Files

logger = logging.getLogger(__name__)

# headword|n(reading)[sense]{surface}~
_TANAKA_TOKEN = re.compile(
    r"(?P<headword>[^|(\[{~]+)(\|\d+)?(?P<reading>\([^)]*\))?(\[(?P<sense>\d+)\])?(\{(?P<surface>[^}]*)\})?~?"
)
_IDIOM_LINE = re.compile(r"(?P<label>[IL]) \S+ (?P<lemma>\S+) (?P<before>[^<]*)(?P<span><.*>)(?P<after>.*)")
_IDIOM_LABELS = {"I": "idiomatic", "L": "literal"}
_AFTER_IDIOM = " 　、。，．！？!?」』）)…・"
_NO_BRACKETS = str.maketrans("", "", "<>")


def tanaka_records(indices: Files, sentences: Files) -> Iterator[Record]:
    """A record for every indexed token. Its lemma is ``headword`` or ``headword(reading)``."""
    texts = {row[0]: row[-1] for row in _rows(sentences)}
    skipped = 0
    for row in _rows(indices):
        tokens = _align(row[-1].split(), texts.get(row[0], ""))
        skipped += not tokens
        yield from tokens
    logger.info("Tanaka corpus: skipped %d indices whose sentence is gone or has changed.", skipped)


def idiom_records(files: Files) -> Iterator[Record]:
    skipped = 0
    for content in files.values():
        for line in content.decode("euc_jp", "replace").removesuffix("\n").split("\n"):
            if not (match := _IDIOM_LINE.fullmatch(line)):
                skipped += 1
                continue
            before, span, after = (
                match[part].translate(_NO_BRACKETS) for part in ("before", "span", "after")
            )
            end = len(before) + len(span.rstrip(_AFTER_IDIOM))
            senses = (_IDIOM_LABELS[match["label"]],)
            yield Record(before + span + after, len(before), end, match["lemma"], senses)
    logger.info("OpenMWE: skipped %d lines that mark no idiom.", skipped)


def _rows(files: Files) -> Iterator[list[str]]:
    for content in files.values():
        yield from (line.split("\t") for line in content.decode().split("\n") if line)


def _align(tokens: list[str], text: str) -> list[Record]:
    """Find each token in order; nothing if one is missing."""
    records, end = [], 0
    for token in tokens:
        if not (match := _TANAKA_TOKEN.fullmatch(token)):
            return []
        surface = match["surface"] or match["headword"]
        if (start := text.find(surface, end)) < 0:
            return []
        end = start + len(surface)
        senses = (str(int(match["sense"])),) if match["sense"] else ()
        records.append(Record(text, start, end, match["headword"] + (match["reading"] or ""), senses))
    return records
