"""What comes with the package: JMdict, and all that has been learned about it."""

import zlib
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from ..errors import ModelError
from ..files import replacing
from ..finding.words import FinderWeights
from ..inventory.columns import Arrays, Strings, section
from ..inventory.compiled import Inventory
from ..inventory.lexicon import Lexicon
from .word_classifiers import WordClassifiers

DATA = Path(__file__).parents[1] / "data"
JMDICT_FILE, KNOWLEDGE_FILE = "jmdict.npz", "knowledge.npz"
FINDER_STEP = 1 / 32
"""The finder's weights are stored as multiples of this."""


class Knowledge:
    """It serves every inventory, and is never stored in a user's model."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.ranker, self.encoder = section(arrays, "ranker"), section(arrays, "encoder")

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(section(self.arrays, "lexicon"))

    @cached_property
    def classifiers(self) -> WordClassifiers:
        return WordClassifiers(section(self.arrays, "classifiers"))

    @cached_property
    def finder_weights(self) -> FinderWeights:
        return FinderWeights(
            self.arrays["finder.levels"] * np.float32(FINDER_STEP), self.arrays["finder.tensor"]
        )

    @property
    def made_with(self) -> dict[str, str]:
        """The versions of GiNZA and Sudachi's dictionary, and under ``assets`` a digest of the labels."""
        return dict(item.split("=") for item in Strings(self.arrays["made_with"]).tolist())


def read_arrays(path: Path) -> Arrays:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            return dict(stored)
    except (OSError, EOFError, ValueError, BadZipFile, zlib.error) as error:
        raise ModelError(f"{path} is missing or damaged ({error}). Install spacy-wsd again.") from error


def write_arrays(path: Path, arrays: Arrays) -> None:
    with replacing(path) as scratch:
        np.savez_compressed(scratch, allow_pickle=False, **arrays)


class BundledJMdict(Inventory):
    """The edition that defines the ``jmdict:`` ids. A model or a worker names it, and holds no copy."""

    def __reduce__(self) -> tuple[Any, ...]:
        return bundled_jmdict, ()


@cache
def bundled_jmdict() -> Inventory:
    return BundledJMdict("jmdict", read_arrays(DATA / JMDICT_FILE))


@cache
def bundled_knowledge() -> Knowledge:
    return Knowledge(read_arrays(DATA / KNOWLEDGE_FILE))
