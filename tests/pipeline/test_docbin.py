import zlib
from dataclasses import replace

import pytest
from spacy.tokens import Span

from spacy_wsd.errors import InputError
from spacy_wsd.formats import streams
from spacy_wsd.formats.docbin import docs_from_records, gold_records, write_docbin
from spacy_wsd.formats.inputs import read_records
from spacy_wsd.parsing.ginza import shared_ginza
from spacy_wsd.records import Record

TEXT = "国家公務員が手を洗った。"
RECORDS = [
    Record(TEXT, 2, 4, "公務", ("duty", "office"), gloss="public work", genre="news", id="1"),
    Record(TEXT, 6, 7, "手", ("body",)),
    Record("手がない。", lemma="手", senses=("means",)),
    Record("足を洗う。", 0, 1, "足"),
    Record("", senses=("lost",), error="has no instance"),
    Record("雨だ。"),
]


def test_records_survive_a_docbin_even_inside_a_token(tmp_path):
    docs = list(docs_from_records(RECORDS, shared_ginza()))
    assert len(docs) == 5
    spans = [(span.text, span.label_, span.kb_id_) for span in docs[0].spans["senses"]]
    assert spans == [("国家公務員", "duty", "公務"), ("国家公務員", "office", "公務"), ("手", "body", "手")]
    assert [record for doc in docs for record in gold_records(doc)] == [r for r in RECORDS if r.senses]
    write_docbin(tmp_path / "a.spacy", docs)
    assert [replace(record, origin="") for record in read_records(tmp_path, labelled=True)] == [
        replace(record, genre=record.genre or tmp_path.name) for record in RECORDS
    ]
    assert not any(record.senses for record in read_records(tmp_path, labelled=False))


def test_spans_that_a_user_made_or_corrected_are_the_gold():
    [doc] = docs_from_records([RECORDS[1]], shared_ginza())
    doc.spans["senses"][0] = Span(doc, 2, 3, "limb", kb_id="手")
    doc.spans["senses"].append(Span(doc, 2, 3, "hand", kb_id="手"))
    assert gold_records(doc) == [Record(TEXT, 6, 7, "手", ("limb", "hand"))]


@pytest.mark.parametrize("content", [b"", b"text", zlib.compress(b"\x01"), zlib.compress(b"\0" * 2000)])
def test_a_damaged_or_oversized_docbin_is_refused(tmp_path, monkeypatch, content):
    monkeypatch.setattr(streams, "MAX_UNPACKED_BYTES", 1000)
    (tmp_path / "a.spacy").write_bytes(content)
    with pytest.raises(InputError, match=r"not a readable DocBin|unpacks to more"):
        list(read_records(tmp_path / "a.spacy", labelled=True))
