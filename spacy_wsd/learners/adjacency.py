"""A word's example graph as a matrix."""

import numpy as np
from scipy.sparse import csr_array

from .base import Examples


def adjacency(word: Examples) -> csr_array:
    """Symmetric, with ones for edges. A node without neighbours is joined to itself."""
    nodes = len(word.labels)
    alone = np.setdiff1d(np.arange(nodes), word.edges)
    sources, targets = (np.concatenate([*ends, alone]) for ends in (word.edges.T, word.edges.T[::-1]))
    return csr_array((np.ones(len(sources)), (sources, targets)), shape=(nodes, nodes))
