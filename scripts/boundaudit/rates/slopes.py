"""The slope of log error on one log size, against a stated exponent."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from boundaudit.rates import trends
from boundaudit.rates.regression import Curve, Estimate, Range, product_curves
from boundaudit.rates.trends import Trend, span

Toward = Literal["zero", "infinity"]
# What spoils the evidence, as a `doubt`, and a number that describes it.
Fault = tuple[str, float]


@dataclass(frozen=True)
class Power:
    """What is stated of one size: size ** exponent * |log size| ** log_power, in a limit."""

    against: str
    exponent: float
    toward: Toward
    log_power: float

    @property
    def sign(self) -> int:
        """That of a change in the slope which makes the error worse."""
        return 1 if self.toward == "infinity" else -1


@dataclass(frozen=True)
class Slope(Power):
    """What the errors show of one size. No range of slopes here depends on the exponent.

    `others` holds the other log sizes. The next three ascend in size: `means` holds quantiles where
    one was asked for, and `bands` half the width of their band in the logarithm. `pooled` and
    `rounded` count the sizes that joined a neighbour, and those that were lost to round-off.
    """

    curve: Curve
    others: np.ndarray
    sizes: np.ndarray
    means: np.ndarray
    bands: np.ndarray
    tolerance: float
    alpha: float
    floor: float
    quantile: float | None
    interval_from: str
    fault: Fault
    least_runs: int
    pooled: int
    rounded: int

    @property
    def factor(self) -> np.ndarray:
        return np.abs(np.log(self.sizes)) ** self.log_power

    @property
    def local_slopes(self) -> np.ndarray:
        with np.errstate(all="ignore"):  # a level may lie below a fitted floor
            logs = np.log((self.means - self.floor) / self.factor)
        return np.diff(logs) / np.diff(np.log(self.sizes))

    @cached_property
    def _line(self) -> Estimate:
        return self.curve.fit(self.curve.x, alpha=self.alpha)

    @property
    def slope(self) -> float:
        """That of one line through all sizes, which lies in `interval`."""
        return self.sign * self._line.value

    @property
    def interval(self) -> Range:
        exact = self.interval_from == "local slopes"
        return span(*self.local_slopes) if exact else self._signed(self._line.ends)

    def _signed(self, ends: Range) -> Range:
        return span(*(self.sign * end for end in ends))

    @cached_property
    def evidence(self) -> tuple[Trend, Fault]:
        curve, exact = self.curve, self.interval_from == "local slopes"
        if self.fault[0]:
            return Trend((-math.inf, math.inf), (-math.inf, math.inf)), self.fault
        if curve.noise or len(curve.base) > 1:
            trend, change = trends.joint_trend(curve, self.others, self.alpha)
            return trend, ("interaction", change) if change > self.tolerance / 2 else self.fault
        if (end := trends.stall(curve.x, curve.y)) is None:
            return trends.lone_trend(curve, self.alpha, self.tolerance, exact), self.fault
        # The errors fall no faster than before the stall, and perhaps not at all.
        (early,) = product_curves(curve.x[None, : end + 1], curve.y[: end + 1], None)
        reach = trends.lone_trend(early, self.alpha, self.tolerance, exact).limit[0], math.inf
        return Trend(reach, reach), ("stall", self.sizes[:: self.sign][end])

    @property
    def measured(self) -> Range:
        """The range that the verdict compares with the exponent."""
        return self._signed(self.evidence[0].measured)

    @property
    def settled(self) -> Range | None:
        """That range, where it is not the line's interval since the curve bends."""
        straight = np.allclose(self.measured, self._signed(self._line.ends), rtol=0, atol=1e-9)
        return None if straight else self.measured

    @property
    def limit(self) -> Range:
        """The slopes to which the curve could yet settle."""
        return self._signed(self.evidence[0].limit)

    @property
    def projected(self) -> float:
        ahead = self.evidence[0].projected
        return self.slope if ahead is None else self.sign * ahead

    def excess(self, ends: Sequence[float]) -> Range:
        """How far some slopes lie on the slow side of the exponent."""
        return span(*(self.sign * (end - self.exponent) for end in ends))

    @property
    def verdict(self) -> str:
        (least, most), (best, worst) = self.excess(self.measured), self.excess(self.limit)
        if least > self.tolerance and best > 0:
            return "slower"
        if most < -self.tolerance and worst < 0:
            return "faster"
        return "sharp" if max(-least, most) <= self.tolerance else "inconclusive"

    @property
    def doubt(self) -> str:
        if self.verdict != "inconclusive":
            return ""
        least, most = self.excess(self.measured)
        early = least > self.tolerance or most < -self.tolerance
        return self.evidence[1][0] or ("early" if early else "drift" if self.settled else "wide")
