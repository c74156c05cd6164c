"""What a tail bound says in one cell, and what a law, a count or an estimate makes of that."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from boundaudit.claims.cells import Cell
from boundaudit.claims.findings import Evidence, Finding, Status
from boundaudit.evidence import intervals
from boundaudit.evidence.numbers import (
    EPSILON,
    TINY,
    Number,
    alike,
    as_float,
    exceeds,
    factor,
    gaps,
    log_ratio,
    number,
    ratio,
)
from boundaudit.spaces.finite import upper_quantile

STEERING = 0.1  # the level of the confidence limits that a search climbs by
NOTHING_FAILS = -2000  # below the logarithm of any ratio of probabilities


def _nearness(quantile: float, centre: float) -> float:
    """A height from two margins, which neither a shift nor a change of scale moves."""
    scale = abs(centre) + abs(quantile - centre)
    if math.isinf(quantile):
        return math.copysign(1, quantile)
    return quantile / scale if 0 < scale < math.inf else -1.0


@dataclass(frozen=True)
class Event:
    """A lower bound on an event is an upper bound on its complement, so both have failures.

    `values` has the statistic in its first row. Without `threshold`, that is its second row.
    """

    cell: Cell
    probability: Number
    threshold: Number | None
    inclusive: bool
    at_least: bool

    @cached_property
    def allowance(self) -> Number:
        """The probability of failing. A float such as 1 − δ knows δ only to its last bit."""
        if not self.at_least:
            return self.probability
        return 1 - self.probability + (EPSILON if isinstance(self.probability, float) else 0)

    @cached_property
    def allowed(self) -> float:
        return as_float(self.allowance)

    @property
    def _by_passes(self) -> bool:
        """Whether passing is the rare side, and so the precise one."""
        return self.at_least and self.probability <= 0.5

    def level(self, values: np.ndarray) -> Any:
        return values[1] if self.threshold is None else as_float(self.threshold)

    def margins(self, values: np.ndarray, spread: float | None = None) -> np.ndarray:
        """How far each outcome lies on the failing side of the threshold; 0 at a tie."""
        level = values[1] if self.threshold is None else self.threshold
        gap = gaps(values[0], level, self.inclusive != self.at_least, spread)
        return -gap if self.at_least else gap

    def fails(self, margins: np.ndarray) -> np.ndarray:
        return margins >= 0 if self.inclusive != self.at_least else margins > 0

    def factors(self, values: np.ndarray) -> np.ndarray:
        """For each outcome, the factor by which the threshold must be relaxed to pass it."""
        level = self.level(values)
        tied = np.where(gaps(values[0], level, strict=False) == 0, level, values[0])
        return factor(-tied, -level + 0.0) if self.at_least else factor(tied, level)

    def trials_needed(self, level: float) -> float:
        """The draws that would show twice the failures allowed, or half a small lower bound."""
        rare = as_float(self.probability) / 2 if self._by_passes else self.allowed
        return intervals.trials_needed(rare, level)

    def _sides(self, failing: Number, passing: Number) -> tuple[Number, Number]:
        """Two numbers, of which the first may not exceed the second."""
        return (self.probability, passing) if self._by_passes else (failing, self.allowance)

    def _exact_status(self, failing: Number, passing: Number) -> Status:
        left, right = self._sides(failing, passing)
        # Below the least normal float, both numbers may be no more than underflow.
        broken = exceeds(left, right) and not (isinstance(left, float) and left < TINY)
        return "refuted" if broken else "consistent"

    def _finding(
        self,
        status: Status,
        evidence: Evidence,
        chances: tuple[Number, Number],
        margins: tuple[float, float] = (math.nan, math.nan),
        surely: float | None = None,
        quantile: float | None = None,
        **more: Any,
    ) -> Finding:
        """`chances` are those of failing and of passing, and `surely` is a limit below the first.

        `margins` are the quantile at the allowed probability, and a centre.
        """
        used, allowed = self._sides(*chances)
        threshold = math.nan if self.threshold is None else as_float(self.threshold)
        if quantile is None or self.at_least:
            quantile = threshold + margins[0] * (-1 if self.at_least else 1)
        # The ratio of two thresholds means something only on a scale that starts at 0.
        scaled = threshold > 0 and quantile > 0 and not self.at_least
        height = _nearness(*margins)
        climb = log_ratio(used if surely is None or self._by_passes else surely, allowed)
        depth = max(-log_ratio(allowed, 1.0), 0.1) if allowed else 1.0
        climb, share = (
            (climb, climb / depth) if climb > -math.inf else (NOTHING_FAILS + height,) * 2
        )
        by_threshold = margins[0] / (threshold + abs(margins[0])) if scaled else height
        sides = chances[self.at_least], self.probability
        return Finding(
            self.cell,
            status,
            evidence,
            as_float(sides[0]),
            as_float(sides[1]),
            threshold=threshold,
            quantile=quantile,
            looseness=threshold / quantile
            if scaled
            else ratio(allowed, used)
            if used
            else math.inf,
            looseness_of="threshold" if scaled else "probability",
            tightness=ratio(used, allowed) if allowed else math.inf if used else 0.0,
            quantity=f"P{{statistic {'>=' if self.inclusive else '>'} threshold}}",
            sides=sides,
            heights=(climb, height, share, by_threshold),
            **more,
        )

    def by_probability(self, truth: Number) -> Finding:
        """From the true probability of the claim's own event."""
        one, own = alike(Fraction(1), abs(truth))
        chances = (abs(truth), max(one - own, 0 * one))[:: -1 if self.at_least else 1]
        return self._finding(self._exact_status(*chances), "exact", (chances[0], chances[1]))

    def by_law(
        self, values: np.ndarray, weights: np.ndarray, missing: float = 0, work: float = 0
    ) -> Finding:
        """From all outcomes but some of the probability `missing`, which go to the claim."""
        margins = self.margins(values)
        fails = self.fails(margins)
        failing: Number = number(weights[fails].sum())
        passing: Number = number(weights[~fails].sum())
        centre = float(weights.astype(float) @ np.where(np.isfinite(margins), margins, 0))
        # Margins rise with the statistic, and lose its digits where the threshold is far larger.
        plain = self.threshold is not None and not self.at_least
        quantile = upper_quantile(values[0] if plain else margins, weights, self.allowed)
        margin = margins[np.argmax(values[0] == quantile)] if plain else quantile
        status = self._exact_status(failing, passing + missing)
        return self._finding(
            status,
            "exact",
            (failing, passing),
            (margin, centre),
            quantile=quantile if plain else None,
            work=work,
        )

    def by_draws(self, values: np.ndarray, level: float, work: float) -> Finding:
        """From independent draws, with a false alarm rate of at most `level`."""
        margins, count = self.margins(values), len(values.T)
        failures = int(self.fails(margins).sum())
        limit, needed = intervals.lower_limit(failures, count, level), self.trials_needed(level)
        status: Status = "consistent" if count >= needed else "inconclusive"
        # A search climbs by lower confidence limits: the quantile itself would lead it to
        # probabilities too small, or too near 1, for any sample to show a failure.
        beyond = math.ceil(np.nan_to_num(special.bdtrik(1 - STEERING, count, self.allowed)))
        low, centre = (upper_quantile(margins, None, share) for share in (beyond / count, 0.5))
        return self._finding(
            "refuted" if limit > self.allowed else status,
            "simulated",
            (failures / count, (count - failures) / count),
            (low, centre),
            intervals.lower_limit(failures, count, STEERING),
            math.nan if self.threshold is None else upper_quantile(values[0], None, self.allowed),
            lower_limit=limit,
            trials=count,
            trials_needed=needed,
            work=work,
        )

    def by_splitting(self, status: Status, estimate: float, splitter: Any, **more: Any) -> Finding:
        margins = splitter.quantile(self.allowed), splitter.quantile(0.5)
        chances, surely = (estimate, 1 - estimate), estimate / 3
        return self._finding(
            status, "splitting", chances, margins, surely, trials=splitter.calls, **more
        )
