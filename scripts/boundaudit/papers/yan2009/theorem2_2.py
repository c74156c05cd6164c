"""Theorem 2.2: P{sup |E − E_z| > ε} ≤ 2 𝒩(H, ε/4K) exp(−ε²n / (2(σ² + εM/3))).

Fault: the proof halves ε in the radius of the cover but not in the exponent.
Repair: the exponent is −ε²n / (8(σ² + εM/6)).
"""

import math
from dataclasses import replace
from functools import partial

from scipy import optimize

from boundaudit.audit.claims import Cell
from boundaudit.papers.statement import Audit, Run, Tail
from boundaudit.papers.yan2009 import theorem2_1
from boundaudit.papers.yan2009.instances import Erm, HingeBox
from boundaudit.papers.yan2009.windows import rational

SHARE = {"printed": 1.0, "repaired": 0.5}  # of ε, in the exponent of Theorem 2.1


def log_bound(x: Erm | HingeBox, epsilon: float, form: str) -> float:
    covering = x.log_covering(rational(x, epsilon) / 4 / rational(x, x.constants.lipschitz))
    return math.log(2) + covering - theorem2_1.exponent(x, SHARE[form] * epsilon)


def _probability(x: Erm | HingeBox, epsilon: float, form: str) -> float:
    return math.exp(min(log_bound(x, epsilon, form), 700))


PRINTED = Tail(
    claim="yan2009.theorem2_2",
    form="printed",
    hypotheses=lambda x, epsilon: (
        theorem2_1.hypotheses(x, epsilon) | {"K < ∞": math.isfinite(x.constants.lipschitz)}
    ),
    statistic="supremum",
    threshold=rational,
    probability=partial(_probability, form="printed"),
)
REPAIRED = replace(PRINTED, form="repaired", probability=partial(_probability, form="repaired"))

WITNESSES = [HingeBox(points=1000, size=25, half_width=0.2).cell(epsilon=0.8)]


def plain(run: Run, form: str) -> list[Cell]:
    """Each measured cell, at the ε where this form of the bound equals δ."""

    def radius_at(x: Erm, delta: float) -> float:
        least = theorem2_1.radius_at(x, delta) / 2
        return optimize.brentq(
            lambda e: log_bound(x, e, form) - math.log(delta), least, 1e4 * least
        )

    return [x.cell(epsilon=radius_at(x, delta)) for x in run.of(Erm) for delta in run.deltas]


AUDITS = [
    Audit(PRINTED, partial(plain, form="printed"), WITNESSES),
    Audit(REPAIRED, partial(plain, form="repaired"), WITNESSES),
]
