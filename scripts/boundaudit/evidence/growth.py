"""Whether a constant grows without end towards a limit, or levels off.

Let u be the logarithm of how near the limit a value is. A constant like u^b gains b·u^(b−1) for
each step of u, so its gains tell b: 1 for a logarithm, ½ for the root of one, more for a power.
A constant that levels off has b < 0 in the end.
"""

import math
from typing import Literal

import numpy as np
from scipy import special

Trend = Literal["growing", "level", "unsure"]

FEWEST = 4
STEEP = 0.2  # a power that wiggles do not feign
LEAST_POWER = 0.35  # between the root of a logarithm, which grows, and what cannot be told
LEAST_RISE = 0.01
FLAT, FLAT_POWER = 0.05, 0.25  # a level constant surely grows less than exp(0.05·u) and u^0.25


def nearness(values: np.ndarray, limit: float) -> np.ndarray:
    """u for each value, counted from 1, or from the farthest value if that lies beyond 1."""
    with np.errstate(divide="ignore"):
        u = np.log(np.abs(values)) if math.isinf(limit) else -np.log(np.abs(values - limit))
    return u - min(u[np.isfinite(u)].min(initial=0), 0)


def _line(u: np.ndarray) -> np.ndarray:
    """The weights that give the slope of least squares."""
    return (u - u.mean()) / ((u - u.mean()) ** 2).sum()


def _slope(u: np.ndarray, y: np.ndarray, errors: np.ndarray) -> tuple[float, float]:
    line = _line(u)
    return float(line @ y), math.sqrt(line**2 @ errors**2)


def _wiggles(constants: np.ndarray) -> np.ndarray:
    """The deviation that a search or a lattice leaves, and that no standard error tells of.

    A power of the distance is smooth in the logarithm of the constant, and a logarithm is straight
    in the constant itself. So it is taken from the differences of whichever fits better.
    """
    if len(constants) < 7 or constants.min() <= 0:
        return np.zeros(len(constants))
    as_power = np.diff(np.log(constants), 3) / math.sqrt(20)
    as_logarithm = np.diff(constants, 2) / constants[1:-1] / math.sqrt(6)
    median = min(np.median(np.abs(each)) for each in (as_power, as_logarithm))
    return constants * median / special.ndtri(0.75)


def trend(u: np.ndarray, constants: np.ndarray, errors: np.ndarray, alpha: float) -> Trend:
    """For rising u. A constant grows if it still rises at the end, and its gains do not die away.

    It is level if it surely has stopped rising, or if its gains surely die away. The gains are
    compared between halves of the last two thirds of the range, and again between halves of the
    last third, which sees a late levelling where the noise is small.
    """
    if len(u) < FEWEST:
        return "unsure"
    if not np.isfinite(constants).all():
        return "growing" if np.isinf(constants[-1]) else "unsure"
    sure, wiggles = max(-special.ndtri(alpha), 3.0), _wiggles(constants)
    found: Trend = "growing"
    for share in (2 / 3, 1 / 3):
        first = min(int(np.searchsorted(u, u[-1] - share * np.ptp(u) - 1e-9)), len(u) - 3)
        middle = (first + len(u) - 1) // 2
        early, late = slice(first, middle + 1), slice(middle, None)

        def slopes(wiggle: float, parts: tuple[slice, slice] = (early, late)) -> list[float]:
            both = np.maximum(errors, wiggle * wiggles)
            return [x for part in parts for x in _slope(u[part], constants[part], both[part])]

        before, doubt, after, error = slopes(1)
        later = u[late].mean() / u[early].mean()
        kept = later ** (LEAST_POWER - 1)
        surplus, noise = after - kept * before, math.hypot(error, kept * doubt)
        if share < 0.5:
            return "level" if surplus < -sure * noise and after < before * kept**2 else found
        rises = after > sure * error and after * np.ptp(u[late]) >= LEAST_RISE * constants[-1]
        steep = after * u[late].mean() >= LEAST_POWER * constants[-1]
        lasting = surplus >= (-noise if steep else noise) or after >= before
        # The gains of a bounded constant fall faster than 1/u, which noise must not have hidden.
        # So few values may understate their own wiggles, and a slight rise must allow for that.
        unexplained = np.sqrt(np.maximum(wiggles**2 - (1.5 * errors) ** 2, 0))
        both = np.maximum(errors, unexplained * (0.5 if after >= STEEP * constants[-1] else 3))
        line = np.zeros(len(u))  # the two halves share a value, so their errors do not just add
        line[late] += _line(u[late])
        line[early] -= _line(u[early]) / later
        surely = line @ constants > sure * math.sqrt(line**2 @ both**2)
        if not (rises and lasting and surely):
            flat = min(FLAT, FLAT_POWER / u[late].mean()) * constants.max()
            if after + sure * slopes(0)[-1] <= flat or surplus < -sure * noise:
                return "level"
            found = "unsure"
    return found
