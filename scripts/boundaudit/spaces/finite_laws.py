"""Spaces of laws on a few atoms: on an interval, with given moments, or on any other space."""

import itertools
import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np

from boundaudit.errors import ClaimError, EmptyError
from boundaudit.sources.laws import Law
from boundaudit.sources.notation import Built, digits, identity, value_of
from boundaudit.spaces.base import Deferred, Scope, Space, check_ends, check_size, dependent, kept
from boundaudit.spaces.composite import NotFinite, each_simpler, several, shifted_copies
from boundaudit.spaces.digits import rounder, rounder_weights
from boundaudit.spaces.numbers import as_space
from boundaudit.spaces.points import Point, among, shares

MOST_ATOMS = 64
REACH = 1e4  # how far an infinite end is followed, in units of the law's scale
NEAR = 0.4  # of the laws on an unbounded range: the share whose atoms lie evenly within its scale
SYMMETRIC = 0.2  # of the laws on three atoms: the share that is symmetric about the middle one
LATTICE = 0.1  # the share of laws on more than three atoms that are evenly spaced
NO_LAW = "no law on those atoms has the moments"


def _normalised(weights: Iterable[float]) -> np.ndarray:
    """Round weights that add up to 1 but for their last bit stay round."""
    array = np.array(weights)
    return array if abs((total := array.sum()) - 1) < 1e-15 else array / total


def _check_weights(weights: np.ndarray, most: int) -> None:
    if len(weights) > most or abs(weights.sum() - 1) > 1e-12:
        raise ValueError(f"its weights must add up to 1, and be at most {most}")


