"""Text of any length and any shape."""

import ginza
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sudachipy.errors import SudachiError

import spacy_wsd
from spacy_wsd.parsing import piecewise
from spacy_wsd.parsing.bunsetsu import BunsetsuRecogniser
from spacy_wsd.parsing.chunks import PASSAGE_CHARS, batches, passage_around, passages, split_text
from spacy_wsd.parsing.ginza import shared_ginza

quick = settings(max_examples=100, derandomize=True, deadline=None)
texts = st.lists(
    st.sampled_from(["あ", "手を洗う", "。", "、", "\n", " ", "！」", "い" * 90]), max_size=40
).map("".join)


@quick
@given(texts, st.integers(1, 50))
def test_pieces_join_to_the_text(text, limit):
    pieces = list(split_text(text, limit))
    assert "".join(pieces) == text
    assert all(0 < len(piece) <= limit for piece in pieces)
    assert all(text.startswith(passage, offset) for offset, passage in passages(text))


def test_text_is_cut_at_a_sentence_end_rather_than_a_comma():
    assert list(split_text("「雨だ。」空は、暗く、風も強いようだ", 10)) == [
        "「雨だ。」",
        "空は、暗く、",
        "風も強いようだ",
    ]


@quick
@given(texts, texts)
def test_the_passage_around_a_span_holds_it(before, after):
    text, start = f"{before}市場{after}", len(before)
    offset, passage = passage_around(text, start, start + 2)
    assert text.startswith(passage, offset)
    assert offset <= start <= offset + len(passage) - 2
    assert len(passage) <= PASSAGE_CHARS + 2


def test_batches_are_bounded_even_for_empty_texts():
    items = [""] * 500 + ["あ" * 300] * 5
    found = list(batches(items, len, 200))
    assert [item for batch in found for item in batch] == items
    assert max(map(len, found)) <= 20


@pytest.mark.parametrize(
    "text",
    ["㍿" * 6000, "\ufdfa" * 2500, " " * 60_000, "a" * 60_000, "犬 が\r\n" * 6000],
    ids=["longer when normalised", "longest when normalised", "spaces", "one word", "lines"],
)
def test_text_beyond_sudachis_limits_is_tokenized_whole(stock, nlp, text):
    with pytest.raises(SudachiError):
        stock.make_doc(text)
    doc = nlp.make_doc(text + "手を洗う")
    assert doc.text == text + "手を洗う"
    assert (doc[-3].text, doc[-3].idx, doc[-1].lemma_) == ("手", len(text), "洗う")
    assert len(doc.user_data["sub_tokens"]) == len(doc)


def test_spacys_own_limit_on_length_is_lifted(nlp):
    assert len(nlp("a" * 1_000_001).text) == 1_000_001


def test_a_lone_surrogate_keeps_the_offsets(nlp):
    doc = nlp("\ud83dねじを締めた。")
    assert [(mention.text, mention.start) for mention in doc._.senses] == [("ねじ", 1), ("締め", 4)]


def test_a_list_without_a_full_stop_is_given_to_the_recogniser_in_short_pieces(monkeypatch):
    """Whole, it would take hours."""
    recognise, commas = BunsetsuRecogniser.annotate_whole, []

    def counted(self, docs):
        commas.extend(doc.text.count("、") for doc in docs)
        assert max(commas) < 70
        return recognise(self, docs)

    monkeypatch.setattr(BunsetsuRecogniser, "annotate_whole", counted)
    doc = shared_ginza()("犬、" * 400)
    assert sum(commas) == 400
    assert [span.text for span in ginza.bunsetu_spans(doc)] == ["犬、"] * 400
    assert not any(token.dep_.endswith("_bunsetu") for token in doc)


def test_the_parser_gets_batches_of_a_bounded_number_of_tokens():
    class Parser:
        def predict(self, docs):
            sizes.append(sum(map(len, docs)))

        def set_annotations(self, docs, states):
            pass

    sizes = []
    docs = [shared_ginza().make_doc("犬が走る。" * 500)] * 30
    assert list(piecewise.Piecewise(Parser(), [], piecewise.text_cuts).pipe(docs, batch_size=128)) == docs
    assert max(sizes) <= 4000


def test_a_long_text_has_the_senses_of_its_sentences(nlp, short_pieces):
    line = "ドライバーでねじを締めた。\n"
    alone = [(each.start, each.end, each.id) for each in nlp(line)._.senses]
    short_pieces(60)
    found = [(each.start, each.end, each.id) for each in nlp(line * 30)._.senses]
    offsets = range(0, 30 * len(line), len(line))
    assert found == [(start + at, end + at, sense) for at in offsets for start, end, sense in alone]


@pytest.mark.parametrize("length", [5_000, 40_000])
def test_the_component_and_the_commands_agree_on_a_long_line(nlp, starter, length):
    sentences = (starter / "unlabelled.txt").read_text("utf-8").splitlines()
    line = ("".join(sentences) + " ".join(sentences).replace("。", "")) * 5
    [(_, answers)] = spacy_wsd.tag_stream([{"text": line[:length]}])
    by_command = [(each.start, each.end, each.sense, each.score) for each in answers]
    by_component = [
        (each.start, each.end, each.id, pytest.approx(each.score, abs=1e-3))
        for each in nlp(line[:length])._.senses
    ]
    assert by_command == by_component
    assert by_command[-1][1] > length - 100
