"""Sentences stay where their owner put them, and go when asked to."""

import shutil
import stat
import unicodedata

import pytest

import spacy_wsd
from spacy_wsd.model.folder import load_model
from spacy_wsd.pipeline.component import WordSenses

NAMES = {
    "ゴトウ": ["ゴトウ", "ｺﾞﾄｳ", unicodedata.normalize("NFD", "ゴトウ"), "ゴト\u200bウ"],
    "福 長": ["\ufa1b長", "福\u2ed1", "福\U000e0100長", "福　長"],
    "ｋｅｎ": ["KEN"],
}


@pytest.fixture(scope="module")
def model(tmp_path_factory, starter_rows):
    folder = tmp_path_factory.mktemp("private") / "model"
    names = [name for forms in NAMES.values() for name in forms] + ["コトウ"]
    texts = [{"text": f"{name}さんが{n}回ドライバーを借りた。"} for n, name in enumerate(names)]
    spacy_wsd.train(starter_rows("ドライバー"), folder, unlabelled=texts)
    return folder


def unlabelled(model):
    return [example.text for example in model.graphs["ドライバー"].examples if not example.sense]


def test_a_name_is_removed_in_any_form_and_the_mode_is_kept(model, tmp_path):
    folder = shutil.copytree(model, tmp_path / "model")
    (folder / "model.zip").chmod(0o600)
    assert len(unlabelled(load_model(folder))) == 10
    assert [text[:3] for text in unlabelled(spacy_wsd.remove(folder, containing=NAMES))] == ["コトウ"]
    assert stat.S_IMODE((folder / "model.zip").stat().st_mode) == 0o600


@pytest.mark.parametrize("keep", [False, True])
def test_a_component_is_saved_with_sentences_only_on_request(model, tmp_path, keep):
    component = WordSenses(pretrained=str(model), keep_examples=keep)
    component.to_disk(tmp_path / "wsd")
    for saved in (load_model(tmp_path / "wsd"), WordSenses().from_bytes(component.to_bytes()).tagger.model):
        assert saved.store == (load_model(model).store if keep else None)


def test_saving_in_place_loses_no_example(model, tmp_path):
    folder = shutil.copytree(model, tmp_path / "wsd")
    WordSenses().from_disk(folder).to_disk(folder)
    assert load_model(folder).store == load_model(model).store
