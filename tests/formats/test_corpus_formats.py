import contextlib
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_wsd.errors import InputError
from spacy_wsd.formats import streams, write_tagged, xml
from spacy_wsd.formats.conllu import conllu_lines, read_conllu
from spacy_wsd.formats.inputs import read_records
from spacy_wsd.records import Answer, Record

SEMEVAL = """<?xml version="1.0" encoding="UTF-8"?>
<corpus><article genre="OW"><sentence>
  <mor pos="名詞">友</mor><mor>に</mor>
  <quote><mor bfm="あう" sense="166-0-2-1-0">あ<b>っ</b></mor></quote><mor>た</mor>
</sentence><sentence><mor>雨</mor></sentence></article></corpus>
"""
SENSEVAL = """<!DOCTYPE corpus SYSTEM "lexical-sample.dtd">
<corpus lang="japanese"><lexelt item="手">
<instance id="1"><answer senseid="body"/><answer senseid="limb"/>
<context>
 手とR&D&amp;<![CDATA[&]]>&bquo;の<head>手</head>だ
</context></instance>
<instance id="2"><answer senseid="means"/><context>手がない</context></instance>
</lexelt></corpus>
"""
RAGANATO = """<corpus lang="ja"><text id="d0"><sentence id="d0.s0">
<instance id="d0.s0.t0" lemma="手" pos="NOUN">手</instance>
<wf lemma="を">を</wf>
<instance id="d0.s0.t1" lemma="洗う" pos="VERB">洗っ</instance><wf>た</wf>
</sentence></text></corpus>
"""
CONLLU = """# sent_id = s1
1\tPC\tPC\tNOUN\t_\t_\t2\tcompound\t_\t_
2\t市場\t市場\tNOUN\t_\t_\t0\troot\t_\tSpaceAfter=No|Sense=market,trade
2.1\t_\t_\t_\t_\t_\t_\t_\t_\t_
3-4\tでは\t_\t_\t_\t_\t_\t_\t_\t_
3\tで\tで\tADP\t_\t_\t2\tcase\t_\t_
4\tは\tは\tADP\t_\t_\t2\tcase\t_\t_

"""


def short_unit(genre, sample, boundary, surface):
    return "\t".join([genre, sample, *"_" * 7, boundary, *"_" * 12, surface, surface, "_"]) + "\n"


BCCWJ = "".join(
    short_unit(*unit.split()) for unit in ["PB a B 手", 'PB a I "', "PB a B 足", "OC b I 雨", "OC b I だ"]
)


def read(path, content, *, labelled=True, encoding="utf-8"):
    path.write_bytes(content.encode(encoding))
    return list(read_records(path, labelled=labelled))


def summary(records):
    return [(record.text, record.span, record.lemma, record.senses) for record in records]


def answer(start, end, lemma, sense):
    return Answer(start, end, lemma, sense, None, 1.0, None, None, "examples", False, ())


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "Shift_JIS", "EUC-JP"])
def test_semeval(tmp_path, encoding):
    records = read(tmp_path / "a.xml", SEMEVAL.replace("UTF-8", encoding), encoding=encoding)
    assert summary(records) == [("友にあった", (2, 4), "166", ("166-0-2-1-0",)), ("雨", None, None, ())]
    assert records[0].genre == "OW"


def test_senseval_with_bare_ampersands_and_a_lost_head(tmp_path):
    good, bad = read(tmp_path / "a.xml", SENSEVAL)
    assert summary([good]) == [("手とR&D&&&bquo;の手だ", (14, 15), "手", ("body", "limb"))]
    assert (bad.senses, bad.id, bool(bad.error)) == (("means",), "2", True)
    write_tagged(tmp_path / "a.key", [(good, [answer(14, 15, "手", "a hand")]), (bad, [])])
    assert (tmp_path / "a.key").read_text("utf-8") == "手 1 a\\shand\n"
    assert read(tmp_path / "a.xml", SENSEVAL)[0].senses == ("a hand",)


def test_raganato_with_its_key(tmp_path):
    with pytest.raises(InputError, match="Put its key beside it"):
        read(tmp_path / "a.data.xml", RAGANATO)
    (tmp_path / "a.gold.key.txt").write_text("d0.s0.t0 bn:1n bn:2n\nd0.s0.t1 bn:3v\nd9.s0.t0 bn:4n\n")
    records = list(read_records(tmp_path, labelled=True))
    assert summary(records) == [
        ("手を洗った", (0, 1), "手", ("bn:1n", "bn:2n")),
        ("手を洗った", (2, 4), "洗う", ("bn:3v",)),
        ("", None, None, ("bn:4n",)),
    ]
    assert "no instance d9.s0.t0" in records[2].error
    unlabelled = list(read_records(tmp_path, labelled=False))
    assert [(record.span, record.senses) for record in unlabelled] == [((0, 1), ()), ((2, 4), ())]
    write_tagged(tmp_path / "out.key", [(r, [answer(*r.span, r.lemma, "x")]) for r in unlabelled])
    assert (tmp_path / "out.key").read_text() == "d0.s0.t0 x\nd0.s0.t1 x\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<!DOCTYPE corpus [<!ENTITY a "text">]><corpus><sentence>&a;</sentence></corpus>', "entities"),
        ("<a>" * 10_000, "not well-formed"),
        (RAGANATO[:-30], "not well-formed"),
        ("", "not well-formed"),
        ("<html/>", "found neither"),
    ],
)
def test_bad_xml_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path / "a.xml", content, labelled=False)


