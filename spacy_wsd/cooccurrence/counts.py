"""Raw counts, and their file format."""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from scipy import sparse

from ..errors import InputError
from ..files import replacing
from .settings import CountSettings

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """Whole numbers only, so the counts of parts add up to the counts of the whole."""

    settings: CountSettings
    vocabulary: list[str]
    frequencies: np.ndarray
    """Each word's occurrences."""
    n_units: int
    """The number of sentences or documents; 0 in the other contexts."""
    pairs: sparse.csr_array
    """The upper triangle: each pair is stored once."""

    @cached_property
    def margins(self) -> tuple[np.ndarray, int]:
        """The events that each word takes part in, and all events: units, or ordered pairs of positions."""
        if self.settings.by_unit:
            return self.pairs.diagonal().astype(np.int64), self.n_units
        margins = self.pairs.sum(axis=0, dtype=np.int64) + self.pairs.sum(axis=1, dtype=np.int64)
        return margins, int(margins.sum())


def write_counts(counts: Counts, path: Path) -> None:
    header = {
        "version": FORMAT_VERSION,
        "settings": asdict(counts.settings),
        "n_units": counts.n_units,
        "vocabulary": counts.vocabulary,
    }
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(
            file,
            cooccurrence=np.frombuffer(json.dumps(header).encode(), dtype=np.uint8),
            frequencies=counts.frequencies,
            data=counts.pairs.data,
            indices=counts.pairs.indices,
            indptr=counts.pairs.indptr,
        )


def read_counts(path: Path) -> Counts:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
            header = json.loads(arrays["cooccurrence"].tobytes())
            if header["version"] == FORMAT_VERSION:
                shape = (len(header["vocabulary"]),) * 2
                pairs = sparse.csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), shape=shape)
                pairs.check_format()
                totals = arrays["frequencies"], header["n_units"]
                return Counts(CountSettings(**header["settings"]), header["vocabulary"], *totals, pairs)
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{path} is not a file of counts, or is damaged ({error}). "
            "Make one with `spacy-wsd cooccur count`."
        ) from error
    raise InputError(
        f"{path} has format version {header['version']}, and this release reads version {FORMAT_VERSION}. "
        "Upgrade spacy-wsd, or count the texts again."
    )
