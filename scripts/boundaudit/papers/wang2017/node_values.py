"""The paper's graph algorithm, solved for its values at the nodes. The labelled nodes come first.

The objective is (1/N) Σ (y_i − F_i)² + μ·a‖f‖² + (μ/ν²) Σ_ij W_ij (F_i − F_j)².
The paper has a = 0.
"""

import math

import numpy as np

from boundaudit import spaces

SMALL_GRAPHS = {
    "nodes": spaces.integers(2, 6),
    "size": spaces.integers(1, "nodes"),
    "links": spaces.vectors(lambda nodes: math.comb(nodes, 2), 0, 1),
    "mu": spaces.reals(1e-3, 1e3, log=True),
}


def weights_of(links: np.ndarray, nodes: int) -> np.ndarray:
    """The symmetric matrix whose entries above the diagonal are the `links`, row by row."""
    places = np.zeros((nodes, nodes), int)
    places[np.arange(nodes)[:, None] < np.arange(nodes)] = np.arange(1, len(links) + 1)
    return np.append(0, np.asarray(links))[places + places.T]


def laplacian(weights: np.ndarray) -> np.ndarray:
    return np.diag(weights.sum(axis=1)) - weights


def spectrum(weights: np.ndarray) -> np.ndarray:
    """The eigenvalues of D − W, rising. Each component of the graph gives one that is 0."""
    return np.linalg.eigvalsh(laplacian(weights))


def normal_matrix(weights: np.ndarray, size: int, mu: float) -> np.ndarray:
    """N times the quadratic part of the printed objective. The double sum is 2Fᵀ(D − W)F."""
    nodes = len(weights)
    return np.diag(1 * (np.arange(nodes) < size)) + 2 * mu * size / nodes**2 * laplacian(weights)


def printed_fit(weights: np.ndarray, labels: np.ndarray, mu: float) -> np.ndarray:
    """F for a = 0, for each column of labels. Each component of the graph needs a label."""
    size = len(labels)
    right = np.concatenate([labels, np.zeros((len(weights) - size, *labels.shape[1:]))])
    return np.linalg.solve(normal_matrix(weights, size, mu), right)


def kernel_fit(
    gram: np.ndarray, weights: np.ndarray, labels: np.ndarray, mu: float, ridge: float
) -> np.ndarray:
    """The coefficients of f = Σ c_i K_{x_i}, for a = `ridge` > 0."""
    size, nodes = len(labels), len(gram)
    if nodes > size and not weights.any():  # with no edges the unlabelled nodes play no part
        alone = kernel_fit(gram[:size, :size], weights[:size, :size], labels, mu, ridge)
        return np.append(alone, np.zeros(nodes - size))
    system = normal_matrix(weights, size, mu) @ gram + size * mu * ridge * np.eye(nodes)
    return np.linalg.solve(system, np.append(labels, np.zeros(nodes - size)))
