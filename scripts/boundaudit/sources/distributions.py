"""Independent draws from a distribution of scipy.stats, of the old style or the new.

SciPy is not taken on trust: its draws must agree with its distribution function, and a quantile
counts only where that function inverts it.
"""

import math
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from scipy import special

from boundaudit.errors import ClaimError
from boundaudit.sources.base import Source, contradicts
from boundaudit.sources.laws import Law
from boundaudit.sources.notation import as_json

REACH, KNOTS = 16.0, 256  # a table of quantiles covers so many deviations of a normal, to 1e-57
INVERTS = 1e-4  # the relative error in a tail probability that a trusted quantile may have


def is_distribution(value: Any) -> bool:
    return hasattr(value, "rvs") or hasattr(value, "icdf")


def _unshifted(law: Any) -> tuple[Any, tuple[Any, ...], dict[str, Any], Any]:
    """An old-style discrete law as its family, its shapes and its shift.

    SciPy casts shifted draws to integers, and misses shifted atoms by rounding.
    """
    family = getattr(law, "dist", law)
    given = getattr(law, "args", ())
    named = getattr(law, "kwds", {})
    shift = given[family.numargs] if len(given) > family.numargs else named.get("loc", 0)
    return family, given[: family.numargs], {k: v for k, v in named.items() if k != "loc"}, shift


def _is_old_discrete(law: Any) -> bool:
    return hasattr(law, "pmf") and hasattr(getattr(law, "dist", law), "numargs")


def is_new_discrete(law: Any) -> bool:
    """Continuous laws of the new style have `pmf` too, and in some it recurses without end."""
    return any(kind.__name__ == "DiscreteDistribution" for kind in type(law).__mro__)


@lru_cache(maxsize=64)
def finite_law(law: Any) -> Law | None:
    """A discrete distribution as a `Law`, if its mass lies on few enough points."""
    if _is_old_discrete(law):
        family, shapes, named, shift = _unshifted(law)
    elif is_new_discrete(law):
        family, shapes, named, shift = law, (), {}, 0
    else:
        return None
    low, high = family.support(*shapes, **named)
    if np.ndim(low) or np.ndim(shift) or not low <= high:
        return None
    mean = family.mean(*shapes, **named) if high - low > 256 else low
    for reach in (256, 100_000) if abs(mean) < 2**53 else ():
        first, last = int(max(low, mean - reach)), int(min(high, mean + reach))
        atoms = getattr(family, "xk", np.arange(first, last + 1))
        weights = family.pmf(atoms, *shapes, **named)
        ends = (atoms[0] == low or not weights[0]) and (atoms[-1] == high or not weights[-1])
        if ends and abs(weights.sum() - 1) < 1e-9:
            return Law(atoms[weights > 0] + shift, weights[weights > 0])
    return None


