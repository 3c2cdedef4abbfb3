"""Which row is the header, which column is the text, and which columns are just the user's own."""

import pandas as pd
import pytest

from spacy_wsd.errors import InputError
from spacy_wsd.formats.inputs import records_of, shared_column

ONE, TWO = "窓の近くにドライバーを置いた。", "ドライバーが道に迷った。"


@pytest.mark.parametrize(
    "header", ["番号,内容,自由回答", "番号,内容,お気づきの点", "番号,本文,原文", "番号,本文,コメント"]
)
def test_an_unclear_text_column_is_asked_for(records, header):
    table = f"{header}\n1,要望,{ONE}\n2,質問,{TWO}\n"
    with pytest.raises(InputError, match=r"could be in any of the columns .* --column"):
        records("a.csv", table)
    assert [record.text for record in records("a.csv", table, column=header.split(",")[2])] == [ONE, TWO]


def test_a_clear_text_column_is_named(records, caplog):
    caplog.set_level("INFO", "spacy_wsd.formats")
    assert records("a.csv", f"コメント,本文\n要確認,{ONE}\n")[0].text == ONE
    assert "the text is in the column '本文'" in caplog.text


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_any_title_can_be_chosen_in_any_width(records, name):
    table = f"日付;Ｑ３ 感想（任意）\n5/1;{ONE}\n"
    assert [record.text for record in records(name, table, column="q3 感想(任意)")] == [ONE]


def test_a_mistyped_column_is_refused_with_the_titles(records):
    with pytest.raises(InputError, match=r"has no column '感想'.*'番号', '本文'"):
        records("a.csv", f"番号,本文\n1,{ONE}\n", column="感想")


def test_a_column_need_only_be_in_one_kind_of_table(tmp_path):
    (labels := tmp_path / "labels.csv").write_text(f"文,語義\n{ONE},tool\n", "utf-8")
    (posts := tmp_path / "posts.csv").write_text(f"感想\n{TWO}\n", "utf-8")
    column = shared_column("感想", labels, [posts])
    assert [record.text for record in records_of([labels, posts], labelled=False, column=column)] == [
        ONE,
        TWO,
    ]
    with pytest.raises(InputError, match="has no column"):
        list(records_of(labels, labelled=True, column=shared_column("意見", labels, [posts])))


@pytest.mark.parametrize(
    "table",
    [
        f"日,書き込み\n1,{ONE}\n2,メッセージ\n3,{TWO}",
        f"書き込み\n{ONE}\nメッセージ\n{TWO}",
        f"書き込み\n\n{ONE}\n\nメッセージ\n{TWO}",
        f"書き込み,区分,メモ\n{ONE},,\n{TWO},発言,ジャンル",
        f"回答\n日,書き込み\n1,{ONE}\n2,{TWO}",
    ],
)
def test_neither_data_nor_a_title_is_taken_for_the_header(records, table):
    with pytest.raises(InputError, match="--column"):
        records("a.csv", table)
    assert {ONE, TWO} <= {record.text for record in records("a.csv", table, column="書き込み")}


def test_the_first_header_wins_and_every_row_stays(records):
    table = f"本文,区分,メモ\n{ONE},,\n{TWO},発言,ジャンル\n本文,区分,メモ\n"
    assert [record.text for record in records("a.csv", table)] == [ONE, TWO, "本文"]


@pytest.mark.parametrize("header", ["本文,開始,終了,区分", "text,start,end,category", "本文,開始,終了,単語"])
def test_hours_are_not_offsets(records, header):
    found = records("a.csv", f"{header}\n{ONE},1,3,ドライバー\n{TWO},18,21,ドライバー\n")
    assert [(record.span, record.error) for record in found] == [(None, None)] * 2


@pytest.mark.parametrize(
    "header", ["本文,開始位置,終了位置,区分", "本文,開始,終了,単語", "本文,開始,終了,語義"]
)
def test_offsets_are_read_where_the_table_bears_them_out(records, header):
    assert records("a.csv", f"{header}\n{ONE},5,10,ドライバー\n")[0].span == (5, 10)


@pytest.mark.parametrize("title", ["キーワード", "見出し", "term"])
def test_an_ordinary_column_does_not_make_brackets_a_marker(records, title):
    text = "本日の【第3】便のドライバーです。"
    [record] = records("a.csv", f"本文,{title}\n{text},配送\n")
    assert (record.text, record.span) == (text, None)


def test_an_ordinary_category_is_not_gold(records):
    assert not records("a.csv", f"本文,分類\n【至急】{ONE},苦情\n", labelled=None)[0].senses
    assert records("a.csv", f"本文,単語,分類\n{ONE},ドライバー,tool\n", labelled=None)[0].senses == ("tool",)


@pytest.mark.parametrize("text", ["【Mac】で描いた。", "【Mac】版を買った。"])
def test_a_marker_may_open_the_sentence_in_another_spelling(records, text):
    table = f"term,text,sense\nマック,{text},PC\nマック,昼は【マック】だ。,店\n"
    assert records("a.csv", table, labelled=True)[0].span == (0, 3)


def test_a_name_keeps_its_kanji(records):
    [record] = records("a.csv", "文,単語,語義\n\ufa10本さんの手か\u3099出た,手,hand\n", labelled=True)
    assert record.text == "\ufa10本さんの手が出た"


def test_stray_quotes_do_not_join_the_rows_of_a_tsv(records):
    texts = ['"引用の始まり', ONE, '幅は12"', TWO]
    table = "id\t本文\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))
    assert [record.text for record in records("a.tsv", table)] == texts
    assert records("a.tsv", f'id\t本文\n1\t"{ONE}\n{TWO}"\n')[0].text == f"{ONE}\n{TWO}"


def test_csv_rows_that_quotes_join_are_pointed_out(records, caplog):
    records("a.csv", f'id,本文\n1,"{ONE}\n2,幅は12"\n')
    assert "a.csv:2: quotes make one row of 2 lines" in caplog.text


@pytest.mark.parametrize("labelled", [True, False, None])
def test_a_dataframe_reads_as_its_csv(records, labelled):
    frame = pd.DataFrame(
        {"文": [ONE, None, TWO], "単語": ["ドライバー", None, "ドライバー"], "語義": [1, None, 2]}
    )
    from_csv = records("a.csv", frame.convert_dtypes().to_csv(index=False), labelled=labelled)
    found = list(records_of(frame, labelled=labelled))
    assert [(r.text, r.lemma, r.senses) for r in found] == [(r.text, r.lemma, r.senses) for r in from_csv]
    assert (found[-1].text, found[-1].origin) == (TWO, "DataFrame:3")
    assert [record.text for record in records_of([frame["文"]], labelled=False)] == [ONE, "", TWO]


@pytest.mark.parametrize("opening", ["```", "```csv"])
@pytest.mark.parametrize("table", [f"本文\n{ONE}\n", f"id,本文\n1,{ONE}\n"])
def test_a_markdown_fence_is_not_a_row(records, opening, table):
    [record] = records("a.csv", f"{opening}\n{table}```\n")
    assert record.text == ONE
    assert record.origin.endswith("a.csv:3")
