"""Theorem 2.1: for one f, P{|E(f) − E_z(f)| > ε} ≤ 2 exp(−ε²n / (2(σ² + εM/3))).

No fault is known. The one-sided steps (7) and (8) of its proof carry a spare factor of 2.
"""

import math
from collections.abc import Iterable

from boundaudit import TailClaim
from boundaudit.claims.cells import Cell
from boundaudit.data.processes import effective_size
from boundaudit.papers.audits import Audit, Label, Levels
from boundaudit.papers.instance import Instance, by_construction, measuring
from boundaudit.papers.yan2009 import lemma1_1, spaces
from boundaudit.papers.yan2009.instances import Erm
from boundaudit.papers.yan2009.windows import Bounded, rational, window_cells

LOSS_HYPOTHESES = {
    "N ≥ m + 1": lambda x: x.size > x.dependence,
    "0 < loss ≤ M": lambda x: 0 < x.constants.loss_min <= x.constants.loss_max < math.inf,
    "variance ≤ σ²": by_construction,
}
HYPOTHESES = LOSS_HYPOTHESES | lemma1_1.HYPOTHESES


def exponent(x: Bounded, epsilon: float) -> float:
    n = effective_size(x.size, x.dependence)
    return lemma1_1.exponent(epsilon, n, x.constants.variance, x.constants.loss_max)


def radius_at(x: Bounded, delta: float) -> float:
    """The ε at which the bound equals δ."""
    share = math.log(2 / delta) / effective_size(x.size, x.dependence)
    linear = x.constants.loss_max * share / 3
    return linear + math.sqrt(linear**2 + 2 * x.constants.variance * share)


PRINTED = TailClaim(
    name="yan2009.theorem2_1",
    space=spaces.MEANS,
    assumes=HYPOTHESES,
    **measuring("deviation"),
    threshold=rational,
    probability=lambda x, epsilon: 2 * math.exp(-exponent(x, epsilon)),
)


def plain(levels: Levels, instances: Iterable[Instance]) -> list[Cell]:
    fits = [
        x.cell(epsilon=radius_at(x, delta))
        for x in instances
        if isinstance(x, Erm)
        for delta in levels.deltas
    ]
    return window_cells(levels, instances) + fits


AUDITS = [Audit(PRINTED, plain)]
LABELS = [Label(PRINTED.name, "Theorem 2.1", headline=True)]
