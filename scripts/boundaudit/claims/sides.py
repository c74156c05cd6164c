"""How near a measured value comes to the value that bounds it."""

import math
from typing import Any


def nearness(measured: float, stated: float) -> tuple[float, float]:
    """Two heights: one follows the ratio of two positive numbers, and one their difference."""
    gap = measured - stated
    if not math.isfinite(gap):
        return -math.inf, -math.inf
    if measured > 0 and stated > 0:
        return math.log(measured) - math.log(stated), gap
    if measured < 0 and stated < 0:
        return gap / (abs(measured) + abs(stated)), gap
    # Without a ratio, a cell ranks by its difference: below all ratios, or above them.
    return math.asinh(gap) + math.copysign(2000, gap or -1), gap


def slack(looseness: float, relative: float, gap: float) -> dict[str, Any]:
    """The fields of a `Finding` that follow from its looseness, and from `nearness`."""
    return {
        "looseness": looseness,
        "looseness_of": "value",
        "tightness": 1 / looseness if looseness else math.inf,
        "heights": (relative, relative, relative, gap),
    }
