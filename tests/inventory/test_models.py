"""Other inventories, and the user's examples on top of the bundled one."""

import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

import spacy_wsd
from spacy_wsd import InputError, Record
from spacy_wsd.formats.marker import unmark
from spacy_wsd.model.folder import load_model
from spacy_wsd.model.knowledge import bundled_jmdict
from spacy_wsd.tagging.records import tag_records
from spacy_wsd.tagging.tagger import Tagger

DRIVER, SCREWDRIVER, GOLF_CLUB = "jmdict:1088560.1", "jmdict:1088560.2", "jmdict:1088560.4"
TOOL_EXAMPLES = ["【ドライバー】でねじを回す。", "工具箱から【ドライバー】を出して、ねじを外した。"]
TOOL, PERSON = "【ドライバー】でねじを締めた。", "バスの【ドライバー】が運転する。"


def labelled(sense, *sentences, **more):
    return [replace(unmark(Record(text, senses=(sense,))), **more) for text in sentences]


def found(sentence, *models):
    """The mention that is found at the bracketed word, without being told of it."""
    (marked,) = labelled("-", sentence)
    ((_, answers),) = tag_records([Tagger(load_model(model)) for model in models], [Record(marked.text)])
    (answer,) = [answer for answer in answers if answer.start < marked.end and marked.start < answer.end]
    return answer


@pytest.fixture(scope="module")
def create(write):
    def create(name, text):
        path = write(name, text)
        spacy_wsd.create_dictionary(path, path.with_name("model"))
        return path.with_name("model")

    return create


@pytest.fixture(scope="module")
def wordnet(create, wordnet_text):
    return create("wn", wordnet_text)


@pytest.fixture(scope="module")
def table(create, table_text):
    return create("senses.csv", table_text)


def test_wordnets_definitions_and_examples_choose_the_sense(wordnet):
    person = found(PERSON, wordnet)
    assert (person.sense, person.gloss) == ("wordnet:00000001-n", "one who drives")
    assert (person.paraphrase, person.basis) == ("自動車やバスを運転する人", "dictionary")
    assert found(TOOL, wordnet).sense == "wordnet:00000002-n"


def test_wordnet_verbs_compounds_and_spellings(wordnet):
    assert found("数学を【勉強】した。", wordnet).sense == "wordnet:00000004-v"
    assert found("数学の【勉強】が好きだ。", wordnet).sense == "wordnet:00000003-n"
    assert found("【小型計算機】を買う。", wordnet)[:4] == (0, 5, "小型計算機", "wordnet:00000005-n")
    assert found("布を【かぶせ】た。", wordnet).scores == (("wordnet:00000006-v", 1.0),)


def test_examples_go_to_the_marked_word_and_not_to_its_synonym(wordnet, tmp_path):
    spacy_wsd.add(wordnet, labelled("wordnet:00000005-n", "【小型計算機】を買う。"), output=tmp_path)
    assert found("【小型計算機】を売る。", tmp_path).basis == "examples"
    assert found("【携帯計算機】を売る。", tmp_path).basis == "dictionary"


def test_examples_overrule_wordnets_cues(wordnet, tmp_path):
    spacy_wsd.add(wordnet, labelled("wordnet:00000001-n", *TOOL_EXAMPLES), output=tmp_path)
    assert found(TOOL, tmp_path).sense == "wordnet:00000001-n"


def test_a_tables_glosses_and_examples_choose_the_sense(table):
    animal = found("【マウス】に薬を投与する実験をした。", table)
    assert (animal.sense, animal.gloss, animal.reading) == ("2", "実験に使う小さな動物", "まうす")
    assert found("【マウス】でアイコンをクリックする。", table).sense == "1"
    meal = found("ホテルで【ブランチ】を食べよう。", table)
    assert (meal.sense, meal.gloss, meal.basis) == ("2", "朝食を兼ねた昼の食事", "examples")
    assert found("古い【ブランチ】をマージした。", table).sense == "1"


@pytest.mark.parametrize(
    ("sentence", "sense"),
    [("【富士】に登る。", "server"), ("【夜間バッチ】が止まった。", "job"), ("資料を【落とし】た。", "dl")],
)
def test_a_table_wins_over_the_dictionary_in_either_order(table, sentence, sense):
    assert found(sentence, table, "dictionary").sense == found(sentence, "dictionary", table).sense == sense
    assert found("【猫】と富士に登る。", "dictionary", table).sense.startswith("jmdict:")


