"""The nearest-neighbour graph, by the cosine of centred features."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

_BLOCK = 1000
# Beyond it, neighbours are sought among the first rows only, which keeps the time linear.
_MAX_COMPARED = 3000


def cosines(
    sparse: csr_array, dense: np.ndarray, rows: np.ndarray, columns: np.ndarray
) -> Iterator[np.ndarray]:
    """The cosines of ``rows`` to ``columns``, a block of rows at a time, about the mean of all."""
    mean = sparse.mean(axis=0).astype(np.float32)
    along = sparse @ mean - mean @ mean / 2  # centring itself would fill the sparse rows
    dense = dense - dense.mean(axis=0)
    lengths = np.sqrt(
        np.maximum((sparse * sparse).sum(axis=1) - 2 * along + (dense * dense).sum(axis=1), 1e-9)
    )
    sparse_columns, dense_columns = sparse[columns].T.tocsr(), dense[columns].T
    for start in range(0, len(rows), _BLOCK):
        block = rows[start : start + _BLOCK]
        products = (sparse[block] @ sparse_columns).toarray() + dense[block] @ dense_columns
        yield (products - along[block, None] - along[columns]) / lengths[block, None] / lengths[columns]


def nearest_edges(sparse: csr_array, dense: np.ndarray, *, neighbours: int = 10) -> np.ndarray:
    """Edges of shape (edges, 2), lower index first, that join each row to its nearest others."""
    nodes = np.arange(len(dense))
    count = min(neighbours + 1, len(nodes))  # a row's nearest is itself
    blocks = cosines(sparse, dense, nodes, nodes[:_MAX_COMPARED])
    nearest = np.concatenate([np.argpartition(-block, count - 1)[:, :count] for block in blocks])
    low, high = np.minimum(nodes[:, None], nearest), np.maximum(nodes[:, None], nearest)
    return np.column_stack(np.divmod(np.unique((low * len(nodes) + high)[low != high]), len(nodes)))
