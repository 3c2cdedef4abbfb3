"""The text of HTML: a record for each paragraph or line, without tags, and with its ruby set apart.

The standard library's parser is used because it tells line numbers, and builds no tree that could run deep.
"""

import re
from collections.abc import Iterable
from html.parser import HTMLParser
from itertools import accumulate

from ..errors import InputError
from ..records import Record, Ruby
from .aozora import described_character
from .streams import NOT_TEXT, escape_non_text, is_text

HTML_SUFFIXES = (".html", ".htm", ".xhtml")
MAX_CHARACTERS = 50_000_000

_BLOCKS = frozenset(
    [
        "address",
        "article",
        "aside",
        "blockquote",
        "body",
        "br",
        "button",
        "caption",
        "center",
        "dd",
        "details",
        "dialog",
        "div",
        "dl",
        "dt",
        "fieldset",
        "figcaption",
        "figure",
        "footer",
        "form",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "header",
        "hr",
        "legend",
        "li",
        "main",
        "nav",
        "ol",
        "option",
        "p",
        "pre",
        "section",
        "summary",
        "table",
        "td",
        "textarea",
        "th",
        "tr",
        "ul",
    ]
)
_NOT_SHOWN = frozenset(
    ["iframe", "math", "noembed", "noframes", "noscript", "script", "style", "svg", "template", "title"]
)
# Only elements that must have an end tag are skipped for their attributes; another could swallow the page.
_ALWAYS_CLOSED = frozenset(
    ["a", "aside", "button", "div", "footer", "form", "header", "nav", "ol", "section", "span", "table", "ul"]
)
_AOZORA_NOTES = frozenset(["notes", "bibliographical_information", "notation_notes"])
_SPACE = re.compile(r"[ \t\r\n\f]+")
_IS_HTML = re.compile(r"\s*<(!doctype html|html[\s>])", re.IGNORECASE)


def starts_as_html(line: str) -> bool:
    return bool(_IS_HTML.match(line))


def read_html(lines: Iterable[str], *, source: str) -> list[Record]:
    """A record for each block of a page, or each line of one, that has text."""
    kept, size = [], 0
    for line in lines:
        if (size := size + len(line)) > MAX_CHARACTERS:
            raise InputError(f"{source}: has more than {MAX_CHARACTERS:,} characters. Split the page.")
        kept.append(line)
    return _Reader(source, in_one_piece=False).read("".join(kept))


def read_fragment(markup: str) -> Record:
    """The text of a short piece of markup as one record, in which a line break counts as in a paragraph."""
    return next(iter(_Reader("", in_one_piece=True).read(markup)), Record(""))


class _Paragraph:
    """Collects text, with white space collapsed as a browser does it."""

    def __init__(self) -> None:
        self.line = 0
        self.pieces: list[str] = []
        self.ruby: list[Ruby] = []
        """With positions in ``pieces`` in place of offsets."""
        self.base = 0
        """The first piece that the next reading belongs to."""
        self._space = ""

    def add(self, data: str, line: int) -> None:
        done = 0
        for space in _SPACE.finditer(data):
            self._add_word(data[done : space.start()], line)
            self._space += space[0]
            line, done = line + space[0].count("\n"), space.end()
        self._add_word(data[done:], line)

    def _add_word(self, word: str, line: int) -> None:
        if not word:
            return
        if self.pieces and self._space:
            # Japanese has no spaces between words, so a line break in the source leaves none.
            is_latin = self.pieces[-1][-1].isascii() and word[0].isascii()
            if is_latin or "\n" not in self._space:
                self.base += self.base == len(self.pieces)
                self.pieces.append(" ")
        self.line = self.line or line
        self.pieces.append(word)
        self._space = ""

    def add_reading(self, reading: str) -> None:
        if reading and self.base < len(self.pieces):
            self.ruby.append(Ruby(self.base, len(self.pieces), reading))
        elif reading and self.ruby and self.ruby[-1].end == len(self.pieces):  # Bases first, then readings.
            self.ruby[-1] = self.ruby[-1]._replace(reading=self.ruby[-1].reading + reading)
        self.base = len(self.pieces)

    def record(self, source: str) -> Record:
        text, origin = "".join(self.pieces), f"{source}:{self.line}"
        if not is_text(text + "".join(each.reading for each in self.ruby)):
            return Record("", origin=origin, fields={"text": escape_non_text(text)}, error=NOT_TEXT)
        offsets = [0, *accumulate(map(len, self.pieces))]
        ruby = tuple(Ruby(offsets[each.start], offsets[each.end], each.reading) for each in self.ruby)
        return Record(text, origin=origin, fields={"text": text}, ruby=ruby)


class _Reader(HTMLParser):
    def __init__(self, source: str, *, in_one_piece: bool) -> None:
        super().__init__()
        self._source, self._in_one_piece = source, in_one_piece
        self._records: list[Record] = []
        self._paragraph = _Paragraph()
        self._skipped: list[str] = []
        """The open elements with the name of the one that is being skipped."""
        self._annotation: str | None = None
        """The open rt or rp element."""
        self._reading: list[str] = []
        self._keeps_lines = self._is_aozora = False

    def read(self, markup: str) -> list[Record]:
        self.feed(markup.replace("\r\n", "\n").replace("\r", "\n"))
        self.close()
        self._end_paragraph()
        return self._records

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        classes = set((attributes.get("class") or "").split())
        self._is_aozora |= "main_text" in classes
        is_hidden = "hidden" in attributes or (self._is_aozora and classes & _AOZORA_NOTES)
        if self._skipped:
            self._skipped += [tag] * (tag == self._skipped[0])
        elif tag in _NOT_SHOWN or (is_hidden and tag in _ALWAYS_CLOSED):
            self._skipped = [tag]
        elif tag == "img" and "gaiji" in classes:
            alternative = attributes.get("alt") or ""
            self.handle_data(alternative if len(alternative) == 1 else described_character(alternative))
        else:
            self._pass_tag(tag, opens=True)

    def handle_endtag(self, tag: str) -> None:
        if not self._skipped:
            self._pass_tag(tag, opens=False)
        elif tag == self._skipped[0]:
            self._skipped.pop()

    def handle_data(self, data: str) -> None:
        if self._skipped or self._annotation == "rp":
            return
        if self._annotation:
            self._reading.append(data)
            return
        for n, line in enumerate(data.split("\n") if self._keeps_lines else [data]):
            if n:
                self._end_paragraph()
            self._paragraph.add(line, self.getpos()[0] + n)

    def _pass_tag(self, tag: str, *, opens: bool) -> None:
        # The end tags of rt and rp may be left out.
        if tag in ("ruby", "rb", "rt", "rp", "rtc") or tag in _BLOCKS:
            self._end_annotation()
            self._annotation = tag if opens and tag in ("rt", "rp", "rtc") else None
        if tag == "ruby" and opens:
            self._paragraph.base = len(self._paragraph.pieces)
        if tag in _BLOCKS and self._in_one_piece:
            self._paragraph.add("\n", 1)
        elif tag in _BLOCKS:
            self._end_paragraph()
            self._keeps_lines = opens if tag in ("pre", "textarea") else self._keeps_lines

    def _end_annotation(self) -> None:
        if self._annotation == "rt":
            self._paragraph.add_reading("".join(self._reading).strip())
        self._reading.clear()

    def _end_paragraph(self) -> None:
        self._end_annotation()
        if any(map(str.strip, self._paragraph.pieces)):
            self._records.append(self._paragraph.record(self._source))
        self._paragraph = _Paragraph()
