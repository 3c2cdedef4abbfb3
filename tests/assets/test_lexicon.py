import csv
from collections import defaultdict
from pathlib import Path

import pytest
from spacy_wsd.formats.lexicon import read_lexicon, sense_id

from spacy_wsd import InputError
from spacy_wsd.building.bundle import doubtful_sentences, listed_terms
from spacy_wsd.inventory.jmdict import JMdict
from spacy_wsd.model.folder import BUNDLED, load_model

ASSETS = Path(__file__).parents[2] / "assets"


@pytest.fixture(scope="module")
def words():
    words = defaultdict(list)
    for sense in read_lexicon(ASSETS / "lexicon"):
        words[sense.word].append(sense)
    return words


def test_every_sense_is_in_jmdict_and_listed_once(words):
    for senses in words.values():
        assert len({sense.id for sense in senses}) == len(senses), senses[0].origin
        for sense in senses:
            assert sense.id == "literal" or JMdict().entry_of(sense.id), sense.origin


def test_shares_add_up(words):
    for senses in words.values():
        assert all(sense.share > 0 for sense in senses), senses[0].origin
        assert sum(sense.share for sense in senses) == pytest.approx(1, abs=0.031), senses[0].origin


def test_a_word_with_sentences_has_four_distinct_ones_for_each_sense(words):
    with_sentences = [senses for senses in words.values() if any(sense.examples for sense in senses)]
    assert len(with_sentences) > 1500
    for senses in with_sentences:
        places = [(record.text, record.start) for sense in senses for record in sense.examples]
        assert len(set(places)) == len(places), senses[0].origin
        assert [sense.origin for sense in senses if len(sense.examples) < 4] == []


def test_labels_name_real_senses_and_hold_no_sentence(words):
    senses = set()
    for path in (ASSETS / "labels").glob("*.tsv"):
        for row in csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"):
            assert row["word"] in words
            assert int(row["sentence"], 16) >= 0
            assert 0 <= int(row["start"]) < int(row["end"])
            senses.update(row["senses"].split(","))
    assert len(senses) > 3000
    assert [sense for sense in senses if not JMdict().entry_of(sense_id(sense))] == []


def test_the_bundled_model_is_small_and_stores_only_the_lexicons_sentences(words):
    assert sum(path.stat().st_size for path in BUNDLED["dictionary"].iterdir()) < 25_000_000
    own = {record.text for senses in words.values() for sense in senses for record in sense.examples}
    stored = {
        example.text for graph in load_model("dictionary").graphs.values() for example in graph.examples
    }
    assert stored
    assert stored <= own


def test_a_bad_line_is_named(tmp_path):
    (path := tmp_path / "words.txt").write_text("# 手\n1327190.1 100 体の一部\n  手を洗う。\n", "utf-8")
    with pytest.raises(InputError, match=r"words\.txt:3"):
        list(read_lexicon(path))


def test_shares_follow_the_labels_as_they_grow(words):
    first, second = words["ドライバー"][:2]
    term = listed_terms([first, second], second.examples * 50)["ドライバー"]
    assert term.senses[1].share > 0.95
    assert term.senses[1].paraphrase == second.paraphrase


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
