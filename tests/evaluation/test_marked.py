import json

import pytest

import spacy_wsd
from spacy_wsd import Answer, InputError, Record
from spacy_wsd.evaluation.scores import Item, Scores
from spacy_wsd.training.sharing import export


@pytest.fixture(scope="module")
def model(tmp_path_factory, example):
    """It always says that 手 is a hand and 首 a neck."""
    folder = tmp_path_factory.mktemp("evaluation")
    rows = [
        example("【手】を洗う。", "hand"),
        example("【手】で首を押さえる。", "hand"),
        example("打つ【手】がない。", "means"),
        example("【首】が痛い。", "neck"),
    ]
    spacy_wsd.train(rows, folder, unlabelled=[{"text": "首を回す。"}], method="mfs")
    return folder


def test_accuracy_for_each_term_and_overall(model, example):
    rows = [
        example("【手】を振る。", "hand", "手"),
        example("その【手】は古い。", "means", "手"),
        example("【手】が足りない。", ["labour", "hand"]),
        {"text": "首を振る。", "lemma": "首", "sense": "neck"},
    ]
    result = spacy_wsd.evaluate(rows, model)
    assert result.overall == (4, 0.75, 0.75, 0)
    assert {name: tally[:2] for name, tally in result.terms.items()} == {"手": (3, 2 / 3), "首": (1, 1.0)}
    assert not result.seen


def test_gold_that_cannot_be_aligned_or_answered_stays_in_the_denominator(model, example, caplog):
    rows = [
        example("【手】を振る。", "hand", "手"),
        example("【手】を振る。", "hand", "手") | {"end": 99},
        example("手を【 】振る。", "hand", "手"),
        {"text": "足を振る。", "lemma": "手", "sense": "hand"},
        {"text": "手と手。", "lemma": "手", "sense": "hand"},
        {"text": "手だ。", "sense": "hand"},
        {"text": "", "lemma": "手", "sense": "hand"},
        example("【足】を振る。", "leg", "足"),
        {"text": "手には答えがない。"},
    ]
    result = spacy_wsd.evaluate(rows, model)
    assert result.overall == (8, 1 / 8, 1 / 8, 7)
    assert all(f"item {n}:" in caplog.text for n in (2, 3, 4, 5, 6, 7, 9))


def test_a_withheld_answer_is_wrong(model, example):
    assert spacy_wsd.evaluate([example("【手】を洗う。", "hand")], model, threshold=0.99).overall == (
        1,
        0,
        1,
        1,
    )


def test_overlap_is_counted_for_each_term(model, example, tmp_path):
    rows = [
        example("【手】を洗う。", "hand", "手"),
        example("打つ【手】がない。", "means"),
        example("【首】を回す。", "neck", "首"),
        example("手で【首】を押さえる。", "neck", "首"),  # stored, but under another term
    ]
    assert spacy_wsd.evaluate(rows, model).seen == {"手": 2, "首": 1}
    export(model, tmp_path)
    assert spacy_wsd.evaluate(rows, tmp_path).seen is None


def test_overlap_is_seen_in_long_texts(example, tmp_path):
    filler = "".join(f"{n}日は雨が降った。" for n in range(100))
    labelled, unlabelled = (
        example(f"{filler}{each}{filler}", "neck", "首") for each in ("【首】が痛い。", "【首】を回す。")
    )
    spacy_wsd.train([labelled], tmp_path, unlabelled=[{"text": unlabelled["text"]}])
    other = example(f"{filler}【首】が長い。{filler}", "neck", "首")
    assert spacy_wsd.evaluate([labelled, unlabelled, other], tmp_path).seen == {"首": 2}


def test_an_unreadable_line_is_named_and_fails_the_command(model, example, run, tmp_path):
    (tmp_path / "test.jsonl").write_text(json.dumps(example("【手】を振る。", "hand")) + "\n{broken\n")
    result = run("evaluate", tmp_path / "test.jsonl", "-m", model)
    assert result.returncode == 1
    assert "Accuracy 100.00% on 1 items" in result.stdout
    assert "test.jsonl:2" in result.stderr


def test_data_without_gold_is_refused(model):
    with pytest.raises(InputError, match="no labelled example"):
        spacy_wsd.evaluate([{"text": "手だ。"}], model)


def test_calibration_error_by_hand():
    def item(score, sense):
        answer = Answer(0, 1, "手", sense, None, score, None, None, "examples", False, ())
        return Item(Record("手", senses=("hand",)), answer)

    items = [item(1.0, "hand"), item(0.9, "means"), item(0.55, "hand"), item(0.55, "hand"), item(0.3, None)]
    assert Scores(items).calibration_error == pytest.approx((abs(1.9 - 1) + abs(1.1 - 2)) / 4)
    assert Scores(items[-1:]).calibration_error == 0


def test_labels_that_the_model_lacks_get_a_warning(model, example, caplog):
    rows = [example("【手】を振る。", "means"), example("【手】を挙げる。", ["arm", "hand"])]
    spacy_wsd.evaluate(rows, model)
    assert not caplog.text
    spacy_wsd.evaluate([*rows, example("【手】を拭く。", "Hand")], model)
    assert "count as wrong: 1 ('Hand' at item 3)" in caplog.text
    assert "with -m" not in caplog.text
    spacy_wsd.evaluate(rows)
    assert "name your model with -m" in caplog.text