class Laws(Space[Law]):
    """Extreme laws nearly always have two or three atoms, often at the ends, and one is rare."""

    def __init__(
        self, low: float, high: float, mean: float | None, var: float | None, most: int
    ) -> None:
        self.low = float(low)
        self.high = float(high)
        self.mean = mean
        self.var = var
        self.most = most
        # Atoms lie evenly within `scale` of the anchor, and evenly in the logarithm beyond.
        self.anchor = min(max(0.0, self.low), self.high) if mean is None else float(mean)
        room = min(self.anchor - low, high - self.anchor)
        self.scale = (
            math.sqrt(var) if var else room if mean is not None and room < math.inf else 1.0
        )
        far = self.anchor + REACH * self.scale * np.array([-1, 1])
        reach = np.where(np.isinf([self.low, self.high]), far, [self.low, self.high])
        self.reach = reach.tolist()
        self.warped = np.arcsinh((reach - self.anchor) / self.scale).tolist()

    def _atom(self, angle: float) -> float:
        low, high = self.warped
        return (
            self.anchor + self.scale * math.sinh(angle)
            if low < angle < high
            else self.reach[angle > low]
        )

    def _count(self, point: Point, name: str) -> int:
        kind = point.pick(name)
        return min(
            2
            + (kind > 0.55)
            + (kind > 0.88)
            + among(max(kind - 0.88, 0) / 0.12, max(self.most - 3, 1)),
            self.most,
        )

    def _atoms(self, point: Point, name: str, count: int) -> list[float]:
        low, high = self.warped
        first, second, *rest = point.take(name + "/atoms", count)
        # The first atom leans to the lower end, and the second to the upper one.
        places = [1.5 * first - 0.5, 1.5 * second, *(1.25 * u - 0.125 for u in rest)]
        angles = [low + place * (high - low) for place in places]
        if self.mean is not None:
            angles[:2] = low * (1 - places[0]), high * places[1]
        if self.high - self.low == math.inf and point.pick(name + "/near") < NEAR:
            angles = [angle / math.asinh(REACH) for angle in angles]
        return list(map(self._atom, angles))

    def _lattice(self, point: Point, name: str) -> Law:
        """Evenly spaced atoms, whose weights are flat, geometric, or shaped as a bell or a bowl."""
        count = 4 + among(1.5 * point.pick(name + "/count"), self.most - 3)
        slope, bend = (4 * (2 * u - 1) ** 3 for u in point.take(name + "/shape", 2))
        places = np.linspace(-1, 1, count)
        first, last = self._atoms(point, name, 2)
        atoms = np.linspace(first, last, count)
        return self._law(atoms.tolist(), np.exp(slope * places + bend * places**2).tolist())

    def at(self, point: Point, name: str, scope: Scope) -> Law:
        if self.most > 3 and point.pick(name + "/lattice") < LATTICE:
            return self._lattice(point, name)
        atoms = self._atoms(point, name, count := self._count(point, name))
        weights = list(map(shares, point.take(name + "/weights", count)))
        if count == 3 and point.pick(name + "/symmetric") < SYMMETRIC:
            atoms[2], weights[1] = (atoms[0] + atoms[1]) / 2, weights[0]
        return self._law(atoms, weights)

    def _merged(self, atoms: Iterable[float], weights: Iterable[float]) -> dict[float, float]:
        merged: dict[float, float] = {}
        for atom, weight in sorted(zip(atoms, weights, strict=True)):
            merged[atom] = merged.get(atom, 0) + weight
        if (
            len(merged) < 2
            or min(merged) < self.low
            or max(merged) > self.high
            or min(merged.values()) <= 0
        ):
            raise EmptyError(NO_LAW)
        return merged

    def _law(self, atoms: Iterable[float], masses: Iterable[float]) -> Law:
        """Merge equal atoms, and rescale the weights above the mean so as to meet it."""
        merged = self._merged(atoms, masses)
        weights = list(merged.values())
        if self.mean is not None:
            pulls = [weight * (atom - self.mean) for atom, weight in merged.items()]
            up, down = (sum(max(sign * pull, 0) for pull in pulls) for sign in (1, -1))
            if min(up, down) <= 1e-12 * max(up, down):
                raise EmptyError(NO_LAW)
            weights = [
                w * down / up if pull > 0 else w for w, pull in zip(weights, pulls, strict=True)
            ]
        return Law(np.array(list(merged)), _normalised(weights))

    def _candidates(self, law: Law) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        atoms, weights = law.atoms, law.weights
        yield from ((np.delete(atoms, i), np.delete(weights, i)) for i in np.argsort(weights))
        for atom in atoms.tolist():
            ends = [
                x for x in (self.low, self.high) if math.isfinite(x) and digits(x) < digits(atom)
            ]
            yield from (
                (np.where(atoms == atom, x, atoms), weights) for x in (*ends, *rounder(atom))
            )
        if len(atoms) > 1 + (self.mean is not None) + (self.var is not None):
            yield from ((atoms, near) for near in rounder_weights(weights))

    def simpler(self, made: Law, scope: Scope) -> Iterator[Law]:
        return kept(lambda pair: self._law(*pair), self._candidates(made))

    def read(self, data: Any, scope: Scope) -> Law:
        law = Law(np.array(data["atoms"], float), np.array(data["weights"], float))
        if not law.numeric or not self.low <= law.atoms.min() <= law.atoms.max() <= self.high:
            raise ValueError(f"its atoms must be numbers from {self.low:g} to {self.high:g}")
        _check_weights(law.weights, MOST_ATOMS)
        if self.mean is not None and abs(law.mean() - self.mean) > 1e-12 * abs(law.atoms).max():
            raise ValueError(f"its mean must be {self.mean:g}, and is {law.mean()}")
        if self.var is not None and abs(law.var() - self.var) > 1e-10 * self.var:
            raise ValueError(f"its variance must be {self.var:g}, and is {law.var()}")
        return law


