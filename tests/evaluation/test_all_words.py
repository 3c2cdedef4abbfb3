"""Measuring plain text end to end."""

import csv
import json

import pytest

import spacy_wsd
from spacy_wsd.evaluation.all_words import AllWordsEvaluation, judge
from spacy_wsd.formats.all_words import read_all_words
from spacy_wsd.records import Answer


def word(start, end, *senses, **more):
    return {"start": start, "end": end, "senses": list(senses), **more}


def test_each_figure_and_kind_of_error():
    words = [
        word(0, 2, "d:1.1", parts=[word(0, 1, "d:2.1"), word(1, 2, "d:3.1")]),
        word(2, 3, "d:4.1", "d:4.2"),
        word(3, 4, "d:5.1"),
        word(4, 5, "d:6.1"),
        {"start": 5, "end": 6, "optional": True},
        {"start": 6, "end": 7, "name": True},
    ]
    [gold] = read_all_words([{"text": "一二三四五六七", "words": words}])
    given = [
        ("d:2.1", 0.95),
        ("d:3.1", 0.5),
        ("d:4.3", 0.9),
        ("d:9.1", 0.5),
        (None, 0.1),
        ("d:7.1", 1),
        ("d:8.1", 0.5),
    ]
    answers = [Answer(n, n + 1, "", sense, score=score) for n, (sense, score) in enumerate(given)]
    result = AllWordsEvaluation([judge(gold, answers)])
    assert result.overall._asdict() == {
        **{"words": 4, "entry": 2 / 4, "recall": 1 / 4},
        **{"precision": 2 / 5, "sure": 2 / 5, "sure_right": 1 / 2},
    }
    assert [(error.start, error.kind) for error in result.errors] == [
        *((2, "wrong sense"), (3, "wrong entry"), (4, "missed"), (6, "extra"))
    ]


def test_half_of_the_parts_do_not_make_the_word():
    words = [word(0, 2, "d:1.1", parts=[word(0, 1, "d:2.1"), word(1, 2, "d:3.1")])]
    [gold] = read_all_words([{"text": "一二", "words": words}])
    judgement = judge(gold, [Answer(0, 1, "", "d:2.1")])
    assert (judgement.words[0].is_right, judgement.answers[0].is_right) == (False, True)


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ('{"text": "手", "words": [{"start": 0, "end": 2}]}', "the text has 1 characters"),
        ('{"text": "手", "words": [{"start": 0, "end": 1, "senses": "a"}]}', "must be a list of ids"),
        ('{"text": "手", "words": ["手"]}', "must be an object"),
        ('{"text": "【手】", "sense": "a"}', "Do not mix"),
        ("{broken", "is not JSON"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(tmp_path, row, problem):
    (tmp_path / "gold.jsonl").write_text('{"text": "足", "words": []}\n' + row, "utf-8")
    with pytest.raises(spacy_wsd.InputError, match=f"gold.jsonl:2: .*{problem}"):
        spacy_wsd.evaluate(tmp_path / "gold.jsonl")


def test_the_command_and_python_measure_unmarked_text(run, starter_model, tmp_path):
    rows = [
        {
            "genre": "science",
            "text": "【速報】実験用のマウスに薬を投与した。",
            "words": [word(8, 11, "animal")],
        },
        {"genre": "diary", "text": "猫が寝た。", "words": [word(0, 1, "cat")]},
    ]
    gold, output = tmp_path / "gold.jsonl", tmp_path / "out.csv"
    gold.write_text("".join(json.dumps(row) + "\n" for row in rows))
    result = spacy_wsd.evaluate(rows, starter_model)
    assert {genre: figures.recall for genre, figures in result.genres.items()} == {"diary": 0, "science": 1}
    assert "Of 2 words, 50.0% have the right entry" in run("evaluate", gold, "-m", starter_model).stdout
    run("evaluate", gold, "-m", starter_model, "--errors", "-o", output)
    [error] = csv.DictReader(output.read_text("utf-8-sig").splitlines())
    assert (error["error"], error["context"], error["right"]) == ("missed", "【猫】が寝た。", "cat")
    assert "only by genre" in run("evaluate", gold, "-m", starter_model, "--by", "term").stderr


def test_the_errors_on_marked_words_are_listed_too(run, starter_model, tmp_path):
    test = tmp_path / "test.csv"
    test.write_text(
        "text,sense\n実験用の【マウス】に薬を投与した。,animal\n【マウス】に餌をやる。,other\n", "utf-8"
    )
    printed = run("evaluate", test, "-m", starter_model, "--errors").stdout
    assert "【マウス】に餌をやる" in printed
    assert "実験用" not in printed
