"""Penalties that suit the data's scale and size.

Both fall as 1/m, like a fixed prior against a growing number of labels. Neither depends on the
units of X or y, and neither fades as unlabelled rows are added.
"""

import numpy as np

from boundaudit.models.kernels import Array, diagonal
from boundaudit.models.solvers import Problem

NEIGHBOURS = 10


def ambient(problem: Problem) -> float:
    """A fixed fraction of the kernel's mean diagonal, over m."""
    scale = diagonal(problem.kernel, problem.X[problem.labelled]).mean()
    return float(1e-3 * (scale if scale > 0 else 1.0) / len(problem.y))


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
    return ambient(problem) * np.logspace(-4, 4, 9)


def mus(problem: Problem) -> Array:
    return np.unique(np.append(0.0, mu(problem) * np.logspace(-3, 3, 7)))
