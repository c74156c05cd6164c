"""Lemma 1: for i.i.d. ζ in a Hilbert space with ‖ζ‖ ≤ S,

    P{‖mean − Eζ‖ ≥ 4S log(2/δ)/√m} ≤ 1 − δ.

Fault: 1 − δ stands for δ, which shows only for δ near 1. Repair: ≤ δ. Here ζ = y·K_x.
"""

import math
from dataclasses import replace

from boundaudit.audit.claims import Cell
from boundaudit.papers.statement import Audit, Run, Tail
from boundaudit.papers.wang2017 import grids
from boundaudit.papers.wang2017.instances import ConstantKernel, Sampled


def hypotheses(x: Sampled, delta: float) -> dict[str, bool]:
    return {
        "the sample is i.i.d.": x.dependence == 0,
        "|y| ≤ S": math.isfinite(x.label_bound),
        "0 < δ < 1": 0 < delta < 1,
    }


PRINTED = Tail(
    claim="wang2017.lemma1",
    form="printed",
    hypotheses=hypotheses,
    statistic="mean",
    threshold=lambda x, delta: 4 * x.label_bound * math.log(2 / delta) / math.sqrt(x.size),
    probability=lambda x, delta: 1 - delta,
    inclusive=True,
)
REPAIRED = replace(PRINTED, form="repaired", probability=lambda x, delta: delta)

WITNESSES = [ConstantKernel(b1=1, mu=1, size=8).cell(delta=0.995)]


def plain(run: Run) -> list[Cell]:
    signs = [ConstantKernel(b1=1, mu=1, size=size) for size in (10, 100, 1000)]
    return [x.cell(delta=delta) for x in [*signs, *grids.small(run)] for delta in run.deltas]


AUDITS = [Audit(PRINTED, plain, WITNESSES), Audit(REPAIRED, plain, WITNESSES)]
