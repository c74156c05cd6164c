"""P{statistic > threshold} ≤ probability."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar

import numpy as np

from boundaudit.claims.cells import Cell
from boundaudit.claims.drawn import Drawn
from boundaudit.errors import ClaimError
from boundaudit.evidence import methods
from boundaudit.evidence.effort import Effort
from boundaudit.evidence.exhibits import exhibit
from boundaudit.evidence.findings import Finding
from boundaudit.evidence.numbers import ROUNDING, Number, as_float
from boundaudit.evidence.rounding import excess, nudged, saturates, unstable
from boundaudit.evidence.tails import Tail, TailConstant
from boundaudit.sources.base import contradicts
from boundaudit.sources.distributions import Distribution
from boundaudit.sources.laws import Law
from boundaudit.sources.records import Batch

FRAGILE = 256  # failing outcomes that are tried for rounding, each standing for an equal mass


@dataclass(frozen=True, kw_only=True)
class TailClaim(Drawn):
    """P{statistic > threshold} <= probability, in every cell that meets the hypotheses.

    Parameters
    ----------
    threshold, probability : functions that return a number
        With `sample`, the threshold may name ``x`` and return a number for each sample.
    also : function of ``x``, optional
        A second condition of the event: True or False for each sample.
    event : ``">"`` or ``">="``
    at_least : bool
        The probability is a lower bound.
    exact : function, optional
        Returns the true probability, the statistic's `Law`, or None where neither is known.

    The other parameters are those of `Drawn` and `Bound`.
    """

    threshold: Callable[..., Any]
    probability: Callable[..., object]
    also: Callable[..., object] | None = None
    event: str = ">"
    at_least: bool = False
    exact: Callable[..., object] | None = None

    kind, sides = "tail", "P = {}, stated {}"
    functions: ClassVar = {"simulate": ("rng", "trials")} | dict.fromkeys(
        ["sample", "statistic", "threshold", "probability", "also", "exact"], ()
    )

    def validate(self) -> None:
        super().validate()
        if self.event not in (">", ">="):
            raise ClaimError(f"event must be '>' or '>=', not {self.event!r}")
        if self.also and not self.sample:
            raise ClaimError("also needs sample and statistic")

    @property
    def beyond(self) -> str:
        return "lie outside the event" if self.at_least else super().beyond

    def evaluate(self, cell: Cell, batch: Batch) -> np.ndarray:
        """Where the second condition fails, the statistic counts as lying below any threshold."""
        values = super().evaluate(cell, batch)
        if not self.also:
            return values
        if not ((values[-1] == 0) | (values[-1] == 1)).all():
            raise self.calls["also"].mistake(cell, "must return True or False for each sample")
        values[0, values[-1] == 0] = -np.inf
        return values[:-1]

    def cut(self, cell: Cell) -> float:
        return as_float(self.calls["threshold"].number(cell))

    def _formula(self, cell: Cell) -> Law | Number | None:
        exact, drawn = self.calls["exact"], self.sample or self.simulate
        if isinstance(given := exact(cell), Law):
            if "threshold" in self.readers or self.also:
                raise exact.mistake(cell, "returned a law, but the threshold or `also` names x")
            return given
        if not drawn and (given is None or self.up_to_constant):
            wanted = "must return a Law for a bound up to a constant"
            raise exact.mistake(
                cell, "returned None, and there is nothing to draw" if given is None else wanted
            )
        if (
            given is not None
            and not -ROUNDING <= (given := exact.as_number(cell, given)) <= 1 + ROUNDING
        ):
            raise exact.mistake(cell, f"returned {given}, not a probability")
        return given

    def question(self, cell: Cell) -> Tail | Finding:
        """What the claim says in the cell, or the finding that it says nothing."""
        probability = self.calls["probability"].number(cell)
        if probability <= 0 if self.at_least else probability >= 1:
            return Finding(cell, "vacuous", stated=as_float(probability))
        if self.solve_for:  # far on the constant's false side, the claim asks for the impossible
            probability = min(max(probability, 0.0), 1.0)
        if not 0 <= probability <= 1:
            problem = f"returned {probability}, {'above 1' if self.at_least else 'below 0'}"
            raise self.calls["probability"].mistake(cell, problem)
        return (TailConstant if self.up_to_constant else Tail)(
            cell,
            self.statistic_in(cell),
            probability,
            None if "threshold" in self.readers else self.calls["threshold"].number(cell),
            self.event == ">=",
            self.at_least,
            partial(self._formula, cell) if self.exact else None,
        )

    def measure(self, cell: Cell, effort: Effort) -> Finding:
        tail = self.question(cell)
        return tail if isinstance(tail, Finding) else methods.measure(tail, effort)

    def _cross_check(self, tail: Tail, found: Finding) -> None:
        """A few draws must not contradict the probability that `exact` gave."""
        pilot = Effort("pilot")
        try:
            margins = tail.margins(
                tail.statistic.draws(pilot.rng(), tail.statistic.count(pilot), pilot)
            )
        except ClaimError:  # beside `exact`, a `simulate` need not work
            return
        count, failing = len(margins), 1 - found.measured if self.at_least else found.measured
        too_few = found.status == "refuted" and contradicts((margins >= 0).sum(), count, failing, 1)
        if too_few or contradicts((margins > 0).sum(), count, 0, max(failing, tail.allowed)):
            seen = int((tail.fails(margins) != self.at_least).sum())
            problem = f"gives the probability {found.measured:.3g}, "
            problem += f"but the event came in {seen:,} of {count:,} draws"
            raise self.calls["exact"].mistake(
                found.cell, f"{problem}. Is it the wrong tail, cdf for sf?"
            )

    def vet(self, found: Finding) -> Finding:
        for key in {"probability", "threshold"} - self.readers.keys():
            self.steady(key, found.cell)
        tail, listing = self.question(found.cell), found.listing
        # A law that `exact` gave needs no sample, which may be too large to build.
        if listing is None or listing.outcomes.samples is not None:
            found = super().vet(found)
        if not isinstance(tail, Tail) or found.drawn or self.up_to_constant:
            return found
        if listing is None and (self.sample or self.simulate):
            self._cross_check(tail, found)
        if found.status != "refuted" or listing is None or listing.outcomes.samples is None:
            return found
        shown = exhibit(listing, tail.level(listing.values), tail.fails(listing.margins))
        return replace(found, outcomes=shown)

    def _outcomes_fragile(self, tail: Tail, found: Finding) -> bool:
        """Whether the outcomes that are beyond the threshold by rounding could make the excess."""
        rows = None
        if listing := found.listing:
            reached = (listing.outcomes.weights * (listing.margins > 0)).astype(float).cumsum()
            if not reached[-1]:
                return False
            places = reached.searchsorted(np.linspace(0, reached[-1], 2 * FRAGILE + 1)[1::2])
            rows, times = np.unique(places, return_counts=True)
        if not (rerun := self.rerun(found, rows)):
            return False

        def distances(run: int) -> np.ndarray:
            values, cell = rerun(run), nudged(found.cell, run) if run else found.cell
            level = values[1] if len(values) > 1 else self.cut(cell)
            return np.where(values[0] == level, 0, values[0].astype(float) - level)

        if rows is not None:
            fragile = reached[-1] * times[unstable(distances)].sum() / FRAGILE
            return bool(fragile and 2 * fragile > abs(found.measured - found.stated))
        margins = tail.margins(values := rerun(0))
        beyond, ties = margins > 0, tail.fails(margins) & (margins == 0)
        continuous = isinstance(tail.statistic.source, Distribution)
        if continuous and ties.all() and found.batch is None:  # it may have saturated long ago
            return True
        if ties.sum() > beyond.sum() and saturates(rerun, values[0], tail.level(values)):
            return True
        return bool(beyond.any() and unstable(distances)[beyond].mean() > 0.5)

    def rounding_explains(self, found: Finding) -> bool:
        tail, listing = self.question(found.cell), found.listing
        if not isinstance(tail, Tail) or self.up_to_constant:
            return False
        by_formula = not found.drawn and (listing is None or listing.outcomes.samples is None)
        if not by_formula and self._outcomes_fragile(tail, found):
            return True

        def again(run: int) -> Number:
            cell = nudged(found.cell, run)
            truth = (
                self.calls["exact"].number(cell) if by_formula and not listing else found.sides[0]
            )
            return excess(truth, self.calls["probability"].number(cell))

        return (
            not found.drawn
            and math.isfinite(found.stated)
            and bool(unstable(again, excess(*found.sides)))
        )
