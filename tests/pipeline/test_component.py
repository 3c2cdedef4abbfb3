"""The component in a pipeline."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import ginza
import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.training import Example

import spacy_wsd
from spacy_wsd import InputError, ModelError, SetupError
from spacy_wsd.formats.docbin import docs_from_records
from spacy_wsd.formats.inputs import read_records
from spacy_wsd.model.folder import load_model
from spacy_wsd.pipeline.component import WordSenses
from spacy_wsd.pipeline.extensions import read_answers

TEXT = "ドライバーでねじを締めてから、金融市場の記事を読んだ。"


@contextmanager
def added(nlp, **components):
    """With a wsd component of each name, whose value is its config."""
    try:
        for name, config in components.items():
            nlp.add_pipe("wsd", name=name, config=config)
        yield nlp
    finally:
        for name in components.keys() & nlp.component_names:
            nlp.remove_pipe(name)


def senses(doc):
    return [(mention.start, mention.end, mention.id) for mention in doc._.senses]


@pytest.fixture(scope="module")
def sentences(starter):
    return (starter / "unlabelled.txt").read_text("utf-8").splitlines()


def test_adding_it_changes_nothing_else(stock):
    before, settings = stock(TEXT), (stock.tokenizer, stock.max_length, stock.batch_size, stock.components)
    with added(stock, wsd={}):
        after = stock(TEXT)
        assert (stock.tokenizer, stock.max_length, stock.batch_size, stock.components[:-1]) == settings
    assert after._.senses
    assert after.to_bytes(exclude=["user_data"]) == before.to_bytes(exclude=["user_data"])
    assert {key: value for key, value in after.user_data.items() if key[1] != "wsd"} == before.user_data


def test_stock_and_fast_pipelines_and_batches_agree(stock, nlp, sentences):
    texts = ["", *sentences[:30], " ", "。", "", "\r\n"]
    with added(stock, wsd={}):
        expected = [senses(doc) for doc in stock.pipe(texts)]
    assert [senses(doc) for doc in nlp.pipe(texts, batch_size=7)] == expected
    assert [senses(nlp(text)) for text in texts] == expected
    assert [senses(doc) for doc in nlp.pipe(["", ""])] == [[], []]


def test_a_batch_is_answered_in_one_go(nlp, sentences, monkeypatch):
    tagger, sizes = nlp.get_pipe("wsd").tagger, []
    answers = tagger.answers

    def counted(tokens, *marks):
        sizes.append(len(tokens.docs))
        return answers(tokens, *marks)

    monkeypatch.setattr(tagger, "answers", counted)
    list(nlp.pipe(sentences[:40], batch_size=20))
    assert sizes == [20, 20]


def test_own_terms_win_over_the_dictionary_in_either_order(stock, starter_model):
    terms = {"pretrained": str(starter_model)}
    with added(stock, wsd={}, terms=terms):
        doc = stock(TEXT)
    with added(stock, terms=terms, wsd={}):
        assert senses(stock(TEXT)) == senses(doc)
    found = {mention.text: mention.id for mention in doc._.senses}
    assert found["ドライバー"] == "tool"
    assert found["市場"] in ("economy", "marketplace")
    assert found["ねじ"].startswith("jmdict:")
    assert "金融市場" not in found


def test_the_dictionary_answers_where_own_terms_withhold(stock, starter_model):
    with added(stock, wsd={}, terms={"pretrained": str(starter_model), "threshold": 1.0}):
        assert stock(TEXT)[0]._.sense.id.startswith("jmdict:")


def test_running_it_again_changes_nothing(nlp):
    doc = nlp(TEXT)
    answers = read_answers(doc)
    assert read_answers(nlp.get_pipe("wsd")(doc)) == answers


def test_it_needs_only_the_parser(nlp):
    assert senses(nlp(TEXT, disable=["morphologizer", "bunsetu_recognizer"])) == senses(nlp(TEXT))


@pytest.mark.parametrize("language", ["ja", "en"])
def test_a_pipeline_without_a_parser_is_told_the_fix(language):
    blank = spacy.blank(language)
    blank.add_pipe("wsd")
    assert blank("")._.senses == []
    for tag in (blank, lambda text: list(blank.pipe([text]))):
        with pytest.raises(SetupError, match=r'spacy\.load\("ja_ginza"\)'):
            tag(TEXT)


def test_a_parse_that_would_be_silently_wrong_is_refused(nlp):
    with pytest.raises(SetupError, match="parser enabled"):
        nlp(TEXT, disable=["parser"])
    with pytest.raises(SetupError, match="Keep tok2vec enabled"):
        nlp("ねじ。", disable=["tok2vec"])
    with pytest.raises(SetupError, match="not a list of words"):
        nlp(Doc(nlp.vocab, words=["手", "を", "洗う"]))


def test_it_goes_before_the_compound_splitter(stock, starter_model):
    ginza.set_split_mode(stock, "A")
    try:
        with added(stock, wsd={}), pytest.raises(SetupError, match="put wsd before"):
            stock(TEXT)
        stock.add_pipe("wsd", before="compound_splitter", config={"pretrained": str(starter_model)})
        doc = stock(TEXT)
        stock.remove_pipe("wsd")
    finally:
        ginza.set_split_mode(stock, None)
    assert [token.text for token in doc if token._.sense] == ["ドライバー", "市場"]


@pytest.mark.parametrize("threshold", ["0.5", 1.5, -1])
def test_a_wrong_threshold_is_refused(threshold):
    with pytest.raises(InputError, match="from 0 to 1"):
        spacy.blank("en").add_pipe("wsd", config={"threshold": threshold})


def test_an_error_handler_of_its_own_is_called(nlp):
    component, failed = WordSenses(), []
    component.set_error_handler(lambda name, component, docs, error: failed.append(type(error)))
    docs = list(component.pipe([nlp.make_doc(TEXT), nlp(TEXT)], batch_size=1))
    assert (len(docs), failed) == (1, [SetupError])


def test_a_wrong_model_name_is_refused_when_it_is_loaded(tmp_path):
    with pytest.raises(ModelError, match=r"is not a model.*dictionary"):
        _ = WordSenses(pretrained=str(tmp_path / "typo")).tagger


def test_several_threads_share_a_pipeline(nlp, sentences):
    texts = sentences[100:180]
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(lambda text: senses(nlp(text)), texts))
    assert found == [senses(doc) for doc in nlp.pipe(texts)]


def test_memory_zones_free_their_strings_and_change_no_answer(nlp):
    texts = ["ヌポリャグの株式市場で天秤棒を担いだ。", "鸚鵡が天秤棒を齧った。"]
    found = []
    for _ in range(2):
        with nlp.memory_zone():
            found.append([read_answers(doc) for doc in nlp.pipe(texts)])
        assert "ヌポリャグ" not in nlp.vocab.strings
    assert found == [[read_answers(doc) for doc in nlp.pipe(texts)]] * 2


def test_tagging_changes_no_model(starter_model, nlp, sentences):
    files = {path: path.read_bytes() for path in starter_model.iterdir()}
    component = WordSenses(pretrained=str(starter_model), keep_examples=True)
    before = component.to_bytes()
    assert any(doc._.senses for doc in component.pipe(nlp.pipe(sentences[:30], disable=["wsd"])))
    assert component.to_bytes() == before == files[starter_model / "model.zip"]
    assert {path: path.read_bytes() for path in starter_model.iterdir()} == files


def test_a_saved_pipeline_needs_no_outside_file(starter_model, tmp_path):
    folder = shutil.copytree(starter_model, tmp_path / "terms")
    nlp = spacy_wsd.load(folder, threshold=0.1)
    assert "ner" not in nlp.component_names
    expected = read_answers(nlp(TEXT))
    nlp.to_disk(tmp_path / "saved")
    as_bytes = nlp.get_pipe("wsd").to_bytes()
    shutil.rmtree(folder)
    loaded = spacy.load(tmp_path / "saved")
    assert read_answers(loaded(TEXT)) == expected != []
    assert loaded.get_pipe("wsd").threshold == 0.1
    assert len(loaded.make_doc("あ" * 16384).text) == 16384
    assert load_model(tmp_path / "saved" / "wsd").store is None
    assert tmp_path.name not in (tmp_path / "saved" / "config.cfg").read_text("utf-8")
    component = WordSenses(pretrained=str(folder), threshold=0.1).from_bytes(as_bytes)
    assert read_answers(component(loaded(TEXT, disable=["wsd"]))) == expected


def test_it_trains_and_scores_from_a_plain_docbin(nlp, starter, tmp_path):
    records = [row for row in read_records(starter / "train.jsonl", labelled=True) if row.lemma == "市場"]
    DocBin(docs=docs_from_records(records, spacy.blank("ja"))).to_disk(tmp_path / "gold.spacy")
    examples = list(spacy.training.Corpus(tmp_path / "gold.spacy")(nlp))
    component = WordSenses(pretrained="a folder that is never read")
    component.initialize(lambda: examples, settings={"seed": 3})
    trained = spacy_wsd.train(records, tmp_path / "model", seed=3).terms["市場"]
    fitted = component.tagger.model.terms["市場"]
    assert all(np.array_equal(array, fitted.arrays[name]) for name, array in trained.arrays.items())
    for example in examples:
        example.predicted = component(nlp(example.text, disable=["wsd"]))
    scores = json.loads(json.dumps(component.score(examples)))
    assert scores == {"wsd_accuracy": 1.0, "wsd_found": 1.0, "wsd_per_term": {"市場": 1.0}}


def test_training_data_whose_gold_was_lost_is_refused(nlp):
    examples = [Example(nlp.make_doc(TEXT), nlp.make_doc(TEXT))]
    with pytest.raises(InputError, match="gold_preproc = false"):
        WordSenses().initialize(lambda: examples)
    assert WordSenses().score(examples)["wsd_accuracy"] is None