class LawsOfVariance(Laws):
    """All atoms but two are free. Those two, and their weights, then give the moments."""

    var: float

    def _completed(
        self,
        atoms: list[float],
        weights: list[float],
        mean: float,
        place: Callable[[float, float, float], float],
    ) -> Law:
        """``place(least, most, centre)`` says how far one of the two lies from their own mean."""
        rest = 1 - sum(weights)
        pull, square = (
            sum(w * (x - mean) ** k for x, w in zip(atoms, weights, strict=True)) for k in (1, 2)
        )
        centre = mean - pull / rest if rest > 0 else math.nan
        var = (self.var - square) / rest - (centre - mean) ** 2 if rest > 0 else 0
        below, above = centre - self.reach[0], self.reach[1] - centre
        if not (below > 0 and above > 0 and 0 < var <= below * above * (1 + 1e-15)):
            raise EmptyError(NO_LAW)
        if not (first := place(var / above, below, centre)) != centre:
            raise EmptyError(NO_LAW)
        ends = [first, centre + var / (centre - first)]
        # An atom that rounding has put beside an end, or beside a round number, goes onto it.
        ends = [float(f"{x:.13g}") if digits(float(f"{x:.13g}")) < 9 else x for x in ends]
        ends = [
            next((e for e in self.reach if abs(x - e) <= 1e-13 * abs(x - centre)), x) for x in ends
        ]
        chances = [rest * var / (var + (x - centre) ** 2) for x in ends]
        merged = self._merged([*atoms, *ends], [*weights, *chances])
        try:
            return self.read(
                {"atoms": list(merged), "weights": _normalised(list(merged.values()))}, {}
            )
        except ValueError as error:
            raise EmptyError(NO_LAW) from error

    def at(self, point: Point, name: str, scope: Scope) -> Law:
        count, (low, high), mean = self._count(point, name) - 2, self.warped, self.mean
        if mean is None:  # a mean leaves room for the variance only away from the ends
            half = (self.reach[1] - self.reach[0]) / 2
            edge = self.var / (half + math.sqrt(max(half**2 - self.var, 0)))
            mean = self._atom(low + point.take(name + "/mean", 1)[0] * (high - low))
            mean = min(max(mean, self.reach[0] + edge), self.reach[1] - edge)
        atoms = [
            self._atom(low + (1.25 * u - 0.125) * (high - low))
            for u in point.take(name + "/atoms", count)
        ]
        symmetric = count == 1 and point.pick(name + "/symmetric") < SYMMETRIC
        atoms = [mean] if symmetric else atoms
        # By Cantelli's inequality, an atom has at most this weight.
        most = [self.var / (self.var + (atom - mean) ** 2) for atom in atoms]
        weights = [
            shares(u) * top * 0.999999
            for u, top in zip(point.take(name + "/weights", count), most, strict=True)
        ]
        side = min(max(1.2 * point.take(name + "/side", 1)[0] - 0.1, 0), 1)

        def place(least: float, most: float, centre: float) -> float:
            if symmetric:
                return centre - min(max(math.sqrt(self.var / (1 - weights[0])), least), most)
            return centre - least ** (1 - side) * most**side

        return self._completed(atoms, weights, mean, place)

    def simpler(self, made: Law, scope: Scope) -> Iterator[Law]:
        mean = float(made.mean()) if self.mean is None else self.mean

        def repaired(atoms: np.ndarray, weights: np.ndarray, pair: tuple[int, int]) -> Law:
            others = (np.delete(each, pair).tolist() for each in (atoms, weights))
            return self._completed(*others, mean, lambda *_: atoms[pair[0]].item())  # type: ignore[call-arg]

        def size(law: Law) -> int:
            return sum(20 + digits(atom) for atom in law.atoms.tolist())

        for atoms, weights in self._candidates(made):
            for pair in itertools.islice(itertools.permutations(range(len(atoms)), 2), 6):
                with suppress(EmptyError):
                    if size(law := repaired(atoms, weights, pair)) < size(made):
                        yield law


