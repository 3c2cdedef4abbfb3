import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
import spacy
from pytest import approx
from spacy.tokens import Doc

from spacy_wsd.cooccurrence import corpus as cooccurrence
from spacy_wsd.cooccurrence.corpus import Cooccurrence
from spacy_wsd.errors import InputError, SetupError
from spacy_wsd.parsing.ginza import shared_ginza
from spacy_wsd.pipeline.vectors import save_spacy_vectors, with_ginza

TEXTS = [
    "白い犬が広い公園を走った。猫は家で寝た。",
    "",
    "子どもが犬と散歩した。",
    "こどもは東京で猫を見た。",
]


def cells(counts):
    return counts.words, counts.counts.n_units, counts.matrix().toarray().tolist()


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        ("document", [1, 1, 1, 1]),
        ("sentence", [1, 1, 1, 0]),
        ("window", [1, 1, 0, 0]),
        ("dependency", [1, 0, 1, 0]),
    ],
)
def test_four_contexts_from_texts_docs_and_files(tmp_path, context, expected):
    counts = Cooccurrence.from_texts(TEXTS, context=context)
    assert [counts.count("犬", other) for other in ("白い", "公園", "走る", "猫")] == expected
    assert cells(Cooccurrence.from_docs(shared_ginza().pipe(TEXTS), context=context)) == cells(counts)
    (tmp_path / "a.txt").write_text("\r\n".join(TEXTS[:2]), encoding="cp932")
    (tmp_path / "b.csv").write_text("\n".join(["文", *TEXTS[2:]]), encoding="utf-8-sig")
    assert cells(Cooccurrence.from_files(tmp_path, context=context)) == cells(counts)


def test_docs_without_sentence_boundaries_are_split_at_full_stops():
    counts = Cooccurrence.from_docs(map(shared_ginza().make_doc, TEXTS), context="sentence")
    assert cells(counts) == cells(Cooccurrence.from_texts(TEXTS, context="sentence"))
    with pytest.raises(SetupError, match="no tags"):
        Cooccurrence.from_docs([Doc(shared_ginza().vocab, words=["犬"])])


def test_forms_and_filters():
    def words(**options):
        return set(Cooccurrence.from_texts(TEXTS, **options).words)

    assert words(pos="verb") == {"走る", "寝る", "する", "見る"}
    assert words(pos="動詞", form="surface", stop_words=["する"]) == {"走っ", "寝", "見"}
    assert words(pos=["名詞-固有名詞", "adjective"]) == {"東京", "白い", "広い"}
    assert words(form="norm", min_count=2) == {"犬", "猫", "子供"}
    assert {"が", "。"} < words(pos="all")
    with pytest.raises(InputError, match="Unknown part of speech 'nuon'"):
        words(pos="nuon")


def test_white_space_and_variation_selectors_take_no_position():
    counts = Cooccurrence.from_texts("葛\U000e0100 \t\u00a0犬", window=1, pos="all")
    assert (set(counts.words), counts.count("葛", "犬")) == ({"葛", "犬"}, 1)


def test_a_text_past_sudachis_limit():
    assert Cooccurrence.from_texts("犬と猫、" * 5000, window=2).count("犬", "猫") == 9999


def test_whole_files_and_unreadable_lines(tmp_path, caplog):
    path = tmp_path / "a.jsonl"
    path.write_text('{"text": "犬"}\n{"text\n{"text": "猫"}\n', encoding="utf-8")
    assert Cooccurrence.from_files(path, context="document").count("犬", "猫") == 0
    assert f"left out: 1. The first is {path}:2" in caplog.text
    assert Cooccurrence.from_files(path, context="document", whole_files=True).count("犬", "猫") == 1
    with pytest.raises(InputError, match="No word was counted"):
        Cooccurrence.from_files(path, pos="verb")


def test_batches_in_another_process_give_the_same_counts(monkeypatch):
    whole = Cooccurrence.from_texts(TEXTS)
    monkeypatch.setattr(cooccurrence, "BATCH_CHARACTERS", 1)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert cells(Cooccurrence.from_texts(TEXTS, mapper=pool.map)) == cells(whole)


def test_counting_without_a_parse_does_not_import_spacy():
    code = f"import sys, {cooccurrence.__name__} as c; c.Cooccurrence.from_texts('a')"
    code += "; sys.exit('spacy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_an_inflected_word_suggests_its_lemma():
    with pytest.raises(InputError, match="Near spellings: 走る"):
        Cooccurrence.from_texts(TEXTS).collocates("走った")


def test_what_the_network_shows(tmp_path):
    def drawn(**options):
        return {word for pair in counts.draw(tmp_path / "n.svg", **options) for word in pair[:2]}

    counts = Cooccurrence.from_texts(TEXTS, context="sentence")
    assert drawn(around="散歩") == {"散歩", "犬", "子ども"}
    assert drawn(around="散歩", light_words=True, exclude=["犬"]) == {"散歩", "する", "子ども"}
    assert drawn() == set(counts.words) - {"する"}


def test_vectors_for_spacy_and_with_ginza(tmp_path):
    vectors = Cooccurrence.from_texts([*TEXTS, "国家公務員が走った。"], min_count=1).vectors(dimensions=5)
    save_spacy_vectors(tmp_path / "vectors", vectors)
    doc = spacy.load(tmp_path / "vectors")("国家公務員と犬")
    assert doc[0].vector.tolist() == vectors.matrix[vectors.vocabulary.row("国家公務員")].tolist()
    assert doc[0].similarity(doc[2]) == approx(vectors.similarity("国家公務員", "犬"), abs=1e-6)
    joined = with_ginza(vectors)
    assert joined.matrix.shape == (len(vectors.words), 305)
    # GiNZA knows both by their normalised form, 子供.
    assert joined.similarity("こども", "子ども") == approx(
        (vectors.similarity("こども", "子ども") + 1) / 2, abs=1e-5
    )
