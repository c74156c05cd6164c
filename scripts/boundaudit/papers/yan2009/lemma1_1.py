"""Lemma 1.1: for a stationary m-dependent U with EU = 0 and |U| ≤ d₁,

    P{mean U ≥ ε} ≤ exp(−ε²n / (2(EU² + εd₁/3))).

No fault is known.
"""

import math

from boundaudit import TailClaim
from boundaudit.data.processes import effective_size
from boundaudit.papers.audits import Audit, Label
from boundaudit.papers.instance import measuring
from boundaudit.papers.yan2009 import spaces
from boundaudit.papers.yan2009.windows import BitWindow, rational, window_cells

HYPOTHESES = {"N ≥ m + 1": lambda x: x.size > x.dependence, "ε > 0": lambda epsilon: epsilon > 0}


def exponent(epsilon: float, size: int, variance: float, reach: float) -> float:
    """Minus the logarithm of Bernstein's bound for `size` independent terms."""
    return epsilon**2 * size / (2 * (variance + epsilon * reach / 3))


def probability(x: BitWindow, epsilon: float) -> float:
    n = effective_size(x.size, x.dependence)
    return math.exp(-exponent(epsilon, n, x.constants.variance, x.reach))


PRINTED = TailClaim(
    name="yan2009.lemma1_1",
    space=spaces.MEANS,
    assumes=HYPOTHESES,
    **measuring("signed"),
    threshold=rational,
    probability=probability,
    event=">=",
)

AUDITS = [Audit(PRINTED, window_cells)]
LABELS = [Label(PRINTED.name, "Lemma 1.1", headline=True)]
