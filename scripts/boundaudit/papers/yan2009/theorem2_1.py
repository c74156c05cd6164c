"""Theorem 2.1: for one f, P{|E(f) − E_z(f)| > ε} ≤ 2 exp(−ε²n / (2(σ² + εM/3))).

No fault is known. The one-sided steps (7) and (8) of its proof carry a spare factor of 2.
"""

import math

from boundaudit.audit.claims import Cell
from boundaudit.data.processes import effective_size
from boundaudit.papers.statement import Audit, Run, Tail
from boundaudit.papers.yan2009 import lemma1_1
from boundaudit.papers.yan2009.instances import Bounded, Erm
from boundaudit.papers.yan2009.windows import rational, window_cells


def loss_hypotheses(x: Bounded) -> dict[str, bool]:
    c = x.constants
    return {
        "N ≥ m + 1": x.size > x.dependence,
        "0 < loss ≤ M": 0 < c.loss_min <= c.loss_max < math.inf,
        "variance ≤ σ²": math.isfinite(c.variance),
    }


def hypotheses(x: Bounded, epsilon: float) -> dict[str, bool]:
    return loss_hypotheses(x) | {"ε > 0": epsilon > 0}


def exponent(x: Bounded, epsilon: float) -> float:
    n = effective_size(x.size, x.dependence)
    return lemma1_1.exponent(epsilon, n, x.constants.variance, x.constants.loss_max)


def radius_at(x: Bounded, delta: float) -> float:
    """The ε at which the bound equals δ."""
    share = math.log(2 / delta) / effective_size(x.size, x.dependence)
    linear = x.constants.loss_max * share / 3
    return linear + math.sqrt(linear**2 + 2 * x.constants.variance * share)


PRINTED = Tail(
    claim="yan2009.theorem2_1",
    form="printed",
    hypotheses=hypotheses,
    statistic="deviation",
    threshold=rational,
    probability=lambda x, epsilon: 2 * math.exp(-exponent(x, epsilon)),
)


def plain(run: Run) -> list[Cell]:
    fits = [x.cell(epsilon=radius_at(x, delta)) for x in run.of(Erm) for delta in run.deltas]
    return window_cells(run) + fits


AUDITS = [Audit(PRINTED, plain)]
