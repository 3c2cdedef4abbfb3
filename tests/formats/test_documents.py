"""Aozora Bunko text, HTML, EPUB, subtitles, and the encodings that they come in."""

import io
import random
import time
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_wsd.errors import InputError
from spacy_wsd.formats import markup, streams
from spacy_wsd.formats.aozora import without_aozora_notation
from spacy_wsd.records import Record

RULE = "-" * 55
NOVEL = f"""港の朝
{RULE}
【テキスト中に現れる記号について】

《》：ルビ
（例）艀《はしけ》
{RULE}
［＃２字下げ］一［＃「一」は中見出し］
古い硝子《ガラス》戸から朝｜凪《なぎ》を見た。
※［＃「てへん＋劣」、第3水準1-84-77］《むし》った草と※［＃「架空の字」、12-3］［＃「※［＃「架空の字」、12-3］」に傍点］。
札に※［＃始め二重山括弧、1-1-52］やど※［＃終わり二重山括弧、1-1-53］とある。

底本：「港の本」架空書房
入力：某
"""
PAGE = """<!DOCTYPE html><html><head><title>題</title><style>p { color: red }</style>
<script>let a = "<p>台本</p>";</script></head><body>
<h1>見出し</h1><p>彼は<ruby>頷<rp>(</rp><rt>うなず</rt><rp>)</rp></ruby>いて、<b>手</b>を
  振った。<br>A &amp;
B<!-- 注 --><div hidden><div>隠し</div>隠し</div>
<ul><li><ruby>東<rt>とう</rt>京<rt>きょう</ruby>へ<li><ruby><rb>上<rb>手<rt>じょう<rt>ず</ruby></ul>
<pre>一行
二行</pre>"""


def texts(found):
    return [record.text for record in found]


def readings(found):
    return [(r.text[ruby.start : ruby.end], ruby.reading) for r in found for ruby in r.ruby]


def book(**changes):
    members = {
        "META-INF/container.xml": '<container xmlns="urn:c"><rootfile full-path="O/b.opf"/></container>',
        "O/b.opf": '<package xmlns="urn:p"><manifest>'
        + "".join(
            f'<item id="{name}" href="{link}" media-type="application/xhtml+xml" properties="{name}"/>'
            for name, link in [("nav", "nav.xhtml"), ("a", "a%201.xhtml"), ("b", "../b.xhtml")]
        )
        + '</manifest><spine><itemref idref="nav"/>'
        '<itemref idref="b"/><itemref idref="a"/></spine></package>',
        "O/nav.xhtml": "<p>目次</p>",
        "O/a 1.xhtml": "<html><head><script/></head>\n<p><ruby>後<rt>あと</rt></ruby>の章</p></html>",
        "b.xhtml": '<?xml version="1.0"?><p>先の章</p>',
    } | changes
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def test_aozora_text(records):
    found = records("a.txt", NOVEL.replace("\n", "\r\n").encode("cp932"))
    assert texts(found) == [
        "港の朝",
        "一",
        "古い硝子戸から朝凪を見た。",
        "挘った草と〓。",
        "札に《やど》とある。",
        "",
    ]
    assert readings(found) == [("硝子", "ガラス"), ("凪", "なぎ"), ("挘", "むし")]
    assert (found[2].origin[-7:], found[2].fields["text"]) == ("a.txt:9", found[2].text)


def test_ruby_is_told_from_ordinary_brackets(records):
    ordinary = [
        "《お知らせ》本日休業",
        "映画《ひまわり》を見た。",
        "新製品《ソラ》と《重要》の印",
        "東京《本社》",
    ]
    lines = [*ordinary, RULE, "底本：不明", "彼は頷《うなず》いて《至急》と書いた。"]
    found = records("a.txt", "\n".join(lines))
    assert texts(found) == [*lines[:-1], "彼は頷いて《至急》と書いた。"]
    assert readings(found) == [("頷", "うなず")]


def test_works_that_were_joined_end_to_end_are_all_read(records):
    work = NOVEL + "制作にあたったのは、ボランティアの皆さんです。\n"
    assert texts(records("a.txt", work * 2)) == texts(records("b.txt", NOVEL)) * 2


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "euc_jp"])
def test_html(records, encoding):
    found = records("a.html", PAGE.encode(encoding))
    assert texts(found) == ["見出し", "彼は頷いて、手を振った。", "A & B", "東京へ", "上手", "一行", "二行"]
    assert readings(found) == [("頷", "うなず"), ("東", "とう"), ("京", "きょう"), ("上手", "じょうず")]
    assert [int(record.origin.rpartition(":")[2]) for record in found] == [3, 3, 4, 6, 6, 7, 8]


def test_aozora_html_loses_its_notes_and_colophon(records):
    page = """<div class="main_text"><img class="gaiji" alt="※(「てへん＋劣」、第3水準1-84-77)" />る
    <span class="notes">［＃注］</span></div><div class="bibliographical_information">底本：本</div>"""
    assert texts(records("a.html", page)) == ["挘る"]


