"""How strongly two things go together, from a two-by-two table of counts.

Each measure takes the events with both things, the events with the first, those with the second, and
all events, as arrays that broadcast. Logarithms are to base 2, except in the log-likelihood ratio.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import rel_entr

from ..learners.measures import Numbers, dice, jaccard, ratio
from .settings import check_choice

Association = Callable[[Numbers, Numbers, Numbers, Numbers], np.ndarray]


def _log2(values: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return np.log2(values)


def joint_count(both: Numbers, a: Numbers, b: Numbers, total: Numbers) -> np.ndarray:
    return np.asarray(both, dtype=np.float64)


def pmi(both: Numbers, a: Numbers, b: Numbers, total: Numbers) -> np.ndarray:
    """0 for independent things, and minus infinity for those that never meet."""
    return _log2(ratio(np.multiply(both, total, dtype=np.float64), np.multiply(a, b, dtype=np.float64)))


def ppmi(both: Numbers, a: Numbers, b: Numbers, total: Numbers) -> np.ndarray:
    return np.maximum(pmi(both, a, b, total), 0)


def discounted_ppmi(both: Numbers, a: Numbers, b: Numbers, total: Numbers) -> np.ndarray:
    """Positive PMI, lowered where it rests on few events."""
    rarer = np.minimum(a, b)
    return ppmi(both, a, b, total) * ratio(both, np.add(both, 1.0)) * ratio(rarer, rarer + 1.0)


def log_likelihood(both: Numbers, a: Numbers, b: Numbers, total: Numbers) -> np.ndarray:
    """Dunning's G², made negative where the two meet less often than by chance."""
    both, a, b, total = (np.asarray(value, dtype=np.float64) for value in (both, a, b, total))
    cells = (
        (both, a * b),
        (a - both, a * (total - b)),
        (b - both, (total - a) * b),
        (total - a - b + both, (total - a) * (total - b)),
    )
    g_squared = 2 * sum(rel_entr(seen, ratio(margins, total)) for seen, margins in cells)
    return np.sign(both * total - a * b) * g_squared


def log_dice(both: Numbers, a: Numbers, b: Numbers, total: Numbers) -> np.ndarray:
    """Rychlý's logDice: 14 when the two only ever occur together."""
    return 14 + _log2(dice(both, a, b))


def joint_jaccard(both: Numbers, a: Numbers, b: Numbers, total: Numbers) -> np.ndarray:
    return jaccard(both, a, b)


ASSOCIATIONS: dict[str, Association] = {
    "count": joint_count,
    "pmi": pmi,
    "ppmi": ppmi,
    "ppmi-discounted": discounted_ppmi,
    "log-likelihood": log_likelihood,
    "logdice": log_dice,
    "jaccard": joint_jaccard,
}


def get_association(name: str) -> Association:
    check_choice("association measure", name, ASSOCIATIONS)
    return ASSOCIATIONS[name]
