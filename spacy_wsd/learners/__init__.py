"""Arrays in, classifiers out; one module a method.

A method's module has ``fit(words: Sequence[Examples], *, seed: int) -> list[Classifier]`` and, if its
classifiers have a head, ``logits(units, head)``. Modules are imported on use, since some are slow to import.
"""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Literal, NamedTuple

from ..errors import InputError, SetupError


class Method(NamedTuple):
    module: str
    views: Literal["paper", "rich"]
    graph: Literal["overlap", "nearest", "none"]
    uses_torch: bool = False
    """Training needs torch, and is too slow to be cross-validated."""


DEFAULT_METHOD = "diffusion"
METHODS = {
    "diffusion": Method("diffusion", "rich", "nearest"),
    "planetoid": Method("planetoid", "paper", "overlap", uses_torch=True),
    "svm": Method("svm", "paper", "none"),
    "mfs": Method("most_frequent", "paper", "none"),
    "label-propagation": Method("label_propagation", "paper", "overlap"),
    "self-training": Method("self_training", "paper", "none"),
    "co-training": Method("co_training", "paper", "none"),
    "fujita": Method("fujita", "paper", "none"),
    "mixture": Method("mixture", "paper", "none"),
    "vae": Method("vae", "paper", "none", uses_torch=True),
}


def get_method(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"Unknown method {name!r}. Choose from: {', '.join(METHODS)}.")
    return METHODS[name]


def check_trainable(name: str) -> None:
    if get_method(name).uses_torch and not find_spec("torch"):
        raise SetupError(f"Training with {name} needs torch: install spacy-wsd as 'spacy-wsd[torch]'.")


def get_learner(name: str) -> ModuleType:
    return import_module(f".{get_method(name).module}", __name__)