def test_html_limits(records, monkeypatch):
    started = time.process_time()
    assert texts(records("a.html", "<div>" * 20_000 + "底" + "<!--" * 20_000)) == ["底"]
    assert time.process_time() - started < 2
    monkeypatch.setattr(markup, "MAX_CHARACTERS", 10)
    with pytest.raises(InputError, match="more than 10 characters"):
        records("a.html", PAGE)


def test_epub(records):
    found = records("a.epub", book())
    assert (texts(found), readings(found)) == (["先の章", "後の章"], [("後", "あと")])
    assert found[1].origin.endswith("a.epub[O/a 1.xhtml]:2")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PK", "not a readable EPUB"),
        (book(**{"O/b.opf": "<a>" * 300 + "</a>" * 300}), "not a readable EPUB"),
        (book(**{"META-INF/encryption.xml": '<e><CipherReference URI="b.xhtml"/></e>'}), "DRM"),
        (book(padding="0" * 20_000), "unpacks to more"),
    ],
    ids=["damaged", "nested", "encrypted", "large"],
)
def test_an_unreadable_book_gets_one_refusal(records, monkeypatch, content, message):
    monkeypatch.setattr(streams, "MAX_UNPACKED_BYTES", 10_000)
    with pytest.raises(InputError, match=message):
        records("a.epub", content)


def test_srt(records):
    lines = ["1", "00:00:01,000 --> 00:00:02,000", "{\\an8}<i>電話を</i>", "かけた", "", "2"]
    lines += ["00:00:03,000 --> 00:00:04,000", "1 < 2", "3", "00:00:05,000 --> 00:00:06,000", "42", "", "4"]
    lines += ["00:00:07 -> later", "壊れた"]
    found = records("a.srt", "\r\n".join(lines))
    assert texts(found) == ["電話をかけた", "1 < 2", "42", ""]
    assert (found[0].fields["time"], found[0].origin[-2:]) == ("00:00:01,000", ":3")
    assert "times" in found[3].error
    with pytest.raises(InputError, match=r"b\.srt:1: expected a cue's times"):
        records("b.srt", "ただの文。")


def test_webvtt(records):
    lines = ["WEBVTT 題", "Kind: captions", "", "STYLE", "::cue { color: red }", "", "冒頭"]
    lines += ["00:01.000 --> 00:02.000 line:0", "<v 花子><c.red><ruby>頷<rt>うなず</rt></ruby>いて</c>"]
    lines += ["<00:01.500>笑った&amp;", "", "NOTE 覚え書き", "続き"]
    found = records("a.vtt", "\n".join(lines))
    assert (texts(found), readings(found)) == (["頷いて笑った&"], [("頷", "うなず")])


@pytest.mark.parametrize("encoding", ["euc_jp", "iso2022_jp", "cp932"])
@pytest.mark.parametrize("text", ["手を洗う。", "きょうはあめ", "ネットで本を注文した。\n明日届くらしい。"])
def test_older_japanese_encodings(records, encoding, text):
    assert texts(records("a.txt", (text + "\n").encode(encoding))) == text.splitlines()


@pytest.mark.parametrize(
    ("encoding", "text"), [("euc_jis_2004", "①の案にする。"), ("iso2022_jp_ext", "ﾒｰﾙで送る。")]
)
def test_their_usual_extensions(records, encoding, text):
    assert texts(records("a.txt", text.encode(encoding))) == [text]


def test_one_bad_byte_gets_one_message_with_its_line(records):
    lines = ["手を洗って、席に着いた。\n".encode("cp932")] * 30
    with pytest.raises(InputError, match=r"a\.txt:21: holds a byte that is not text in Shift_JIS"):
        records("a.txt", b"".join([*lines[:20], b"\x81\n", *lines[20:]]))


@pytest.mark.parametrize("name", ["a.png", "a.csv", "a.jsonl", "a.html"])
@pytest.mark.parametrize("content", [random.Random(0).randbytes(5_000), bytes(500)], ids=["noise", "zeros"])
def test_a_binary_file_gets_one_refusal(records, name, content):
    with pytest.raises(InputError, match="is not a text file"):
        records(name, content)


PIECES = [
    *"手あア｜《》※［＃］ \n<>&",
    "［＃",
    "<ruby>",
    "</ruby>",
    "<rt>",
    "</rt>",
    "<rp>",
    "<p>",
    "<pre>",
    "<![",
    "<!",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_ruby_always_lies_inside_its_text(text):
    for record in [*without_aozora_notation([Record(text)]), *markup.read_html([text], source="a")]:
        edges = [edge for ruby in record.ruby for edge in ruby[:2]]
        assert edges == sorted(edges)
        assert all(0 <= ruby.start < ruby.end <= len(record.text) and ruby.reading for ruby in record.ruby)
