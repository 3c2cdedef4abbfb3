"""project.yml and configs/, run as a user runs them."""

import json
import re
import shutil

import numpy as np
import pytest
import spacy

import spacy_wsd
from spacy_wsd.model.folder import load_model


@pytest.fixture
def project(starter, tmp_path):
    """A copy in a folder with a space in its name."""
    folder, root = tmp_path / "my project", starter.parents[1]
    shutil.copytree(starter, folder / "assets" / "starter")
    shutil.copytree(root / "configs", folder / "configs")
    shutil.copy(root / "project.yml", folder)
    return folder


def test_the_workflow_all_trains_and_evaluates_with_arguments_split_as_on_windows(
    python, project, starter_model
):
    (project / "assets" / "starter" / "test.jsonl").rename(project / "my test.jsonl")
    code = "import spacy.cli, weasel.util.commands as c; c.is_windows = True; spacy.cli.setup_cli()"
    printed = python("-c", code, "project", "run", "all", ".", "--vars.test", "my test.jsonl", cwd=project)
    assert float(re.search(r"Accuracy ([\d.]+)% on 100 items", printed)[1]) > 75
    assert_same_predictor(load_model(project / "training" / "model"), load_model(starter_model))


def test_a_variable_is_changed_as_the_manual_says(python, project, starter):
    manual = (starter.parents[1] / "docs" / "usage.md").read_text("utf-8")
    [command] = re.findall(r"`python (.*--vars\..*)`", manual)
    assert "my.xlsx" in python(*command.split(), "--dry", cwd=project)


def test_spacy_train_evaluate_and_package(project, starter_model, nlp, run, monkeypatch):
    from spacy.cli import evaluate, package
    from spacy.cli.train import train

    monkeypatch.chdir(project)
    paths = {"train": "train.jsonl", "dev": "test.jsonl", "unlabelled": "unlabelled.txt"}
    overrides = {f"paths.{name}": f"assets/starter/{file}" for name, file in paths.items()}
    train("configs/wsd.cfg", "pipeline", overrides=overrides)
    trained = project / "pipeline" / "model-last"
    assert_same_predictor(load_model(trained / "wsd"), load_model(starter_model))

    assert run("convert", "assets/starter/test.jsonl", "-o", "test.spacy").returncode == 0
    scores = evaluate(str(trained), project / "test.spacy")
    accuracy = spacy_wsd.evaluate("assets/starter/test.jsonl", starter_model).overall.accuracy
    assert scores["wsd_accuracy"] == accuracy
    assert scores["wsd_found"] > 0.95
    assert json.loads((trained / "meta.json").read_bytes())["performance"]["wsd_accuracy"] == pytest.approx(
        accuracy
    )

    assert load_model(trained / "wsd").graphs
    assert run("export", trained, "-o", "exported").returncode == 0
    assert load_model(project / "exported" / "wsd").store is None
    assert "starter" not in (project / "exported" / "config.cfg").read_text("utf-8")
    assert "is not empty" in run("export", trained, "-o", "configs", "--overwrite").stderr

    package(project / "exported", project, meta_path=project / "configs" / "meta.json", create_sdist=False)
    meta = json.loads((project / "ja_wsd_terms-0.1.0" / "meta.json").read_bytes())
    assert {re.split("[<>=]", each)[0].replace("_", "-") for each in meta["requirements"]} >= {
        "spacy-wsd",
        "ginza",
    }
    shutil.rmtree(project / "assets")
    packaged = spacy.load(project / "ja_wsd_terms-0.1.0" / "ja_wsd_terms" / "ja_wsd_terms-0.1.0")
    assert packaged.make_doc("金融市場")[0].text == "金融市場"
    doc = packaged("ドライバーでねじを締めて青果市場へ行く。")
    assert [(mention.span.text, mention.id) for mention in doc._.senses] == [
        ("ドライバー", "tool"),
        ("市場", "marketplace"),
    ]
    parse = ["HEAD", "DEP", "POS"]
    assert np.array_equal(doc.to_array(parse), nlp(doc.text).to_array(parse))


def assert_same_predictor(one, other):
    assert one.terms.keys() == other.terms.keys()
    for name, term in one.terms.items():
        assert (term.senses, term.forms) == (other.terms[name].senses, other.terms[name].forms)
        for key, array in term.arrays.items():  # the last bit may depend on the number of threads
            assert np.allclose(array, other.terms[name].arrays[key], atol=1 if array.dtype == "i1" else 1e-3)
