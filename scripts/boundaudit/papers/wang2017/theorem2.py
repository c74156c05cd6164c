"""Theorem 2: P{‖f_{z,μ} − f_μ‖ ≥ 4 B1² (S + ‖f_μ‖) log(4/δ)/(μ√m)} ≤ 1 − δ.

Faults: B1² stands for B1⁻² (constant), and 1 − δ for δ (probability). Repair: mend both.
It needs no commutation.
"""

import math
from dataclasses import replace

from boundaudit.papers.statement import Audit, Tail
from boundaudit.papers.wang2017 import lemma1
from boundaudit.papers.wang2017.grids import sample_cells
from boundaudit.papers.wang2017.instances import ConstantKernel, Sampled


def hypotheses(x: Sampled, delta: float) -> dict[str, bool]:
    return lemma1.hypotheses(x, delta) | {"μ > 0": x.mu > 0, "B1 > 0": x.constants.b1 > 0}


def _threshold(x: Sampled, delta: float, b1_power: int) -> float:
    scale = 4 * x.constants.b1**b1_power * (x.label_bound + x.constants.population_norm)
    return scale * math.log(4 / delta) / (x.mu * math.sqrt(x.size))


PRINTED = Tail(
    claim="wang2017.theorem2",
    form="printed",
    hypotheses=hypotheses,
    statistic="sample",
    threshold=lambda x, delta: _threshold(x, delta, 2),
    probability=lambda x, delta: 1 - delta,
    inclusive=True,
)
REPAIRED = replace(
    PRINTED,
    form="repaired",
    threshold=lambda x, delta: _threshold(x, delta, -2),
    probability=lambda x, delta: delta,
)

# The first fails with probability 1, so at δ as well as at 1 − δ. In the second B1 = 1.
CONSTANT = [ConstantKernel(b1=0.1, mu=100, size=101).cell(delta=0.05)]
PROBABILITY = [ConstantKernel(b1=1, mu=1000, size=1000).cell(delta=0.999999999)]

AUDITS = [
    Audit(PRINTED, sample_cells, CONSTANT, "constant"),
    Audit(PRINTED, sample_cells, PROBABILITY, "probability"),
    Audit(REPAIRED, sample_cells, CONSTANT + PROBABILITY),
]
