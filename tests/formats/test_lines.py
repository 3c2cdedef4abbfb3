import gzip
import io
import json
import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_wsd.errors import InputError
from spacy_wsd.formats import streams, tagged_line, write_tagged
from spacy_wsd.formats.inputs import check_output, input_files, read_records, records_of
from spacy_wsd.formats.jsonl import read_jsonl
from spacy_wsd.formats.labels import check_labelled
from spacy_wsd.records import Answer, Record

ANSWER = Answer(0, 1, "手", "body", "hand", 0.75, "て", None, "examples", False, (("body", 0.75),))


def read(path, content, *, labelled=False):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_records(path, labelled=labelled))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_every_line_of_a_text_is_a_record(tmp_path, encoding, newline, pack):
    lines = ["①髙橋さんが手を洗う。", "", " 上を見た。 "]
    records = read(tmp_path / "a.txt", pack((newline.join(lines) + newline).encode(encoding)))
    assert [record.text for record in records] == lines
    assert records[2].origin.endswith("a.txt:3")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "cp932"])
def test_a_file_longer_than_the_sample_is_decoded_to_its_end(tmp_path, encoding):
    lines = [f"上の棚に{number}冊ある。" for number in range(20_000)] + ["あ" * 200_000]
    content = "\ufeff" * ("16" in encoding) + "\n".join(lines)
    assert [record.text for record in read(tmp_path / "a.txt", content.encode(encoding))] == lines


def test_a_damaged_line_does_not_end_the_file(tmp_path):
    records = read(tmp_path / "a.txt", "手を洗う。\n".encode() + b"\x81\n" + "足を洗う。".encode())
    assert [(r.text, bool(r.error)) for r in records] == [
        ("手を洗う。", False),
        ("", True),
        ("足を洗う。", False),
    ]


def test_text_is_streamed(tmp_path):
    (tmp_path / "a.txt").write_text(("手を洗う。" * 200 + "\n") * 10_000, "utf-8")
    tracemalloc.start()
    count = sum(1 for _ in read_records(tmp_path / "a.txt", labelled=False))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 10_000
    assert peak < 10_000_000


@pytest.mark.parametrize("line", ["手を洗う。", '{"text": "手を洗う。"}'])
def test_standard_input(monkeypatch, line):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(line.encode()))))
    assert [record.text for record in read_records("-", labelled=False)] == ["手を洗う。"]


def test_limits_and_damage_are_named(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="cut short"):
        read(tmp_path / "a.txt.gz", gzip.compress(b"text\n" * 100)[:-9])
    with pytest.raises(InputError, match=r"Save it as \.xlsx"):
        read(tmp_path / "a.xls", b"")
    with pytest.raises(InputError, match="no such file"):
        input_files(tmp_path / "absent")
    monkeypatch.setattr(streams, "MAX_LINE_CHARACTERS", 10)
    with pytest.raises(InputError, match=r"a\.txt:2: the line is longer than 10"):
        read(tmp_path / "a.txt", "短い\n" + "長" * 11)
    with pytest.raises(InputError, match=r"a\.txt:2: the line is longer than 10"):
        read(tmp_path / "a.txt", "短い\n" + "長" * 100_000)


