"""Bound (11): log 𝒩(B_R, η) ≤ d log(4R/η).

Fault: the right side is negative for η > 4R, and 𝒩 ≥ 1. Repair: assume η ≤ 4R.
"""

import itertools
import math
from dataclasses import dataclass, replace
from fractions import Fraction

from boundaudit.audit.claims import Cell
from boundaudit.papers.statement import Audit, Inequality, Instance, Run


@dataclass(frozen=True)
class Cube(Instance):
    """The ball of the supremum norm, which exactly ⌈R/η⌉^d balls of radius η cover."""

    dimension: int
    radius: float

    def ratio(self, eta: float) -> Fraction:
        return Fraction(str(self.radius)) / Fraction(str(eta))


PRINTED = Inequality(
    claim="yan2009.covering",
    form="printed",
    hypotheses=lambda x, eta: {"R > 0": x.radius > 0, "η > 0": eta > 0},
    left=lambda x, eta: math.ceil(x.ratio(eta)) ** x.dimension,
    right=lambda x, eta: (4 * x.ratio(eta)) ** x.dimension,
)
REPAIRED = replace(
    PRINTED,
    form="repaired",
    hypotheses=lambda x, eta: {**PRINTED.hypotheses(x, eta), "η ≤ 4R": eta <= 4 * x.radius},
)

WITNESSES = [Cube(dimension=1, radius=1).cell(eta=eta) for eta in (8, 4)]


def plain(run: Run) -> list[Cell]:
    axes = itertools.product([1, 2, 5, 20], [1, 7.5], [0.001, 0.03, 0.3, 0.99])
    return [Cube(dimension, radius).cell(eta=eta) for dimension, radius, eta in axes]


AUDITS = [Audit(PRINTED, plain, WITNESSES), Audit(REPAIRED, plain, WITNESSES)]
