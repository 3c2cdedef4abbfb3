"""Records as spaCy Docs, and DocBin files.

Gold is the span group "senses": a span's label is a sense and its kb_id the term, and several spans on the
same tokens are all acceptable. The group's attrs keep what spans cannot: offsets inside a token, and
records that mark no span.
"""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span, SpanGroup
from spacy.vocab import Vocab

from ..errors import InputError
from ..records import Record
from .fields import by_sentence, make_record, record_values
from .streams import check_unpacked_size, create_bytes, read_bytes

GOLD_KEY = "senses"

_EXACT = "records"
_BLOCK_BYTES = 1 << 14


def gold_records(doc: Doc, *, origin: str = "") -> list[Record]:
    """The Doc's records that have a sense, including those that have an error."""
    return [record for record in _doc_records(doc, origin) if record.senses]


def docs_from_records(records: Iterable[Record], nlp: Language) -> Iterator[Doc]:
    """Run ``nlp`` on the texts and add their gold. Neighbours that mark spans of one text share a Doc."""
    groups = by_sentence(records, lambda record: record)
    for doc, group in nlp.pipe(((group[0].text, group) for group in groups), as_tuples=True):
        spans = [span for record in group for span in _spans(doc, record)]
        exact = [record_values(record) | {"text": None, "error": record.error} for record in group]
        doc.spans[GOLD_KEY] = SpanGroup(doc, name=GOLD_KEY, spans=spans, attrs={_EXACT: exact})
        yield doc


def read_docbin(path: Path, *, labelled: bool) -> Iterator[Record]:
    """A record for each marked span, and for each Doc without one."""
    for number, doc in enumerate(_read_docs(path), 1):
        origin = f"{path}:{number}"
        for record in _doc_records(doc, origin) or [Record(doc.text, origin=origin)]:
            yield record if labelled else replace(record, senses=(), gloss=None)


def write_docbin(path: Path, docs: Iterable[Doc]) -> None:
    content = DocBin(docs=docs).to_bytes()
    with create_bytes(path) as stream:
        stream.write(content)


def _read_docs(path: Path) -> Iterator[Doc]:
    content = read_bytes(path)
    try:
        _check_size(path, content)
        yield from DocBin().from_bytes(content).get_docs(Vocab())
    except InputError:
        raise
    except Exception as error:  # spaCy lets through whatever zlib, msgpack or numpy raise.
        raise InputError(f"{path}: not a readable DocBin ({error}). Write it again.") from error


def _check_size(path: Path, content: bytes) -> None:
    unpacker, size = zlib.decompressobj(), 0
    for start in range(0, len(content), _BLOCK_BYTES):
        size += len(unpacker.decompress(content[start : start + _BLOCK_BYTES]))
        check_unpacked_size(path, size)


def _spans(doc: Doc, record: Record) -> list[Span]:
    if record.error or not record.span:
        return []
    spans = (
        doc.char_span(*record.span, label=sense, kb_id=record.lemma or "", alignment_mode="expand")
        for sense in record.senses
    )
    return [span for span in spans if span]


def _identity(span: Span) -> tuple[int, int, str, str]:
    return span.start_char, span.end_char, span.kb_id_, span.label_


def _doc_records(doc: Doc, origin: str) -> list[Record]:
    if GOLD_KEY not in doc.spans:
        return []
    text, group = doc.text, doc.spans[GOLD_KEY]

    def record_of(values: Mapping[str, Any]) -> Record:
        record = make_record({**values, "text": text}, fields={}, origin=origin, labelled=True)
        return replace(record, error=values.get("error") or record.error)

    present = dict.fromkeys(map(_identity, group))
    records, explained = [], set()
    for record in map(record_of, group.attrs.get(_EXACT, ())):
        # The spans have the last word: someone may have corrected them since.
        if (own := set(map(_identity, _spans(doc, record)))) <= present.keys():
            records.append(record)
            explained |= own
    others: dict[tuple[int, int, str], list[str]] = {}
    for start, end, lemma, sense in (identity for identity in present if identity not in explained):
        others.setdefault((start, end, lemma), []).append(sense)
    return records + [
        record_of({"start": start, "end": end, "lemma": lemma, "sense": senses})
        for (start, end, lemma), senses in others.items()
    ]