def test_a_tables_word_takes_examples_and_outlives_them(table, tmp_path):
    examples = labelled("2", "【マウス】でアイコンをクリックする。", "【マウス】でボタンをクリックした。")
    spacy_wsd.add(table, examples, output=tmp_path)
    assert found("【マウス】でリンクをクリックする。", tmp_path).gloss == "実験に使う小さな動物"
    spacy_wsd.remove(tmp_path, containing="クリック")
    assert found("【マウス】でリンクをクリックする。", tmp_path).sense == "1"


def test_cue_words_alone_choose_the_sense(create):
    model = create("a.csv", "word,id,cues\nホゲ,a,サーバーの障害 ログ\nホゲ,b,パン バター 朝食\n")
    assert found("【ホゲ】にジャムを塗って食べた。", model).sense == "b"
    assert found("【ホゲ】がサーバーで止まった。", model).sense == "a"
    [explanation] = spacy_wsd.explain("【ホゲ】がサーバーで止まった。", model=model)
    assert [cue.word for cue in explanation.cues] == ["サーバー"]


def test_a_description_borrows_the_cues_of_the_sense_that_it_matches(create):
    table = load_model(create("a.csv", "単語,意味\nくし,髪を整える物\nくし,社内の略語\n")).inventory
    assert ["ブラシ" in table.cues[row] for row in (0, 1)] == [True, False]


def test_the_rest_of_a_compound_speaks_for_a_description(create):
    model = create("a.csv", "単語,語義ID,意味\n市場,food,魚や野菜を売る所\n市場,money,株や通貨の取引\n")
    assert [found(f"{first}【市場】だ。", model).sense for first in ("青果", "金融")] == ["food", "money"]


def test_an_example_without_its_word_is_an_error(create):
    with pytest.raises(InputError, match=r"a\.csv:2: 猫 is not found"):
        create("a.csv", "単語,意味,例文\n猫,動物,犬が走る。\n")


def test_another_edition_keeps_what_was_learned_under_its_own_ids(create, jmdict_text, tmp_path):
    text = "夜空に【星】が輝く。"
    bundled = found(text, "dictionary")
    number = bundled.sense.removeprefix("jmdict:").partition(".")[0]
    glosses = ["a new first sense", f"{bundled.gloss}; sun"]
    senses = "".join(f"<sense><pos>&n;</pos><gloss>{gloss}</gloss></sense>" for gloss in glosses)
    model = create("JMdict_e", jmdict_text((number, "ほし", f"<k_ele><keb>星</keb></k_ele>{senses}")))
    answer = found(text, model)
    assert (answer.sense, answer.gloss) == (f"jmdict-2030-01-02:{number}.2", glosses[1])
    assert (answer.basis, answer.paraphrase) == (bundled.basis, bundled.paraphrase)
    new = f"jmdict-2030-01-02:{number}.1"
    spacy_wsd.add(
        model, labelled(new, "書類に【星】を発行した。", "経理が【星】を発行する。"), output=tmp_path
    )
    assert found("経理が書類の【星】を発行した。", tmp_path).gloss == glosses[0]
    assert found(text, tmp_path).sense == answer.sense
    assert bundled_jmdict().entry_of(new) is None


def test_the_command(run, write, table_text, tmp_path):
    path = write("senses.csv", table_text)
    assert "7 senses" in run("dictionary", "create", path, "-o", tmp_path).stdout
    before = (tmp_path / "model.zip").read_bytes()
    assert "--overwrite" in run("dictionary", "create", path, "-o", tmp_path).stderr
    assert run("dictionary", "create", path, "-o", tmp_path, "--overwrite").returncode == 0
    assert (tmp_path / "model.zip").read_bytes() == before
    for wrong, message in [
        (tmp_path, "is not a file"),
        (write("wnjpn.db", "SQLite format 3\0"), "a database"),
        (write("a.xml", "<JMdict/>"), "no entry"),
    ]:
        result = run("dictionary", "create", wrong, "-o", tmp_path / "other")
        assert (result.returncode, message in result.stderr) == (1, True)


def test_an_example_that_the_dictionary_agrees_with_changes_no_other_answer(tmp_path):
    spacy_wsd.add("dictionary", labelled(SCREWDRIVER, TOOL_EXAMPLES[0]), output=tmp_path)
    for text in (TOOL, PERSON, "【ドライバー】で飛距離を伸ばす。"):
        assert found(text, tmp_path).sense == found(text, "dictionary").sense


