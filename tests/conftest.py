import subprocess
import sys
from pathlib import Path

import pytest
import thinc  # noqa: F401  # before a command, run in this process, imports it without torch

import spacy_wsd
from spacy_wsd.cli.main import main

STARTER = Path(__file__).parents[1] / "assets" / "starter"


@pytest.fixture(scope="session")
def starter():
    return STARTER


@pytest.fixture(scope="session")
def nlp():
    """The fast pipeline with the bundled dictionary. Do not add to it."""
    return spacy_wsd.load()


@pytest.fixture(scope="session")
def starter_model(tmp_path_factory):
    """A folder trained on the starter set. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("starter") / "model"
    spacy_wsd.train(STARTER / "train.jsonl", folder, unlabelled=STARTER / "unlabelled.txt")
    return folder


@pytest.fixture
def run(monkeypatch, capsys):
    """The command line in this process, which saves loading GiNZA again."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["spacy-wsd", *map(str, arguments)])
        monkeypatch.setenv("COLUMNS", "200")
        with pytest.raises(SystemExit) as stopped:
            main()
        return subprocess.CompletedProcess(arguments, stopped.value.code or 0, *capsys.readouterr())

    return run
