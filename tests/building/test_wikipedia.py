from spacy_wsd.building.wikipedia import NamedEntity, annotated_sentences

ARTICLE = """\
# S-ID:wiki1-00-01 KNP:5.0
* 1D
+ 1D <NE:ORGANIZATION:日本大学>
日本 にっぽん/にほん 日本 名詞 6 地名 4 * 0 * 0 NIL <NE:ORGANIZATION:head>
大学 だいがく 大学 名詞 6 普通名詞 1 * 0 * 0 NIL <NE:ORGANIZATION:tail>
+ + + 特殊 1 記号 5 * 0 * 0 NIL
* -1D
来た きた 来る 動詞 2 * 0 カ変動詞来 15 タ形 10 NIL
EOS
"""


def test_words_and_names_are_read_with_their_offsets():
    [sentence] = annotated_sentences({"knp/wiki/wiki1.knp": ARTICLE.encode()})
    assert (sentence.article, sentence.text) == ("wiki1", "日本大学+来た")
    assert sentence.words[0].readings == ("にっぽん", "にほん")
    assert sentence.words[-1] == (5, 7, ("きた",), "来る", "動詞", "")
    assert sentence.entities == [NamedEntity(0, 4, "ORGANIZATION")]


def test_each_article_is_in_one_split():
    files = {f"knp/wiki/wiki{n}.knp": ARTICLE.encode() for n in range(50)}
    splits = [
        [s.article for s in annotated_sentences(files, split)] for split in ("train", "tuning", "report")
    ]
    assert all(splits)
    assert sorted(article for split in splits for article in split) == sorted(f"wiki{n}" for n in range(50))
