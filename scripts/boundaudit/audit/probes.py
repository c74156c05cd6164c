"""Measure one cell for the search: how near the claim comes to failing, and whether it fails."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from boundaudit.audit import bounds, calls
from boundaudit.audit.claims import Cell, InequalityClaim, TailClaim
from boundaudit.audit.space import Space
from boundaudit.audit.verdicts import Finding
from boundaudit.seeds import stream

STEERING_LEVEL = 0.1
NUDGES, NUDGE = 32, 1e-6


@dataclass(frozen=True)
class Probe:
    """`relative` and `absolute` both rise towards a violation, and pass 0 at one."""

    finding: Finding
    relative: float
    absolute: float


def _probe(finding: Finding, measured: float, allowed: float, spread: float = 0.0) -> Probe:
    """For positive numbers `relative` follows their ratio; the spread carries it past 0."""
    gap = measured - allowed
    scale = max(measured, 0) + max(-allowed, 0) + spread
    if not math.isfinite(gap):
        return Probe(finding, -math.inf, -math.inf)
    return Probe(finding, gap / scale if scale else -math.inf, gap)


class Prober:
    """Each call draws from a stream that no other call has used."""

    def __init__(self, claim: TailClaim | InequalityClaim, space: Space, seed: int) -> None:
        self.claim, self.space, self.seed = claim, space, seed
        self.trials = claim.trials if isinstance(claim, TailClaim) else 0
        self.pilot = min(self.trials, max(200, self.trials // 10))
        self.streams = self.draws = 0

    def _stream(self) -> np.random.Generator:
        self.streams += 1
        return stream(self.seed, self.claim.name, "search", self.streams)

    def __call__(self, cell: Cell, trials: int, level: float) -> Probe | None:
        """None where the cell breaks a hypothesis, or the claim says nothing there."""
        if isinstance(self.claim, InequalityClaim):
            return self._inequality(self.claim, cell)
        return self._tail(self.claim, cell, trials, level)

    def _inequality(self, claim: InequalityClaim, cell: Cell) -> Probe | None:
        finding = bounds.inequality_finding(claim, cell)
        if finding.status in ("out-of-scope", "vacuous"):
            return None
        if finding.status == "refuted" and not self._steady(claim, finding):
            finding = replace(finding, status="inconclusive")
        if finding.status == "inconclusive":
            return Probe(finding, -math.inf, -math.inf)
        return _probe(finding, finding.measured, finding.stated)

    def _steady(self, claim: InequalityClaim, finding: Finding) -> bool:
        """Whether a violation survives small nudges, as one made of rounding errors does not.

        The search is drawn to cells of equality, which is where cancellation does its worst.
        """
        cell, moving, rng = finding.cell, self.space.continuous, self._stream()
        sides = finding.measured, finding.stated
        if moving and 0 in sides and sides[0] - sides[1] <= bounds.RESIDUE[1]:
            return False  # as exp(x) - 1 is 0 for every tiny x
        for _ in range(NUDGES if moving else 0):
            nudged = cell | {
                key: axis.nudged(cell[key], NUDGE * rng.uniform(-1, 1))
                for key, axis in moving.items()
            }
            if bounds.inequality_finding(claim, nudged).status in ("consistent", "inconclusive"):
                return False
        return True

    def _tail(self, claim: TailClaim, cell: Cell, trials: int, level: float) -> Probe | None:
        if not calls.in_scope(claim, cell) or bounds.stated_probability(claim, cell) >= 1:
            return None
        exact = bounds.exact_finding(claim, cell)
        if exact and exact.measured > 0:
            ratio = math.log(exact.measured) - math.log(exact.stated) if exact.stated else math.inf
            return Probe(exact, ratio, ratio)
        # An exact probability of 0 shows no way forward, so there the draws do.
        count = self.pilot if exact else trials
        draws = np.sort(calls.draw(claim, cell, self._stream(), count))
        self.draws += count
        finding = bounds.sampled_finding(claim, cell, draws, level)
        # Steer by a lower confidence limit of the quantile: the quantile itself would lead to
        # probabilities too small, or too near 1, for any sample to show a failure.
        chances = special.bdtrc(np.arange(count), count, finding.stated)
        limit = float(draws[count - 1 - min(int((chances > STEERING_LEVEL).sum()), count - 1)])
        probe = _probe(exact or finding, limit, finding.threshold, float(draws.std()))
        if exact:  # behind every cell with a positive probability, whose log ratio is above -745
            return Probe(exact, min(probe.relative, 0) - 745, min(probe.absolute, 0) - 745)
        return probe
