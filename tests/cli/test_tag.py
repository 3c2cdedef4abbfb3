import io
import json
import os
import resource
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from spacy_wsd import Cooccurrence

SENTENCE = "朝の市場で魚を買う。"
# Each batch has a few mentions, and there are enough batches for a run to be caught under way.
CORPUS = "".join(
    f"{n}番の{'市場で魚を買う' if n % 300 == 0 else '空は青く晴れている'}。\n" for n in range(12_000)
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus.txt").write_text(CORPUS, encoding="utf-8")
    (tmp_path / "お知らせの文.txt").write_text(SENTENCE, encoding="utf-8")
    return tmp_path


@pytest.fixture
def start(starter_model):
    """The real program in a process group of its own, as a shell starts it."""
    started = []

    def start(*arguments, **options):
        command = [sys.executable, "-m", "spacy_wsd", "tag", "-m", starter_model, *arguments]
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        # A shell that runs the tests in the background ignores SIGINT, and children inherit that.
        inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
        started.append(subprocess.Popen(command, text=True, start_new_session=True, **pipes | options))
        signal.signal(signal.SIGINT, inherited)
        return started[-1]

    yield start
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def test_a_sentence_gives_a_table(run):
    result = run("tag", f"[red]\x1b[2J{SENTENCE}")
    heading, *rows = filter(str.strip, result.stdout.splitlines())
    assert heading == f"[red] [2J{SENTENCE}"
    assert rows[0].split() == ["word", "reading", "sense", "gloss", "paraphrase", "score"]
    assert any(row.split()[0] == "魚" and "fish" in row and "jmdict:" in row for row in rows)
    assert "Electronic Dictionary Research and Development Group" in result.stderr


@pytest.mark.parametrize("arguments", [["朝の市場"], ["--text", "市場"], ["1/2の市場へ行く。"]])
def test_what_counts_as_a_sentence(run, starter_model, arguments):
    result = run("tag", *arguments, "-m", starter_model, "--format", "jsonl")
    assert [answer["lemma"] for answer in json.loads(result.stdout)["senses"]] == ["市場"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["corpsu"],
        ["きょうの話.txt"],
        ["議事録"],
        ["お知らせの"],
        ["どこか/そこ"],
        ["きのうの分", "-o", "a.jsonl"],
    ],
)
def test_a_mistyped_name_is_an_error(run, arguments):
    result = run("tag", *arguments)
    assert (result.returncode, result.stdout) == (1, "")
    assert f"{arguments[0]}: no such file" in result.stderr


def test_a_pipe_gets_json_lines_unless_a_table_is_asked_for(run, monkeypatch):
    def piped(*arguments):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"{SENTENCE}\n\n".encode())))
        return run("tag", *arguments).stdout

    assert [json.loads(line)["text"] for line in piped().splitlines()] == [SENTENCE, ""]
    assert piped("-", "--format", "table").split()[:3] == [SENTENCE, "word", "reading"]


def test_bad_records_stay_in_the_output(run, folder, starter_model):
    good = json.dumps({"text": SENTENCE})
    (folder / "in.jsonl").write_text(f'{good}\n{{"text": \n{good}\n')
    result = run("tag", "in.jsonl", "-m", starter_model, "-o", "out.jsonl", "--jobs", 2)
    rows = list(map(json.loads, (folder / "out.jsonl").read_bytes().splitlines()))
    assert [(len(row["senses"]), "error" in row) for row in rows] == [(1, False), (0, True), (1, False)]
    assert result.returncode == 1
    assert "in.jsonl:2: is not JSON" in result.stderr


def test_the_output_may_not_be_an_input(run):
    assert "also an input" in run("tag", "corpus.txt", "-o", "corpus.txt").stderr


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_resumes(start, run, folder, starter_model, stop):
    process = start("-o", "out.jsonl", "--jobs", "2")
    # This returns when most has been read. Standard input stays open, so the run cannot finish.
    process.stdin.write(CORPUS * 2)
    assert (folder / ".out.jsonl.index").exists()
    (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
    errors = process.stderr.read()  # which ends only when the workers have gone too
    assert process.wait() == {signal.SIGKILL: -9, signal.SIGINT: 130}[stop]
    assert "Traceback" not in errors
    assert not (folder / "out.jsonl").exists()
    with pytest.MonkeyPatch.context() as patched:
        patched.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CORPUS.encode())))
        assert "an earlier run had done" in run("tag", "-m", starter_model, "-o", "out.jsonl").stderr
    written = (folder / "out.jsonl").read_bytes().splitlines()
    assert [json.loads(line)["text"] for line in written] == CORPUS.splitlines()


def test_a_closed_pipe_ends_it_quietly(start):
    process = start("corpus.txt", "--jobs", "2")
    assert json.loads(process.stdout.readline())["senses"]
    process.stdout.close()
    assert process.stderr.read() == ""


def test_a_full_disk_is_an_error_that_loses_nothing(start, run, folder, starter_model):
    def little_room():
        room = 500_000  # for the first of the batches, but not for all
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    process = start("corpus.txt", "-o", "out.jsonl", preexec_fn=little_room)
    assert process.communicate()[1].splitlines()[-1].startswith("Error: Cannot write out.jsonl")
    assert process.returncode == 1
    assert not (folder / "out.jsonl").exists()
    assert (
        "an earlier run had done" in run("tag", "corpus.txt", "-m", starter_model, "-o", "out.jsonl").stderr
    )
    assert len((folder / "out.jsonl").read_bytes().splitlines()) == 12_000


def test_the_program_forks_while_it_has_one_thread(start):
    process = start(
        "corpus.txt", "-o", "out.jsonl", "--jobs", "2", env=os.environ | {"PYTHONWARNINGS": "always"}
    )
    _, messages = process.communicate()
    assert "Wrote 12,000 records" in messages
    assert "multi-threaded" not in messages


def test_counting_does_not_depend_on_jobs(run, folder, monkeypatch):
    monkeypatch.setattr("spacy_wsd.cooccurrence.corpus.BATCH_CHARACTERS", 20_000)
    for jobs in (1, 2):
        assert run("cooccur", "count", "corpus.txt", "-o", f"{jobs}.counts", "--jobs", jobs).returncode == 0
    one, two = (Cooccurrence.load(folder / f"{jobs}.counts") for jobs in (1, 2))
    assert one.count("市場", "魚") == 40
    assert one.pairs(top=50) == two.pairs(top=50)


def test_unlabelled_examples_do_not_depend_on_jobs(run, folder, starter):
    rows = (starter / "train.jsonl").read_text(encoding="utf-8").splitlines(keepends=True)
    (folder / "train.jsonl").write_text("".join(row for row in rows if '"市場"' in row), encoding="utf-8")
    for jobs in (1, 2):
        options = "--unlabelled", "corpus.txt", "--max-unlabelled", 3, "--no-check", "--jobs", jobs
        assert "3 unlabelled" in run("train", "train.jsonl", "-o", jobs, *options).stdout
    assert (folder / "1" / "model.zip").read_bytes() == (folder / "2" / "model.zip").read_bytes()