def test_a_correction_changes_only_the_contexts_like_it(tmp_path):
    assert found(TOOL, "dictionary").sense == SCREWDRIVER
    spacy_wsd.add("dictionary", labelled(GOLF_CLUB, *TOOL_EXAMPLES), output=tmp_path)
    assert found(TOOL, tmp_path).sense == GOLF_CLUB
    assert found(PERSON, tmp_path).sense == DRIVER


def test_a_tables_reading_does_not_bring_in_another_words_senses(create):
    rows = "単語,読み,語義ID,意味\nはし,,1,食事に使う棒\nはし,,2,紙の隅\n橋,はし,1,川を渡る道\n"
    answer = found("弁当を【はし】で食事する。", create("a.csv", rows))
    assert (answer.gloss, answer.reading) == ("食事に使う棒", None)


def test_the_bundled_words_can_be_listed_and_suggested(tmp_path):
    listed = spacy_wsd.examples("dictionary", terms=["ドライバー"])
    assert {record.text[record.start : record.end] for record in listed} == {"ドライバー"}
    assert {(DRIVER,), (SCREWDRIVER,)} <= {record.senses for record in listed}
    with pytest.raises(InputError, match="--term"):
        spacy_wsd.examples("dictionary")
    texts = [{"text": text} for text in ("ドライバーでねじを締めた。", "猫が鳴く。")]
    [row] = spacy_wsd.suggest("dictionary", tmp_path / "a.csv", unlabelled=texts, terms=["ドライバー"])
    assert row.text == texts[0]["text"]
    assert SCREWDRIVER in (tmp_path / "a.csv").read_text("utf-8-sig")


def test_examples_change_a_copy_of_the_bundled_model(run, write, tmp_path):
    rows = [
        "あの店の【星】が辞めたらしい。,jmdict:1376310.6,",
        "会議で【頭】を発行した。,slip,伝票",
        "【頭】の発行には部長の承認が要る。,slip,伝票",
        "【ポチポチ君】で経費を申請する。,app,",
        "【ポチポチ君】が庭で吠えた。,dog,",
    ]
    assert run("add", "dictionary", write("a.csv", "\n".join(["文,語義,語釈", *rows])), "-o", tmp_path).stdout
    assert found("あの店の【星】が辞めたらしい。", "dictionary").sense != "jmdict:1376310.6"
    assert found("あの店の【星】が辞めたらしい。", tmp_path).sense == "jmdict:1376310.6"
    assert found("部長が【頭】の発行を承認した。", tmp_path)[3:5] == ("slip", "伝票")
    assert found("シャンプーで【頭】を洗う。", tmp_path).sense.startswith("jmdict:")
    assert found("【ポチポチ君】から経費を申請した。", tmp_path).sense == "app"
    assert found("【ポチポチ君】が吠えている。", tmp_path).sense == "dog"
    assert found("【猫】が鳴く。", tmp_path) == found("【猫】が鳴く。", "dictionary")


@pytest.mark.parametrize("first", [True, False])
def test_trained_terms_win_over_the_dictionary_in_either_order(tmp_path, first):
    spacy_wsd.train([*labelled("tool", *TOOL_EXAMPLES), *labelled("person", PERSON)], tmp_path)
    models = (tmp_path, "dictionary") if first else ("dictionary", tmp_path)
    assert found(TOOL, *models).sense == "tool"
    assert found("ドライバーで【ねじ】を締めた。", *models).gloss == "screw"


@pytest.fixture(scope="module")
def doc(nlp, create):
    from spacy_wsd.pipeline.component import WordSenses

    model = create("a.csv", "word,gloss\n猫,<b>{x}</b> & $y$\n")
    return WordSenses(pretrained=str(model))(nlp("<i>猫</i>とねじ"))


def test_displacy_shows_text_and_glosses_as_text(doc):
    html = spacy_wsd.render(doc)
    assert "&lt;b&gt;{x}&lt;/b&gt; &amp; $y$" in html
    assert "screw" in html
    assert "<b>" not in html and "<i>" not in html and "&amp;lt;" not in html


def test_a_notebook_displays_the_senses(doc, monkeypatch):
    shown = []
    monkeypatch.setitem(sys.modules, "IPython.display", SimpleNamespace(HTML=str, display=shown.append))
    monkeypatch.setattr("spacy.displacy.is_in_jupyter", lambda: True)
    assert spacy_wsd.render(doc) is None
    assert "screw" in shown[0]
