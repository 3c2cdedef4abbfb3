"""JMdict, from its XML file.

Its codes are entities of its DTD. Expat reports each declaration before anything is expanded, so all but
short plain texts can be refused there; and it opens no other file.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ..errors import InputError
from ..formats.streams import check_unpacked_size, open_bytes
from .entries import Entry, Form, Sense
from .jmdict import make_form, make_sense

MAX_ENTITY_CHARACTERS = 200
MAX_ENTRY_BYTES = 1_000_000

_BLOCK_BYTES = 1 << 16
_DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_CREATED = re.compile(f"JMdict created: *({_DATE.pattern})", re.ASCII)
_PRIORITY = re.compile(r"nf[0-4]\d|(news|ichi|spec|gai)\d", re.ASCII)
_ENTRY_NUMBER = re.compile(r"\d{1,9}", re.ASCII)


def read_jmdict(path: Path) -> Iterator[Entry]:
    """Yield each entry that has an English gloss.

    Senses move between editions, so an id names its edition: ``jmdict-2021-07-05:1207590.3``.
    """
    parser, seen = _Parser(path), set()
    for line, element in parser.entries():
        number = (element.findtext("ent_seq") or "").strip()
        spellings, readings = _forms(element, "k"), _forms(element, "r")
        if not (_ENTRY_NUMBER.fullmatch(number) and readings):
            raise InputError(f"{path}:{line}: an entry needs a number in <ent_seq> and a reading in <reb>.")
        if int(number) in seen:
            raise InputError(f"{path}:{line}: a second entry has the number {number}. Give it another.")
        seen.add(int(number))
        if senses := tuple(_senses(element, int(number), parser.edition)):
            yield Entry(spellings, readings, senses, int(number))


def _texts(element: Element, *tags: str) -> tuple[str, ...]:
    return tuple(text for child in element if child.tag in tags and (text := _text(child)))


def _text(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def _forms(entry: Element, letter: str) -> tuple[Form, ...]:
    return tuple(
        make_form(
            text,
            filter(_PRIORITY.fullmatch, _texts(form, f"{letter}e_pri")),
            _texts(form, f"{letter}e_inf"),
            _texts(form, "re_restr") if form.find("re_nokanji") is None else [text],
        )
        for form in entry.findall(f"{letter}_ele")
        for text in _texts(form, f"{letter}eb")
    )


def _senses(entry: Element, number: int, edition: str) -> Iterator[Sense]:
    parts: tuple[str, ...] = ()
    for position, element in enumerate(entry.findall("sense"), 1):
        parts = _texts(element, "pos") or parts  # they hold until a later sense names others
        english = [gloss for gloss in element.findall("gloss") if gloss.get("xml:lang", "eng") == "eng"]
        if gloss := "; ".join(filter(None, map(_text, english))):
            yield make_sense(
                f"jmdict-{edition}:{number}.{position}",
                gloss,
                parts=parts,
                misc=_texts(element, "misc"),
                fields=_texts(element, "field"),
                dialects=_texts(element, "dial"),
                only=_texts(element, "stagk", "stagr"),
            )


class _Parser:
    def __init__(self, path: Path) -> None:
        self.edition = "undated"
        self._path = path
        self._tree = TreeBuilder()
        self._root: Element | None = None
        self._finished: list[tuple[int, Element]] = []
        self._characters = 0
        self._expat = parser = expat.ParserCreate()
        parser.buffer_text = parser.specified_attributes = True
        parser.EntityDeclHandler = self._declared
        parser.SkippedEntityHandler = self._undeclared
        parser.CommentHandler = self._comment
        parser.StartElementHandler = self._start_root
        parser.CharacterDataHandler = self._data
        parser.EndElementHandler = self._end

    def entries(self) -> Iterator[tuple[int, Element]]:
        """With the line on which each ends. What has been read is then forgotten."""
        held = total = 0
        with open_bytes(self._path) as stream:
            while block := stream.read(_BLOCK_BYTES):
                held, total = held + len(block), total + len(block)
                check_unpacked_size(self._path, max(total, self._characters))
                self._feed(block)
                if self._finished:
                    yield from self._finished
                    self._finished, held = [], 0
                elif held > MAX_ENTRY_BYTES:
                    self._refuse(f"no <entry> ends within {MAX_ENTRY_BYTES:,} bytes")
        self._feed(b"")
        yield from self._finished

    def _feed(self, block: bytes) -> None:
        try:
            self._expat.Parse(block, not block)
        except InputError:
            raise
        except expat.ExpatError as error:
            self._refuse(f"not well-formed XML ({expat.ErrorString(error.code)})")
        except ValueError, LookupError:
            self._refuse("its encoding is neither UTF-8 nor UTF-16")

    def _refuse(self, problem: str) -> NoReturn:
        raise InputError(
            f"{self._path}:{self._expat.CurrentLineNumber}: {problem}. "
            "Use JMdict or JMdict_e as EDRDG publishes it, or some of its entries under its DTD."
        )

    def _declared(self, name: str, is_parameter: bool, value: str | None, *_: Any) -> None:
        if is_parameter or value is None or len(value) > MAX_ENTITY_CHARACTERS or set(value) & set("&<"):
            self._refuse(f"the entity {name} is not plain text of up to {MAX_ENTITY_CHARACTERS} characters")

    def _undeclared(self, name: str, is_parameter: bool) -> None:
        self._refuse(f"the entity {name} is not declared in this file")

    def _comment(self, text: str) -> None:
        if self._root is None and (match := _CREATED.search(text)):
            self.edition = match[1]

    def _start_root(self, tag: str, attributes: dict[str, str]) -> None:
        if tag != "JMdict":
            self._refuse(f"expected <JMdict>, and found <{tag[:40]}>")
        if match := _DATE.match(attributes.get("created", "")):
            self.edition = match[0]
        self._root = self._tree.start(tag, attributes)
        self._expat.StartElementHandler = self._tree.start

    def _data(self, text: str) -> None:
        self._characters += len(text)
        self._tree.data(text)

    def _end(self, tag: str) -> None:
        element = self._tree.end(tag)
        if tag == "entry" and self._root is not None:
            self._finished.append((self._expat.CurrentLineNumber, element))
            self._root.clear()
