"""Senses survive what people do to a Doc."""

import json
import pickle

import pytest
from spacy.tokens import Doc, DocBin

from spacy_wsd.pipeline.extensions import read_answers, register_extensions

TEXT = "ねじを締めた。この問題には手をさんざん焼いた。金融市場が荒れた。"
COPIES = {
    "bytes": lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
    "docbin": lambda doc: next(
        DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(doc.vocab)
    ),
    "json": lambda doc: Doc(doc.vocab).from_json(json.loads(json.dumps(doc.to_json(underscore=["wsd"])))),
    "copy": lambda doc: doc.copy(),
    "user data": lambda doc: Doc(doc.vocab, user_data=pickle.loads(pickle.dumps(doc.user_data))).from_bytes(
        doc.to_bytes(exclude=["user_data"])
    ),
    "sentences": lambda doc: joined([sentence.as_doc(copy_user_data=True) for sentence in doc.sents]),
}

pytestmark = pytest.mark.filterwarnings(r"ignore:\[W10[12]\]")  # from_docs drops GiNZA's own data


def joined(docs):
    return Doc.from_docs(docs, ensure_whitespace=False)


def said(doc):
    return [(mention.text, mention.id) for mention in doc._.senses]


def by_token(doc):
    return [(token.text, token._.sense and token._.sense.id, token._.sense_scores) for token in doc]


@pytest.mark.parametrize("how", COPIES)
@pytest.mark.parametrize("text", [TEXT, "。"])
def test_copies_have_the_same_senses(nlp, how, text):
    doc = nlp(text)
    copy = COPIES[how](doc)
    assert read_answers(copy) == read_answers(doc)
    assert by_token(copy) == by_token(doc)
    assert bool(copy._.senses) == (text == TEXT)


def test_a_slice_has_the_mentions_that_lie_wholly_in_it(nlp):
    doc = nlp(TEXT)
    for start in range(0, len(doc), 2):
        part = doc[start : start + 6]
        inside = [m for m in doc._.senses if part.start_char <= m.start and m.end <= part.end_char]
        copy = part.as_doc(copy_user_data=True)
        assert said(copy) == [(mention.text, mention.id) for mention in inside]
        assert {token._.sense.id for token in copy if token._.sense} == {mention.id for mention in inside}


def test_joined_docs_have_the_mentions_of_their_parts(nlp):
    docs = [nlp("犬が走る。"), nlp(TEXT)]
    assert said(Doc.from_docs(docs)) == said(docs[0]) + said(docs[1])


def test_a_slice_brings_no_senses_of_the_text_that_was_cut_away(nlp):
    first = next(nlp(TEXT).sents).as_doc(copy_user_data=True)
    doc = joined([first, nlp("犬と猫と鳥と馬と牛と羊と豚と猿と熊と鹿と虎と象。", disable=["wsd"])])
    assert said(doc) == said(first)
    assert not any(token._.sense for token in doc[len(first) :])


def test_merging_tokens_loses_no_mention(nlp):
    doc = nlp("赤い自動車を洗ってから手を拭いた。")
    before = read_answers(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:3])
    assert read_answers(doc) == before
    assert (doc[0].text, doc[0]._.sense.text) == ("赤い自動車を", "自動車")
    assert [mention.span.text for mention in doc._.senses][:3] == ["赤い自動車を", "赤い自動車を", "洗っ"]


def test_each_part_of_a_split_token_has_the_mention(nlp):
    doc = nlp("自動車を洗った。")
    before = read_answers(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[0], ["自動", "車"], heads=[(doc[0], 1), doc[2]])
    assert read_answers(doc) == before
    assert [token._.sense and token._.sense.span.text for token in doc[:4]] == [
        "自動車",
        "自動車",
        None,
        "洗っ",
    ]


def test_it_can_run_after_a_merge(nlp):
    doc = nlp("山田太郎が手を洗った。", disable=["wsd"])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    assert [text for text, _ in said(nlp.get_pipe("wsd")(doc))] == ["手", "洗っ"]


def test_reading_writes_nothing(nlp):
    doc = nlp.make_doc(TEXT)
    keys = set(doc.user_data)
    register_extensions()  # a second time
    assert (doc._.senses, doc[0]._.sense, doc[0]._.sense_scores) == ([], None, [])
    assert set(doc.user_data) == keys
