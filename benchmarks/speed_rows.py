"""What speed.py times, and beside what."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from speed_data import PROGRAM, ROOT, SENTENCE, STARTER, Data

from spacy_wsd.learners import DEFAULT_METHOD, METHODS


@dataclass(eq=False)
class Call:
    """A function of speed_calls.py. Start-up is not timed."""

    label: str
    function: str
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(eq=False)
class Process:
    """A whole process, from its command for the data and a size."""

    label: str
    command: Callable[[Data, int], list[Any]]
    cores: int = 1


class Row(NamedTuple):
    name: str
    interface: str
    size: int | tuple[int, ...]
    """The usual number of sentences, examples or terms, or every size to time; 0 where it is fixed."""
    ours: Call | Process
    peer: Call | Process


def _script(label: str, *lines: str, text: Callable[[Data, int], Any] = lambda data, size: "") -> Process:
    return Process(label, lambda data, size: [sys.executable, "-c", "\n".join(lines), text(data, size)])


def _stock(text: Callable[[Data, int], Any]) -> Process:
    loop = "for doc in nlp.pipe(open(sys.argv[1], encoding='utf-8').read().splitlines(), batch_size=64): pass"
    load = "nlp = spacy.load('ja_ginza', exclude=['ner'])"
    return _script("stock GiNZA", "import spacy, sys", load, loop, text=text)


def _command(label: str, arguments: Callable[[Data, int], list[Any]], cores: int = 1) -> Process:
    return Process(label, lambda data, size: [*PROGRAM, *arguments(data, size)], cores)


def _tag(
    label: str, model: Callable[[Data], Any], *, text: Any = Data.text, jobs: int = 1, suffix: str = ".jsonl"
) -> Process:
    return _command(
        label, lambda d, n: ["tag", text(d, n), "-m", model(d), "-j", jobs, "-o", d.output(suffix)], jobs
    )


def _count(model: Callable[[Data], Any], text: Callable[[Data, int], Any]) -> Process:
    return _command("count", lambda d, n: ["count", text(d, n), "-m", model(d), "-o", d.output(".csv")])


def _project(step: str, data_set: str) -> Process:
    run = [sys.executable, "-m", "spacy", "project", "run", step]
    return Process(step, lambda d, n: [*run, d.project(), f"--vars.{data_set}", d.labelled(n, data_set)])


def _train(method: str) -> Process:
    options = ["--unlabelled", STARTER / "unlabelled.txt", "--method", method]
    return _command("train", lambda d, n: ["train", d.labelled(n), *options, "-o", d.output()])


NLTK = ROOT / "benchmarks" / "speed_nltk.py"
STOCK = _stock(Data.text)
DICTIONARY = _tag("one job", lambda data: "dictionary")
ENCODER = _tag("", lambda data: "dictionary-encoder")
FIVE_TERMS = _tag("", Data.five_terms)
STOCK_BATCH = Call("stock GiNZA", "stock")
STOCK_SENTENCE = Call("stock GiNZA", "sentence", {"stock": True})
TERMS = _tag("tag", Data.model, text=Data.mentioning)
TRAIN = {method: _train(method) for method in METHODS}
TRAIN_CALL = {method: Call("train", "train", {"method": method}) for method in METHODS}
EVALUATE = _command("evaluate", lambda d, n: ["evaluate", d.labelled(n, "test"), "-m", d.model()])


def _headline_rows() -> list[Row]:
    """The figures that the manual gives first, each at the size for which it is stated."""
    return [
        Row("headline/all-words", "command", (10_000,), DICTIONARY, STOCK),
        Row("headline/encoder", "command", (10_000,), ENCODER, STOCK),
        Row("headline/batch", "component", (1_600,), Call("", "batch"), STOCK_BATCH),
        Row("headline/sentence", "component", (300,), Call("", "sentence"), STOCK_SENTENCE),
        Row("headline/five-terms", "command", (100_000,), FIVE_TERMS, STOCK),
        Row("headline/million", "command", (1_000_000,), FIVE_TERMS, STOCK),
    ]


def _start_up_rows() -> list[Row]:
    load, first = "import spacy; nlp = spacy.load('ja_ginza')", f"nlp('{SENTENCE}')"
    stock = _script("stock GiNZA with NER", load, first)
    return [
        Row("start-up/help", "command", 0, _command("", lambda d, n: ["--help"]), _script("Python", "pass")),
        Row("start-up/add-pipe", "component", 0, _script("", load, "nlp.add_pipe('wsd')", first), stock),
        Row(
            "start-up/load",
            "component",
            0,
            _script("", "import spacy_wsd; nlp = spacy_wsd.load()", first),
            stock,
        ),
        Row("sentence", "command", 0, _command("", lambda d, n: ["tag", SENTENCE]), stock),
    ]


def _tagging_rows() -> list[Row]:
    return [
        Row("sentence", "component", 20, Call("", "sentence"), STOCK_SENTENCE),
        Row("document", "component", 80, Call("", "document"), STOCK_BATCH),
        Row("batch", "component", 80, Call("", "batch"), STOCK_BATCH),
        Row(
            "added-share",
            "component",
            200,
            Call("", "component"),
            Call("stock GiNZA with NER", "stock_with_ner"),
        ),
        Row("corpus/dictionary", "command", 800, DICTIONARY, STOCK),
        Row("corpus/encoder", "command", 800, ENCODER, STOCK),
        Row("corpus/two-jobs", "command", 800, _tag("", lambda data: "dictionary", jobs=2), DICTIONARY),
        Row("corpus/five-terms", "command", 8000, FIVE_TERMS, STOCK),
        Row("corpus/table", "command", 800, _tag("", lambda data: "dictionary", suffix=".csv"), DICTIONARY),
        Row("document", "command", 80, _tag("", lambda data: "dictionary", text=Data.document), STOCK),
    ]


def _training_rows() -> list[Row]:
    parse, parse_call = _stock(Data.labelled_text), Call("stock GiNZA", "stock_examples")
    add = _command("", lambda d, n: ["add", d.model(n), d.labelled(1, "test"), "-o", d.output()])
    return [
        *(Row(f"train/{method}", "Python", 100, TRAIN_CALL[method], parse_call) for method in METHODS),
        *(Row(f"train/{method}", "command", 100, TRAIN[method], parse) for method in METHODS),
        Row("add", "Python", 100, Call("", "add"), TRAIN_CALL[DEFAULT_METHOD]),
        Row("add", "command", 100, add, TRAIN[DEFAULT_METHOD]),
        Row("evaluate", "Python", 100, Call("", "evaluate"), parse_call),
        Row("evaluate", "command", 100, EVALUATE, parse),
        Row("evaluate", "project", 100, _project("evaluate", "test"), EVALUATE),
        Row(f"train/{DEFAULT_METHOD}", "project", 100, _project("train", "train"), TRAIN[DEFAULT_METHOD]),
        Row("train/pipeline", "project", 100, _project("train-pipeline", "train"), TRAIN[DEFAULT_METHOD]),
    ]


def _exploring_rows() -> list[Row]:
    explain = _command("", lambda d, n: ["explain", SENTENCE, "市場", "-m", d.model(n)])
    tag_sentence = _command("tag", lambda d, n: ["tag", SENTENCE, "-m", d.model(n)])
    suggest = _command(
        "", lambda d, n: ["suggest", d.model(), "--unlabelled", d.mentioning(n), "-o", d.output(".xlsx")]
    )
    report = _command("", lambda d, n: ["report", d.mentioning(n), "-m", d.model(), "-o", d.output(".html")])
    count = _command(
        "",
        lambda d, n: ["cooccur", "count", d.text(n), "--pos", "all", "--form", "surface", "-o", d.output()],
    )
    similar = _command("", lambda d, n: ["cooccur", "similar", d.counts(n), "する"])
    tag_terms, nltk = Call("tag", "tag_terms"), Call("Sudachi and NLTK", "nltk")
    return [
        Row("explain", "Python", 100, Call("", "explain"), Call("tag", "tag_sentence")),
        Row("explain", "command", 100, explain, tag_sentence),
        Row("count/terms", "command", 800, _count(Data.model, Data.mentioning), TERMS),
        Row("count/dictionary", "command", 800, _count(lambda data: "dictionary", Data.text), DICTIONARY),
        Row("start", "Python", 20, Call("", "start"), Call("load().pipe", "start_text")),
        Row("suggest", "Python", 800, Call("", "suggest"), tag_terms),
        Row("suggest", "command", 800, suggest, TERMS),
        Row("report", "Python", 800, Call("", "report"), tag_terms),
        Row("report", "command", 800, report, TERMS),
        Row("cooccur-count", "Python", 4000, Call("", "count"), nltk),
        Row(
            "cooccur-count",
            "command",
            4000,
            count,
            Process(nltk.label, lambda d, n: [sys.executable, NLTK, d.text(n)]),
        ),
        Row("nearest", "Python", 800, Call("", "nearest"), Call("scikit-learn", "scikit_learn")),
        Row(
            "nearest",
            "command",
            800,
            similar,
            _command("cooccur words", lambda d, n: ["cooccur", "words", d.counts(n)]),
        ),
    ]


ROWS = [*_headline_rows(), *_start_up_rows(), *_tagging_rows(), *_training_rows(), *_exploring_rows()]
