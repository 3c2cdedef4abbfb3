"""The filter that spares most sentences their parse must lose no mention."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from spacy_wsd.finding.terms import TermFinder, forms_of_name
from spacy_wsd.model.folder import load_model
from spacy_wsd.parsing.ginza import parse, parsed
from spacy_wsd.records import Record
from spacy_wsd.tagging.records import tag_records
from spacy_wsd.tagging.tagger import Tagger

NAMES = "手 市場 話す 掛ける 子供 手を焼く 気に入る 頭が固い ライン 人工知能 株式会社 学校 AI 為る".split()  # noqa: SIM905
WORDS = (
    "気 頭 人工 知能 金融 オン 相 こども 子ども いちば ｶﾞｯｺｳ ＡＩ ai ㍿ 話せる 話し かけ 焼い やい 入っ 固く "
    "し を が に は も の た て さんざん とても ない 。 、 「 ー 1"
)
PIECES = [*NAMES, *WORDS.split(), " ", "  ", "\u3000", "\n", "\t", "\ud800", "\U000e0100"]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)


def tokens_of(text):
    [(tokens, _)] = parsed([text], str)
    return tokens


def found_in(finder, text):
    return {name for _, names in finder.find(tokens_of(text)) for name in names}


@pytest.fixture(scope="module")
def finder():
    return TermFinder({name: dict.fromkeys(forms_of_name(name), 1) for name in NAMES})


@given(text=TEXTS)
@example(text="人工 知能を学ぶ。")
@example(text="この服が気にとても入った。")
@example(text="息子には手もさんざん焼いた。")
@settings(max_examples=150, derandomize=True, deadline=None)
def test_no_mention_is_lost(finder, text):
    assert found_in(finder, text) <= finder.possible_terms(text)


@given(text=TEXTS, data=st.data())
@settings(max_examples=100, derandomize=True, deadline=None)
def test_any_run_of_tokens_as_a_term_is_kept(text, data):
    tokens = tokens_of(text)
    first = data.draw(st.integers(0, len(tokens) - 1))
    last = data.draw(st.integers(first, len(tokens) - 1))
    form = "".join(data.draw(st.sampled_from([tokens.words, tokens.norms]))[first : last + 1])
    finder = TermFinder({"term": {form: 1}})
    assert found_in(finder, text) <= finder.possible_terms(text)


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("相手はオンラインにいた。", set()),
        ("金融市場が荒れた。", {"市場"}),
        ("英語が話せるこども。", {"話す", "子供"}),
    ],
)
def test_it_passes_little_else(finder, text, terms):
    assert finder.possible_terms(text) == terms


def test_a_long_line_is_parsed_only_where_a_term_is(starter_model, monkeypatch):
    seen = []
    monkeypatch.setattr(
        "spacy_wsd.tagging.passages.parse", lambda texts, nlp: seen.extend(texts) or parse(texts)
    )
    text = "今日は晴れている。" * 100 + "朝の市場で魚を買う。" + "あ" * 20_000 + "。首を痛めた"
    [(_, answers)] = tag_records([Tagger(load_model(starter_model))], [Record(text)])
    assert [text[answer.start : answer.end] for answer in answers] == ["市場", "首"]
    assert sum(map(len, seen)) < 3000
