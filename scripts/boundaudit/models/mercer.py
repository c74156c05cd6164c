"""Regularised least squares in H_K-orthonormal coordinates, where ‖f‖_K is a Euclidean norm.

Algorithm (2) is (L_z + μA)⁻¹ f̄ with A = T*T, and its population form (3) is (L + μA)⁻¹ L f*.
A diagonal operator is given as a vector.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

GROUP = 96  # rows that one call of LAPACK rotates


@cache
def _lapack() -> Any:
    """Only the fits to a sample pay for SciPy's import."""
    return import_module("scipy.linalg.lapack")


def _apply(operator: np.ndarray, vector: np.ndarray) -> np.ndarray:
    return operator * vector if operator.ndim == 1 else operator @ vector


@dataclass(frozen=True, eq=False)
class PopulationPath:
    """(L + μA)⁻¹ for every μ, as V (S + μ)⁻¹ Vᵀ with S diagonal."""

    diagonal: np.ndarray
    vectors: np.ndarray

    def solve(self, right: np.ndarray, mus: Iterable[float]) -> np.ndarray:
        """A row a μ. Each is a product of its own, so that no row's rounding depends on another."""
        projected = _apply(self.vectors.T, right)
        return np.array([_apply(self.vectors, projected / (self.diagonal + mu)) for mu in mus])


class SamplePath:
    """(L_z + μA)⁻¹ as R⁻ᵀQ (S + μ)⁻¹ QᵀR⁻¹, for A = RRᵀ. S is tridiagonal; Q is never formed."""

    def __init__(self, gram: np.ndarray, root: np.ndarray) -> None:
        self.root, lapack = root, _lapack()
        # A row and a column of zeros are added, since LAPACK's wrappers refuse a single one.
        whitened = np.zeros((len(root) + 1,) * 2)
        if root.ndim == 1:
            np.multiply(gram, 1 / root, out=whitened[:-1, :-1])
            whitened[:-1] *= 1 / root[:, None]
        else:
            whitened[:-1, :-1] = lapack.dsygst(gram.T, root, lower=1)[0].T
        packed, self.diagonal, beside, self.scales, _ = lapack.dsytrd(
            whitened.T, lower=1, lwork=8 * len(whitened), overwrite_a=1
        )
        self.beside, self.reflectors = np.append(beside, 0), np.asfortranarray(packed[1:, :-1])

    def _divide(self, rows: np.ndarray, transposed: bool) -> np.ndarray:
        if self.root.ndim == 1:
            return rows / self.root
        return _lapack().dtrtrs(self.root, rows.T, lower=1, trans=transposed)[0].T

    def _rotated(self, rows: np.ndarray, transposed: str) -> np.ndarray:
        room = 1 if len(rows) == 1 else 200 * GROUP  # with more, LAPACK works in blocks
        rest = rows[:, 1:].T
        rest[:] = _lapack().dormqr("L", transposed, self.reflectors, self.scales, rest, room)[0]
        return rows

    def solve(self, rights: ArrayLike, mus: ArrayLike) -> np.ndarray:
        """The solutions, by right side and by μ. Each right side has its own row of `mus`.

        They are rotated in full groups, so that no solution's rounding depends on another.
        """
        mus, side = np.asarray(mus), len(self.diagonal)
        whitened = [np.append(self._divide(right, False), 0) for right in np.asarray(rights)]
        projected = np.vstack([self._rotated(row[None], "T") for row in whitened])
        # All the systems are blocks of one tridiagonal matrix.
        beside, diagonal = np.tile(self.beside, mus.size)[:-1], self.diagonal + mus[..., None]
        right = np.repeat(projected, mus.shape[1], axis=0).ravel()
        solved = _lapack().dgtsv(beside, diagonal.ravel(), beside, right)[3]
        groups = np.append(solved, np.zeros(-mus.size % GROUP * side)).reshape(-1, GROUP, side)
        rows = np.vstack([self._divide(self._rotated(x, "N")[:, :-1], True) for x in groups])
        return rows[: mus.size].reshape(*mus.shape, -1)


@dataclass(frozen=True, eq=False)
class Penalty:
    """A = T*T, which must be positive definite."""

    matrix: np.ndarray

    @cached_property
    def _eigen(self) -> tuple[np.ndarray, np.ndarray]:
        """The eigenvalues of A, and A^(−½)."""
        if self.matrix.ndim == 1:
            return self.matrix, self.matrix**-0.5
        values, vectors = np.linalg.eigh(self.matrix)
        return values, vectors * values**-0.5 @ vectors.T

    @property
    def b1(self) -> float:
        return float(np.sqrt(self._eigen[0].min()))

    @property
    def b2(self) -> float:
        return float(np.sqrt(self._eigen[0].max()))

    def __matmul__(self, vector: np.ndarray) -> np.ndarray:
        return _apply(self.matrix, vector)

    def commutes_with(self, diagonal: np.ndarray) -> bool:
        gaps = np.subtract.outer(diagonal, diagonal) if self.matrix.ndim == 2 else 0
        return not np.any(self.matrix * gaps)

    @cached_property
    def _cholesky(self) -> np.ndarray:
        A = self.matrix
        return np.sqrt(A) if A.ndim == 1 else np.asfortranarray(np.linalg.cholesky(A))

    def sample_path(self, gram: np.ndarray) -> SamplePath:
        """Factorise once for all μ: reduce the Gram operator in the metric of A."""
        return SamplePath(gram, self._cholesky)

    def population_path(self, eigenvalues: np.ndarray) -> PopulationPath:
        if (root := self._eigen[1]).ndim == 1:
            return PopulationPath(eigenvalues * root**2, root)
        spectrum, vectors = np.linalg.eigh(root * eigenvalues @ root)
        return PopulationPath(np.maximum(spectrum, 0), root @ vectors)
