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


def ambient(problem: Problem) -> float:
    """A fixed fraction of the kernel's mean diagonal, over m."""
    scale = diagonal(problem.kernel, problem.X[problem.labelled]).mean()
    return float(1e-4 * (scale if scale > 0 else 1.0) / len(problem.y))


def mu(problem: Problem) -> float:
    """The weight at which the graph term charges the columns of X a set share of their variance.

    How FᵀL^power F grows with N depends on the dimension, the neighbours, the weights and the
    power. Measuring it on the columns of X, which are smooth functions of the rows, covers all.
    """
    L = problem.laplacian
    if L is None or not L.count_nonzero():
        return 0.0
    columns = problem.X - problem.X[0]
    columns -= columns.mean(axis=0)
    rough = columns
    for _ in range(problem.power):
        rough = L @ rough
    size, spread, energy = len(columns), np.vdot(columns, columns), np.vdot(columns, rough)
    # Where edges join only duplicates X costs nothing, and the degrees set the scale instead.
    noise = L.diagonal().mean() ** problem.power
    roughness = energy / spread if energy > 1e-14 * noise * spread else noise
    return float(0.1 * size / (roughness * len(problem.y)))


def ambients(problem: Problem) -> Array:
    return ambient(problem) * np.logspace(-3, 5, 9)


def mus(problem: Problem) -> Array:
    return np.unique(np.append(0.0, mu(problem) * np.logspace(-3, 3, 7)))
