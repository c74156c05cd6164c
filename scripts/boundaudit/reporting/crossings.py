"""How the two sides of a bound cross, as one number of its witness moves and the rest stay."""

import copy
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from boundaudit.claims.base import Row
from boundaudit.claims.cells import Cell
from boundaudit.claims.verdicts import Verdict
from boundaudit.evidence.effort import LISTING, Effort
from boundaudit.sources import work
from boundaudit.sources.notation import as_json
from boundaudit.spaces.numbers import Between
from boundaudit.spaces.parameters import inputs_of

FEWEST_POINTS, POINTS = 3, 41  # of one curve
FEWEST_FAILING = 4  # with fewer, the failure is hard to see, so the window narrows
ZOOM, MOST_ZOOMS = 5, 4
HALVINGS = 5  # of the gap between a point that holds and one that fails, to about a pixel
MOST_NUMBERS = 12  # of a witness that are tried
MOST_WORK = 1e9  # about a second
NEAR = 10  # the factor by which a number first moves, in a range of many decades
LOG_SPREAD = 50  # a range whose ends differ by this factor is covered evenly in the logarithm
REACH = 3  # an unknown or infinite range is followed to this multiple of the number's size
CLOSE = 0.01  # a number within this share of an end is drawn by its distance from that end
SAME = 0.01  # a relative difference that no figure shows
LARGEST = 1e300  # a window around a larger number would overflow
QUANTITIES = {"tail": "probability", "mean": "mean"}

Place = tuple[str | int, ...]  # the keys and indices that lead to a number in a cell's JSON


class Point(NamedTuple):
    value: float
    measured: float
    stated: float
    fails: bool


class Axis(NamedTuple):
    """A figure's x is the number at `place`, measured from `origin` in the direction `sign`."""

    place: Place
    origin: float = 0
    sign: int = 1

    def number(self, x: float) -> float:
        return self.origin + self.sign * x

    @property
    def name(self) -> str:
        keys = (f"[{key}]" if isinstance(key, int) else f".{key}" for key in self.place[1:])
        own = f"{self.place[0]}{''.join(keys)}"
        if not self.origin:
            return own if self.sign > 0 else f"−{own}"
        if self.sign < 0:
            return f"{self.origin:g} − {own}"
        return f"{own} {'−' if self.origin > 0 else '+'} {abs(self.origin):g}"


@dataclass(frozen=True)
class Window:
    """The values that x takes in a figure. `centre` is the witness's."""

    centre: float
    low: float
    high: float

    @property
    def is_log(self) -> bool:
        return 0 < self.low * LOG_SPREAD <= self.high

    def values(self) -> list[float]:
        """The nearest to the centre come first, in case the work runs out."""
        spacing = np.geomspace if self.is_log else np.linspace
        spaced = spacing(float(self.low), float(self.high), POINTS).tolist()
        values = {self.centre, *(map(round, spaced) if isinstance(self.centre, int) else spaced)}
        return sorted(values, key=lambda value: (abs(value - self.centre), value))

    def near(self) -> "Window":
        """Over many decades, two sides that differ by a small factor would look like one."""
        if not self.is_log:
            return self
        return Window(
            self.centre, max(self.low, self.centre / NEAR), min(self.high, self.centre * NEAR)
        )

    def narrowed(self) -> "Window":
        ends = self.low, self.high
        if self.is_log:
            low, high = (self.centre * (end / self.centre) ** (1 / ZOOM) for end in ends)
        else:
            low, high = (self.centre + (end - self.centre) / ZOOM for end in ends)
        return Window(self.centre, low, high)


def _numbers(data: object, place: Place = ()) -> Iterator[tuple[Place, float]]:
    if isinstance(data, dict | list):
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _numbers(item, (*place, key))
    elif isinstance(data, int | float) and not isinstance(data, bool) and abs(data) < LARGEST:
        yield place, data


def _are_probabilities(data: object) -> bool:
    if not isinstance(data, list) or not all(isinstance(x, float) and x >= 0 for x in data):
        return False
    return math.isclose(sum(data), 1)


def _adding_up_to_one(entries: list[float], kept: int) -> list[float]:
    """One probability can move only if the others make room."""
    rest = sum(entries) - entries[kept]
    scale = (1 - entries[kept]) / rest if rest else 1
    return [entry if index == kept else entry * scale for index, entry in enumerate(entries)]