def test_a_folder_gives_its_visible_files_and_its_name(tmp_path):
    folder = tmp_path / "books"
    for name in ["b.txt", "a/z.txt", ".hidden", ".git/c.txt", "~$open.xlsx", "b.gold.key.txt"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    (folder / "c.jsonl").write_text('{"text": "own", "genre": "chat"}')
    (folder / "loop").symlink_to(folder)
    found = [(record.text, record.genre) for record in read_records([folder], labelled=False)]
    assert found == [("a/z.txt", "books"), ("b.txt", "books"), ("own", "chat")]
    with pytest.raises(InputError, match="also an input"):
        check_output(folder / "loop/b.txt", [folder])


def test_labels_are_strings_and_are_read_only_when_asked_for(tmp_path):
    lines = [{"text": "手", "start": 0, "end": 1, "sense": sense} for sense in ["1.10", 1, ["01", "1"], None]]
    content = "\n\n".join(map(json.dumps, lines))
    records = read(tmp_path / "a.jsonl", content, labelled=True)
    assert [record.senses for record in records] == [("1.10",), ("1",), ("01", "1"), ()]
    assert not any(record.senses for record in read(tmp_path / "a.jsonl", content))


def test_every_unusable_row_is_named_at_once(tmp_path):
    lines = {
        '{"text": "手", "lemma": "手", "sense": 1.10}': "not a string",
        '{"text": "手", "start": 0, "end": 2, "sense": "a"}': "mark no part",
        '{"text": "手", "start": true, "end": 1, "sense": "a"}': "not a whole number",
        '{"text": "手", "start": 0, "sense": "a"}': "only one of",
        '{"text": "手", "sense": "a"}': "which term",
        '{"text": " ", "lemma": "手", "sense": "a"}': "no text",
        '{"text": "\\ud800"}': "not text",
        '{"sentence": "手"}': 'no "text"',
        '{"text": "手': "not JSON",
        "[1]": "not a JSON object",
        "[" * 100_000: "nested",
        '{"text": "手", "x": ' + "[" * 100 + "]" * 100 + "}": "nested",
    }
    with pytest.raises(InputError) as caught:
        check_labelled(read(tmp_path / "a.jsonl", "\n".join(lines), labelled=True))
    named = str(caught.value).splitlines()[1:]
    for number, (message, expected) in enumerate(zip(named, lines.values(), strict=True), 1):
        assert f"a.jsonl:{number}: " in message
        assert expected in message


def test_rows_without_a_sense_are_counted_and_left_out(caplog):
    labelled = Record("手", lemma="手", senses=("body",))
    assert check_labelled([labelled, Record("足", origin="a:2")]) == [labelled]
    assert "left out: 1 (a:2)" in caplog.text


def test_tagged_lines_echo_the_input(tmp_path):
    records = read(tmp_path / "a.jsonl", '{"n": [1], "text": "手\u2028"}\nbroken\n')
    write_tagged(tmp_path / "out.jsonl.gz", zip(records, [[ANSWER], []], strict=True))
    good, bad = map(
        json.loads, gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()).decode().splitlines()
    )
    assert good.pop("source").endswith("a.jsonl:1")
    assert good == {"n": [1], "text": "手\u2028", "senses": [ANSWER.to_json()]}
    assert (bad["line"], bad["senses"]) == ("broken", [])
    assert "a.jsonl:2: is not JSON" in bad["error"]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def pairs():
        yield Record("手"), []
        raise InputError("stop")

    for name in ["out.jsonl", "out.xlsx"]:
        (tmp_path / name).write_text("old")
        with pytest.raises(InputError):
            write_tagged(tmp_path / name, pairs())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old", "old"]


def test_reading_does_not_import_spacy():
    code = "import sys, spacy_wsd.formats.inputs; sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 5) | st.floats() | st.text(st.characters(), max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=3,
)


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(["text", "start", "end", "lemma", "sense", "gloss", "id"]), VALUES))
def test_any_object_gives_one_sound_record_and_one_line(values):
    [record] = read_jsonl([json.dumps(values)], source="a", labelled=True)
    assert not record.span or 0 <= record.start < record.end <= len(record.text)
    [line] = tagged_line(record, []).encode().decode().splitlines()
    assert ("error" in json.loads(line)) == bool(record.error)


@pytest.mark.parametrize(
    ("start", "end"), [(0.0, 2.0), (0, 3.52), ("00:01:05", "00:01:09"), ("2026-04-01", "2026-04-03")]
)
def test_the_times_of_a_transcript_are_not_offsets(tmp_path, start, end):
    fields = {"start": start, "end": end, "text": "手がない。"}
    [record] = read(tmp_path / "a.jsonl", json.dumps(fields))
    assert (record.span, record.error, record.fields) == (None, None, fields)


def test_a_single_dict_or_record_is_one_item():
    for item in ({"text": "手がない。"}, Record("手がない。")):
        assert [record.text for record in records_of(item, labelled=False)] == ["手がない。"]
