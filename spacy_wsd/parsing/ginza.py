"""Loading GiNZA, and making a loaded GiNZA fast."""

import gc
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.metadata import version
from itertools import batched, chain, groupby
from typing import Any

import numpy as np
import spacy
from spacy.lang.ja import JapaneseTokenizer
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import NumpyOps

from ..errors import SetupError
from ..quantised import HAS_RUNTIME
from .bunsetsu import BunsetsuRecogniser
from .chunks import batches
from .piecewise import Piecewise, text_cuts
from .spelling import respell
from .stand_ins import PartsOfSpeech, StandIn, install
from .sudachi import new_tokenizer
from .tok2vec import FastTok2Vec
from .tokenizer import FastTokenizer
from .tokens import Tokens

_STAND_INS: dict[str, Callable[[Any], StandIn]] = {
    "parser": lambda parser: Piecewise(parser, ["HEAD", "DEP"], text_cuts),
    "ner": lambda ner: Piecewise(ner, ["ENT_IOB", "ENT_TYPE"], text_cuts),
    "morphologizer": PartsOfSpeech,
    "bunsetu_recognizer": BunsetsuRecogniser,
}
_BATCH_CHARS = 6000
_REPEATS = 500
_VOCABULARY_LIMIT = 100_000  # words, of about a kilobyte each
_REMEMBERED_TOKENS = 100_000  # of about 1.4 kB each
_memory: ContextVar[_Memory] = ContextVar("memory")


class BlasOps(NumpyOps):
    """Matrix products through numpy's BLAS, which is about three times as fast as thinc's own."""

    def gemm(self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False) -> Any:
        return np.matmul(x.T if trans1 else x, y.T if trans2 else y, out=out)


def accelerate(nlp: Language) -> Language:
    """Make this ja_ginza pipeline, and no other, fast and able to take text of any length.

    Its ``tok2vec`` then computes in eight-bit integers, which changes about 2 heads or labels in 1,000.
    """
    if not isinstance(nlp.tokenizer, JapaneseTokenizer) or not _has_ginza_encoder(nlp):
        raise SetupError('accelerate() needs a pipeline from spacy.load("ja_ginza") with its tok2vec.')
    return _accelerate_what_is_there(nlp)


def make_accelerate() -> Callable[[Language], Language]:
    """The callback in a saved pipeline's config. It may be loaded without some of its components."""
    return _accelerate_what_is_there


def _accelerate_what_is_there(nlp: Language) -> Language:
    if type(nlp.tokenizer) is JapaneseTokenizer:  # a user's subclass may split words in its own way
        nlp.tokenizer = FastTokenizer(nlp.tokenizer)
    nlp.max_length = sys.maxsize
    nlp.batch_size = min(nlp.batch_size, 128)
    for name, component in nlp.components:
        model = getattr(component, "model", None)
        if isinstance(component, StandIn) or isinstance(model, FastTok2Vec):
            continue
        ops = getattr(model, "ops", None)
        can_quantise = HAS_RUNTIME and isinstance(ops, NumpyOps)  # not on a GPU
        if name == "tok2vec" and can_quantise and _has_ginza_encoder(nlp):
            component.model = FastTok2Vec(component.model)
        if type(ops) is NumpyOps:  # Apple's subclass has fast products of its own
            for node in component.model.walk():
                node.ops = BlasOps()
        if name in _STAND_INS:
            install(nlp, name, _STAND_INS[name](component))
    if not nlp.config["nlp"]["after_pipeline_creation"]:  # so that it is still fast when saved and loaded
        nlp.config["nlp"]["after_pipeline_creation"] = {"@callbacks": "spacy_wsd.Accelerate.v1"}
    return nlp


def _has_ginza_encoder(nlp: Language) -> bool:
    if "tok2vec" not in nlp.component_names:
        return False
    model = nlp.get_pipe_config("tok2vec")["model"]
    embed, encode = model.get("embed", {}), model.get("encode", {})
    return (
        embed.get("attrs") == ["ORTH", "SHAPE"]
        and embed.get("include_static_vectors")
        and encode.get("@architectures") == "spacy.MaxoutWindowEncoder.v2"
        and encode.get("window_size") == 1
    )


