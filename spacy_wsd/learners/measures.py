"""Cosine, Jaccard, Simpson and Dice, for the example graph and the word toolkit alike.

Each is a function of a dot product and two squared lengths. For sets written as rows of zeros and
ones, these are the size of the intersection and the sizes of the two sets.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from ..errors import InputError

type Numbers = np.ndarray | float
Measure = Callable[[Numbers, Numbers, Numbers], np.ndarray]


def ratio(numerator: Numbers, denominator: Numbers) -> np.ndarray:
    """Divide in double precision; 0 where the denominator is 0, so an empty row resembles nothing."""
    return np.divide(numerator, np.where(np.equal(denominator, 0), np.inf, denominator), dtype=np.float64)


def cosine(shared: Numbers, size_a: Numbers, size_b: Numbers) -> np.ndarray:
    # The root comes last so that equal fractions give equal scores, and ties stay ties.
    squared = ratio(np.square(shared, dtype=np.float64), np.multiply(size_a, size_b, dtype=np.float64))
    return np.sign(shared) * np.sqrt(squared)


def jaccard(shared: Numbers, size_a: Numbers, size_b: Numbers) -> np.ndarray:
    return ratio(shared, np.add(size_a, size_b) - np.asarray(shared))


def simpson(shared: Numbers, size_a: Numbers, size_b: Numbers) -> np.ndarray:
    return ratio(shared, np.minimum(size_a, size_b))


def dice(shared: Numbers, size_a: Numbers, size_b: Numbers) -> np.ndarray:
    return 2 * ratio(shared, np.add(size_a, size_b))


MEASURES: dict[str, Measure] = {"cosine": cosine, "jaccard": jaccard, "simpson": simpson, "dice": dice}


def get_measure(name: str) -> Measure:
    if name not in MEASURES:
        raise InputError(f"Unknown similarity measure {name!r}. Choose from: {', '.join(MEASURES)}.")
    return MEASURES[name]


def as_sets(rows: Any) -> sparse.csr_array:
    """A copy with 1 for every non-zero value, and each row's columns in order."""
    matrix = sparse.csr_array(rows, copy=True)
    matrix.sum_duplicates()
    return (matrix != 0).astype(np.float32)


def pairwise(a: Any, b: Any, *, measure: str = "cosine") -> np.ndarray:
    """Score every row of ``a`` against every row of ``b``; either may be dense or sparse.

    Cosine uses the values. The other measures use each row's set of non-zero columns.
    """
    score = get_measure(measure)
    if measure != "cosine":
        a, b = as_sets(a), as_sets(b)
    a, b = (sparse.csr_array(rows) if sparse.issparse(rows) else np.asarray(rows) for rows in (a, b))
    shared = a @ b.T
    if sparse.issparse(shared):
        shared = shared.toarray()
    return score(shared, (a * a).sum(axis=1)[:, None], (b * b).sum(axis=1))
