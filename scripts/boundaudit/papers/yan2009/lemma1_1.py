"""Lemma 1.1: for a stationary m-dependent U with EU = 0 and |U| ≤ d₁,

    P{mean U ≥ ε} ≤ exp(−ε²n / (2(EU² + εd₁/3))).

No fault is known.
"""

import math

from boundaudit.data.processes import effective_size
from boundaudit.papers.statement import Audit, Tail
from boundaudit.papers.yan2009.instances import Bounded
from boundaudit.papers.yan2009.windows import BitWindow, rational, window_cells


def exponent(epsilon: float, size: int, variance: float, reach: float) -> float:
    """Minus the logarithm of Bernstein's bound for `size` independent terms."""
    return epsilon**2 * size / (2 * (variance + epsilon * reach / 3))


def hypotheses(x: Bounded, epsilon: float) -> dict[str, bool]:
    return {"N ≥ m + 1": x.size > x.dependence, "ε > 0": epsilon > 0}


def probability(x: BitWindow, epsilon: float) -> float:
    n = effective_size(x.size, x.dependence)
    return math.exp(-exponent(epsilon, n, x.constants.variance, x.reach))


PRINTED = Tail(
    claim="yan2009.lemma1_1",
    form="printed",
    hypotheses=hypotheses,
    statistic="signed",
    threshold=rational,
    probability=probability,
    inclusive=True,
)

AUDITS = [Audit(PRINTED, window_cells)]
