"""Theorem 3 for the graph algorithm as printed, which has no ridge term: for some constant c′,

    P{‖f_{z,μ} − f*‖ > c′ (1/(μ√N) + μ^r) log(4/δ)} ≤ δ.

Fault: with edge weights of at most 1, the fit interpolates the noise (interpolation.py), and its
error grows without limit. The paper's formula for c′ is infinite here, since B1 = 0, and a finite
run can refute only a finite constant. So this claim takes the formula at B1 = B2 = 1, where the
theorem is true. That no other constant serves is proved in the article, and measured as the rate
of the same name.

Repair: add a ridge term, which gives the part transductive of Theorem 3.
"""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import scipy

from boundaudit import TailClaim, spaces
from boundaudit.data.manifolds import Expansion, expansion
from boundaudit.papers.audits import Audit, Label, Levels
from boundaudit.papers.wang2017 import faults
from boundaudit.papers.wang2017.fixed_graph import rough_kernel
from boundaudit.papers.wang2017.node_values import kernel_fit, printed_fit
from boundaudit.papers.wang2017.setting import schedule_power, target
from boundaudit.papers.wang2017.theorem1 import c_r
from boundaudit.papers.wang2017.two_nodes import TRACE

# A kernel of low rank could not interpolate, and would hide the fault. On the circle the kernel
# has a closed form, and only the target is truncated. A surface gets far more features than nodes.
FEATURES = {"circle": 101, "sphere": 2000, "torus": 2000}
MOST_NODES = 600


@dataclass(frozen=True)
class Nodes:
    """A sample. The weights of the paper's graph are the kernel's values, the `gram` matrix."""

    points: np.ndarray
    gram: np.ndarray
    truth: np.ndarray
    labels: np.ndarray
    target_norm: float

    @cached_property
    def _factor(self) -> np.ndarray:
        return scipy.linalg.cholesky(self.gram.T, lower=True, check_finite=False)

    def fit(self, mu: float, ridge: float = 0, graph: bool = True) -> np.ndarray:
        """The coefficients of f = Σ c_i K_{x_i}. With no ridge, f has the least norm."""
        if ridge:
            return kernel_fit(self.gram, graph * self.gram, self.labels, mu, ridge)
        values = printed_fit(self.gram, self.labels, mu) if graph else self.labels
        factor = self._factor[: len(values), : len(values)]
        found = scipy.linalg.cho_solve((factor, True), values, check_finite=False)
        return np.pad(found, (0, len(self.gram) - len(values)))

    def error(self, c: np.ndarray) -> float:
        """‖Σ c_i K_{x_i} − f*‖, by the reproducing property."""
        return math.sqrt(c @ self.gram @ c - 2 * c @ self.truth + self.target_norm**2)


def _kernel(manifold: str) -> Expansion:
    return expansion(manifold, FEATURES[manifold])


def draw(
    rng: np.random.Generator, manifold: str, size: int, unlabelled: int, r: float, noise: float
) -> Nodes:
    kernel = _kernel(manifold)
    # In double precision no two points coincide.
    points = rng.random((size + unlabelled, kernel.manifold.dimension))
    values, f = kernel.features(points), target(kernel, r)
    if manifold == "circle":
        values *= math.sqrt(TRACE / kernel.eigenvalues[0])
        gram = rough_kernel(points[:, 0], points[:, 0])
    else:
        gram = values @ values.T
    truth = values @ f
    labels = truth[:size] + rng.uniform(-noise, noise, size)
    return Nodes(points, gram, truth, labels, float(np.linalg.norm(f)))


def errors(rng: np.random.Generator, trials: int, mu: float, **cell: Any) -> list[float]:
    given = (cell[name] for name in ("size", "unlabelled", "smoothness", "noise"))
    drawn = partial(draw, rng, "circle", *given)
    return [nodes.error(nodes.fit(mu)) for nodes in (drawn() for _ in range(trials))]


def bound(size: int, mu: float, smoothness: float, noise: float, delta: float) -> float:
    """|y| ≤ ‖f*‖ + noise, and the truncated eigenvalues are a little above the circle's own."""
    kernel, r = _kernel("circle"), smoothness
    f, spectrum = target(kernel, r), kernel.eigenvalues * TRACE / kernel.eigenvalues[0]
    constant = 4 * (2 * np.linalg.norm(f) + noise) + c_r(r) * np.linalg.norm(f / spectrum**r)
    return constant * (1 / (mu * math.sqrt(size)) + mu**r) * math.log(4 / delta)


def _scheduled(size: int, unlabelled: int, r: float, delta: float) -> dict[str, float]:
    cell = {"size": size, "unlabelled": unlabelled, "mu": size ** -schedule_power("paper", r)}
    return cell | {"smoothness": r, "noise": 0.5, "delta": delta}


PRINTED = TailClaim(
    name="wang2017.algorithm",
    cases=[_scheduled(256, 64, 0.25, 0.05)],
    space={
        "size": spaces.integers(1, 64),
        "unlabelled": spaces.integers(0, 64),
        "mu": spaces.reals(1e-3, 10, log=True),
        "smoothness": spaces.reals(0.01, 0.49),
        "noise": spaces.reals(0.01, 100, log=True),
        "delta": spaces.reals(0.01, 0.5),
    },
    assumes={
        "μ > 0": lambda mu: mu > 0,
        "0 < r < ½": lambda smoothness: 0 < smoothness < 0.5,
        "0 < δ < 1": lambda delta: 0 < delta < 1,
        f"ν ≤ {MOST_NODES}, for a dense solve": lambda size, unlabelled: (
            size + unlabelled <= MOST_NODES
        ),
    },
    simulate=errors,
    trials=20,
    threshold=bound,
    probability=lambda delta: delta,
)


def plain(levels: Levels, _: Any) -> list[dict[str, float]]:
    axes = itertools.product([16, 64, 256], [0, 64], [0.4], levels.deltas)
    return list(itertools.starmap(_scheduled, axes))


AUDITS = [Audit(PRINTED, plain, faults.NO_RIDGE)]
LABELS = [Label(PRINTED.name, "Theorem 3 with no ridge term", headline=True)]
