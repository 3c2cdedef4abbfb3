from collections import defaultdict
from pathlib import Path

import pytest

from spacy_wsd import InputError
from spacy_wsd.building.labelled import label_rows
from spacy_wsd.building.lexicon_check import doubtful_sentences
from spacy_wsd.building.lexicon_files import file_stem, read_lexicon, sense_id
from spacy_wsd.model.knowledge import bundled_jmdict

ASSETS = Path(__file__).parents[2] / "assets"


@pytest.fixture(scope="module")
def words():
    words = defaultdict(list)
    for sense in read_lexicon(ASSETS / "lexicon"):
        words[sense.word].append(sense)
    return words


@pytest.fixture(scope="module")
def ids():
    return set(bundled_jmdict().ids.tolist())


def test_every_sense_is_in_jmdict_and_listed_once(words, ids):
    for senses in words.values():
        assert len({sense.id for sense in senses}) == len(senses), senses[0].origin
        for sense in senses:
            assert sense.id == "literal" or sense.id in ids, sense.origin


def test_shares_add_up(words):
    for senses in words.values():
        assert all(sense.share > 0 for sense in senses), senses[0].origin
        assert sum(sense.share for sense in senses) == pytest.approx(1, abs=0.031), senses[0].origin


def test_a_sense_has_no_sentences_or_four_distinct_ones(words):
    with_sentences = [sense for senses in words.values() for sense in senses if sense.examples]
    assert len(with_sentences) > 5000
    assert [s.origin for s in with_sentences if len({(r.text, r.start) for r in s.examples}) < 4] == []


def test_twelve_thousand_ambiguous_words_have_cues(words):
    cued = {sense.id for senses in words.values() for sense in senses if sense.cues}
    assert sum(len(senses) > 1 and all(s.id in cued for s in senses) for senses in words.values()) >= 12_000


def test_a_case_holds_for_the_cues_after_it(tmp_path):
    (path := tmp_path / "no.txt").write_text(
        "# 伸ばす\n1358870.4 100 広げる | 薄い を:バター 生地 に:肌\n", "utf-8"
    )
    [sense] = read_lexicon(path)
    assert (sense.paraphrase, sense.cues) == ("広げる", ("薄い", "を:バター", "を:生地", "に:肌"))


def test_a_word_is_in_the_file_of_its_first_kana(words):
    assert [file_stem(word) for word in ("手", "ドライバー", "学校")] == ["te", "to", "ka"]
    assert [
        word for word, senses in words.items() if not senses[0].origin.startswith(f"{file_stem(word)}.")
    ] == []


def test_labels_name_real_senses_and_hold_no_sentence(words, ids):
    senses = set()
    for path in (ASSETS / "labels").glob("*.tsv"):
        for row in label_rows(path):
            assert words[row["word"]][0].origin.startswith(f"{path.stem}.")
            assert int(row["sentence"], 16) >= 0
            assert 0 <= int(row["start"]) < int(row["end"])
            senses.update(row["senses"].split(","))
    assert len(senses) > 3000
    assert set(map(sense_id, senses)) - ids <= {"literal"}


def test_a_bad_line_is_named(tmp_path):
    (path := tmp_path / "words.txt").write_text("# 手\n1327190.1 100 体の一部\n  手を洗う。\n", "utf-8")
    with pytest.raises(InputError, match=r"words\.txt:3"):
        list(read_lexicon(path))


def test_cross_validation_finds_a_sentence_under_the_wrong_sense(words, tmp_path):
    first, second = words["ドライバー"][:2]
    misplaced = next(record for record in second.examples if "ねじ" in record.text or "ネジ" in record.text)
    others = [record for record in second.examples if record != misplaced]
    lines = ["# ドライバー"]
    for sense, examples in ((first, [*first.examples, misplaced]), (second, others)):
        lines.append(f"{sense.id.removeprefix('jmdict:')} 50 {sense.paraphrase}")
        lines += [f"  {r.text[: r.start]}[{r.text[r.start : r.end]}]{r.text[r.end :]}" for r in examples]
    (path := tmp_path / "words.txt").write_text("\n".join(lines), "utf-8")
    assert [trial.example.text for _, trial in doubtful_sentences(path)] == [misplaced.text]
