"""The XML of Senseval's lexical samples, Raganato's framework and XL-WSD, and SemEval-2010 Japanese.

All three call their root ``corpus``, so they are told apart by what it holds.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from lxml import etree

from ..errors import InputError
from ..records import Record
from .fields import record_values
from .keys import ITEM_FIELD, KeyLine, key_beside, read_key
from .streams import open_bytes

Element = Any

MAX_ELEMENT_BYTES = 20_000_000

_BLOCK_BYTES = 1 << 16
_CDATA_EDGE = re.compile(rb"(<!\[CDATA\[|\]\]>)")
_BARE_AMPERSAND = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")
# What may be the start of an entity or of a CDATA edge waits for the next block.
_UNFINISHED = re.compile(rb"(<[!\[A-Z]*|&[#\w]*|\]\]?)\Z")
_LONGEST_MARKUP = 16
_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_IWANAMI_SENSE = re.compile(r"(\d+)(-\d+){4}")
_UNSPACED_LANGUAGES = ("ja", "zh")
_NO_TEXT = "marks a target that has no text"


def read_xml(path: Path, *, labelled: bool, optional: bool = False) -> Iterator[Record]:
    """A record for each marked target, and for each sentence without one.

    A key line whose instance is not in the file is yielded last, with its senses and an error. A
    ``labelled`` file without any answer is refused, unless they are ``optional``.
    """
    key_path = key_beside(path) if labelled else None
    key: dict[tuple[str, ...], KeyLine] | None = None
    used, answered, targets = set(), False, False
    for unit in _units(path):
        sample = unit.tag == "instance"
        if key is None:
            key = read_key(key_path, with_items=sample) if key_path else {}
        for record in _records(unit, origin=f"{path}:{unit.sourceline}"):
            item = {ITEM_FIELD: record.lemma} if sample else {}
            name: tuple[str, ...] = (record.lemma or "", record.id or "") if sample else (record.id or "",)
            if name in key:
                used.add(name)
                record = replace(record, senses=key[name].senses)
            answered, targets = answered or bool(record.senses), targets or bool(record.span)
            yield replace(record, senses=record.senses * labelled, fields=record_values(record) | item)
    if key is None:
        raise InputError(f"{path}: found neither lexelt/instance nor sentence elements in this XML file.")
    if labelled and targets and not (answered or key or optional):
        raise InputError(f"{path}: has no answers. Put its key beside it, as NAME.key or NAME.gold.key.txt.")
    for name, line in key.items():
        if name not in used:
            error = f"{path} has no instance {name[-1]}"
            yield Record("", senses=line.senses, id=name[-1], origin=line.origin, error=error)


def _units(path: Path) -> Iterator[Element]:
    """Each lexical-sample instance, or sentence outside one. What has been read is then forgotten."""
    parser = etree.XMLPullParser(
        tag=("instance", "sentence"),
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    held = 0
    try:
        for block in _repaired_blocks(path):
            if (held := held + len(block)) > MAX_ELEMENT_BYTES:
                raise InputError(f"{path}: no sentence or instance ends within {MAX_ELEMENT_BYTES:,} bytes.")
            parser.feed(block)
            for _, element in parser.read_events():
                around = {ancestor.tag for ancestor in element.iterancestors()}
                if ("lexelt" in around) == (element.tag == "instance"):
                    yield element
                    held = 0
                    element.clear()
                    while element.getprevious() is not None:
                        del element.getparent()[0]
        parser.close()
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path}: not well-formed XML: {error.msg}.") from error


def _repaired_blocks(path: Path) -> Iterator[bytes]:
    """Real files hold bare ampersands and undeclared entities. Both become plain text."""
    with open_bytes(path) as stream:
        literal, wide, rest = False, None, b""
        while block := rest + (fresh := stream.read(_BLOCK_BYTES)):
            unfinished = _UNFINISHED.search(block[-_LONGEST_MARKUP:]) if fresh else None
            rest = unfinished[0] if unfinished else b""
            block = block.removesuffix(rest)
            wide = block.startswith(_UTF_16_MARKS) if wide is None else wide
            if b"<!ENTITY" in block.replace(b"\0", b""):
                raise InputError(f"{path}: declares XML entities, which are not expanded. Remove them.")
            for part in _CDATA_EDGE.split(block):
                literal = part == b"<![CDATA[" or (literal and part != b"]]>")
                yield part if literal or wide else _BARE_AMPERSAND.sub(b"&amp;", part)


def _records(unit: Element, *, origin: str) -> list[Record]:
    if unit.tag == "instance":
        return [_lexical_sample(unit, origin)]
    text, targets = _semeval(unit) if unit.find(".//mor") is not None else _raganato(unit)
    genre = unit.getparent().get("genre") if unit.getparent() is not None else None
    return [
        replace(_checked(record), text=text, genre=genre, origin=origin)
        for record in targets or [Record(text, id=unit.get("id"))]
    ]


def _checked(record: Record) -> Record:
    empty = record.span and record.start == record.end
    return replace(record, start=None, end=None, error=_NO_TEXT) if empty else record


def _lexical_sample(instance: Element, origin: str) -> Record:
    senses = tuple(dict.fromkeys(filter(None, (answer.get("senseid") for answer in instance.iter("answer")))))
    item = next(instance.iterancestors("lexelt")).get("item")
    record = Record("", lemma=item, senses=senses, id=instance.get("id"), origin=origin)
    pieces = [piece for context in instance.findall("context") for piece in _pieces(context, "head")]
    text = "".join(piece for piece, _ in pieces)
    head = next((position for position, (_, element) in enumerate(pieces) if element is not None), None)
    if head is None or not (target := pieces[head][0].strip()):
        return replace(record, text=text.strip(), error="has no <head> with text in its <context>")
    start = text.lstrip().index(target, len("".join(piece for piece, _ in pieces[:head]).lstrip()))
    return replace(record, text=text.strip(), start=start, end=start + len(target))


def _semeval(sentence: Element) -> tuple[str, list[Record]]:
    text, targets = "", []
    for piece, token in _pieces(sentence, "mor"):
        # Outside tokens, white space is only the file's layout.
        start = len(text)
        text += piece.strip() if token is None else piece
        if token is not None and (sense := token.get("sense", "").strip()):
            # The headword's number keeps its spellings together.
            lemma = match[1] if (match := _IWANAMI_SENSE.fullmatch(sense)) else token.get("bfm")
            targets.append(Record("", start, len(text), lemma, (sense,), id=token.get("id")))
    return text, targets


def _raganato(sentence: Element) -> tuple[str, list[Record]]:
    language = sentence.getroottree().getroot().get("lang", "ja")
    gap = "" if language.lower().startswith(_UNSPACED_LANGUAGES) else " "
    text, targets = "", []
    for piece, token in _pieces(sentence, "wf", "instance"):
        if token is None and not piece.strip():
            continue
        text += gap if text else ""
        start = len(text)
        text += piece.strip()
        if token is not None and token.tag == "instance":
            targets.append(Record("", start, len(text), token.get("lemma"), id=token.get("id")))
    return text, targets


def _pieces(element: Element, *tags: str) -> Iterator[tuple[str, Element | None]]:
    """All the text in order: that of each element with one of ``tags``, and the rest with None."""
    if element.tag in tags:
        yield "".join(element.itertext()), element
        return
    yield element.text or "", None
    for child in element:
        yield from _pieces(child, *tags)
        yield child.tail or "", None