class LawsOf(Space[Built]):
    def __init__(self, space: Space, most: int) -> None:
        self.space, self.most = space, most

    def _built(self, atoms: list[object], weights: Iterable[float]) -> Built:
        merged: dict[Hashable, list[Any]] = {}
        for atom, weight in zip(atoms, weights, strict=True):
            if weight:
                merged.setdefault(identity(atom), [atom, 0.0])[1] += weight
        atoms = [atom for atom, _ in merged.values()]
        chances = _normalised([w for _, w in merged.values()])
        return Built({"atoms": atoms, "weights": chances}, Law(list(map(value_of, atoms)), chances))

    def at(self, point: Point, name: str, scope: Scope) -> Built:
        kind = point.pick(name)
        count = min(self.most, 1 if kind < 0.04 else 2 + among(kind / 0.75, max(self.most - 1, 1)))
        atoms: list[object] = []
        with suppress(NotFinite):  # a few random members would seldom be all of them
            atoms = list(itertools.islice(self.space.members(scope) or (), count + 1))
        orbit = point.pick(name + "/orbit") < (0.6 if point.one_hot else 0.2)
        if orbit and not 0 < len(atoms) <= count:
            atoms = shifted_copies(
                self.space, self.space.at(point, name + "/0", scope), self.most, scope
            )
            if len(atoms) > 1:
                return self._built(atoms, [1.0] * len(atoms))
            atoms = []
        if not 0 < len(atoms) <= count:
            atoms = several(self.space, point, name, count, scope)
        if point.pick(name + "/equal") < 0.25:
            return self._built(atoms, [1.0] * len(atoms))
        return self._built(atoms, map(shares, point.take(name + "/weights", len(atoms))))

    def simpler(self, made: Built, scope: Scope) -> Iterator[Built]:
        atoms, weights = made.input.values()
        for index in np.argsort(weights) if len(atoms) > 1 else ():
            yield self._built(atoms, np.where(np.arange(len(atoms)) == index, 0, weights))
        yield from (self._built(near, weights) for near in each_simpler(self.space, atoms, scope))
        yield from (self._built(atoms, near) for near in rounder_weights(weights))

    def read(self, data: Any, scope: Scope) -> Built:
        _check_weights(weights := np.array(data["weights"], float), self.most)
        if len(data["atoms"]) != len(weights) or weights.min() < 0:
            raise ValueError("it needs a weight of 0 or more for each atom")
        return self._built([self.space.read(atom, scope) for atom in data["atoms"]], weights)

    def fitted(self, made: Built, scope: Scope) -> Built:
        atoms, weights = (each[: self.most] for each in made.input.values())
        return self._built([self.space.fitted(atom, scope) for atom in atoms], weights)


@dependent
def _laws(
    low: float, high: float, mean: float | None, var: float | None, of: Space | None, atoms: int
) -> Space:
    if of is not None:
        if (low, high, mean, var) != (None,) * 4:
            raise ClaimError("laws takes either `of`, or ends and moments")
        return LawsOf(of, check_size("the number of atoms", atoms, 1, MOST_ATOMS))
    check_ends("laws", low, high, finite=False)
    if not all(x is None or (isinstance(x, Real) and math.isfinite(x)) for x in (mean, var)):
        raise ClaimError(f"the moments of laws must be finite numbers, not {mean!r} and {var!r}")
    if low == high or not (mean is None or low < mean < high):
        raise EmptyError(f"laws needs low < mean < high, not {low}, {mean}, {high}")
    most = (high - low) ** 2 / 4 if mean is None else (mean - low) * (high - mean)
    if var is not None and not 0 < var <= most:
        which = f"law on [{low:g}, {high:g}]" + (
            f" with the mean {mean:g}" if mean is not None else ""
        )
        raise EmptyError(
            f"no {which} has the variance {var:g}: it must lie above 0, up to {most:g}"
        )
    count = check_size("the number of atoms", atoms, 2, MOST_ATOMS)
    return (Laws if var is None else LawsOfVariance)(low, high, mean, var, count)


def laws(
    low: Deferred | None = None,
    high: Deferred | None = None,
    mean: Deferred | None = None,
    var: Deferred | None = None,
    *,
    of: object = None,
    atoms: Deferred = 4,
) -> Space:
    """Laws on at most `atoms` numbers from `low` to `high`, or on objects of the space `of`.

    An end may be infinite. A `mean` and a `var` that are given are met exactly.
    """
    return _laws(low, high, mean, var, None if of is None else as_space(of), atoms)
