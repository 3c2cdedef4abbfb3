"""Word sense disambiguation for Japanese, on GiNZA."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError, ModelError, SetupError, WsdError
from .records import Answer, Record

if TYPE_CHECKING:
    from .cooccurrence.corpus import Cooccurrence
    from .cooccurrence.tagged_corpus import SenseCooccurrence
    from .corpus.run import tag, tag_stream
    from .counting.table import count
    from .evaluation.gold import evaluate
    from .explanation.request import explain
    from .labelling.checking import check
    from .labelling.sheets import examples, start, suggest
    from .lookup.dictionary import Dictionary
    from .parsing.ginza import accelerate
    from .pipeline.display import render
    from .pipeline.loading import load
    from .readings.alignment import furigana
    from .reports.report import report
    from .training.folders import add, edit, rebuild, remove, train
    from .training.inventories import create_dictionary, update_dictionary
    from .training.sharing import export

# spaCy imports this package for every pipeline in the environment, so the rest is imported on use.
_MODULES = {
    "Cooccurrence": "cooccurrence.corpus",
    "Dictionary": "lookup.dictionary",
    "SenseCooccurrence": "cooccurrence.tagged_corpus",
    "accelerate": "parsing.ginza",
    "add": "training.folders",
    "check": "labelling.checking",
    "count": "counting.table",
    "create_dictionary": "training.inventories",
    "edit": "training.folders",
    "evaluate": "evaluation.gold",
    "examples": "labelling.sheets",
    "explain": "explanation.request",
    "export": "training.sharing",
    "furigana": "readings.alignment",
    "load": "pipeline.loading",
    "rebuild": "training.folders",
    "remove": "training.folders",
    "render": "pipeline.display",
    "report": "reports.report",
    "start": "labelling.sheets",
    "suggest": "labelling.sheets",
    "tag": "corpus.run",
    "tag_stream": "corpus.run",
    "train": "training.folders",
    "update_dictionary": "training.inventories",
}
__all__ = [
    "Answer",
    "Cooccurrence",
    "Dictionary",
    "InputError",
    "ModelError",
    "Record",
    "SenseCooccurrence",
    "SetupError",
    "WsdError",
    "accelerate",
    "add",
    "check",
    "count",
    "create_dictionary",
    "edit",
    "evaluate",
    "examples",
    "explain",
    "export",
    "furigana",
    "load",
    "rebuild",
    "remove",
    "render",
    "report",
    "start",
    "suggest",
    "tag",
    "tag_stream",
    "train",
    "update_dictionary",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
