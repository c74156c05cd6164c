"""Exact leave-one-out on a grid of ``ambient`` and ``mu``, from factorisations that points share.

Hiding a label keeps its row in the graph and turns the objective's 1/m into 1/(m − 1). The
formulas therefore weigh the penalties by m − 1, and agree with a refit.
"""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from scipy import linalg
from tqdm import tqdm

from boundaudit.models.rows import Array
from boundaudit.models.solvers import Problem

_FEW_LABELS = 200


def leave_one_out(problem: Problem, ambients: Array, mus: Array) -> Array:
    """Mean squared leave-one-out errors, of shape (len(ambients), len(mus))."""
    errors, solver, best = np.empty((len(ambients), len(mus))), None, np.array(np.nan)
    for j, mu in enumerate(tqdm(mus, "Leave-one-out", unit="mu", disable=not problem.verbose)):
        part = problem.at(mu)
        if part.graph is None:
            misses = ridge_misses(part, ambients)
            best = misses[[np.sum(misses**2, axis=(1, 2)).argmin()]]
        elif part.on_nodes:
            # The best ridge fit answers for labels that the graph cannot hold out.
            misses = part.roots * (part.nodes.y - part.nodes.held_out(mu))
            misses = np.where(np.isnan(misses), best, misses)
        elif len(part.y) <= max(_FEW_LABELS, 0.5 * part.basis.rank):
            if solver is None:
                Z = np.concatenate([Z for Z, _ in part.labelled_features()])
                solver = Dual(part, partial(part.form.covariance, part.form.rotated(Z)))
            misses = np.array([solver.misses(ambient, mu) for ambient in ambients])
        else:
            misses = _primal_misses(part, ambients, mu)
        errors[:, j] = np.mean(misses**2, axis=(1, 2))
    return errors


def ridge_misses(problem: Problem, ambients: Array) -> Array:
    """With no graph: for each ambient, √w times what the fit without each label misses it by."""
    if not problem.is_dense:
        return _primal_misses(problem, ambients, 0)
    roots, X = problem.roots, problem.X
    solver = Dual(problem, lambda _: roots * problem.kernel(X, X) * roots.T)
    return np.array([solver.misses(ambient, 0) for ambient in ambients])


class Dual:
    """A ridge problem of the labels' size, whose kernel matrix depends on mu/ambient alone."""

    def __init__(self, problem: Problem, covariance: Callable[[float], Array]) -> None:
        self.problem = problem
        # The default grid has 72 points but only 16 ratios, and a row of it has 9.
        self.spectrum = lru_cache(10)(lambda ratio: _spectrum(covariance(ratio)))

    def fit(self, ambient: float, mu: float, count: int) -> tuple[Array, Array, Array]:
        """The dual coefficients, the intercept less the offset, and the leave-one-out misses."""
        values, vectors = self.spectrum(float(f"{mu / ambient:.12e}"))
        roots, inverse = self.problem.roots, 1 / (values + count * ambient)
        solved = vectors @ (inverse * (np.hstack([self.problem.targets, roots]).T @ vectors)).T
        alpha, unit = solved[:, :-1], solved[:, -1:]
        share = self.problem.fit_intercept / np.vdot(roots, unit)
        intercept = share * roots.T @ alpha
        alpha = alpha - unit * intercept
        return alpha, intercept, alpha / (vectors**2 @ inverse[:, None] - share * unit**2)

    def misses(self, ambient: float, mu: float) -> Array:
        return self.fit(ambient, mu, len(self.problem.y) - 1)[2]


def _primal_misses(problem: Problem, ambients: Array, mu: float) -> Array:
    """For many labels: one eigendecomposition of the normal equations serves every ambient."""
    (mean, gram, cross), m = problem.moments, len(problem.y)
    values, vectors = _spectrum(gram + (m - 1) * mu * problem.penalty)
    inverses, cross = 1 / (values + (m - 1) * ambients[:, None]), vectors.T @ cross
    misses = np.empty((len(ambients), *problem.y.shape))
    for features, block in problem.labelled_features():
        Z = (features - problem.roots[block] * mean) @ vectors
        slack = 1 - problem.fit_intercept * problem.weights[block] / m - inverses @ Z.T**2
        misses[:, block] = problem.targets[block] - Z @ (inverses[:, :, None] * cross)
        misses[:, block] /= np.maximum(slack, np.finfo(float).eps)[:, :, None]  # 1 − leverage
    return misses


def _spectrum(matrix: Array) -> tuple[Array, Array]:
    """The eigenvalues and eigenvectors of a positive semi-definite matrix, which is lost."""
    values, vectors = linalg.eigh(matrix.T, driver="evd", check_finite=False, overwrite_a=True)
    return np.maximum(values, 0), vectors
