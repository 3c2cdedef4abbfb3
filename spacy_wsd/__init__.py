"""Word sense disambiguation for Japanese, on GiNZA."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError, ModelError, SetupError, WsdError
from .records import Answer, Record

if TYPE_CHECKING:
    from .parsing.ginza import accelerate
    from .pipeline.display import render
    from .pipeline.loading import load
    from .workflows.cooccurrence import Cooccurrence
    from .workflows.evaluation import evaluate
    from .workflows.explaining import explain
    from .workflows.inventories import create_dictionary
    from .workflows.labelling import examples, start, suggest
    from .workflows.report import report
    from .workflows.sense_cooccurrence import SenseCooccurrence
    from .workflows.tagging import tag, tag_stream
    from .workflows.training import add, export, rebuild, remove, train

# spaCy imports this package for every pipeline in the environment, so the rest is imported on use.
_MODULES = {
    "Cooccurrence": "workflows.cooccurrence",
    "SenseCooccurrence": "workflows.sense_cooccurrence",
    "accelerate": "parsing.ginza",
    "add": "workflows.training",
    "create_dictionary": "workflows.inventories",
    "evaluate": "workflows.evaluation",
    "examples": "workflows.labelling",
    "explain": "workflows.explaining",
    "export": "workflows.training",
    "load": "pipeline.loading",
    "rebuild": "workflows.training",
    "remove": "workflows.training",
    "render": "pipeline.display",
    "report": "workflows.report",
    "start": "workflows.labelling",
    "suggest": "workflows.labelling",
    "tag": "workflows.tagging",
    "tag_stream": "workflows.tagging",
    "train": "workflows.training",
}
__all__ = [
    "Answer",
    "Cooccurrence",
    "InputError",
    "ModelError",
    "Record",
    "SenseCooccurrence",
    "SetupError",
    "WsdError",
    "accelerate",
    "add",
    "create_dictionary",
    "evaluate",
    "examples",
    "explain",
    "export",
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
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
