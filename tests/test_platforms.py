"""What differs on Windows and Macs, and in an installation without extras."""

import io
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import spacy_wsd
from spacy_wsd.parsing import ginza
from spacy_wsd.pipeline.component import WordSenses

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]


@pytest.mark.parametrize("code_page", ["cp932", "cp1252"])
def test_redirected_output_is_utf_8(run, monkeypatch, code_page):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), code_page))
    assert run("tag", "𠮷田さんが😀と書いた。").returncode == 0
    sys.stdout.flush()
    assert "𠮷田さんが😀と書いた。" in written.getvalue().decode()


def test_an_intel_mac_needs_nothing_that_has_no_build_for_it():
    mac = {"sys_platform": "darwin", "platform_machine": "x86_64"}
    needed = {
        r.name for r in map(Requirement, PROJECT["dependencies"]) if not r.marker or r.marker.evaluate(mac)
    }
    assert "sudachipy" in needed
    assert not needed & {"torch", "onnxruntime"}


def test_it_tags_without_onnx_runtime(monkeypatch, starter_model):
    monkeypatch.setattr(ginza, "HAS_RUNTIME", False)
    doc = WordSenses(pretrained=str(starter_model))(ginza.load_ginza()("ドライバーでねじを締めた。"))
    assert [mention.id for mention in doc._.senses] == ["tool"]


def test_the_encoder_extra_admits_what_ja_ginza_electra_installs():
    installed = {"huggingface-hub": "0.36.0", "safetensors": "0.5.3", "tokenizers": "0.21.4"}
    requirements = map(Requirement, PROJECT["optional-dependencies"]["encoder"])
    assert all(installed[each.name] in each.specifier for each in requirements)


def test_a_method_that_needs_torch_names_the_extra(monkeypatch, starter, tmp_path):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(spacy_wsd.SetupError, match=r"spacy-wsd\[torch\]"):
        spacy_wsd.train(starter / "train.jsonl", tmp_path / "model", method="planetoid")
