import csv
import datetime
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from spacy_wsd import InputError
from spacy_wsd.inventory.entries import Form, Sense
from spacy_wsd.inventory.jmdict_xml import read_jmdict
from spacy_wsd.inventory.table import read_sense_table
from spacy_wsd.inventory.wordnet import read_wordnet

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
CAT = (1, "ねこ", "<sense><pos>&n;</pos><gloss>cat</gloss></sense>")


def rows_of(path):
    return [(s.word, s.id, s.gloss, s.reading, [e.text for e in s.examples]) for s in read_sense_table(path)]


def workbook(**sheets):
    book, content = Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def test_wordnet_gives_the_synsets_that_have_a_japanese_word(write, wordnet_text):
    synsets = read_wordnet(write("wn.tab.gz", gzip.compress(wordnet_text.replace("\n", "\r\n").encode())))
    assert len(synsets) == 6
    assert synsets[0][:5] == (
        "wordnet:00000001-n", "noun", ["ドライバー", "運転手"], "自動車やバスを運転する人", "one who drives",
    )  # fmt: skip
    assert synsets[1].examples == ["工具でねじやボルトを締める"]
    assert (synsets[3].part, synsets[3].words) == ("verb", ["勉強"])


def test_wordnet_takes_no_number_for_a_definition(write):
    (synset,) = read_wordnet(write("wn.tab", "00000001-n\tjpn:def\t0\t\n00000001-n\tjpn:lemma\t7\n"))
    assert (synset.words, synset.definition) == (["7"], "")


@pytest.mark.parametrize(
    ("text", "message"),
    [("#\n00000001-n\t猫\n", r"wn.tab:2: expected"), ("00000001-n\tfra:lemma\tchat\n", "no jpn:lemma")],
)
def test_another_kind_of_wordnet_file_is_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        read_wordnet(write("wn.tab", text))


def test_jmdict_codes_languages_and_edition(write, jmdict_text):
    senses = (
        "<sense><pos>&n;</pos><misc>&uk;</misc><gloss>a &amp; b</gloss><gloss>c</gloss></sense>"
        '<sense><gloss xml:lang="ger">Katze</gloss></sense>'
        '<sense><stagr>ねこ</stagr><gloss xml:lang="eng">d</gloss></sense>'
    )
    (entry,) = read_jmdict(write("JMdict", jmdict_text((7, "ねこ", senses)).encode("utf-16")))
    assert (entry.number, entry.readings) == (7, (Form("ねこ"),))
    noun = {"parts": ("noun",), "grammar": ("noun (common) (futsuumeishi)",)}
    in_kana = {"marks": ("kana",), "usage": ("word usually written using kana alone",)}
    assert entry.senses == (
        Sense("jmdict-2030-01-02:7.1", "a & b; c", **noun, **in_kana),
        Sense("jmdict-2030-01-02:7.3", "d", only=("ねこ",), **noun),
    )


def test_the_edition_may_be_an_attribute(write, jmdict_text):
    text = jmdict_text(CAT).replace("<JMdict>", '<JMdict created="2031-04-05" version="2.0">')
    assert [entry.senses[0].id for entry in read_jmdict(write("JMdict", text))] == ["jmdict-2031-04-05:1.1"]


@pytest.mark.parametrize(
    "declarations",
    [
        '<!ENTITY a "aaaa"><!ENTITY n "&a;&a;">',
        '<!ENTITY a "aaaa"><!ENTITY n "&#38;a;">',
        f'<!ENTITY n "{"a" * 201}">',
        '<!ENTITY n "<pos>a</pos>">',
        '<!ENTITY n SYSTEM "{other}">',
        '<!ENTITY % n SYSTEM "{other}">%n;',
    ],
)
def test_only_short_plain_entities_are_allowed(write, jmdict_text, declarations):
    dtd = f"<!DOCTYPE JMdict [{declarations}]>".replace("{other}", write("other.txt", "noun").as_uri())
    with pytest.raises(InputError, match="JMdict:1: the entity n is not plain text"):
        list(read_jmdict(write("JMdict", jmdict_text(CAT, dtd=dtd))))


def test_an_external_dtd_is_not_read(write, jmdict_text):
    dtd = f'<!DOCTYPE JMdict SYSTEM "{write("a.dtd", "<!ENTITY n " + repr("noun") + ">").as_uri()}">'
    with pytest.raises(InputError, match="the entity n is not declared"):
        list(read_jmdict(write("JMdict", jmdict_text(CAT, dtd=dtd))))


def test_unusable_jmdict_files_are_refused(write, jmdict_text):
    for text, message in [
        (jmdict_text(CAT, CAT), "JMdict:8: a second entry"),
        (jmdict_text(("x", *CAT[1:])), "needs a number"),
        (jmdict_text(CAT)[:-12], "not well-formed"),
        (jmdict_text((1, "ねこ", "<a>" * 400_000)), "no <entry> ends within"),
        ("<JMnedict/>", "found <JMnedict>"),
        ('<?xml version="1.0" encoding="EUC-JP"?><JMdict/>', "neither UTF-8 nor UTF-16"),
    ]:
        with pytest.raises(InputError, match=message):
            list(read_jmdict(write("JMdict", text)))


