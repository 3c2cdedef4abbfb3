"""The Python rows of speed.py, which runs this file once for each.

A function prepares what a long-running program would already have, and returns the call to time.
"""

import json
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any

from speed_data import SENTENCE, STARTER, Data, read_lines

import spacy_wsd

Call = Callable[[], Any]
_START_SENTENCES = 2000


@cache
def _pipeline(*, stock: bool = False, exclude: tuple[str, ...] = ("ner",)) -> Any:
    import spacy

    nlp = spacy.load("ja_ginza", exclude=exclude) if stock else spacy_wsd.load()
    nlp(SENTENCE)
    return nlp


def _piped(nlp: Any, items: Iterable[Any]) -> Call:
    return lambda: deque(nlp.pipe(items, batch_size=64), maxlen=0)


def _warm(function: Callable[..., Any], *arguments: Any, **options: Any) -> Call:
    """With the shared parser loaded."""
    list(spacy_wsd.tag_stream([{"text": SENTENCE}]))
    return partial(function, *arguments, **options)


def stock(data: Data, size: int) -> Call:
    return _piped(_pipeline(stock=True), data.lines(size))


def batch(data: Data, size: int) -> Call:
    return _piped(_pipeline(), data.lines(size))


def sentence(data: Data, size: int, *, stock: bool = False) -> Call:
    nlp, lines = _pipeline(stock=stock), data.lines(size)
    return lambda: [nlp(line) for line in lines]


def document(data: Data, size: int) -> Call:
    return partial(_pipeline(), "".join(data.lines(size)))


def stock_with_ner(data: Data, size: int) -> Call:
    return _piped(_pipeline(stock=True, exclude=()), data.lines(size))


def component(data: Data, size: int) -> Call:
    """Only what it adds. The fast pipeline gives it the same Docs as the stock one, sooner."""
    nlp = _pipeline()
    return _piped(nlp.get_pipe("wsd"), list(nlp.pipe(data.lines(size), disable=["wsd"])))


def stock_examples(data: Data, size: int) -> Call:
    return _piped(_pipeline(stock=True), read_lines(data.labelled_text(size)))


def train(data: Data, size: int, *, method: str) -> Call:
    unlabelled = STARTER / "unlabelled.txt"
    return _warm(spacy_wsd.train, data.labelled(size), data.output(), unlabelled=unlabelled, method=method)


def add(data: Data, size: int) -> Call:
    return _warm(spacy_wsd.add, data.model(size), data.labelled(1, "test"), output=data.output())


def evaluate(data: Data, size: int) -> Call:
    return _warm(spacy_wsd.evaluate, data.labelled(size, "test"), data.model())


def explain(data: Data, size: int) -> Call:
    return _warm(spacy_wsd.explain, SENTENCE, "市場", model=data.model(size))


def tag_sentence(data: Data, size: int) -> Call:
    return _warm(spacy_wsd.tag, [{"text": SENTENCE}], data.output(".jsonl"), model=data.model(size))


def start(data: Data, size: int) -> Call:
    """For ``size`` terms: the commonest words of the text."""
    text = data.text(_START_SENTENCES)
    terms = spacy_wsd.Cooccurrence.from_files(text).words[:size]
    return _warm(spacy_wsd.start, text, data.output(".xlsx"), terms=terms)


def start_text(data: Data, size: int) -> Call:
    return batch(data, _START_SENTENCES)


def suggest(data: Data, size: int) -> Call:
    return _warm(spacy_wsd.suggest, data.model(), data.output(".xlsx"), unlabelled=data.mentioning(size))


def report(data: Data, size: int) -> Call:
    return _warm(spacy_wsd.report, data.mentioning(size), data.output(".html"), model=data.model())


def tag_terms(data: Data, size: int) -> Call:
    return _warm(spacy_wsd.tag, data.mentioning(size), data.output(".jsonl"), model=data.model())


def count(data: Data, size: int) -> Call:
    return partial(spacy_wsd.Cooccurrence.from_files, data.text(size), pos=["all"], form="surface")


def nltk(data: Data, size: int) -> Call:
    from speed_nltk import count_pairs

    return partial(count_pairs, data.text(size))


def nearest(data: Data, size: int) -> Call:
    counts = spacy_wsd.Cooccurrence.load(data.counts(size))
    return partial(counts.space().nearest, counts.words[0])


def scikit_learn(data: Data, size: int) -> Call:
    from sklearn.metrics.pairwise import cosine_similarity

    matrix = spacy_wsd.Cooccurrence.load(data.counts(size)).space().matrix
    return lambda: cosine_similarity(matrix[[0]], matrix).argsort()


def main() -> None:
    source, folder, name, options, sizes = json.loads(sys.argv[1])
    for size in sizes:
        call = globals()[name](Data(Path(source), Path(folder)), size, **options)
        wall, cpu = time.perf_counter(), time.process_time()
        call()
        print(json.dumps([time.perf_counter() - wall, time.process_time() - cpu]))


if __name__ == "__main__":
    main()