def test_an_external_dtd_is_not_loaded(tmp_path):
    (tmp_path / "own.dtd").write_text('<!ENTITY a "loaded"> not a DTD')
    content = f'<!DOCTYPE corpus SYSTEM "{tmp_path}/own.dtd"><corpus><sentence>&a;</sentence></corpus>'
    assert read(tmp_path / "a.xml", content)[0].text == "&a;"


def test_bccwj(tmp_path):
    records = read(tmp_path / "a.txt", BCCWJ + "cut short", labelled=False)
    assert [(record.text, record.genre) for record in records] == [
        ('手"', "PB"),
        ("足", "PB"),
        ("雨だ", "OC"),
    ]
    assert [record.error for record in records] == [None, None, "line 6 is not a short unit of 25 columns"]


def test_conllu_keeps_its_parse_when_tagged(tmp_path):
    assert summary(read(tmp_path / "a.conllu", CONLLU)) == [
        ("PC 市場では", (3, 5), "市場", ("market", "trade"))
    ]
    [sentence] = read(tmp_path / "a.conllu", CONLLU, labelled=False)
    assert sentence.span is None
    write_tagged(tmp_path / "out.conllu", [(sentence, [answer(3, 5, "市場", "shop")])])
    assert (tmp_path / "out.conllu").read_text("utf-8") == CONLLU.replace("market,trade", "shop")


def test_gold_in_a_damaged_conllu_sentence_is_kept(tmp_path):
    [record] = read(tmp_path / "a.conllu", CONLLU.replace("1\tPC\t", "1 PC "))
    assert (record.senses, bool(record.error)) == (("market", "trade"), True)


@settings(derandomize=True, deadline=None)
@given(st.text("手a #_|=\\\t\r\n　").filter(lambda text: text.strip(" \t\r\n")), st.data())
def test_any_mentions_survive_conllu(text, data):
    label = st.text("a,|= \\手", min_size=1).filter(lambda label: label == label.strip())
    spans = st.sets(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    mentions = [
        Record(text, *span, data.draw(label), (data.draw(label),))
        for span in data.draw(st.lists(spans, min_size=1, max_size=4))
    ]
    lines = conllu_lines([(replace(mentions[0], senses=()), mentions)])
    assert sorted(summary(read_conllu(lines, source="a", labelled=True))) == sorted(summary(mentions))


SAMPLES = [
    *(("a.xml", sample) for sample in (SEMEVAL, SENSEVAL, RAGANATO)),
    ("a.conllu", CONLLU),
    ("a.tsv", BCCWJ),
    ("a.csv", '文,単語,語義,start,end\n"【手】\n",手,a,0,1\n足,足,b,,\n'),
    ("a.jsonl", '{"text": "手", "start": 0, "end": 1, "sense": ["a"]}\n'),
]
EDITS = st.lists(st.tuples(st.integers(0, 600), st.integers(0, 9), st.binary(max_size=2)), max_size=3)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.sampled_from(SAMPLES), EDITS, st.booleans(), st.sampled_from(["jsonl", "csv", "key", "conllu"]))
def test_damaged_files_give_sound_records_or_a_clear_error(tmp_path_factory, sample, edits, labelled, suffix):
    path, content = tmp_path_factory.getbasetemp() / sample[0], bytearray(sample[1].encode())
    for position, length, inserted in edits:
        position %= len(content) + 1
        content[position : position + length] = inserted
    path.write_bytes(content)
    with contextlib.suppress(InputError):
        records = list(read_records(path, labelled=labelled))
        assert all(0 <= r.start < r.end <= len(r.text) for r in records if r.span)
        write_tagged(path.with_name(f"out.{suffix}"), [(record, []) for record in records])


@pytest.mark.parametrize("block", [1, 7, 50])
def test_xml_does_not_depend_on_where_blocks_end(tmp_path, monkeypatch, block):
    whole = read(tmp_path / "a.xml", SENSEVAL)
    monkeypatch.setattr(xml, "_BLOCK_BYTES", block)
    assert read(tmp_path / "a.xml", SENSEVAL) == whole


@pytest.mark.parametrize(("name", "content"), [("a.xml", SENSEVAL), ("a.conllu", CONLLU), ("a.tsv", BCCWJ)])
def test_an_endless_sentence_is_refused(tmp_path, monkeypatch, name, content):
    monkeypatch.setattr(xml, "MAX_ELEMENT_BYTES", 10)
    monkeypatch.setattr(streams, "MAX_SENTENCE_LINES", 1)
    with pytest.raises(InputError, match=r"within 10 bytes|more than 1 lines"):
        read(tmp_path / name, content)
