import gzip
from itertools import product

import numpy as np
import pytest
from pytest import approx

from spacy_wsd.cooccurrence.table import CooccurrenceTable as Table
from spacy_wsd.cooccurrence.vectors import join_vectors, word_classes
from spacy_wsd.cooccurrence.word2vec import read_vectors, write_vectors
from spacy_wsd.errors import InputError
from spacy_wsd.learners.measures import pairwise

ANIMALS, MACHINES = ["いぬ", "ねこ", "とり"], ["パソコン", "スマホ", "タブレット"]
TOPICS = [*product(ANIMALS, ["かう", "なく", "えさ"]), *product(MACHINES, ["アプリ", "ネット"])] * 3


def test_the_cosine_of_1_2_and_2_1():
    assert pairwise([[1, 2]], [[2, 1]])[0, 0] == approx(0.8)
    pairs = [["犬", "餌"], *[["犬", "散歩"], ["猫", "餌"]] * 2, ["猫", "散歩"]]
    space = Table.from_tokens(pairs).space(weighting="count")
    assert space.vector("犬") == {"散歩": 2, "餌": 1}
    assert space.similarity("犬", "猫") == approx(0.8)
    assert space.nearest("犬") == [("猫", approx(0.8))]
    assert space.shared_contexts("犬", "猫") == [("散歩", 2, 1, approx(0.4)), ("餌", 1, 2, approx(0.4))]


def test_sets_of_frequent_co_occurring_words():
    shared = ["インターネット", "起動", "操作"]
    frequent = [
        *product(["パソコン"], [*shared, "ファイル", "速い"]),
        *product(["スマホ"], [*shared, "アプリ"]),
    ]
    table = Table.from_tokens([*frequent, *frequent, ["スマホ", "ファイル"]])
    space = table.space(weighting="count", threshold=2)
    scores = [space.similarity("パソコン", "スマホ", measure=name) for name in ("jaccard", "simpson", "dice")]
    assert scores == approx([3 / 6, 3 / 4, 6 / 9])
    assert table.space(weighting="count").similarity("パソコン", "スマホ", measure="jaccard") == approx(4 / 6)


def test_a_word_without_company_resembles_nothing():
    space = Table.from_tokens([*TOPICS, ["孤独"]]).space()
    assert (space.vector("孤独"), space.nearest("孤独"), space.shared_contexts("孤独", "いぬ")) == (
        {},
        [],
        [],
    )


def test_vectors_keep_topics_apart_and_repeat():
    table = Table.from_tokens([*TOPICS, ["まれ", "いぬ"], *[["ひとり"]] * 5])
    vectors = table.vectors(dimensions=4)
    assert vectors.matrix.shape == (11, 4)  # neither the rare word nor the lonely one
    assert {word for word, _ in vectors.nearest("スマホ", top=2)} == {"パソコン", "タブレット"}
    assert vectors.similarity("いぬ", "スマホ") == approx(0, abs=1e-4)
    assert np.array_equal(vectors.matrix, Table.merge([table]).vectors(dimensions=4).matrix)
    codes = word_classes(vectors.words, vectors.matrix, classes=4)
    assert {word for word in codes if codes[word] == codes["いぬ"]} == set(ANIMALS)


def test_shared_kanji_draw_words_together():
    table = Table.from_tokens([*TOPICS, *[["子犬", "えさ"], ["番犬", "アプリ"]] * 5])
    apart, drawn = (table.vectors(dimensions=4, kanji_weight=weight) for weight in (0, 0.5))
    assert apart.similarity("子犬", "番犬") == approx(0, abs=1e-4)
    assert drawn.similarity("子犬", "番犬") == approx(0.257, abs=0.001)


def test_joined_vectors_average_the_two_cosines():
    vectors = Table.from_tokens(TOPICS).vectors(dimensions=4)
    joined = join_vectors(vectors, np.full((11, 2), 7, dtype=np.float32))
    assert joined.similarity("いぬ", "スマホ") == approx(0.5, abs=1e-4)


def test_too_little_text_for_vectors():
    with pytest.raises(InputError, match="lower the minimum count"):
        Table.from_tokens([ANIMALS]).vectors()
    with pytest.raises(InputError, match="11 words cannot fill 50 dimensions"):
        Table.from_tokens(TOPICS).vectors(dimensions=50)


def test_word2vec_text_format(tmp_path):
    path, matrix = tmp_path / "words.vec.gz", np.array([[1, -0.25], [0, 1e-7]], dtype=np.float32)
    write_vectors(path, ["犬", "New York"], matrix)
    assert gzip.decompress(path.read_bytes()).decode() == "2 2\n犬 1 -0.25\nNew_York 0 1e-07\n"
    words, read = read_vectors(path)
    assert words == ["犬", "New_York"] and np.array_equal(read, matrix)
    path.write_text("3 1\r\n\u3000 1 \r\n犬 2 \r\n犬 3 \r\n", encoding="utf-8-sig")
    words, read = read_vectors(path)
    assert (words, read.tolist()) == (["\u3000", "犬"], [[1], [2]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", ":1: expected the word2vec"),
        ("a 1 2\n", ":1: expected the word2vec"),
        ("2 2\na 1 2\n", "promises 2 words, but 1 follow"),
        ("1 2\na 1\n", ":2: expected a word and 2 finite"),
        ("1 2\na 1 x\n", ":2: expected a word and 2 finite"),
        ("1 2\na 1 nan\n", ":2: expected a word and 2 finite"),
    ],
)
def test_bad_vector_files(tmp_path, content, message):
    (tmp_path / "v.txt").write_text(content)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / "v.txt")
