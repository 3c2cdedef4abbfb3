import gzip
import json
import shutil
from operator import length_hint

import pytest

import spacy_wsd
from spacy_wsd import InputError
from spacy_wsd.corpus import job as tagging_job
from spacy_wsd.corpus import run as tagging
from spacy_wsd.corpus.convert import convert
from spacy_wsd.corpus.journal import journal_of
from spacy_wsd.parsing import ginza

LINES = [f"{n}日は朝の市場で魚を買った。" if n % 3 else f"{n}日は雨だった。" for n in range(40)]


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(tagging, "BATCH_CHARS", 120)
    monkeypatch.setattr(tagging, "FILTERED_BATCH_CHARS", 120)


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus.txt"
    path.write_text("\n".join(LINES), encoding="utf-8")
    return path


def interrupted(corpus, output, model):
    def stop_halfway(records, description):
        for number, record in enumerate(records):
            if number == 25:
                raise KeyboardInterrupt
            yield record

    with pytest.raises(KeyboardInterrupt):
        spacy_wsd.tag(corpus, output, model=model, progress=stop_halfway)
    assert not output.exists()


def resumed(corpus, output, **options):
    """How many records were kept, having checked that the output is that of a run from the start."""
    fresh = output.with_name(f"fresh-{output.name}")
    summary = spacy_wsd.tag(corpus, output, **options)
    assert spacy_wsd.tag(corpus, fresh, **options).records == summary.records
    assert output.read_bytes() == fresh.read_bytes()
    assert not list(output.parent.glob(".*"))
    return summary.resumed


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_output_does_not_depend_on_jobs(corpus, tmp_path, starter_model, monkeypatch, start_method):
    monkeypatch.setattr("spacy_wsd.corpus.workers._START_METHOD", start_method)
    for jobs in (1, 2):
        spacy_wsd.tag(corpus, tmp_path / f"{jobs}.jsonl.gz", model=["dictionary", starter_model], jobs=jobs)
    assert (tmp_path / "1.jsonl.gz").read_bytes() == (tmp_path / "2.jsonl.gz").read_bytes()
    rows = list(map(json.loads, gzip.decompress((tmp_path / "2.jsonl.gz").read_bytes()).splitlines()))
    assert [row["text"] for row in rows] == LINES
    senses = {answer["lemma"]: answer["sense"] for answer in rows[1]["senses"]}
    assert senses["魚"].startswith("jmdict:")
    assert not senses["市場"].startswith("jmdict:")


def test_the_stream_gives_the_components_answers(nlp):
    text = "この問題には手をさんざん焼いたが、朝の市場で魚を買った。"
    [(record, answers)] = spacy_wsd.tag_stream([{"text": text, "id": "a"}])
    assert record.id == "a"
    [expected] = nlp.get_pipe("wsd").predict([nlp(text)])
    for answer, other in zip(answers, expected, strict=True):
        # Float32 products differ in their last digits with the number of threads.
        assert dict(answer.scores) == pytest.approx(dict(other.scores), abs=1e-4)
        assert answer._replace(score=0, scores=()) == other._replace(score=0, scores=())


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.gz", "out.csv", "out.conllu"])
def test_a_stopped_run_goes_on(corpus, tmp_path, starter_model, name):
    interrupted(corpus, tmp_path / name, starter_model)
    assert 20 <= resumed(corpus, tmp_path / name, model=starter_model, jobs=2) <= 25


@pytest.mark.parametrize("part", ["partial", "index"])
@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: data[:-30] + bytes(60)])
def test_a_half_written_batch_is_done_again(corpus, tmp_path, starter_model, part, damage):
    interrupted(corpus, tmp_path / "out.jsonl", starter_model)
    kept = tmp_path / f".out.jsonl.{part}"
    kept.write_bytes(damage(kept.read_bytes()))
    assert 15 <= resumed(corpus, tmp_path / "out.jsonl", model=starter_model) <= 20


@pytest.mark.parametrize(
    ("lines", "kept"), [(["雨", *LINES[1:]], 0), ([*LINES[:12], "雨", *LINES[13:]], 12), (LINES[:12], 12)]
)
def test_changed_input_is_tagged_again(corpus, tmp_path, starter_model, lines, kept):
    interrupted(corpus, tmp_path / "out.jsonl", starter_model)
    corpus.write_text("\n".join(lines), encoding="utf-8")
    assert resumed(corpus, tmp_path / "out.jsonl", model=starter_model) == kept


def test_nothing_is_kept_for_other_options_or_a_changed_model(corpus, tmp_path, starter_model, caplog):
    model = shutil.copytree(starter_model, tmp_path / "model")
    interrupted(corpus, tmp_path / "a.jsonl", model)
    assert resumed(corpus, tmp_path / "a.jsonl", model=model, threshold=0.99) == 0
    assert "differ from the unfinished run" in caplog.text
    interrupted(corpus, tmp_path / "b.jsonl", model)
    spacy_wsd.remove(model, terms=["市場"])
    assert resumed(corpus, tmp_path / "b.jsonl", model=model) == 0


def test_a_second_run_on_one_output_is_refused(corpus, tmp_path, starter_model):
    with journal_of(tmp_path / "out.jsonl"), pytest.raises(InputError, match="Another run"):
        spacy_wsd.tag(corpus, tmp_path / "out.jsonl", model=starter_model)


def test_a_text_that_breaks_the_tagger_spoils_no_other(corpus, starter_model, monkeypatch):
    def fragile(taggers, records, tag_records=tagging_job.tag_records):
        if any(record.text == LINES[7] for record in records):
            raise IndexError("odd text")
        return tag_records(taggers, records)

    monkeypatch.setattr(tagging_job, "tag_records", fragile)
    pairs = list(spacy_wsd.tag_stream(corpus, model=starter_model))
    assert [n for n, (record, _) in enumerate(pairs) if record.error] == [7]
    assert [n for n, (_, answers) in enumerate(pairs) if answers] == [
        n for n in range(40) if n % 3 and n != 7
    ]


def test_a_parser_that_has_grown_is_replaced(corpus, starter_model, monkeypatch):
    corpus.write_text("\n".join(LINES[:3]), encoding="utf-8")
    before, grown = list(spacy_wsd.tag_stream(corpus, model=starter_model)), ginza.shared_ginza()
    with monkeypatch.context() as patched:
        patched.setattr(ginza, "_VOCABULARY_LIMIT", 0)
        list(spacy_wsd.tag_stream(corpus, model=starter_model))
    assert ginza.shared_ginza() is not grown
    assert list(spacy_wsd.tag_stream(corpus, model=starter_model)) == before


@pytest.mark.parametrize("name", ["corpus.txt", "corpus.txt.gz", "corpus.conllu"])
def test_progress_knows_the_number_of_records(corpus, tmp_path, starter_model, name):
    def progress(records, description):
        assert length_hint(records) == len(LINES)
        return records

    if name != corpus.name:
        convert([corpus], tmp_path / name, labelled=False)
    assert (
        spacy_wsd.tag(tmp_path / name, tmp_path / "out.jsonl", model=starter_model, progress=progress).records
        == 40
    )
