"""Models with a transformer encoder."""

import shutil
import sys

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

import spacy_wsd
from spacy_wsd import ModelError, SetupError
from spacy_wsd.features.encoder import shared_encoder
from spacy_wsd.features.views import DEFAULT_ENCODER
from spacy_wsd.model.folder import load_model


@pytest.fixture(scope="module")
def hub():
    try:
        hf_hub_download(DEFAULT_ENCODER, "config.json")
    except OSError as error:
        pytest.skip(f"The model hub cannot be reached for {DEFAULT_ENCODER}: {error}")


@pytest.fixture
def forgetful():
    """As if each use of an encoder were in a new process."""
    return shared_encoder.cache_clear


def test_the_default_encoder(hub, run, starter, tmp_path):
    assert run("train", starter / "train.jsonl", "-o", tmp_path, "--encoder").returncode == 0
    assert load_model(tmp_path).settings.encoder == DEFAULT_ENCODER
    assert spacy_wsd.evaluate(starter / "test.jsonl", tmp_path).overall.accuracy > 0.8


def test_the_bundled_model_with_the_encoder(hub, mentions):
    found = mentions("dictionary-encoder", "電話を掛けてから、眼鏡をかけた。")
    assert [each.text for each in found] == [each.text for each in mentions("dictionary", found[0].doc.text)]
    assert load_model("dictionary-encoder").settings.encoder == DEFAULT_ENCODER


def test_an_encoder_from_a_folder_adds_its_view(encoder_model, starter_model, mentions):
    widths = [
        len(load_model(each).terms["マウス"].arrays["dense"]) for each in (encoder_model, starter_model)
    ]
    assert widths[0] > widths[1]
    long = "雨が降り、" * 400 + "ドライバーでねじを締めた。" + "風が吹き、" * 400
    assert [(mention.start, mention.id) for mention in mentions(encoder_model, long)] == [(2000, "tool")]


def test_a_vector_depends_on_its_span_and_not_on_its_batch(encoder_model):
    encoder = shared_encoder(load_model(encoder_model).settings.encoder)
    long = "雨が降り、" * 400 + "手を洗う"
    places = [("手を洗う", 0, 1), ("手を洗う", 2, 4), (long, 2000, 2001), ("手を洗った", 0, 1)]
    together = encoder.encode(places)
    assert np.allclose(together, np.hstack([encoder.encode([place]) for place in places]), atol=1e-5)
    assert together.any(axis=2).all()
    assert not np.allclose(together[0, 0], together[0, 1], atol=0.1)


def test_a_folder_that_was_named_relatively_then_changed_then_lost(
    make_encoder, starter_rows, mentions, forgetful, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    make_encoder(tmp_path / "bert")
    spacy_wsd.train(starter_rows("マウス"), "model", encoder="bert")
    monkeypatch.chdir(tmp_path / "model")
    forgetful()
    assert mentions(".", "マウスをクリックする。")[0].id == "device"

    make_encoder(tmp_path / "bert", width=16)
    forgetful()
    with pytest.raises(ModelError, match=r"encoder or spacy-wsd has changed.*rebuild"):
        mentions(".", "マウスをクリックする。")
    spacy_wsd.rebuild(".")
    assert mentions(".", "マウスをクリックする。")[0].id == "device"

    shutil.rmtree(tmp_path / "bert")
    forgetful()
    with pytest.raises(SetupError, match=r"Cannot load the encoder .*bert.*give a folder"):
        mentions(".", "マウスをクリックする。")


@pytest.mark.parametrize("file", ["config.json", "model.safetensors", "tokenizer.json"])
@pytest.mark.parametrize("content", [None, b'{"a": 1'], ids=["missing", "damaged"])
def test_an_incomplete_encoder_names_the_fix(make_encoder, starter_rows, tmp_path, file, content):
    path = make_encoder(tmp_path / "bert") / file
    path.write_bytes(content) if content else path.unlink()
    with pytest.raises(SetupError, match="encoder"):
        spacy_wsd.train(starter_rows("マウス"), tmp_path / "model", encoder=tmp_path / "bert")


def test_a_missing_extra_names_the_fix(run, starter, forgetful, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "safetensors", None)
    monkeypatch.delitem(sys.modules, "spacy_wsd.features.bert", raising=False)
    forgetful()
    result = run("train", starter / "train.jsonl", "-o", tmp_path / "model", "--encoder")
    assert result.returncode == 1
    assert "spacy-wsd[encoder]" in result.stderr
    assert not (tmp_path / "model").exists()
