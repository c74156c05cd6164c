"""How the findings in a bound's cells, and its search, add up to a verdict."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from boundaudit.claims.bound import Bound
from boundaudit.claims.cells import Cell
from boundaudit.evidence.findings import Finding, decisive
from boundaudit.evidence.growth import Trend


@dataclass(frozen=True)
class Search:
    """`best` is the witness, or else the tightest cell, or None if no cell could be judged.

    `cells` counts those measured on the way to it, and `draws` all that was simulated. Of those
    cells, `untested` had too few trials, and lie `where`. In `skipped` more, a formula overflowed
    or left its domain, as `error` tells of one; `undefined` is their share of the random cells.

    `finalists` were measured in full, and `by_size` are the tightest at several sizes of the bound.
    `covered` says what ended the search. `halfway` has its best score at half time and at the end.
    """

    best: Finding | None
    cells: int
    draws: int
    untested: int = 0
    where: tuple[str, str, float, float] | None = None  # a parameter, a side, its edge, a share
    skipped: int = 0
    error: str = ""
    undefined: float = 0.0
    finalists: tuple[Finding, ...] = ()
    by_size: tuple[Finding, ...] = ()
    covered: str = "budget"  # or "space", "seconds", "witness"
    halfway: tuple[float, float] = (math.nan, math.nan)


@dataclass(frozen=True)
class Profile:
    """The greatest constant found at each value of a parameter, in order towards its limit."""

    limit: float
    findings: tuple[Finding, ...]
    trend: Trend


@dataclass(frozen=True)
class Verdict:
    """The facts on a bound. `unsearched` says that a search was asked for, but it has no space."""

    claim: Bound
    cells: tuple[Finding, ...]
    search: Search | None = None
    profiles: Mapping[str, Profile] = field(default_factory=dict)
    unsearched: bool = False

    @property
    def findings(self) -> tuple[Finding, ...]:
        return (*self.cells, self.search.best) if self.search and self.search.best else self.cells

    @cached_property
    def decisive(self) -> Finding:
        return decisive(self.findings) or Finding({}, "out-of-scope")

    def trending(self, trend: Trend) -> dict[str, float]:
        return {key: each.limit for key, each in self.profiles.items() if each.trend == trend}

    @property
    def mostly_undefined(self) -> bool:
        return self.search is not None and self.search.undefined > 0.5

    @property
    def verdict(self) -> str:
        status = self.decisive.status
        if self.trending("growing") or self.decisive.constant == math.inf:
            return "growing"
        unsure = self.trending("unsure") or self.mostly_undefined
        unsure = unsure or any(each.cause == "time" for each in self.cells)
        return "inconclusive" if status == "consistent" and unsure else status

    @property
    def failed(self) -> bool:
        return self.verdict in ("refuted", "growing")

    @property
    def witness(self) -> Cell | None:
        return self.decisive.cell if self.verdict == "refuted" else None

    @property
    def evidence(self) -> str:
        """How the witness was found; without one, the weakest evidence in any cell."""
        kinds = {
            each.grade for each in ([self.decisive] if self.witness is not None else self.findings)
        }
        return next((k for k in ("simulated", "splitting", "computed", "exact") if k in kinds), "")

    def least_loose(self) -> Finding:
        """By thresholds, the tightest cell may be another than by probabilities."""
        held = (f for f in self.findings if f.status == "consistent" and f.looseness >= 1)
        best = self.decisive
        return (
            min(held, key=lambda f: f.looseness, default=best)
            if best.status == "consistent"
            else best
        )
