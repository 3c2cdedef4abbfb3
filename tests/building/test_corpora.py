import bz2
import gzip
import hashlib
import io
import json
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from spacy_wsd.building.datasets import build
from spacy_wsd.building.genres import genre_sentences, held_out_fingerprints
from spacy_wsd.building.sources import Source, digest, fetch, stored_files
from spacy_wsd.errors import InputError
from spacy_wsd.formats.inputs import read_records

FILES = {"data/1.txt": b"one", "data/2.txt": b"two"}
DASHES = "-" * 30


def archive(files):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(f"top/{name}")
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return content.getvalue()


@pytest.fixture
def project(tmp_path):
    (tmp_path / "assets/corpora").mkdir(parents=True)
    (tmp_path / "upstream").mkdir()
    return tmp_path


@pytest.fixture
def server(project, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=project / "upstream")
    ) as own:
        threading.Thread(target=own.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{own.server_port}/"
        own.shutdown()


def run_fetch(project, sources, *, folder=None):
    (project / "assets/corpora/sources.json").write_text(json.dumps(sources))
    return fetch(assets=project / "assets", output=project / "corpus", folder=folder)


def test_only_the_wanted_files_are_taken_and_only_once(project, server):
    extras = {"data/3.txt": b"three", "README": b"", "../../escaped.txt": b"out"}
    (project / "upstream/a.tar.gz").write_bytes(archive(extras | FILES))
    (project / "upstream/b.txt").write_bytes(b"listed")
    (project / "assets/corpora/list.txt").write_text("b.txt\n")
    sources = {
        "a": {"file": "a.tar.gz", "url": server + "a.tar.gz", "members": r"data/\d\.txt", "first": 2},
        "b": {
            "file": "b.tar.gz",
            "url": server,
            "listing": "list.txt",
            "sha256": digest({"b.txt": b"listed"}),
        },
        "local only": {"file": "c.npz", "sha256": ""},
    }
    sources["a"]["sha256"] = digest(FILES)
    assert run_fetch(project, sources) == ["a", "b"]
    assert stored_files(project / "corpus", "a") == FILES
    assert not list(project.rglob("escaped.txt"))
    (project / "upstream/a.tar.gz").unlink()
    assert run_fetch(project, sources) == ["a", "b"]


def test_every_failure_is_named_and_nothing_is_kept(project, server):
    contents = {
        "changed.tar.gz": archive(FILES | {"data/1.txt": b"other"}),
        "cut.tar.gz": archive(FILES)[:60],
        "cut.tsv.bz2": bz2.compress(b"rows")[:-5],
    }
    for name, content in contents.items():
        (project / "upstream" / name).write_bytes(content)
    sources = {
        name: {"file": name, "url": server + name, "sha256": digest(FILES), "rolling": "bz2" in name}
        for name in [*contents, "absent.tar.gz"]
    }
    with pytest.raises(InputError, match=r"(?s)changed.*SHA-256.*cut\.tar.*cut\.tsv.*absent.*404"):
        run_fetch(project, sources)
    assert not (project / "corpus").exists()


def test_a_newer_rolling_export_gives_a_notice(project, caplog):
    (project / "upstream/a.tsv.bz2").write_bytes(bz2.compress(b"new"))
    source = {"file": "a.tsv.bz2", "sha256": digest({"a.tsv": b"old"}), "rolling": True}
    assert run_fetch(project, {"a": source}, folder=project / "upstream") == ["a"]
    assert "figures will differ" in caplog.text


def test_the_committed_sources_are_complete():
    listed = json.loads((Path(__file__).parents[2] / "assets/corpora/sources.json").read_bytes())
    assert all(len(Source(name, **values).sha256) == 64 for name, values in listed.items())


def test_held_out_sentences_stay_out_however_they_were_split():
    long = "朝早くから港の市場には大勢の人が集まって魚を選んでいた"
    held_out = held_out_fingerprints(
        ["今日は雨が降っている。傘を持って出かけよう。", long, "それは困りましたね。"]
    )
    text = f"傘を持って出かけよう。\n見ると、{long}のだ。\n「それは困りましたね。」\n明日は晴れるそうです。"
    assert genre_sentences("whitepaper", {"a": text.encode()}, held_out=held_out) == [
        "明日は晴れるそうです。"
    ]


def test_build_follows_the_split_rule(project):
    texts = [f"{number}回手を洗った。" for number in range(110)]
    indices = [f"{n}\t0\t手(て)[0{n % 2 + 1}] を|1 洗う{{洗った}}~\n" for n in range(110)] + ["0\t0\t足\n"]
    idioms = [f"{'IL'[n % 2]} 1 手を焼く {n}回<手を><焼いた。>\n" for n in range(400)] + [
        "I 1 手を焼く 無印\n"
    ]
    book = f"題\r\n{DASHES}\r\n記号についての説明です。\r\n{DASHES}\r\n"
    book += "｜波止場《はとば》で［＃注］船を待った。\r\n底本：これは本の名前です。"
    upstream = {
        "tanaka-indices": "".join(indices).encode(),
        "tanaka-sentences": "".join(f"{n}\tjpn\t{text}\n" for n, text in enumerate(texts)).encode(),
        "openmwe": "".join(idioms).encode("euc_jp"),
        "books": book.encode("cp932"),
        "chat": json.dumps({"utterances": [{"text": "今日は寒いですね！今日は寒いですね！"}]}).encode(),
        "whitepaper": "利用者は増えている。".encode(),
        "wikipedia": json.dumps({"data": [{"paragraphs": [{"context": "川は北へ流れている。"}]}]}).encode(),
        "fiction": "山の上に月が出ていた。".encode("cp932"),
        "law": json.dumps({"samples": [{"コンテキスト": "## 届出は書面で行うものとする。"}]}).encode(),
        "medicine": "question,answer\n朝から熱が続いている。,A\n".encode(),
        "news": gzip.compress("id\ttext\n1\t新しい 橋 が 開通 し た 。\n".encode()),
        "programming": "`map`は新しい配列を返します。".encode(),
        "word-similarity": b"word1,word2",
    }
    for name, content in upstream.items():
        (project / "upstream" / name).write_bytes(content)
    sources = {name: {"file": name, "sha256": digest({name: data})} for name, data in upstream.items()}
    run_fetch(project, sources, folder=project / "upstream")
    for name, content in {"tanaka50": "手(て)", "idioms30": "手を焼く", "held-out": ""}.items():
        (project / f"assets/corpora/{name}.txt").write_text(content, "utf-8")
    mapping = "headword\treading\tnumber\tsenses\n手\tて\t1\tjmdict:1.2,jmdict:1.1\n手\tて\t2\t\n"
    (project / "assets/tanaka-to-jmdict.tsv").write_text(mapping, "utf-8")

    list(build(assets=project / "assets", output=project / "corpus"))

    def built(name):
        return list(read_records(project / f"corpus/{name}.jsonl.gz", labelled=True))

    texts.sort(key=lambda text: hashlib.sha1(text.encode()).hexdigest())
    assert [record.text for record in built("tanaka50/test") + built("tanaka50/train")] == texts[:100]
    assert {(r.text, r.senses) for r in built("tanaka50/unlabelled")} == {(text, ()) for text in texts[100:]}
    assert [record.senses for record in built("tanaka-jmdict")] == [("jmdict:1.2", "jmdict:1.1")] * 55
    assert {record.text[record.start : record.end] for record in built("idioms30/test")} == {"手を焼いた"}
    tuning = [record for part in ("train", "test", "unlabelled") for record in built(f"idioms30-dev/{part}")]
    assert len({record.text for record in tuning + built("idioms30/test")}) == len(tuning) + 100 == 400
    assert [r.text for r in built("idioms30-pool") if r.senses] == [
        r.text for r in built("idioms30/unlabelled")
    ]
    assert (len(built("idioms89/test")), len(built("idioms89/train"))) == (40, 360)
    genres = [path.read_text("utf-8") for path in sorted((project / "corpus/genres").iterdir())]
    assert genres == [
        "波止場で船を待った。\n",
        "今日は寒いですね！\n",
        "利用者は増えている。\n",
        "川は北へ流れている。\n",
    ]
    assert {path.stem: path.read_text("utf-8") for path in (project / "corpus/more-genres").iterdir()} == {
        "fiction": "山の上に月が出ていた。\n",
        "law": "届出は書面で行うものとする。\n",
        "medicine": "朝から熱が続いている。\n",
        "news": "新しい橋が開通した。\n",
        "programming": "mapは新しい配列を返します。\n",
    }
