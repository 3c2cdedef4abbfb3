import csv
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_wsd.cli.cooccurrence import app
from spacy_wsd.cooccurrence.corpus import Cooccurrence
from spacy_wsd.cooccurrence.word2vec import read_vectors
from spacy_wsd.errors import InputError


def run(command, status=0):
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def rows(name):
    lines = Path(name).read_text(encoding="utf-8-sig").splitlines()
    return list(csv.reader(lines, delimiter="," if name.endswith(".csv") else "\t"))


@pytest.fixture(autouse=True)
def counted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(
        "犬が餌を食べた。\n猫が餌を食べた。\n犬が散歩をした。\n車が走る。\n", encoding="utf-8"
    )
    Path("stop.txt").write_text("する\r\n走る \r\n\r\n", encoding="cp932")
    assert "9 tokens of 6 words" in run(
        "count a.txt -o a.npz --context sentence --stop-words stop.txt --pos noun,verb"
    )


def test_merge_and_tables():
    run("merge a.npz a.npz -o b.npz")
    run("collocates b.npz 犬 --measure pmi -o t.csv")
    assert rows("t.csv")[:3] == [
        ["word", "frequency", "together", "pmi"],
        ["散歩", "2", "2", "1.0"],
        ["食べる", "4", "2", "0.0"],
    ]
    run("pairs b.npz --measure count --top 1 -o t.csv")
    assert rows("t.csv")[1] == ["食べる", "餌", "4", "4.0"]
    run("matrix a.npz --words 2 -o t.tsv")
    assert rows("t.tsv") == [["word", "犬", "食べる"], ["犬", "0", "1"], ["食べる", "1", "0"]]


def test_similar_words_and_why():
    run("similar a.npz 犬 --weighting count --top 1 -o t.csv")
    word, cosine, shared = rows("t.csv")[1]
    assert (word, float(cosine), shared) == ("猫", pytest.approx(2 / 6**0.5), "食べる、餌")
    output = run("compare a.npz 犬 猫 --weighting count")
    assert "0.816" in output and "-inf" in output and "食べる" in output
    assert run("collocates a.npz 車") == "Nothing was found.\n"


def test_words_stay_text():
    Cooccurrence.from_tokens([["[/b]", "=1+1"]]).save("b.npz")
    assert "[/b]" in run("words b.npz")
    run("words b.npz -o t.csv")
    assert not rows("t.csv")[1][0].startswith("=")


def test_network_vectors_and_classes():
    assert "Drew 3 pairs" in run("network a.npz -o n.png --edges 3")
    run("vectors a.npz -o v.txt --classes c.tsv --n-classes 2 --dimensions 5 --min-count 1")
    words, matrix = read_vectors("v.txt")
    header, *classes = rows("c.tsv")
    assert (header, matrix.shape) == (["word", "code"], (5, 5))
    assert (set(dict(classes)), set(dict(classes).values())) == (set(words), {"c0001", "c0002"})


def test_nothing_is_overwritten_by_mistake():
    assert "one of the inputs" in run("count a.txt -o a.txt", status=2)
    with pytest.raises(InputError, match="already exists"):
        run("vectors a.npz --spacy .")
