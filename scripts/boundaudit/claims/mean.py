"""E statistic ≤ bound."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from numbers import Real
from typing import ClassVar

import numpy as np

from boundaudit.claims.calls import Function, mistake
from boundaudit.claims.cells import Cell
from boundaudit.claims.drawn import Drawn
from boundaudit.errors import ClaimError
from boundaudit.evidence import methods
from boundaudit.evidence.effort import Effort
from boundaudit.evidence.exhibits import exhibit
from boundaudit.evidence.findings import Finding
from boundaudit.evidence.means import Mean, least_factor
from boundaudit.evidence.numbers import as_float, gaps
from boundaudit.evidence.rounding import RERUNS, nudged, unstable
from boundaudit.sources.records import Batch

HEAVIEST = 64  # the outcomes that add most to a mean, which are tried for rounding


@dataclass(frozen=True, kw_only=True)
class MeanClaim(Drawn):
    """E statistic <= bound, in every cell that meets the hypotheses.

    Parameters
    ----------
    bound : function that returns a number
    lowest : a number, or a function that returns one; optional
        The statistic never lies below it. Draws can refute the bound only if this is given, or
        follows from the statistic's formula, since otherwise a rare, very low value could hide.

    The other parameters are those of `Drawn` and `Bound`.
    """

    bound: Callable[..., object]
    lowest: float | Callable[..., object] | None = None

    kind, sides = "mean", "mean {}, bound {}"
    functions: ClassVar = {
        "simulate": ("rng", "trials"),
        "sample": (),
        "statistic": (),
        "bound": (),
    }

    def validate(self) -> None:
        super().validate()
        finite = isinstance(self.lowest, Real) and math.isfinite(self.lowest)
        if not (self.lowest is None or finite or callable(self.lowest)):
            raise ClaimError(f"lowest must be a finite number or a function, not {self.lowest!r}")

    @cached_property
    def calls(self) -> dict[str, Function]:
        own = (
            {"lowest": Function(self.name, "lowest", self.lowest)} if callable(self.lowest) else {}
        )
        return super().calls | own

    @property
    def beyond(self) -> str:
        return "lie above the bound"

    def _lowest(self, cell: Cell) -> float | None:
        lowest = self.calls["lowest"].number(cell) if callable(self.lowest) else self.lowest
        return None if lowest is None or lowest == -math.inf else as_float(lowest)

    def _within(self, cell: Cell, values: np.ndarray) -> np.ndarray:
        origin = "statistic" if self.sample else "the experiment" if self.runs else "simulate"
        lowest = self._lowest(cell)
        if not np.isfinite(values).all():
            problem = f"{origin} returned an infinite value: an overflow?"
            raise mistake(self.name, cell, problem, undefined=True)
        if (
            lowest is not None
            and values.min() < lowest
            and gaps(values[0], lowest, False).min() < -1e-12
        ):
            problem = f"{origin} returned {values.min():.6g}, below lowest={lowest:g}"
            raise mistake(self.name, cell, problem)
        return values

    def evaluate(self, cell: Cell, batch: Batch) -> np.ndarray:
        return self._within(cell, super().evaluate(cell, batch))

    def simulated(
        self, cell: Cell, rng: np.random.Generator, count: int, effort: Effort
    ) -> np.ndarray:
        return self._within(cell, super().simulated(cell, rng, count, effort))

    def replicates(self, cell: Cell) -> np.ndarray:
        return self._within(cell, super().replicates(cell))

    def cut(self, cell: Cell) -> float:
        return as_float(self.calls["bound"].number(cell))

    def question(self, cell: Cell) -> Mean | Finding:
        if (bound := self.calls["bound"].number(cell)) == math.inf:
            return Finding(cell, "vacuous", stated=math.inf)
        raw = partial(self.read, "statistic", cell)
        return Mean(cell, self.statistic_in(cell), bound, self._lowest(cell), raw)

    def measure(self, cell: Cell, effort: Effort) -> Finding:
        if isinstance(mean := self.question(cell), Finding):
            return mean
        if not self.up_to_constant:
            return methods.measure(mean, effort)
        # A quarter of the draws give a constant to a per cent or so.
        count = max(mean.statistic.count(effort) // 4, 500) if effort.stage == "test" else 0
        return least_factor(methods.measure(mean, replace(effort, trials=min(count, self.trials))))

    def vet(self, found: Finding) -> Finding:
        self.steady("bound", found.cell)
        found = super().vet(found)
        if found.status != "refuted" or not (listing := found.listing):
            return found
        return replace(
            found, outcomes=exhibit(listing, found.stated, listing.values[0] > found.stated)
        )

    def rounding_explains(self, found: Finding) -> bool:
        rows, weights = None, None
        if listing := found.listing:
            rows = np.argsort(-listing.outcomes.weights * np.abs(listing.values[0]))[:HEAVIEST]
            weights = listing.outcomes.weights[rows]
        if not (rerun := self.rerun(found, rows)):
            return False

        def part(run: int) -> float:
            values = rerun(run)[0].astype(float)
            return float(values.mean() if weights is None else weights @ values)

        rest, stated = found.measured - part(0), 0.0 if self.up_to_constant else found.stated

        def excess(run: int) -> float:
            return rest + part(run) - (self.cut(nudged(found.cell, run)) if stated else 0)

        # In a mean of many draws, two runs move enough of them.
        return bool(unstable(excess, found.measured - stated, 2 if found.drawn else RERUNS))