class Tails:
    """The four functions of a law on the line, under one set of names."""

    def __init__(self, law: Any) -> None:
        names = (
            ("cdf", "sf", "ppf", "isf") if hasattr(law, "ppf") else ("cdf", "ccdf", "icdf", "iccdf")
        )
        self.below, self.above, self.lower, self.upper = (getattr(law, name) for name in names)

    def quantiles(self, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The values with the tails of the normals `z`, and which have them indeed."""
        tails, values, found = special.ndtr(-np.abs(z)), np.zeros(z.shape), np.zeros(z.shape)
        sides = [(z <= 0, self.lower, self.below), (z > 0, self.upper, self.above)]
        with np.errstate(all="ignore"):
            for side, quantile, tail in sides:
                try:
                    values[side] = quantile(tails[side]) if side.any() else 0
                    found[side] = tail(values[side]) if side.any() else 0
                except (ArithmeticError, RuntimeError, ValueError):  # SciPy's root finder gave up
                    values[side] = math.nan
            return values, np.abs(found - tails) <= INVERTS * tails


@lru_cache(maxsize=64)
def _table(law: Any) -> np.ndarray | None:
    """Quantiles at evenly spaced normals. Where they fail, the table keeps its last good value."""
    z, tails = np.linspace(-REACH, REACH, 2 * KNOTS + 1), Tails(law)
    table, good = np.zeros(len(z)), np.zeros(len(z), bool)
    for side in (np.arange(KNOTS, -1, -1), np.arange(KNOTS + 1, len(z))):
        for part in np.array_split(side, 8):  # outwards, since failing quantiles are the slowest
            table[part], good[part] = tails.quantiles(z[part])
            if not good[part].any():
                break
    return np.maximum.accumulate(np.interp(z, z[good], table[good])) if good.sum() > 8 else None


@lru_cache(maxsize=64)
def _is_single(law: Any) -> bool:
    if np.isnan(low := law.support()[0]).any():
        raise ClaimError(f"the parameters of {as_json(law)} are not valid")
    return not np.ndim(low)


@lru_cache(maxsize=64)
def _moments(law: Any) -> tuple[Any, Any]:
    return law.mean(), law.std() if hasattr(law, "std") else law.standard_deviation()


class Distribution(Source):
    """A law of vectors or matrices adds their axes after those of `shape`."""

    def __init__(self, law: Any, shape: tuple[int, ...]) -> None:
        self.law, self.shape = law, shape
        self.on_line = hasattr(law, "ppf") or hasattr(law, "icdf")
        name = getattr(getattr(law, "dist", law), "name", type(law).__name__)
        self.normal = name in ("norm", "Normal", "StandardNormal")
        # Whether all entries have one law on the line, as against parameters that are arrays.
        self._single = self.on_line and _is_single(law)
        if self._single:
            self.size = math.prod(shape)

    def draw(self, rng: np.random.Generator, count: int) -> np.ndarray:
        law, shape = self.law, (count, *self.shape)
        try:
            if self.normal and self._single:  # SciPy's own draws take a fifth longer
                return self.from_normals(rng.standard_normal(shape))
            if _is_old_discrete(law):
                family, shapes, named, shift = _unshifted(law)
                return family.rvs(*shapes, **named, size=shape, random_state=rng) + np.asarray(
                    shift
                )
            if hasattr(law, "icdf"):
                return np.asarray(law.sample(shape, rng=rng))
            if self.on_line:
                return np.asarray(law.rvs(size=shape, random_state=rng))
            # SciPy drops every axis of length 1, so at least two are drawn, in one flat run.
            flat = law.rvs(size=max(total := math.prod(shape), 2), random_state=rng)
            if not isinstance(flat, np.ndarray) or len(flat) != max(total, 2):
                raise TypeError("its draws are no array with one entry for each")
            lost = (1, 1) if "wishart" in type(law).__name__ else (1,) * hasattr(law, "dim")
            return flat[:total].reshape(*shape, *(flat.shape[1:] or lost))
        except (TypeError, ValueError, NotImplementedError) as error:
            raise ClaimError(f"cannot draw {self.shape} from {as_json(law)}: {error}") from error

    @cached_property
    def normals(self) -> int:
        able = self._single and not (_is_old_discrete(self.law) or is_new_discrete(self.law))
        return self.size if able and (self.normal or _table(self.law) is not None) else 0

    def from_normals(self, z: np.ndarray) -> np.ndarray:
        z = z.reshape(-1, *self.shape)
        if self.normal:
            mean, deviation = _moments(self.law)
            return mean + deviation * z
        table = _table(self.law)
        assert table is not None
        place = (z.clip(-REACH, REACH - 1e-9) + REACH) * (KNOTS / REACH)
        index = place.astype(np.intp)
        return table.take(index) + (place - index) * np.diff(table).take(index)

    def exactly_from_normals(self, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if self.normal:
            return super().exactly_from_normals(z)
        values, good = Tails(self.law).quantiles(z)
        x = np.where(good, values, self.from_normals(z).reshape(z.shape))
        return x.reshape(-1, *self.shape), np.asarray(good.all(axis=1))

    def boxes(self, tails: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
        if not self._single:
            return None
        z, ends = special.ndtri(tails / (3 * self.size)), []
        for end, sign in zip(self.law.support(), (1, -1), strict=True):
            values = np.full(len(z), float(end))
            if math.isinf(end) and self.normals:
                found, good = Tails(self.law).quantiles(sign * z)
                values = found if good.all() else values
            ends.append(
                np.broadcast_to(values.reshape(-1, *[1] * len(self.shape)), (len(z), *self.shape))
            )
        return ends[0], ends[1]

    def verify(self) -> None:
        if self._single and not self.normal:
            _verify(self.law)


@lru_cache(maxsize=64)
def _verify(law: Any) -> None:
    """At the quantiles of one batch of draws, another must agree with the distribution function."""
    first, second = Distribution(law, (400,)).draw(np.random.default_rng(0), 2)
    points = np.sort(first)[[4, 40, 120, 200, 280, 360, 395]].astype(float)
    room = 1e-9 * np.abs(points) + 1e-300
    low, high = (Tails(law).below(points + sign * room) for sign in (-1, 1))
    if (
        np.isnan(second).any()
        or contradicts((second <= points[:, None]).sum(1), 400, low, high).any()
    ):
        raise ClaimError(
            f"SciPy's draws from {as_json(law)} contradict its own distribution function"
        )
