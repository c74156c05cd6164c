"""Two bounds to set beside Lemma 1.1. Neither is a claim of the paper.

- Chernoff–KL: for values in [0, 1] with mean p, P{mean ≥ p + ε} ≤ exp(−n·KL(p + ε ‖ p)).
  It survives m-dependence for the same reason as the lemma.
- Bernstein's bound for i.i.d. data, misapplied to dependent data with N in place of n.
"""

import math
from dataclasses import replace

from scipy import special

from boundaudit.data.processes import effective_size
from boundaudit.papers.audits import Audit, Label
from boundaudit.papers.yan2009 import lemma1_1, spaces
from boundaudit.papers.yan2009.windows import BitWindow, window_cells


def chernoff(x: BitWindow, epsilon: float) -> float:
    p = float(x.mean)
    q = min(p + epsilon, 1.0)
    divergence = special.rel_entr(q, p) + special.rel_entr(1 - q, 1 - p)
    return math.exp(-effective_size(x.size, x.dependence) * divergence)


def independent(x: BitWindow, epsilon: float) -> float:
    return math.exp(-lemma1_1.exponent(epsilon, x.size, x.constants.variance, x.reach))


WITNESSES = [BitWindow("moving_average", size=100, dependence=3).cell(epsilon=0.1)]

INDEPENDENT = replace(
    lemma1_1.PRINTED, name="baseline.iid_bernstein", cases=WITNESSES, probability=independent
)
CHERNOFF = replace(
    INDEPENDENT, name="baseline.chernoff_kl", space=spaces.UNIT_MEANS, probability=chernoff
)

AUDITS = [Audit(CHERNOFF, window_cells), Audit(INDEPENDENT, window_cells)]
LABELS = [Label(CHERNOFF.name, "Chernoff–KL"), Label(INDEPENDENT.name, "i.i.d. Bernstein")]