class _Section:
    """The claim in the cells of its space that differ from the witness in one number."""

    def __init__(self, verdict: Verdict) -> None:
        self.claim, self.witness = verdict.claim, verdict.decisive
        self.effort = Effort("pilot") if self.witness.drawn else LISTING
        cell, spaces = self.witness.cell, self.claim.cube.spaces
        self.row = {key: cell[key] for key in cell if key not in spaces}
        self.data = {key: as_json(inputs_of(cell)[key]) for key in spaces if key in cell}
        self.last_work = work.spent() + MOST_WORK
        self.unseen_work = work.of_users_code(lambda: self.claim.measure(cell, self.effort))

    def numbers(self) -> list[tuple[Place, float]]:
        """A solved constant, then parameters, then entries of arrays. Integers cost more."""

        def rank(number: tuple[Place, float]) -> tuple[bool, ...]:
            place, value = number
            return place != (self.claim.solve_for,), len(place) > 1, isinstance(value, int)

        return sorted(_numbers(self.data), key=rank)[:MOST_NUMBERS]

    def _ends(self, place: Place) -> tuple[float, float] | None:
        """As the user wrote them. An entry of an array has none."""
        key, *inner = place
        if inner:
            return None
        space = self.claim.cube.resolved(str(key), self.witness.cell)
        return space.limits if isinstance(space, Between) else space.ends(self.witness.cell)

    def _window(self, place: Place, centre: float) -> tuple[Axis, Window]:
        """Beside an end of the range, the number itself would crowd the failures into a line."""
        low, high = self._ends(place) or (-math.inf, math.inf)
        reach = REACH * (abs(centre) or 1)
        low = low if low > -LARGEST else centre - reach
        high = high if high < LARGEST else centre + reach
        for end, sign in ((low, 1), (high, -1)) if isinstance(centre, float) else ():
            distance, width = abs(centre - end), high - low
            if 0 < distance < CLOSE * min(width, abs(end) or width):
                return Axis(place, end, sign), Window(distance, distance / NEAR, width)
        return Axis(place), Window(centre, low, high)

    def _cell(self, place: Place, value: float) -> Cell:
        """The space reads the changed JSON, and raises a `ValueError` if that lies outside it."""
        data = copy.deepcopy(self.data)
        inner: Any = data  # some part of the user's JSON
        for key in place[:-1]:
            inner = inner[key]
        are_probabilities = _are_probabilities(inner)
        inner[place[-1]] = value
        try:
            return self.claim.cube.read(self.row, data)
        except ValueError:
            if not are_probabilities:
                raise
        inner[:] = _adding_up_to_one(inner, int(place[-1]))
        return self.claim.cube.read(self.row, data)

    def _point(self, axis: Axis, value: float) -> Point | None:
        if work.spent() > self.last_work:
            return None
        work.spend(self.unseen_work)
        try:
            cell = self._cell(axis.place, axis.number(value))
            found = self.claim.measure(cell, self.effort) if self.claim.in_scope(cell) else None
        except ValueError:
            return None
        if found is None or not math.isfinite(found.measured - found.stated):
            return None
        fails = found.scores.ratio > 0 if found.drawn else found.status == "refuted"
        return Point(value, found.measured, found.stated, bool(fails))

    def repeats_witness(self, place: Place, centre: float) -> bool:
        """A designed case may lie outside the space, and a notebook may have changed a function."""
        point, witness = self._point(Axis(place), centre), self.witness
        if point is None or not math.isclose(point.stated, witness.stated, rel_tol=SAME):
            return False
        return witness.drawn or math.isclose(point.measured, witness.measured, rel_tol=SAME)

    def _points(self, axis: Axis, window: Window) -> list[Point]:
        return sorted(filter(None, (self._point(axis, value) for value in window.values())))

    def _border(self, axis: Axis, before: Point, after: Point) -> Iterator[Point]:
        """Points that close in on the change between two, so that no value that holds is shaded."""
        for _ in range(HALVINGS):
            total = before.value + after.value
            middle = total // 2 if isinstance(total, int) else total / 2
            if middle == before.value or not (point := self._point(axis, middle)):
                return
            yield point
            before, after = (point, after) if point.fails == before.fails else (before, point)

    def _with_borders(self, axis: Axis, points: list[Point]) -> list[Point]:
        if self.witness.drawn:  # near a border, chance decides which points fail
            return points
        changes = [pair for pair in pairwise(points) if pair[0].fails != pair[1].fails]
        return sorted([*points, *(x for pair in changes for x in self._border(axis, *pair))])

    def curve(self, place: Place, centre: float) -> Row:
        """The window lies near the witness, unless the sides cross only further away."""
        axis, whole = self._window(place, centre)
        window = whole.near()
        points = self._points(axis, window)
        if window != whole and not _crosses(points) and _crosses(far := self._points(axis, whole)):
            window, points = whole, far
        # At the critical value of a solved constant the sides only touch, however near one looks.
        for _ in range(0 if self.claim.solve_for else MOST_ZOOMS):
            if sum(point.fails for point in points) >= FEWEST_FAILING:
                break
            if not _crosses(nearer := self._points(axis, window.narrowed())):
                break
            window, points = window.narrowed(), nearer
        return {
            "name": axis.name,
            "witness": window.centre,
            "log": window.is_log,
            "points": self._with_borders(axis, points),
            "drawn": self.witness.drawn,
            "quantity": QUANTITIES.get(self.claim.kind, "value"),
        }


def _crosses(points: list[Point]) -> bool:
    return len(points) >= FEWEST_POINTS and len({point.fails for point in points}) == 2


def crossing(verdict: Verdict) -> Row | None:
    """The first curve on which the claim both holds and fails, or else one on which it only fails.

    It is an illustration, and no evidence: its points get no guard against rounding or chance.
    """
    if verdict.witness is None or not verdict.claim.space:
        return None
    failing = []
    with np.errstate(all="ignore"):
        try:
            section = _Section(verdict)
        except ValueError:  # the claim's functions no longer run, as outside their own folder
            return None
        for place, centre in section.numbers():
            if not section.repeats_witness(place, centre):
                continue
            curve = section.curve(place, centre)
            if _crosses(curve["points"]):
                return curve
            if sum(point.fails for point in curve["points"]) >= FEWEST_POINTS:
                failing.append(curve)
    return failing[0] if failing else None
