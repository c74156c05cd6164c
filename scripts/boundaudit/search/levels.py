"""Solve for the parameter that sets a tail bound's level, such as t or δ, in place of searching.

One listed law gives the tail at every threshold, and the worst threshold lies just below a value.
"""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from boundaudit.claims.bound import Bound
from boundaudit.claims.cells import Cell
from boundaudit.errors import EmptyError, UndefinedError
from boundaudit.evidence.numbers import as_float
from boundaudit.evidence.questions import Listing
from boundaudit.spaces.points import Point

FIRST, STEPS = (0.04, 0.25, 0.5, 0.75, 0.96), 8  # coordinates to start from, and those then added
TRIVIAL = 1000  # taken off a score at a probability near 1, where every bound is nearly attained
BELOW = 1e-5  # how far, relatively, the threshold is put below a value


def level_parameter(claim: Bound) -> str | None:
    """A real parameter that moves the threshold, and leaves the law of the statistic alone."""
    readers, cube = getattr(claim, "readers", {}), claim.cube
    if claim.kind != "tail" or "threshold" in readers or getattr(claim, "at_least", False):
        return None
    others = [each for key, each in claim.calls.items() if key not in ("threshold", "probability")]
    point, cell = cube.examples[0]
    for key in reversed(cube.spaces):
        alone = not any(each.names is None or key in each.names for each in others)
        alone = alone and not any(key in space.needs for space in cube.spaces.values())
        single = point.used.get(key) == 1 and isinstance(cell[key], float)
        if alone and single and claim.calls["threshold"].takes(key):
            return key
    return None


class Levels:
    """The threshold and the stated probability in one cell, as its level's coordinate moves."""

    def __init__(self, claim: Bound, key: str, cell: Cell) -> None:
        self.claim, self.key, self.cell = claim, key, cell
        self.rows: list[tuple[float, float, float]] = []  # threshold, log probability, coordinate
        for place in FIRST:
            self._add(place)

    def _add(self, place: float) -> None:
        key, calls = self.key, self.claim.calls
        with suppress(EmptyError, UndefinedError):
            value = self.claim.cube.spaces[key].at(Point(0, {key: [place]}), key, self.cell)
            threshold, stated = (
                as_float(calls[name].number(self.cell | {key: value}))
                for name in ("threshold", "probability")
            )
            if math.isfinite(threshold) and stated < math.inf:
                self.rows.append((threshold, math.log(max(stated, 1e-300)), place))

    def telling(self, depth: float) -> float | None:
        """A coordinate at which the bound says something, with a probability near exp(−depth).

        A listing leaves out what is far less likely than that.
        """
        rows = [row for row in self.rows if row[1] < 0]
        return min(rows, key=lambda row: abs(row[1] + depth))[2] if rows else None

    def worst(self, listing: Listing) -> float | None:
        """The coordinate at which the true tail's exponent comes nearest to the stated one."""
        order = listing.values[0].argsort()[::-1]
        values = listing.values[0][order]
        tails = np.log(listing.outcomes.weights[order].astype(float).cumsum())
        place = None
        for _ in range(STEPS):
            thresholds, logs, places = np.array(sorted(self.rows)).T
            scale: Any = np.log if thresholds[0] > 0 else np.asarray
            stated = np.interp(values, thresholds, logs)
            scores = np.where(
                (values > thresholds[0]) & (stated < 0),
                (tails - stated) / np.maximum(-stated, 0.1),
                -np.inf,
            )
            scores -= TRIVIAL * ((stated > math.log(0.5)) & (scores < 0))
            if not scores[best := scores.argmax()] > -math.inf:
                break
            value, room = values[best], BELOW * max(abs(values[best]), 1e-3 * np.ptp(thresholds))
            place = float(places[below := thresholds.searchsorted(value) - 1])
            if below == len(places) - 1 or value - thresholds[below] < 3 * room:
                break
            self._add(
                place := float(
                    np.interp(scale(max(value - room, thresholds[0])), scale(thresholds), places)
                )
            )
        return place
