import csv
import math
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_wsd
from spacy_wsd import InputError, SenseCooccurrence
from spacy_wsd.cooccurrence.relations import Relations
from spacy_wsd.cooccurrence.senses import SenseTable, SenseTally, Use
from spacy_wsd.parsing.ginza import parse
from spacy_wsd.parsing.tokens import Tokens

CALL, HANG = "夜に実家へ電話をかけた。", "壁のフックにコートを掛けた。"
LINKS = st.lists(st.tuples(st.sampled_from(["～を", "～に"]), st.sampled_from("甲乙丙")), max_size=3)


def table_of(batches):
    """Each item is a word, its sense if it is to be counted, and its links."""
    tally = SenseTally()
    for batch in batches:
        uses = [Use(word, sense, None, word, links) for word, sense, links in batch if sense]
        tally.add([(word, links) for word, _, links in batch], uses)
    return SenseTable(tally)


def together(table, word, sense):
    groups = table.collocates(word, sense, top=100)
    return {(relation, one.word): one.together for relation in groups for one in groups[relation]}


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(
        st.lists(st.tuples(st.sampled_from("甲丁"), st.sampled_from([None, "a", "b"]), LINKS), max_size=6)
    )
)
def test_counts_equal_brute_force_however_the_stream_is_cut(batches):
    table, items = table_of(batches), [item for batch in batches for item in batch if item[1]]
    assert {(word, s.id): s.frequency for word in table.words for s in table.senses(word)} == Counter(
        item[:2] for item in items
    )
    for word, sense, _ in items:
        links = Counter(link for item in items if item[:2] == (word, sense) for link in item[2])
        assert together(table, word, sense) == links


def test_scores_and_similar_words_by_hand():
    phone, picture = [("～を", "電話")], [("～を", "絵")]
    own = [("掛ける", "call", phone), ("掛ける", "hang", picture)]
    table = table_of(
        [own * 5, [("切る", None, phone)] * 5, [("飾る", None, picture)] * 15, [("稀", None, [])]]
    )
    [found] = table.collocates("掛ける", "call", measure="pmi")["～を"]
    assert found == ("電話", 5, pytest.approx(math.log2(5 * 30 / (5 * 10))))
    assert table.similar("掛ける", "call") == [("切る", pytest.approx(1), phone)]
    assert [other.word for other in table.similar("掛ける", "hang")] == ["飾る"]
    assert table.collocates("掛ける", "call", min_together=6) == {}
    with pytest.raises(InputError, match="only in: call, hang"):
        table.similar("掛ける", "pour")
    with pytest.raises(InputError, match="most frequent words are: 掛ける"):
        table.senses("切る")


@pytest.mark.parametrize(
    ("text", "word", "links"),
    [
        ("田中さんが壁には絵だけを掛けた。", "掛ける", {("～が", "田中"), ("～に", "壁"), ("～を", "絵")}),
        ("新しいマウスについて説明した。", "マウス", {("modifier", "新しい"), ("について～", "説明")}),
        ("マウス操作を覚えた。", "マウス", {("compound after", "操作")}),
        ("ゆっくり歩いて帰った。", "歩く", {("adverbial", "ゆっくり"), ("clause after", "帰る")}),
    ],
)
def test_relations_are_named_by_particle(text, word, links):
    relations = Relations(Tokens(list(parse(["別の文だ。", text]))))
    assert set(relations.of_token(relations.words.index(word))) == links


def test_own_terms_in_every_spelling_and_repeat(starter_model):
    texts = [
        CALL,
        HANG,
        CALL,
        "反抗期の息子に手をさんざん焼いた。",
        *["母からの電話を切った。"] * 5,
        *["雨が降る。"] * 20,
    ]
    table = SenseCooccurrence.from_texts(texts, model=starter_model, words=["掛ける", "手を焼く"])
    assert [(sense.id, sense.frequency) for sense in table.senses("掛ける")] == [("call", 2), ("hang", 1)]
    assert together(table, "掛ける", "call")["～を", "電話"] == 2
    assert together(table, "掛ける", "hang") == {("～に", "フック"): 1, ("～を", "コート"): 1}
    assert together(table, "手を焼く", "idiomatic") == {("～に", "息子"): 1, ("adverbial", "さんざん"): 1}
    assert [other.word for other in table.similar("掛ける", "call")] == ["切る"]
    quick = SenseCooccurrence.from_texts(texts, model=starter_model, words="掛ける", parse_all=False)
    assert (quick.senses("掛ける"), quick.similar("掛ける", "call")) == (table.senses("掛ける"), [])


@pytest.mark.parametrize("parse_all", [True, False])
def test_a_dictionary_word_keeps_its_uses_in_expressions(parse_all):
    texts = [CALL, HANG, "サラダに塩をかけた。", "猫が寝た。"]
    table = SenseCooccurrence.from_texts(texts, words=["掛ける"], parse_all=parse_all)
    objects = [
        [one.word for one in table.collocates("掛ける", sense.id)["～を"]] for sense in table.senses("掛ける")
    ]
    assert sorted(objects) == [["コート"], ["塩"], ["電話"]]


def test_the_command(run, starter_model, tmp_path):
    text, output = tmp_path / "a.txt", tmp_path / "senses.csv"
    text.write_text(f"{CALL}\n{HANG}\n", encoding="utf-8")
    shown = run("cooccur", "senses", text, "-m", starter_model, "-w", "かける", "-w", "首")
    assert "hang (to hang something up): 1" in shown.stdout and "コート 1" in shown.stdout
    assert "does not mention 首" in shown.stderr
    run("cooccur", "senses", text, "-m", starter_model, "--measure", "count", "-o", output)
    rows = list(csv.reader(output.read_text(encoding="utf-8-sig").splitlines()))
    assert ["かける", "call", "to make a phone call", "1", "～を", "電話", "1", "1.0", ""] in rows
    assert "--word" in run("cooccur", "senses", text).stderr
    assert "also an input" in run("cooccur", "senses", output, "-w", "手", "-o", output).stderr


def test_words_that_cannot_be_counted(starter_model):
    with pytest.raises(InputError, match=r"no term '猫'\. Its terms are: かける"):
        spacy_wsd.SenseCooccurrence.from_texts([CALL], model=starter_model, words=["猫"])
    with pytest.raises(InputError, match="no word 'ぬぽぽぽ'"):
        SenseCooccurrence.from_texts([CALL], words=["ぬぽぽぽ"])
    with pytest.raises(InputError, match="does not mention 首"):
        SenseCooccurrence.from_texts([], model=starter_model, words=["首"])
