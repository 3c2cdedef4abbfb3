"""A file that is written again stays the file that it was."""

import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from spacy_wsd.corpus.journal import Piece, journal_of
from spacy_wsd.errors import WsdError
from spacy_wsd.files import replacing


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def write_whole(path):
    with replacing(path) as scratch:
        scratch.write_bytes(b"new")
        return mode_of(scratch)


def write_in_batches(path):
    with journal_of(path) as journal:
        journal.append("key", Piece(b"ne", [None]))
        drafts = [mode_of(draft) for draft in path.parent.rglob(".*.partial")]
        journal.publish(b"w")
    return max(drafts, default=None)


@pytest.fixture(params=[write_whole, write_in_batches])
def write(request):
    """Writes a file, and gives the mode that its draft had."""
    return request.param


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_its_mode_is_kept_and_its_draft_is_private(write, tmp_path, mode):
    (path := tmp_path / "a.jsonl").touch()
    path.chmod(mode)
    assert write(path) == 0o600
    assert (mode_of(path), path.read_bytes(), list(tmp_path.iterdir())) == (mode, b"new", [path])


def test_a_new_file_gets_the_usual_mode(write, tmp_path):
    (tmp_path / "usual").touch()
    write(tmp_path / "a.jsonl")
    assert mode_of(tmp_path / "a.jsonl") == mode_of(tmp_path / "usual")


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_links_are_kept(write, tmp_path, link):
    (target := tmp_path / "store" / "real").parent.mkdir()
    target.write_bytes(b"older")
    link(target, path := tmp_path / "a.jsonl")
    write(path)
    assert (path.samefile(target), target.read_bytes()) == (True, b"new")


def test_a_file_that_another_program_holds_is_named(write, tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "replace", refuse)
    with pytest.raises((PermissionError, WsdError), match="open in Excel") as caught:
        write(tmp_path / "a.jsonl")
    assert "a.jsonl" in str(caught.value)


def test_a_pipe_is_written_to(write, tmp_path):
    os.mkfifo(path := tmp_path / "a.jsonl")
    with ThreadPoolExecutor() as pool:
        content = pool.submit(path.read_bytes)
        write(path)
    assert (content.result(), path.is_fifo()) == (b"new", True)
