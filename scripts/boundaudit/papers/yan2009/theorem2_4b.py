"""Theorem 2.4(2): with probability 1 − δ, E(f_z) − E(f_H) ≤ ε₁ + ε₂, where

    ε₂ = max{4Mℓ/(3n), √(4σ²ℓ/n)}.

Fault: it inherits that of ε₁. Repair: the repaired ε₁.
"""

import math
from dataclasses import replace

from boundaudit.papers.audits import Audit, Label
from boundaudit.papers.instance import measuring
from boundaudit.papers.yan2009 import faults, spaces, theorem2_4a
from boundaudit.papers.yan2009.instances import BiasedSigns, Learning


def epsilon2(x: Learning, delta: float) -> float:
    return theorem2_4a.bernstein_radius(x, math.log(2 / delta))


WITNESSES = [BiasedSigns(size=40_001, dimension=2000, bias=0.004).cell(delta=0.05, theta=0.99)]

PRINTED = replace(
    theorem2_4a.PRINTED,
    name="yan2009.theorem2_4b",
    part="",
    cases=WITNESSES,
    **measuring("excess"),
    threshold=lambda x, delta, theta: (
        theorem2_4a.printed_bound(x, delta, theta) + epsilon2(x, delta)
    ),
    probability=lambda delta: delta,
)
REPAIRED = replace(
    PRINTED,
    form="repaired",
    threshold=lambda x, delta, theta: (
        theorem2_4a.repaired_bound(x, delta, theta) + epsilon2(x, delta)
    ),
)

PRODUCTS = spaces.products(1000)
AUDITS = [
    Audit(PRINTED, theorem2_4a.plain, faults.SCALE, tailored=PRODUCTS),
    Audit(REPAIRED, theorem2_4a.plain, tailored=PRODUCTS),
]
LABELS = [Label(PRINTED.name, "Theorem 2.4(2)", headline=True)]
