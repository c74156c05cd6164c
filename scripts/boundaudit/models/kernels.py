"""Kernels: functions from two sets of rows to the matrix of their similarities."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

Array = NDArray[np.float64]
Kernel = Callable[[Array, Array], Array]

# Past this many columns a matrix product is faster than subtracting each pair of rows.
_FEW_COLUMNS = 12
# exp(-230) is 1e-100. Smaller values lead to subnormal numbers, on which arithmetic is slow.
_LOWEST_EXPONENT = -230.0
_BLOCK_ENTRIES = 2**18


@dataclass(frozen=True)
class Gaussian:
    """exp(−gamma ‖x − z‖²)."""

    gamma: float

    def __call__(self, X: Array, Z: Array) -> Array:
        return _decay(_squared_distances(X, Z), self.gamma)


@dataclass(frozen=True)
class Laplacian:
    """exp(−gamma ‖x − z‖₁), with the Manhattan distance as in scikit-learn."""

    gamma: float

    def __call__(self, X: Array, Z: Array) -> Array:
        return _decay(cdist(X, Z, "cityblock"), self.gamma)


@dataclass(frozen=True)
class Matern:
    """The Matérn kernel of length scale 1/gamma and smoothness ``nu``: 0.5, 1.5 or 2.5."""

    gamma: float
    nu: float

    def __call__(self, X: Array, Z: Array) -> Array:
        scaled = cdist(X, Z)
        scaled *= self.gamma * np.sqrt(2 * self.nu)
        np.minimum(scaled, -_LOWEST_EXPONENT, out=scaled)
        polynomial = {0.5: [1.0], 1.5: [1.0, 1.0], 2.5: [1 / 3, 1.0, 1.0]}[self.nu]
        return np.polyval(polynomial, scaled) * np.exp(-scaled)


@dataclass(frozen=True)
class Checked:
    """A user's kernel, with a check of what it returns."""

    function: Kernel

    def __call__(self, X: Array, Z: Array) -> Array:
        values = np.array(self.function(X, Z), dtype=np.float64, order="C")
        if values.shape != (len(X), len(Z)):
            raise ValueError(
                f"kernel(X, Z) must return a matrix with a row for each row of X and a column for "
                f"each row of Z: expected shape {(len(X), len(Z))}, got {values.shape}."
            )
        if not np.isfinite(values).all():
            raise ValueError("kernel(X, Z) returned NaN or infinity.")
        return values


def make_kernel(kernel: str | Kernel, gamma: float, nu: float = 1.5) -> Kernel:
    """The kernel that the estimator's parameters name."""
    if callable(kernel):
        return Checked(kernel)
    if kernel == "matern":
        return Matern(gamma, nu)
    return Laplacian(gamma) if kernel == "laplacian" else Gaussian(gamma)


def diagonal(kernel: Kernel, X: Array) -> Array:
    """k(x, x) for each row."""
    if isinstance(kernel, Gaussian | Laplacian | Matern):
        return np.ones(len(X))
    return np.concatenate([np.diag(kernel(X[rows], X[rows])) for rows in blocks(len(X), 64)])


def expand(kernel: Kernel, X: Array, centers: Array, coefficients: Array) -> Array:
    """``kernel(X, centers) @ coefficients``, without holding the whole matrix."""
    size = max(256, _BLOCK_ENTRIES // max(1, len(centers)))
    return np.concatenate(
        [kernel(X[rows], centers) @ coefficients for rows in blocks(len(X), size)]
    )


def blocks(length: int, size: int) -> list[slice]:
    """Consecutive slices of at most ``size`` that cover ``range(length)``."""
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def _squared_distances(X: Array, Z: Array) -> Array:
    if X.shape[1] <= _FEW_COLUMNS:
        return cdist(X, Z, "sqeuclidean")
    origin = Z.mean(axis=0)
    left, right = X - origin, Z - origin
    left_norms = np.einsum("ij,ij->i", left, left)[:, None]
    squares = left @ (-2 * right).T
    squares += left_norms
    squares += np.einsum("ij,ij->i", right, right)
    # |x|² − 2 x·z + |z|² cancels for rows that are much closer to each other than to the origin.
    cancelled = squares < 1e-3 * left_norms
    if np.count_nonzero(cancelled) > squares.size // 16:
        return cdist(X, Z, "sqeuclidean")
    rows, columns = np.nonzero(cancelled)
    for pairs in blocks(len(rows), 4096):
        gaps = X[rows[pairs]] - Z[columns[pairs]]
        squares[rows[pairs], columns[pairs]] = np.einsum("ij,ij->i", gaps, gaps)
    return squares


def _decay(distances: Array, rate: float) -> Array:
    """exp(−rate · distances), in place."""
    distances *= -rate
    np.maximum(distances, _LOWEST_EXPONENT, out=distances)
    return np.exp(distances, out=distances)