def test_a_table_reads_alike_however_it_is_saved(write, table_text):
    expected = rows_of(write("a.csv", table_text))
    assert expected[1] == ("マウス", "2", "実験に使う小さな動物", "まうす", [])
    assert expected[2][4] == ["このブランチをマージして別のブランチを作る。"]
    english = "Word,Reading,Sense ID,Definition,Example\n" + table_text.partition("\n")[2]
    cells = [[int(c) if c.isdigit() else c or None for c in line.split(",")] for line in table_text.split()]
    for name, content in [
        ("a.csv", f"用語集,,,,\n\n{table_text},,,,\n".replace("\n", "\r\n").encode("cp932")),
        ("a.txt", table_text.replace(",", "\t").encode("utf-16")),
        ("a.csv", english.replace(",", ";").encode("utf-8-sig")),
        ("a.xlsx", workbook(表紙=[["用語集"]], 前=cells[:3], 後=[cells[0], *cells[3:]])),
    ]:
        assert rows_of(write(name, content)) == expected


def test_merged_cells_and_examples_in_rows_columns_and_lines(write):
    text = '見出し語,意味,例文1,例文2\n手,腕の先,手を洗う,"手が痛い\n手を握る"\n,,手を振る,\n,方法,,\n'
    assert rows_of(write("a.csv", text)) == [
        ("手", "腕の先", "腕の先", "", ["手を洗う", "手が痛い", "手を握る", "手を振る"]),
        ("手", "方法", "方法", "", []),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("単語,語義\n手,方法", ("方法", "方法", "")),
        ("単語,語義,語義番号\n手,方法,1.10", ("1.10", "方法", "")),
        ("No.,単語,語義,語釈\n1,手,手段,やり方", ("手段", "やり方", "")),
        ("用語,意味,英訳\n手,方法,means", ("方法", "means", "方法")),
        ("word,id,gloss,paraphrase\n手,01,means,方法", ("01", "means", "方法")),
    ],
)
def test_which_column_is_the_id_the_gloss_and_the_paraphrase(write, text, expected):
    (sense,) = read_sense_table(write("a.csv", text))
    assert (sense.id, sense.gloss, sense.paraphrase) == expected


def test_cue_words_in_one_cell_or_on_further_rows(write):
    text = "単語,語義ID,手がかり語\n引く,subtract,数、計算 を：金額\n,,合計\n,pull,\n"
    cues = [(sense.id, sense.cues) for sense in read_sense_table(write("a.csv", text))]
    assert cues == [("subtract", ("数", "計算", "を:金額", "合計")), ("pull", ())]


def test_every_unusable_row_is_named(write):
    rows = [
        ["単語", "ID", "意味"],
        [None, 1, "a"],
        ["手", 1, "b"],
        ["手", 1, "c"],
        ["足"],
        ["目", 1, "#REF!"],
    ]
    with pytest.raises(InputError) as raised:
        read_sense_table(write("a.xlsx", workbook(S=[*rows, ["口", datetime.date(2030, 1, 2), "d"]])))
    for problem in (
        "2: needs a word",
        "4: the sense 1 of 手",
        "5: gives 足",
        "6: holds Excel",
        "7: Excel made",
    ):
        assert f"a.xlsx[S]:{problem}" in str(raised.value)


@pytest.mark.parametrize("header", ["", "手,方法", "単語,意味1,意味2", "単語,意味,意味"])
def test_a_table_without_a_row_for_each_sense_is_refused(write, header):
    with pytest.raises(InputError, match="each sense a row"):
        read_sense_table(write("a.csv", f"{header}\n手,腕,方法\n"))


def test_columns_that_are_not_read_are_named(write, caplog):
    read_sense_table(write("a.csv", "単語,意味,担当\n手,方法,私\n"))
    assert "not read: 担当" in caplog.text


cell = st.text('手あ1.,;|"\n ', min_size=1, max_size=6).map(lambda text: " ".join(f"語{text}".split()))


@quick
@given(st.dictionaries(st.tuples(cell, cell), cell, min_size=1), st.sampled_from(",\t;|"))
def test_any_table_is_read_back(write, glosses, separator):
    content = io.StringIO()
    rows = [(*key, gloss) for key, gloss in glosses.items()]
    csv.writer(content, delimiter=separator).writerows([("word", "id", "gloss"), *rows])
    assert [row[:3] for row in rows_of(write("a.csv", content.getvalue()))] == rows


edits = st.lists(
    st.tuples(
        st.integers(0, 1000),
        st.integers(0, 12),
        st.binary(max_size=3)
        | st.sampled_from([*'\t\n\r",&<>;#+【】', "&n;", "<entry>", "</sense>"]).map(str.encode),
    ),
    max_size=4,
)


@quick
@given(edits, st.sampled_from(["table", "wordnet", "jmdict"]))
def test_a_damaged_file_is_read_or_refused_by_name(write, wordnet_text, table_text, jmdict_text, edits, kind):
    text, read, is_whole = {
        "table": (table_text, read_sense_table, lambda sense: sense.word and sense.id),
        "wordnet": (wordnet_text, read_wordnet, lambda synset: synset.words and all(synset.words)),
        "jmdict": (jmdict_text(CAT), read_jmdict, lambda entry: entry.headword and entry.senses[0].gloss),
    }[kind]
    data = bytearray(text.encode())
    for position, length, new in edits:
        start = position % (len(data) + 1)
        data[start : start + length] = new
    try:
        assert all(map(is_whole, read(write("damaged", bytes(data)))))
    except InputError as error:
        assert "damaged:" in str(error)
