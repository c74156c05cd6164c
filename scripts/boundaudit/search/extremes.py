"""Follow a ratio that still rises at the least or the greatest scale that a sweep reaches."""

import math
from collections.abc import Iterator

from boundaudit.claims.cells import Cell
from boundaudit.errors import ClaimError
from boundaudit.evidence.effort import LISTING
from boundaudit.evidence.findings import Finding
from boundaudit.search.region import Region, Spot
from boundaudit.spaces.numbers import Interval

ORDINARY = 1e-9, 1e15  # a real number of a size in between is not followed
STRIDE, LAST_DECADE = 1.5, 300  # each step multiplies the number's exponent by the first


def _further(value: float, space: Interval) -> Iterator[float]:
    """Powers of ten with the value's sign, ever farther from 1, as far as the space has them."""
    if space.whole or not value or ORDINARY[0] < abs(value) < ORDINARY[1]:
        return
    decade = math.log10(abs(value))
    while abs(decade) < LAST_DECADE:
        decade = max(-LAST_DECADE, min(round(STRIDE * decade), LAST_DECADE))
        if not space.holds(value := math.copysign(10.0**decade, value)):
            return
        yield value


def _followed(region: Region, spot: Spot, found: Finding, key: str) -> Cell | None:
    """The first cell that fails along one parameter, which goes on while the ratio rises."""
    claim, space = region.claim, region.claim.cube.resolved(key, found.cell)
    for value in _further(found.cell[key], space) if isinstance(space, Interval) else ():
        try:
            if not claim.in_scope(cell := region.cell(spot, {key: value})):
                return None
            last, found = found, claim.measure(cell, LISTING)
        except ClaimError:
            return None
        if found.status == "refuted":
            return cell
        if found.status != "consistent" or not found.scores.ratio > last.scores.ratio:
            return None
    return None


def failures_beyond(region: Region, spot: Spot, found: Finding) -> Iterator[Cell]:
    """Cells that seem to fail, beyond a cell that holds and needed no draws."""
    if found.status == "consistent" and not found.drawn and not region.members:
        keys = (key for key in region.axes if key in region.claim.cube.spaces)
        yield from filter(None, (_followed(region, spot, found, key) for key in keys))
