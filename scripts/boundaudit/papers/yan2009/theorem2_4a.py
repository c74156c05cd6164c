"""Theorem 2.4(1): with probability 1 − δ/2, E(f_z) − E_z(f_z) ≤ ε₁, where ℓ = log(2/δ) and

    ε₁ = max{4Mℓ/(3n), √(4(d log N + σ²ℓ)/n)} + N^(−θ).

Fault: the term d log N has lost its factors σ² and M, so ε₁ does not grow with the loss.
Repair: ε₁ = max{4MΛ/(3n), 2σ√(Λ/n)} + N^(−θ), with Λ = 2d log N + ℓ.
Only the proof states the conditions on θ; they count as hypotheses.
"""

import math
from dataclasses import replace

from boundaudit.audit.claims import Cell
from boundaudit.data.processes import effective_size
from boundaudit.papers.statement import Audit, Run, Tail
from boundaudit.papers.yan2009.instances import Erm, Learning, LinearSigns, NoisyLeastSquares
from boundaudit.papers.yan2009.theorem2_1 import loss_hypotheses


def hypotheses(x: Learning, delta: float, theta: float) -> dict[str, bool]:
    return loss_hypotheses(x) | {
        "0 < δ ≤ 1": 0 < delta <= 1,
        "0 < θ < 1": 0 < theta < 1,
        "N^θ ≥ 16KR": x.size**theta >= 16 * x.constants.lipschitz * x.constants.radius,
    }


def bernstein_radius(x: Learning, log_odds: float) -> float:
    """By Lemma 2.3, an ε at which Lemma 1.1 gives at most exp(−log_odds)."""
    share = log_odds / effective_size(x.size, x.dependence)
    return max(4 * x.constants.loss_max * share / 3, math.sqrt(4 * x.constants.variance * share))


def printed_bound(x: Learning, delta: float, theta: float) -> float:
    c, n, ell = x.constants, effective_size(x.size, x.dependence), math.log(2 / delta)
    root = math.sqrt(4 * (x.dimension * math.log(x.size) + c.variance * ell) / n)
    return max(4 * c.loss_max * ell / (3 * n), root) + x.size**-theta


def repaired_bound(x: Learning, delta: float, theta: float) -> float:
    log_odds = 2 * x.dimension * math.log(x.size) + math.log(2 / delta)
    return bernstein_radius(x, log_odds) + x.size**-theta


PRINTED = Tail(
    claim="yan2009.theorem2_4a",
    form="printed",
    hypotheses=hypotheses,
    statistic="gap",
    threshold=printed_bound,
    probability=lambda x, delta, theta: delta / 2,
)
REPAIRED = replace(PRINTED, form="repaired", threshold=repaired_bound)

LINEAR = [LinearSigns(size=1000, dimension=20, scale=50).cell(delta=0.05, theta=0.97)]
SQUARED = [
    NoisyLeastSquares(size=20_000, dimension=30, dependence=3, label=34, radius=7.5).cell(
        delta=0.05, theta=0.999
    )
]


def plain(run: Run) -> list[Cell]:
    levels = [{"delta": delta, "theta": theta} for delta in run.deltas for theta in run.thetas]
    return [x.cell(**level) for x in run.of(Erm) for level in levels]


AUDITS = [
    Audit(PRINTED, plain, LINEAR, "linear"),
    Audit(PRINTED, plain, SQUARED, "squared"),
    Audit(REPAIRED, plain, LINEAR + SQUARED),
]