def load_ginza(*, exclude: Sequence[str] = ()) -> Language:
    """A new fast ja_ginza without NER."""
    nlp = spacy.load("ja_ginza", exclude=["ner", "tokenizer", *exclude])
    nlp.tokenizer.tokenizer = new_tokenizer()
    return accelerate(nlp)


@cache
def shared_ginza() -> Language:
    """The pipeline that training and the commands use. Do not add to it.

    It knows the strings of only the words that it has met, which saves time and memory when it loads.
    """
    return load_ginza(exclude=["strings"])


def parse(texts: Iterable[str], nlp: Language | None = None) -> Iterator[Doc]:
    """Parse with just what the features read, in batches of a bounded amount of text."""
    if nlp is None or not {"tok2vec", "parser"} <= set(nlp.pipe_names):
        if len(shared_ginza().vocab) > _VOCABULARY_LIMIT:  # spaCy's vocabulary never forgets a word
            shared_ginza.cache_clear()
            gc.collect()
        nlp = shared_ginza()
    memory = _memory.get(None) or _Memory(room=0)
    for batch in batches(texts, len, _BATCH_CHARS):
        known = [memory.recall(text, nlp) for text in batch]
        docs = [nlp.make_doc(text) if doc is None else doc for text, doc in zip(batch, known, strict=True)]
        if new := [doc for doc, old in zip(docs, known, strict=True) if old is None]:
            tok2vec = nlp.get_pipe("tok2vec")
            tok2vec.set_annotations(new, tok2vec.predict(new))
            deque(nlp.get_pipe("parser").pipe(new, batch_size=len(new)), maxlen=0)
        memory.keep(batch, docs)
        yield from docs


class _Memory:
    """The first parses that it is given, up to ``room`` tokens."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._docs: dict[str, Doc] = {}

    def recall(self, text: str, nlp: Language) -> Doc | None:
        doc = self._docs.get(text)
        return doc if doc is not None and doc.vocab is nlp.vocab else None

    def keep(self, texts: Sequence[str], docs: Sequence[Doc]) -> None:
        for text, doc in zip(texts, docs, strict=True):
            if self._room > 0 and text not in self._docs:
                self._docs[text] = doc
                self._room -= len(doc)


@contextmanager
def remembering_parses() -> Iterator[None]:
    """For work that goes term by term, and so meets a sentence once for each term in it."""
    with _memory.set(_Memory(_REMEMBERED_TOKENS)):
        yield


def text_batches[T](items: Iterable[T], text_of: Callable[[T], str]) -> Iterator[list[T]]:
    """Batches of a good size to parse. A text that follows itself counts once, since it is parsed once."""
    runs = (run for _, run in groupby(items, text_of))
    short_runs = (list(part) for run in runs for part in batched(run, _REPEATS, strict=False))
    for batch in batches(short_runs, lambda run: len(text_of(run[0])) + len(run), _BATCH_CHARS):
        yield list(chain.from_iterable(batch))


def parsed[T](
    items: Iterable[T], text_of: Callable[[T], str]
) -> Iterator[tuple[Tokens, list[tuple[int, T]]]]:
    """Yield each batch's tokens, and its items with the numbers of their Docs.

    The texts are respelled, so their offsets must be converted with ``Tokens.spellings``.
    """
    for batch in text_batches(items, text_of):
        numbers = {text: n for n, text in enumerate(dict.fromkeys(map(text_of, batch)))}
        spellings = list(map(respell, numbers))
        tokens = Tokens(list(parse(spelling.text for spelling in spellings)), spellings)
        yield tokens, [(numbers[text_of(item)], item) for item in batch]


@cache
def parser_versions() -> Mapping[str, str]:
    """What a model's features depend on."""
    return {name: version(name) for name in ("ja_ginza", "sudachidict_core")}
