import csv
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

import spacy_wsd
from spacy_wsd import InputError
from spacy_wsd.counting.correction import corrected_shares
from spacy_wsd.counting.intervals import ExpectedCount, lean, wilson

DEVICE, ANIMAL = "マウスでアイコンをクリックした。", "実験用のマウスに餌を与えて飼育する。"
POSTS = [{"text": f"{n}番の{DEVICE if n < 30 else ANIMAL}"} for n in range(40)]


def fill(path, sense_of):
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    with path.open("w", encoding="utf-8", newline="") as sheet:
        writer = csv.DictWriter(sheet, rows[0])
        writer.writeheader()
        writer.writerows(row | {"sense": sense_of(row)} for row in rows)


def test_a_filled_sheet_gives_precision_recall_errors_and_corrected_shares(run, starter_model, tmp_path):
    (posts := tmp_path / "posts.txt").write_text("\n".join(post["text"] for post in POSTS), encoding="utf-8")
    sheet = tmp_path / "check.csv"
    assert "Wrote 40 rows" in run("check", posts, "-m", starter_model, "-o", sheet).stdout
    wrong = {"0": "animal", "1": "animal", "30": "cartoon"}
    fill(sheet, lambda row: wrong.get(row["text"].partition("番")[0], row["guess"]))
    counts = spacy_wsd.count(posts, model=starter_model, checked=sheet)
    assert [
        [row[name] for name in ("sense", "share", "corrected_share", "precision", "recall")]
        for row in counts.rows
    ] == [
        ["device", 0.75, 0.7, 0.9333, 1],
        ["animal", 0.25, 0.275, 0.9, 0.8182],
        ["cartoon", 0, 0.025, None, 0],
    ]
    assert [(each.answer, each.sense) for each in counts.check.mistakes] == [
        *[("device", "animal")] * 2,
        ("animal", "cartoon"),
    ]
    printed = run("count", posts, "-m", starter_model, "--checked", sheet).stdout
    assert "right on 37 of the 40" in printed and "30番の実験用の【マウス】" in printed


def test_the_sample_is_random_and_only_a_fair_one_is_accepted(starter_model, tmp_path):
    model, sheet = shutil.copytree(starter_model, tmp_path / "model"), tmp_path / "check.csv"

    def drawn(**options):
        return {row.text for row in spacy_wsd.check(POSTS, sheet, model=model, overwrite=True, **options)}

    other, first = drawn(rows=12, seed=1), drawn(rows=12)
    assert len(first) == 12 and first != other and any(ANIMAL in text for text in first)
    with pytest.raises(InputError, match="fill in its sense column"):
        spacy_wsd.count(POSTS, model=model, checked=sheet)
    fill(sheet, lambda row: row["guess"])
    with pytest.raises(InputError, match="text that they were drawn from"):
        spacy_wsd.count([{"text": DEVICE}], model=model, checked=sheet)
    spacy_wsd.add(model, sheet)
    with pytest.raises(InputError, match="no label that is new to the model"):
        spacy_wsd.count(POSTS, model=model, checked=sheet)
    assert drawn() == {post["text"] for post in POSTS} - first


def test_a_dictionary_word_can_be_checked(tmp_path):
    posts = [{"text": "ドライバーでねじを締めた。"}, {"text": "トラックのドライバーに道を聞いた。"}]
    with pytest.raises(InputError, match="--word"):
        spacy_wsd.check(posts, tmp_path / "check.csv")
    spacy_wsd.check(posts, tmp_path / "check.csv", words="ドライバー")
    fill(tmp_path / "check.csv", lambda row: row["guess"])
    rows = spacy_wsd.count(posts, words="ドライバー", checked=tmp_path / "check.csv").rows
    assert [(row["corrected_share"], row["precision"]) for row in rows] == [(0.5, 1), (0.5, 1)]


def test_corrected_intervals_cover_the_true_shares_of_unlike_groups():
    rng, shares = np.random.default_rng(0), np.array([[0.95, 0.05], [0.6, 0.4]])
    answer_given_truth = np.array([[0.85, 0.15], [0.2, 0.8]])
    covered, errors = [], []
    for _ in range(100):
        joint = shares[:, :, None] * answer_given_truth
        counts = np.array([rng.multinomial(1000, group.sum(axis=0)) for group in joint])
        corrected = corrected_shares(counts, rng.multinomial(150, joint.mean(axis=0).ravel()).reshape(2, 2))
        covered.append((corrected.low <= shares) & (shares <= corrected.high))
        errors.append(corrected.share - shares)
    assert 0.9 <= np.mean(covered) <= 0.99
    assert np.abs(np.mean(errors, axis=0)).max() < 0.02


@settings(deadline=None, derandomize=True, max_examples=40)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=50))
def test_an_interval_holds_the_share_and_narrows_with_more_labels(probabilities):
    count, total, widths = sum(p > 0.5 for p in probabilities), len(probabilities), []
    for labels in (2, 50):
        expected = ExpectedCount(lean("a", {"a": labels, "b": labels}))
        for probability in probabilities:
            expected.add(probability)
        low, high = expected.interval(count, total)
        assert 0 <= low <= count / total <= high <= 1
        widths.append(high - low)
    assert widths[0] >= widths[1]
    assert wilson(count, total) == pytest.approx(
        binomtest(count, total).proportion_ci(method="wilson"), abs=1e-4
    )


def test_the_errors_of_the_sample_are_not_charged_to_sentences_that_were_labelled(starter_model, tmp_path):
    model, sheet = shutil.copytree(starter_model, tmp_path / "model"), tmp_path / "check.csv"
    spacy_wsd.add(model, [post | {"lemma": "マウス", "sense": "device"} for post in POSTS[:20]])
    assert len(spacy_wsd.check(POSTS, sheet, model=model)) == 20
    fill(sheet, lambda row: "animal" if int(row["text"].partition("番")[0]) >= 26 else "device")
    rows = spacy_wsd.count(POSTS, model=model, checked=sheet).rows
    assert {row["sense"]: row["corrected_share"] for row in rows} == {"device": 26 / 40, "animal": 14 / 40}
