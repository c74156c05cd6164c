"""Repaired Theorem 3 of Wang, Peng and Li holds on a stationary m-dependent sample of N points,
with n = ⌊N/(m+1)⌋ for the sample size. With probability 1 − δ,

    ‖f_{z,μ} − f*‖ ≤ (repaired Theorem 1) + 4 (S + (B2/B1)‖f*‖) log(4/δ) / (B1² μ √n).

The proof is in the paper: a mean over the sample is a convex combination of the means over its
m + 1 independent residue classes. The baseline is the same bound with N left in place of n.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from boundaudit.audit.law import Law
from boundaudit.data.processes import effective_size, window_minimum
from boundaudit.papers.statement import Audit
from boundaudit.papers.wang2017 import theorem3
from boundaudit.papers.wang2017.grids import sample_cells
from boundaudit.papers.wang2017.instances import ConstantKernel, Sampled


@dataclass(frozen=True)
class DependentSigns(ConstantKernel):
    """The constant kernel again, with labels that form a window-minimum process."""

    window: int = 1

    @property
    def dependence(self) -> int:
        return self.window - 1

    def law(self, statistic: str) -> Law | None:
        return None

    def draw(self, rng: np.random.Generator, trials: int) -> dict[str, np.ndarray]:
        averages = np.empty(trials)
        for trial in range(trials):
            signs = np.where(2 * rng.random(self.size + self.dependence) < 1 + self.mean, 1, -1)
            averages[trial] = signs[window_minimum(rng, self.size, self.dependence)].mean()
        return self._errors(averages)


def hypotheses(x: Sampled, delta: float) -> dict[str, bool]:
    independent = theorem3.repaired_hypotheses(x, delta)
    del independent["the sample is i.i.d."]
    return independent | {"N ≥ m + 1": x.size > x.dependence}


REPAIRED = replace(
    theorem3.REPAIRED,
    claim="combined.theorem3",
    hypotheses=hypotheses,
    threshold=lambda x, delta: theorem3.repaired_bound(
        x, delta, effective_size(x.size, x.dependence)
    ),
)
INDEPENDENT = replace(
    theorem3.REPAIRED, claim="baseline.iid_theorem3", form="printed", hypotheses=hypotheses
)

WITNESSES = [DependentSigns(b1=1, mu=100, size=10_000, window=1000).cell(delta=0.05)]

plain = partial(sample_cells, dependent=True)
AUDITS = [Audit(REPAIRED, plain, WITNESSES), Audit(INDEPENDENT, plain, WITNESSES)]
