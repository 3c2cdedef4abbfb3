"""Loading GiNZA, and making a loaded GiNZA fast."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from importlib.metadata import version
from itertools import batched, chain, groupby

import spacy
from spacy.lang.ja import JapaneseTokenizer
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import NumpyOps

from ..errors import SetupError
from .chunks import batches
from .piecewise import Piecewise, sentence_cuts, text_cuts
from .tok2vec import BlasOps, fast_tok2vec
from .tokenizer import FastTokenizer
from .tokens import Tokens

_PIECEWISE = {
    "parser": (["HEAD", "DEP"], text_cuts),
    "ner": (["ENT_IOB", "ENT_TYPE"], text_cuts),
    "bunsetu_recognizer": (["DEP"], sentence_cuts),
}
_BATCH_CHARS = 6000
_REPEATS = 500


def accelerate(nlp: Language) -> Language:
    """Make this ja_ginza pipeline, and no other, fast and able to take text of any length."""
    if not isinstance(nlp.tokenizer, JapaneseTokenizer) or not _has_ginza_encoder(nlp):
        raise SetupError('accelerate() needs a pipeline from spacy.load("ja_ginza") with its tok2vec.')
    if isinstance(nlp.tokenizer, FastTokenizer):
        return nlp
    nlp.tokenizer = FastTokenizer(nlp.vocab, nlp.tokenizer.split_mode)
    nlp.max_length = sys.maxsize
    nlp.batch_size = min(nlp.batch_size, 128)
    ops = BlasOps()
    for position, (name, component) in enumerate(nlp.components):
        if hasattr(component, "model") and type(component.model.ops) is NumpyOps:  # not on a GPU
            if name == "tok2vec":
                component.model = fast_tok2vec(component.model)
            for node in component.model.walk():
                node.ops = ops
        if name in _PIECEWISE:
            nlp._components[position] = (name, Piecewise(component, *_PIECEWISE[name]))
    if not nlp.config["nlp"]["after_pipeline_creation"]:  # so that it is still fast when saved and loaded
        nlp.config["nlp"]["after_pipeline_creation"] = {"@callbacks": "spacy_wsd.Accelerate.v1"}
    return nlp


def make_accelerate() -> Callable[[Language], Language]:
    return accelerate


def _has_ginza_encoder(nlp: Language) -> bool:
    if "tok2vec" not in nlp.component_names:
        return False
    model = nlp.get_pipe_config("tok2vec")["model"]
    embed, encode = model.get("embed", {}), model.get("encode", {})
    return (
        embed.get("attrs") == ["ORTH", "SHAPE"]
        and encode.get("@architectures") == "spacy.MaxoutWindowEncoder.v2"
        and encode.get("window_size") == 1
    )


def load_ginza() -> Language:
    """A new fast ja_ginza without NER."""
    return accelerate(spacy.load("ja_ginza", exclude=["ner"]))


@cache
def shared_ginza() -> Language:
    """The pipeline that training and the commands use. Do not add to it."""
    return load_ginza()


def parse(texts: Iterable[str]) -> Iterator[Doc]:
    """Parse with just what the features read, in batches of a bounded amount of text."""
    nlp = shared_ginza()
    unread = [name for name in nlp.pipe_names if name not in ("tok2vec", "parser")]
    for batch in batches(texts, len, _BATCH_CHARS):
        yield from nlp.pipe(batch, batch_size=len(batch), disable=unread)


def text_batches[T](items: Iterable[T], text_of: Callable[[T], str]) -> Iterator[list[T]]:
    """Batches of a good size to parse. A text that follows itself counts once, since it is parsed once."""
    runs = (run for _, run in groupby(items, text_of))
    short_runs = (list(part) for run in runs for part in batched(run, _REPEATS, strict=False))
    for batch in batches(short_runs, lambda run: len(text_of(run[0])) + len(run), _BATCH_CHARS):
        yield list(chain.from_iterable(batch))


def parsed[T](
    items: Iterable[T], text_of: Callable[[T], str]
) -> Iterator[tuple[Tokens, list[tuple[int, T]]]]:
    """Yield each batch's tokens, and its items with the numbers of their Docs."""
    for batch in text_batches(items, text_of):
        numbers = {text: n for n, text in enumerate(dict.fromkeys(map(text_of, batch)))}
        yield Tokens(list(parse(numbers))), [(numbers[text_of(item)], item) for item in batch]


@cache
def parser_versions() -> Mapping[str, str]:
    """What a model's features depend on."""
    return {name: version(name) for name in ("ja_ginza", "sudachidict_core")}
