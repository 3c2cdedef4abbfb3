import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
import thinc  # noqa: F401  # before a command, run in this process, imports it without torch

import spacy_wsd
from spacy_wsd.cli.main import main
from spacy_wsd.parsing.ginza import shared_ginza
from spacy_wsd.pipeline.component import WordSenses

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


@pytest.fixture(scope="session")
def starter_rows():
    """Gives the starter set's training examples of some terms, as dicts."""
    rows = [json.loads(line) for line in (STARTER / "train.jsonl").read_text("utf-8").splitlines()]
    return lambda *terms: [dict(row) for row in rows if row["lemma"] in terms]


@pytest.fixture(scope="session")
def make_encoder():
    """Writes a tiny BERT with random weights to a folder."""
    import torch
    import transformers

    def make_encoder(folder, width=32):
        characters = sorted(set((STARTER / "train.jsonl").read_text("utf-8")))
        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *(f"##{c}" for c in characters)]
        vocabulary = {piece: n for n, piece in enumerate(pieces)}
        transformers.BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(folder)
        torch.manual_seed(0)
        sizes = {"num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 512}
        config = transformers.BertConfig(vocab_size=len(pieces), hidden_size=width, **sizes)
        transformers.BertModel(config).save_pretrained(folder)
        return folder

    return make_encoder


@pytest.fixture(scope="session")
def encoder_model(tmp_path_factory, make_encoder, starter_rows):
    """A folder trained with the tiny encoder."""
    folder = tmp_path_factory.mktemp("encoder")
    spacy_wsd.train(
        starter_rows("ドライバー", "マウス"), folder / "model", encoder=make_encoder(folder / "bert")
    )
    return folder / "model"


@pytest.fixture(scope="session")
def stock():
    """ja_ginza as it comes. Leave it as you found it."""
    return spacy.load("ja_ginza")


@pytest.fixture(scope="session")
def example():
    """Makes a labelled record of a sentence with 【】 around the term."""

    def example(marked, sense, lemma=None, **more):
        start, end = marked.index("【"), marked.index("】") - 1
        text = marked.replace("【", "").replace("】", "")
        return {"text": text, "start": start, "end": end, "lemma": lemma, "sense": sense, **more}

    return example


@pytest.fixture(scope="session")
def mentions():
    """Gives the mentions that the component finds in a text with a model folder."""

    def mentions(model, text, **config):
        return WordSenses(pretrained=str(model), **config)(shared_ginza()(text))._.senses

    return mentions


@pytest.fixture(scope="session")
def python():
    """Runs a new interpreter, without the limit on threads that hides hangs, and gives what it printed."""

    def python(*arguments, cwd=None):
        environment = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, env=environment, cwd=cwd, timeout=300)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return python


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
