"""Neighbour graphs and their Laplacians, all sparse."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from boundaudit.models.kernels import Array, blocks

# Past this many columns a kd-tree prunes too little to beat a comparison of all pairs.
_TREE_COLUMNS = 12


def neighbour_graph(X: ArrayLike, n_neighbors: int, weights: str = "binary") -> sparse.csr_array:
    """The symmetric weights W: two rows are joined if either is among the other's neighbours.

    No row is its own neighbour. An edge weighs 1 (``"binary"``) or exp(−distance²/(2t²))
    (``"heat"``), where t is the mean distance from a row to its ``n_neighbors`` neighbours.
    """
    points = np.asarray(X, dtype=np.float64)
    size = len(points)
    if weights not in ("binary", "heat"):
        raise ValueError(f"weights must be 'binary' or 'heat', not {weights!r}.")
    if not 0 < n_neighbors < size:
        raise ValueError(
            f"n_neighbors={n_neighbors} must be at least 1 and less than the number of rows "
            f"(n_samples={size}), since no row is its own neighbour."
        )
    search = _search_tree if points.shape[1] <= _TREE_COLUMNS else _search_all_pairs
    distances, neighbours = search(points, n_neighbors)
    width = distances.mean()
    if weights == "heat" and width > 0:
        values = np.exp(-0.5 * (distances / width) ** 2)
    else:
        values = np.ones_like(distances)
    starts = np.arange(0, values.size + 1, n_neighbors, dtype=neighbours.dtype)
    directed = sparse.csr_array((values.ravel(), neighbours.ravel(), starts), shape=(size, size))
    directed.sort_indices()
    return directed.maximum(directed.T)


def checked_graph(graph: Any, size: int) -> sparse.csr_array:
    """A user's dense or sparse weights as a new sparse array, without loops."""
    if np.shape(graph) != (size, size):
        raise ValueError(
            f"graph has shape {np.shape(graph)}, but X has {size} rows. If the rows change from "
            f"fit to fit, as in cross-validation, give a function graph(X) instead of a matrix."
        )
    W = sparse.csr_array(graph, dtype=np.float64)
    if not np.isfinite(W.data).all() or (W.data < 0).any():
        raise ValueError("graph must hold finite, non-negative edge weights (not a Laplacian).")
    if abs(W - W.T).max() > 1e-6 * W.max():
        raise ValueError("graph must be symmetric; (W + W.T) / 2 is one way to make it so.")
    upper = sparse.triu(W + W.T, k=1, format="csr") / 2
    return upper + upper.T


def laplacian(W: sparse.csr_array, normalized: bool = False) -> sparse.csr_array:
    """D − W, or D^(−1/2) (D − W) D^(−1/2). The row of an isolated node is zero."""
    degrees = W.sum(axis=1)
    L = sparse.diags_array(degrees, format="csr") - W
    if normalized:
        scale = 1 / np.sqrt(np.where(degrees > 0, degrees, 1.0))
        L.data *= scale[L.indices]
        L.data *= np.repeat(scale, np.diff(L.indptr))
    return L


def unreached(W: sparse.csr_array, labelled: NDArray[np.bool_]) -> str | None:
    """A sentence on the components of the graph that hold no label, or None if there are none."""
    # The strong components of a symmetric graph are its components, and need no transpose.
    count, component = connected_components(W > 0, connection="strong")
    has_label = np.zeros(count, dtype=bool)
    has_label[component[labelled]] = True
    rows = np.flatnonzero(~has_label[component])
    if not len(rows):
        return None
    return (
        f"The graph has {count} connected components, {np.count_nonzero(~has_label)} of them with "
        f"no label ({len(rows)} of {len(labelled)} rows, the first being row {rows[0]})."
    )


def spatial_order(X: Array) -> NDArray[np.intp]:
    """An order of the rows in which a run of rows holds most of its own neighbours."""
    return KDTree(X, leafsize=256).indices


def _index_type(size: int, count: int) -> type:
    return sparse.get_index_dtype(maxval=size * (2 * count + 1))


def _search_tree(X: Array, count: int) -> tuple[Array, NDArray[np.integer]]:
    tree = KDTree(X)
    distances = np.empty((len(X), count))
    neighbours: NDArray[np.integer] = np.empty((len(X), count), _index_type(len(X), count))
    for block in blocks(len(X), 2**15):
        rows = tree.indices[block]  # Queries in the tree's own order stay in the cache.
        lengths, found = tree.query(X[rows], count + 1)
        others = found != rows[:, None]
        # Duplicates can crowd a row out of its own list, which is then one too long.
        others[others.all(axis=1), -1] = False
        distances[rows] = lengths[others].reshape(-1, count)
        neighbours[rows] = found[others].reshape(-1, count)
    return distances, neighbours


def _search_all_pairs(X: Array, count: int) -> tuple[Array, NDArray[np.integer]]:
    # Imported here, since the workflow's steps on surfaces never need it and would pay for it.
    from sklearn.neighbors import NearestNeighbors
    from threadpoolctl import threadpool_limits

    # The search expands squares, so it needs centred rows; the median keeps integers exact.
    search = NearestNeighbors(n_neighbors=count, algorithm="brute").fit(X - np.median(X, axis=0))
    # On few rows it splits the candidates among threads, and ties would depend on their number.
    with threadpool_limits(1 if len(X) < 20_000 else None, user_api="openmp"):
        distances, neighbours = search.kneighbors()
    return distances, neighbours.astype(_index_type(len(X), count))
