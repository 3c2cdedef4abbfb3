"""The bundled model: its accuracy, its freshness, and its build in small."""

from pathlib import Path

import pytest

import spacy_wsd
from spacy_wsd import InputError
from spacy_wsd.building.bundle import Training, assets_digest
from spacy_wsd.building.labelled import Label, LabelledText, all_words_texts, running_texts
from spacy_wsd.building.lexicon_files import read_lexicon
from spacy_wsd.building.splits import sha1
from spacy_wsd.model.knowledge import (
    DATA,
    Knowledge,
    bundled_jmdict,
    bundled_knowledge,
    read_arrays,
    write_arrays,
)
from spacy_wsd.parsing.ginza import parsed
from spacy_wsd.ranking.shared import SharedRanker
from spacy_wsd.tagging.dictionary_words import DictionaryWords

ASSETS = Path(__file__).parents[2] / "assets"
TEST_SET = ASSETS / "all-words" / "test.jsonl"


@pytest.mark.parametrize("model", ["dictionary", "dictionary-encoder"])
def test_accuracy_on_plain_text_does_not_fall(model):
    figures = spacy_wsd.evaluate(TEST_SET, model).overall
    assert figures.entry >= 0.96
    assert min(figures.recall, figures.precision) >= 0.91
    assert figures.sure >= 0.65
    assert figures.sure_right >= 0.97


def test_the_model_is_as_new_as_its_assets():
    advice = "The lexicon or the labels have changed. Run: python -m spacy project run dictionary"
    assert bundled_knowledge().made_with["assets"] == assets_digest(ASSETS), advice


def test_the_model_is_small():
    assert sum(path.stat().st_size for path in DATA.iterdir()) < 40_000_000


def test_no_test_sentence_is_trained_on():
    tested = {text.text for text in all_words_texts(TEST_SET, {})}
    written = (
        text for path in ASSETS.glob("all-words/training/written-*") for text in all_words_texts(path, {})
    )
    examples = (record for sense in read_lexicon(ASSETS / "lexicon") for record in sense.examples)
    assert len(tested) > 250
    assert tested.isdisjoint(each.text for each in (*written, *examples))


def test_a_build_that_lacks_sentences_fails():
    with pytest.raises(InputError, match=r"The corpus lacks [\d,]+ sentences"):
        running_texts(ASSETS / "labels", {})


def test_a_small_build_learns_to_find_and_to_rank(tmp_path, make_encoder):
    lexicon = [
        sense for sense in read_lexicon(ASSETS / "lexicon/to.txt") if sense.word in ("ドライバー", "取る")
    ]
    texts = all_words_texts(ASSETS / "all-words/training/written-web.jsonl", {})[:200]
    indexed = [Label(0, 1, frozenset([1467640])), Label(2, 4, frozenset([1577980]))]
    texts.append(LabelledText("猫がいる。", "tanaka", indexed, [(1, 2), (4, 5)]))
    encoder, jmdict = str(make_encoder(tmp_path / "bert", width=128)), bundled_jmdict()
    write_arrays(tmp_path / "small.npz", Training(jmdict, lexicon, texts, encoder=encoder).arrays())

    knowledge = Knowledge(read_arrays(tmp_path / "small.npz"))
    words = DictionaryWords(jmdict, knowledge, SharedRanker(jmdict, knowledge, encoder=encoder))
    [(tokens, _)] = parsed(["工具箱のドライバーでねじを締めた。"], str)
    found = {ranking.best.lemma: ranking for _, ranking in words.find(tokens)}
    assert (found["ドライバー"].best.gloss, found["ドライバー"].basis) == ("screwdriver", "examples")
    assert 0 < found["締める"].score <= 1
    assert {"の", "で", "を", "た"}.isdisjoint(found)


def test_a_command_shows_a_words_labels_with_their_sentences(run, tmp_path):
    sentence = "工具箱のドライバーを借りた。"
    label = f"ドライバー\t{sha1(sentence)[:12]}\t4\t9\t1088560.2"
    files = {
        "corpus/genres/chat.txt": f"{sentence}\n",
        "assets/lexicon/to.txt": "# ドライバー\n1088560.2 100 ねじ回し | ねじ 工具\n",
        "assets/labels/to.tsv": f"word\tsentence\tstart\tend\tsenses\n{label}\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text, "utf-8")
    shown = run(
        "dictionary", "show", "ドライバ", "--assets", tmp_path / "assets", "--corpus", tmp_path / "corpus"
    )
    assert "to.txt:2" in shown.stdout
    assert "工具箱の【ドライバー】を借りた。" in shown.stdout
