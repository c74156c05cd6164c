"""A kernel width and penalties that suit the data's scale and size.

Both penalties fall as 1/m, like a fixed prior against a growing number of labels. Neither depends
on the units of X or y, and neither fades as unlabelled rows are added.
"""

import numpy as np
from scipy.spatial.distance import pdist

from boundaudit.models.kernels import Array, Kernel, diagonal
from boundaudit.models.solvers import Problem

NEIGHBOURS = 10


def gamma(kernel: str | Kernel, X: Array) -> float:
    """A width that can tell the data's clusters and folds apart, whatever their units.

    It is the distance within which a tenth of the pairs of distinct rows lie, but at least 0.3 of
    the median distance, since in one dimension a tenth is too narrow.
    """
    # Evenly spaced ranks along a fixed direction: a sample that ignores the order of the rows.
    order = np.argsort((X - X[0]) @ np.random.default_rng(0).normal(size=X.shape[1]))
    sample = X[order[np.linspace(0, len(X) - 1, min(len(X), 500)).astype(int)]]
    distances = pdist(sample, "cityblock" if kernel == "laplacian" else "euclidean")
    if not distances.any():
        return 1.0
    tenth, median = np.quantile(distances[distances > 0], [0.1, 0.5])
    return float(max(tenth, 0.3 * median) ** (-1 if kernel in ("laplacian", "matern") else -2))


def ambient(problem: Problem, mu: float) -> float:
    """Weak beside a graph, which it would drown. Alone, it has to hold off the labels' noise."""
    return (1e-4 if mu > 0 else 0.1) * _unit(problem)


def mu(problem: Problem) -> float:
    """The weight at which the graph term charges the columns of X a set share of their variance.

    How FᵀL^power F grows with N depends on the dimension, the neighbours, the weights and the
    power. Measuring it on the columns of X, which are smooth functions of the rows, covers all.
    """
    L = problem.laplacian
    if L is None or not L.count_nonzero():
        return 0.0
    rough = columns = _tamed(problem.X)
    for _ in range(problem.power):
        rough = L @ rough
    size, spread, energy = len(columns), np.vdot(columns, columns), np.vdot(columns, rough)
    # Where edges join only duplicates X costs nothing, and the degrees set the scale instead.
    noise = L.diagonal().mean() ** problem.power
    roughness = energy / spread if energy > 1e-14 * noise * spread else noise
    return float(0.1 * size / (roughness * len(problem.y)))


def ambients(problem: Problem) -> Array:
    return _unit(problem) * np.logspace(-7, 1, 9)


def mus(problem: Problem) -> Array:
    return np.unique(np.append(0.0, mu(problem) * np.logspace(-3, 3, 7)))


def _unit(problem: Problem) -> float:
    """The kernel's mean diagonal, over m."""
    scale = diagonal(problem.kernel, problem.X[problem.labelled]).mean()
    return float((scale if scale > 0 else 1.0) / len(problem.y))


def _tamed(X: Array) -> Array:
    """X centred, with stray rows pulled in so that one of them cannot set the variance."""
    columns = X - np.median(X, axis=0)
    radii = np.linalg.norm(columns, axis=1)
    if radii.any():
        reach = 2 * np.quantile(radii[radii > 0], 0.9)
        columns *= (reach / np.maximum(radii, reach))[:, None]
    return columns - columns.mean(axis=0)
