"""Models that released versions wrote. Never regenerate them: add a migration instead."""

from pathlib import Path

import pytest

import spacy_wsd

FORMAT_1 = Path(__file__).with_name("stored") / "format-1" / "own-terms"
ANSWERS = {
    "マウスの電池を替えた。": ("device", 0.905),
    "マウスが檻から逃げた。": ("animal", 0.976),
    "反抗期の息子に手を焼いている。": ("idiomatic", 0.994),
}


@pytest.mark.parametrize("text", ANSWERS)
def test_format_1_gives_the_answers_that_it_gave(text, mentions):
    [mention] = mentions(FORMAT_1, text)
    sense, score = ANSWERS[text]
    assert (mention.id, mention.score) == (sense, pytest.approx(score, abs=0.005))
    assert mention.gloss


def test_format_1_keeps_its_examples_and_can_be_rebuilt(tmp_path, mentions):
    rebuilt = spacy_wsd.rebuild(FORMAT_1, output=tmp_path)
    senses = [example.sense for graph in rebuilt.graphs.values() for example in graph.examples]
    assert len(senses) - senses.count(None) == 40
    assert senses.count(None) >= 8
    assert [mentions(tmp_path, text)[0].id for text in ANSWERS] == [sense for sense, _ in ANSWERS.values()]
