"""Writing a model loses nothing, whatever happens."""

import errno
import multiprocessing
import os
import signal
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

import spacy_wsd
from spacy_wsd import ModelError
from spacy_wsd.model import folder as folders
from spacy_wsd.model.core import Model
from spacy_wsd.model.folder import load_model, save_model, writing
from spacy_wsd.progress import Monitor

OLD = Model(thesaurus={"old": ["1"]})
NEW = replace(OLD, thesaurus={"new": ["2"]})
NOBODY = 65534

forking = pytest.mark.skipif(not hasattr(os, "fork"), reason="It needs fork.")


@pytest.fixture
def folder(tmp_path):
    save_model(OLD, tmp_path / "model")
    return tmp_path / "model"


@pytest.fixture
def rows(example):
    return [example("【首】が痛い。", "neck")]


def never_read():
    pytest.fail("The data was read before the output was checked.")
    yield


def test_a_model_is_replaced_only_on_request(folder, rows):
    with pytest.raises(ModelError, match="--overwrite"):
        spacy_wsd.train(never_read(), folder)
    assert load_model(folder).thesaurus == OLD.thesaurus
    (folder / "notes.txt").write_text("mine")
    spacy_wsd.train(rows, folder, overwrite=True)
    assert list(load_model(folder).terms) == ["首"]
    assert (folder / "notes.txt").read_text() == "mine"


def test_what_is_not_a_model_is_never_overwritten(tmp_path):
    for name in ("documents", "other program"):
        (tmp_path / name).mkdir()
    (tmp_path / "documents" / "thesis.txt").write_text("mine")
    with zipfile.ZipFile(tmp_path / "other program" / "model.zip", "w") as foreign:
        foreign.writestr("policy.pth", "weights")
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    for output in ("documents", "other program", "documents/thesis.txt", "documents/thesis.txt/model"):
        with pytest.raises(ModelError, match=r"is not a model|Cannot write"):
            spacy_wsd.train(never_read(), tmp_path / output, overwrite=True)
    with pytest.raises(ModelError, match="is not a model"):
        spacy_wsd.add(tmp_path / "documents", never_read())
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


def test_a_damaged_model_is_one_line_of_error_and_can_be_replaced(folder, run, starter, tmp_path):
    (folder / "model.zip").write_bytes((folder / "model.zip").read_bytes()[:-30])
    test = starter / "test.jsonl"
    for command in (["evaluate", test, "-m"], ["tag", test, "-o", tmp_path / "out.jsonl", "-m"], ["rebuild"]):
        result = run(*command, folder)
        assert result.returncode == 1
        assert result.stderr.startswith(f"Error: {folder} is damaged")
    save_model(NEW, folder, overwrite=True)
    assert load_model(folder).thesaurus == NEW.thesaurus


def save_until(step, folder):
    """Is killed before its ``step``-th line of writing code."""
    steps, watched = count(), {folders.__file__, sys.modules[folders.replacing.__module__].__file__}

    def trace(frame, event, argument):
        if event == "line" and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace if frame.f_code.co_filename in watched else None

    sys.settrace(trace)
    save_model(NEW, folder, overwrite=True)


@forking
def test_a_kill_at_any_line_leaves_a_whole_model(folder):
    survivors = []
    for step in count():
        writer = multiprocessing.get_context("fork").Process(target=save_until, args=(step, folder))
        writer.start()
        writer.join()
        survivors += load_model(folder).thesaurus
        save_model(OLD, folder, overwrite=True)
        assert {path.name for path in folder.iterdir()} <= {"model.zip", ".lock"}
        if writer.exitcode != -signal.SIGKILL:
            break
    assert writer.exitcode == 0
    assert survivors == sorted(survivors, reverse=True)
    assert min(survivors.count("old"), survivors.count("new")) > 2


def test_a_first_write_that_was_killed_does_not_block_the_next(tmp_path):
    (tmp_path / ".0a1b2c3d.model.zip").write_bytes(b"PK")
    save_model(NEW, tmp_path)
    assert [path.name for path in tmp_path.glob("*.zip")] == ["model.zip"]


def test_a_full_disk_leaves_the_old_model(folder, monkeypatch):
    def write_half(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(ModelError, match=r"Cannot write to .*No space left"):
        save_model(NEW, folder, overwrite=True)
    assert load_model(folder).thesaurus == OLD.thesaurus
    assert len(list(folder.glob("*.zip"))) == 1


def hold(folder, holding, done):
    with writing(folder):
        holding.set()
        done.wait()


@forking
def test_a_second_process_may_read_but_not_write(folder, rows):
    context = multiprocessing.get_context("fork")
    holding, done = context.Event(), context.Event()
    writer = context.Process(target=hold, args=(folder, holding, done))
    writer.start()
    try:
        assert holding.wait(60)
        assert load_model(folder).thesaurus == OLD.thesaurus
        with pytest.raises(ModelError, match="Another program is changing"):
            spacy_wsd.add(folder, never_read())
        with pytest.raises(ModelError, match="Another program is changing"):
            save_model(NEW, folder, overwrite=True)
    finally:
        done.set()
        writer.join()
    assert list(spacy_wsd.add(folder, rows).terms) == ["首"]


def test_no_thread_comes_between_reading_a_model_and_saving_it(folder, rows, example):
    def meanwhile(terms):
        with ThreadPoolExecutor(1) as thread, pytest.raises(ModelError, match="is changing"):
            thread.submit(spacy_wsd.add, folder, [example("【足】が速い。", "leg")]).result()

    spacy_wsd.add(folder, rows, monitor=Monitor(observed=meanwhile))
    assert list(load_model(folder).terms) == ["首"]


def test_a_model_that_appears_during_training_is_kept(tmp_path, rows):
    with pytest.raises(ModelError, match="already holds"):
        spacy_wsd.train(rows, tmp_path, monitor=Monitor(observed=lambda terms: save_model(OLD, tmp_path)))
    assert load_model(tmp_path).thesaurus == OLD.thesaurus


@contextmanager
def unprivileged():
    """Permissions do not bind root."""
    user = os.geteuid()
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.skipif(os.name != "posix", reason="It needs POSIX permissions.")
def test_a_read_only_folder_can_be_read_and_is_refused_before_training():
    train, add = spacy_wsd.train, spacy_wsd.add
    with tempfile.TemporaryDirectory() as name:  # others may not enter pytest's own folders
        folder = Path(name)
        save_model(OLD, folder)
        load_model(folder)  # imports all that is needed, since the other user may not read the checkout
        (folder / "model.zip").chmod(0o444)
        folder.chmod(0o555)
        with unprivileged():
            assert folders._read(folder).thesaurus == OLD.thesaurus
            for write in (train, lambda rows, output, overwrite: add(folder, rows)):
                for output in (folder, folder / "new" / "model"):
                    with pytest.raises(ModelError, match=r"Cannot write to .*Permission denied"):
                        write(never_read(), output, overwrite=True)
        (folder / "model.zip").chmod(0)
        with unprivileged(), pytest.raises(ModelError, match=r"Cannot read .*Permission denied"):
            load_model(folder)


def test_naming_the_file_of_a_model_points_to_its_folder(starter_model):
    with pytest.raises(ModelError, match="Name the folder that holds it"):
        folders.load_model(starter_model / "model.zip")
