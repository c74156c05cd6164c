"""The moments of a sample on an exact manifold, from weights on a few fixed nodes.

In suitable angles a product of two features is a trigonometric polynomial of bounded degree. Its
sum over a sample therefore depends on the sample through a few Fourier sums alone, and weights on
a regular grid of angles can reproduce those exactly. The Fourier sums cost a point about as much
as its features do, and not their square.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from boundaudit.data.manifolds import MANIFOLDS, Expansion, powers

BLOCK = 2048


def _waves(turns: np.ndarray, top: int) -> np.ndarray:
    """The cosine and the sine of each frequency from 0 to `top`, as rows."""
    waves = powers(turns, top)
    return np.stack([waves.real, waves.imag], axis=1).reshape(2 * top + 2, -1)


def _square(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Over the positive weights alone, since a matrix times its transpose takes half the work."""
    rows = rows[weights > 0]
    rows *= np.sqrt(weights[weights > 0])[:, None]
    return rows.T @ rows


class _Circle:
    def __init__(self, kernel: Expansion) -> None:
        self.degree = 2 * math.isqrt(int(kernel.laplace[-1]))  # of a product of two features
        self.side = 2 * self.degree + 2
        self.features = kernel.features(np.arange(self.side)[:, None] / self.side).copy()

    def sums(self, points: np.ndarray, factors: np.ndarray) -> np.ndarray:
        """The frequency j·step + k is a product of two short lists of waves."""
        step = math.isqrt(self.degree) + 1
        rows, columns = powers(step * points[:, 0], step - 1), powers(points[:, 0], step - 1)
        return np.array([rows @ (columns * factor).T for factor in factors]).reshape(2, -1)

    def moments(self, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        weights, weighted = np.fft.irfft(sums[:, : self.degree + 1].conj(), self.side)
        gram = _square(self.features, weights) - _square(self.features, -weights)
        return gram, weighted @ self.features


class _Surface:
    """Each feature has a single frequency in the second angle, which makes the sums over it short.

    ``parts[i, j]`` holds each feature's coefficient of wave j, at node i of the first angle.
    """

    def __init__(self, kernel: Expansion) -> None:
        self.top = top = math.isqrt(int(kernel.laplace[-1]))
        self.sphere = kernel.manifold is MANIFOLDS["sphere"]
        turns = np.arange(side := 4 * top + 2) / side
        self.waves = _waves(turns, top)
        self.duals = _waves(turns, 2 * top) * 2 / side
        self.duals[0] /= 2
        first = (1 + np.cos(2 * np.pi * turns[: side // 2 + 1])) / 2 if self.sphere else turns
        rings = (kernel.features(np.column_stack([np.full(side, x), turns])) for x in first)
        self.parts = np.array([self.duals[: 2 * top + 2] @ ring for ring in rings])
        sizes = np.abs(self.parts).max(axis=0)
        self.owners = [np.flatnonzero(size > 1e-9 * sizes.max(axis=0)) for size in sizes]

    def sums(self, points: np.ndarray, factors: np.ndarray) -> np.ndarray:
        first = np.arccos(2 * points[:, 0] - 1) / (2 * np.pi) if self.sphere else points[:, 0]
        rows, columns = _waves(first, 2 * self.top), _waves(points[:, 1], 2 * self.top)
        sums, low = np.zeros((2, len(rows), len(rows))), len(self.waves)
        sums[0] = rows @ (columns * factors[0]).T
        # The values meet single features, which have half the degree.
        sums[1, :low, :low] = rows[:low] @ (columns[:low] * factors[1]).T
        return sums

    def moments(self, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        grid = self.duals.T @ sums @ self.duals
        if self.sphere:  # A polar angle past the pole is a point on the opposite meridian.
            half = grid.shape[1] // 2
            grid[:, 1:half] += np.roll(grid[:, :half:-1], half, axis=2)
        weights, weighted = grid[:, : len(self.parts)]
        products = (self.waves * weights[:, None]) @ self.waves.T @ self.parts
        gram = np.zeros(2 * self.parts.shape[2:])
        for wave, owners in enumerate(self.owners):
            gram[owners] += self.parts[:, wave, owners].T @ products[:, wave]
        return gram, np.tensordot(weighted @ self.waves.T, self.parts)


@cache
def _nodes(kernel: Expansion) -> _Circle | _Surface:
    return _Circle(kernel) if kernel.manifold.dimension == 1 else _Surface(kernel)


def condensed_moments(
    kernel: Expansion, points: np.ndarray, values: np.ndarray, sizes: Sequence[int]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield L_z and the mean of value·K_x over the first m points, for each of the rising sizes.

    One pass serves all sizes. The sums run over fixed blocks, so the result at one size does not
    depend on the others, even in its rounding.
    """
    nodes = _nodes(kernel)
    # A dependent sample repeats a point many times in a row, and its waves are needed only once.
    new = np.append(True, np.logical_or.reduce([x[1:] != x[:-1] for x in points.T]))
    new[::BLOCK] = True
    terms = np.array([np.ones(len(values)), values])

    def sums(start: int, stop: int) -> np.ndarray:
        starts = np.flatnonzero(new[start:stop])
        factors = np.add.reduceat(terms[:, start:stop], starts, axis=1)
        return nodes.sums(points[start + starts].astype(float), factors)

    total: np.ndarray | float = 0.0
    done = 0
    for size in sizes:
        while done + BLOCK <= size:
            total += sums(done, done + BLOCK)
            done += BLOCK
        rest = sums(done, size) if done < size else 0.0
        yield nodes.moments(np.add(total, rest) / size)
