"""Models that released versions wrote. Never regenerate them: add a migration instead."""

from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

import spacy_wsd
from spacy_wsd.model.archive import model_from_bytes, model_to_bytes
from spacy_wsd.model.folder import load_model

STORED = Path(__file__).with_name("stored")
FORMAT_1, FORMAT_2 = STORED / "format-1", STORED / "format-2"
ANSWERS = {
    "マウスの電池を替えた。": ("device", 0.905),
    "マウスが檻から逃げた。": ("animal", 0.976),
    "反抗期の息子に手を焼いている。": ("idiomatic", 0.994),
}


@pytest.fixture
def sense_in(mentions):
    def sense_in(model, text, word):
        [mention] = [mention for mention in mentions(model, text) if mention.text == word]
        return mention

    return sense_in


@pytest.mark.parametrize("text", ANSWERS)
@pytest.mark.parametrize("name", ["own-terms", "export", "pipeline/wsd"])
def test_format_1_gives_the_answers_that_it_gave(name, text, mentions):
    [mention] = mentions(FORMAT_1 / name, text)
    sense, score = ANSWERS[text]
    assert (mention.id, mention.score) == (sense, pytest.approx(score, abs=0.005))
    assert mention.gloss


def test_format_1_keeps_its_examples_and_can_be_rebuilt(tmp_path, mentions):
    rebuilt = spacy_wsd.rebuild(FORMAT_1 / "own-terms", output=tmp_path)
    senses = [example.sense for graph in rebuilt.graphs.values() for example in graph.examples]
    assert len(senses) - senses.count(None) == 40
    assert senses.count(None) >= 8
    assert [mentions(tmp_path, text)[0].id for text in ANSWERS] == [sense for sense, _ in ANSWERS.values()]


@pytest.mark.parametrize(
    "file", sorted(STORED.rglob("model.zip")), ids=lambda file: file.parent.relative_to(STORED).as_posix()
)
def test_every_stored_model_is_saved_again_without_loss(file):
    model = load_model(file.parent)
    data = model_to_bytes(model)
    assert model_to_bytes(model_from_bytes(data)) == data
    assert (model.store is None) == (file.parent.name.endswith(("export", "wsd")))


def test_a_table_keeps_its_examples_and_descriptions(sense_in):
    mouse = sense_in(FORMAT_1 / "table", "マウスに薬を注射した。", "マウス")
    assert (mouse.id, mouse.gloss, mouse.basis) == ("animal", "実験に使う小さな動物", "examples")
    assert sense_in(FORMAT_1 / "table", "バッチの処理が夜に止まった。", "バッチ").id == "job"
    assert sense_in(FORMAT_1 / "table", "胸にバッチをつける。", "バッチ").id == "badge"


@pytest.mark.parametrize("name", ["dictionary-copy", "dictionary-copy-export"])
def test_a_copy_of_the_bundled_model_keeps_only_the_users_changes(name, sense_in):
    assert list(load_model(FORMAT_1 / name).terms) == ["ドライバー", "ホゲホゲ"]
    assert sense_in(FORMAT_1 / name, "毎週のドライバーは会議室で開く。", "ドライバー").id == "meeting"
    assert sense_in(FORMAT_1 / name, "ドライバーでねじを締めた。", "ドライバー").gloss == "screwdriver"
    assert sense_in(FORMAT_1 / name, "ホゲホゲが止まった。", "ホゲホゲ").id == "system"
    neck, bundled = (sense_in(model, "首が痛い。", "首") for model in (FORMAT_1 / name, "dictionary"))
    assert neck.scores == bundled.scores


def test_a_copy_of_the_bundled_model_can_be_rebuilt_and_changed(tmp_path, sense_in):
    spacy_wsd.rebuild(FORMAT_1 / "dictionary-copy", output=tmp_path)
    assert sense_in(tmp_path, "毎週のドライバーは会議室で開く。", "ドライバー").id == "meeting"
    spacy_wsd.remove(tmp_path, containing="会議")
    assert sense_in(tmp_path, "毎週のドライバーは会議室で開く。", "ドライバー").id.startswith("jmdict:")


def test_wordnet_keeps_its_definitions_and_examples(sense_in):
    assert (
        sense_in(FORMAT_1 / "wordnet", "ドライバーでねじを締めた。", "ドライバー").id == "wordnet:00000002-n"
    )
    computer = sense_in(FORMAT_1 / "wordnet", "小型計算機を売る。", "小型計算機")
    assert (computer.id, computer.paraphrase, computer.basis) == (
        "wordnet:00000005-n",
        "薄い計算機",
        "examples",
    )


def test_another_edition_keeps_its_ids_and_gains_the_current_knowledge(sense_in):
    model = FORMAT_1 / "jmdict-edition"
    assert list(load_model(model).terms) == ["ドライバー"]
    assert (
        sense_in(model, "来週のドライバーは会議室で開く。", "ドライバー").id == "jmdict-2030-01-02:1088560.1"
    )
    star = sense_in(model, "夜空に星が輝く。", "星")
    assert (star.id, bool(star.paraphrase)) == ("jmdict-2030-01-02:1376310.2", True)


def test_a_pipeline_loads_without_the_folder_that_it_was_made_from(stock):
    component = spacy.load(FORMAT_1 / "pipeline").get_pipe("wsd")
    assert [mention.id for mention in component(stock("マウスが檻から逃げた。"))._.senses] == ["animal"]


def test_counts():
    counts = spacy_wsd.Cooccurrence.load(FORMAT_1 / "counts.npz")
    fresh = spacy_wsd.Cooccurrence.from_texts(["猫が魚を食べる。", "犬が肉を食べる。", "猫が魚を好む。"])
    assert counts.count("魚", "食べる") == fresh.count("魚", "食べる") == 1


def test_senses_in_a_docbin(nlp):
    [doc] = DocBin().from_disk(FORMAT_1 / "senses.spacy").get_docs(nlp.vocab)
    found = {mention.text: mention for mention in doc._.senses}
    assert (found["市場"].start, found["市場"].reading) == (2, "いちば")
    assert found["手をさんざん焼い"].lemma == "手を焼く"
    assert doc[2]._.sense_scores[0] == (found["市場"].id, found["市場"].score)


def test_format_2_of_a_table(sense_in):
    mouse = sense_in(FORMAT_2 / "table", "マウスに薬を注射した。", "マウス")
    assert (mouse.id, mouse.reading, mouse.basis) == ("animal", "まうす", "examples")
    assert sense_in(FORMAT_2 / "table", "バッチのログを見る。", "バッチ").id == "job"
    assert sense_in(FORMAT_2 / "table", "襟にバッチをつける。", "バッチ").id == "badge"


def test_format_2_of_a_corrected_dictionary(sense_in):
    model = FORMAT_2 / "dictionary-copy"
    assert sense_in(model, "毎週のドライバーは会議室で開く。", "ドライバー").id == "meeting"
    assert sense_in(model, "ドライバーでねじを締めた。", "ドライバー").gloss == "screwdriver"
    assert sense_in(model, "ホゲホゲが止まった。", "ホゲホゲ").id == "system"
