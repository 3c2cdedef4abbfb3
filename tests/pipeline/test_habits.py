"""Senses through spaCy's own tools."""

import pytest
from spacy.matcher import Matcher
from spacy.tokens import DocBin

import spacy_wsd
from spacy_wsd.parsing.ginza import shared_ginza
from spacy_wsd.pipeline.component import WordSenses

TEXT = "マウスでアイコンをクリックした。実験用のマウスに餌を与えて飼育する。"


@pytest.fixture
def doc(starter_model):
    return WordSenses(pretrained=str(starter_model), spans_key="wsd")(shared_ginza()(TEXT))


@pytest.mark.parametrize("wanted", ["animal", {"IN": ["animal", "absent"]}, {"REGEX": "^ani"}])
def test_a_matcher_finds_a_sense(doc, wanted):
    matcher = Matcher(doc.vocab)
    matcher.add("ANIMAL", [[{"_": {"sense_id": wanted}}]])
    assert [span.start_char for span in matcher(doc, as_spans=True)] == [20]
    assert {token._.sense_id for token in doc} == {"", "animal", "device"}


def test_a_span_has_the_mentions_inside_it(doc):
    assert [[mention.id for mention in sentence._.senses] for sentence in doc.sents] == [
        ["device"],
        ["animal"],
    ]
    assert doc[1:4]._.senses == doc[0:0]._.senses == []


def test_the_span_group_is_optional_and_survives_a_plain_docbin(doc, nlp):
    [again] = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab)
    assert [(span.start_char, span.label_, span.id_) for span in again.spans["wsd"]] == [
        (0, "device", "マウス"),
        (20, "animal", "マウス"),
    ]
    assert not nlp(TEXT).spans


def test_a_withheld_answer_gives_its_reason(starter_model, mentions):
    [unsure] = mentions(starter_model, "マウスでアイコンをクリックした。", threshold=1)
    assert (unsure.id, unsure.withheld, unsure.span[0]._.sense_id) == (None, "the score is under 1", "")
    source = [{"text": "憲法改正の是非をめぐる与野党のマウス。"}, {"text": "雨だ。", "start": 0, "end": 1}]
    answers = [own[0] for _, own in spacy_wsd.tag_stream(source, model=starter_model, threshold=0.01)]
    assert [answer.withheld for answer in answers] == [
        "the context is unlike every labelled example",
        "the model does not know the word",
    ]
    assert mentions(starter_model, TEXT)[0].withheld is None
