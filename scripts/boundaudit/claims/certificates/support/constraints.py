"""Move a witness's last digits, where that is needed to meet the constraints of its space."""

# ruff: noqa: ANN001, ANN201, ANN202
# mypy: ignore-errors
import copy
import itertools

import numpy

from .arrays import np, typed
from .laws import Law
from .linear import matrices, solve
from .numbers import Unsupported, decimal, integral, raw, real

copied = copy.deepcopy


def first_inside(candidates, inside):
    for candidate in candidates:
        if inside(candidate):
            return candidate
    raise Unsupported("the witness may lie just outside its space")


def within(x, low, high):
    if integral(x):
        return first_inside([x], lambda x: numpy.all(low <= x) and numpy.all(x <= high))
    return first_inside([np.clip(x, low, high)], lambda _: not raw(low) > raw(high))


def between(x, low, high):
    return first_inside([x], lambda x: low < x < high)


def semidefinite(a):
    """A symmetric matrix has no negative eigenvalue if det(xI + a) has no negative coefficient."""
    return all(c >= 0 for c in matrices(-a)[0].charpoly().coeffs())


def positive(a):
    """A positive semi-definite matrix."""
    a = typed(a, real)
    return first_inside([a, a + np.eye(len(a)) * a.trace() * decimal("1e-14")], semidefinite)


def bounded(a, norm):
    """A vector of at most this length, or a matrix of at most this spectral norm."""
    a = typed(a, real)

    def inside(b):
        columns = b.reshape(len(b), -1)
        return semidefinite(np.eye(columns.shape[1]) * norm**2 - columns.T @ columns)

    return first_inside([a, a * decimal("0.999999999999")], inside)


def with_moments(law, low, high, mean=None, var=None):
    """A law on [low, high] that has exactly these moments."""
    shifts = (1, decimal("1.000000000001"), decimal("0.999999999999"))
    means = [law.mean() * shift for shift in shifts] if mean is None else [real(mean)]
    moments = [1, 0] if var is None else [1, 0, var]

    def solved(mean, kept):
        """The heaviest atoms get new weights. Two are too few for a variance, so one moves."""
        atoms = law.atoms.copy()
        weights = law.weights.copy()
        count = min(len(moments), len(law.atoms))
        if count < len(moments):
            atoms[1 - kept] = mean + var / (mean - atoms[kept])
        free = numpy.argsort([-float(w.value) for w in weights], kind="stable")[:count]
        powers, weights[free] = (atoms - mean) ** numpy.arange(count)[:, None], 0
        weights[free] = solve(powers[:, free], moments[:count] - powers @ weights)
        return atoms, weights, count < len(moments) and atoms[1 - kept]

    def inside(found):
        _, weights, moved = found
        return all(w.value >= 0 for w in weights) and (
            moved is False or raw(low) <= raw(moved) <= raw(high)
        )

    return Law(
        *first_inside(itertools.starmap(solved, itertools.product(means, (0, 1))), inside)[:2]
    )
