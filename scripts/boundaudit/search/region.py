"""The part of a claim's space that a search looks through, and batches of points in it."""

import itertools
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from boundaudit.claims.bound import Bound
from boundaudit.claims.cells import Cell
from boundaudit.errors import EmptyError, UndefinedError
from boundaudit.search.levels import FEW_LEVELS
from boundaudit.sources import work
from boundaudit.sources.columns import as_list, kept_rows
from boundaudit.spaces.base import Columns, Scope
from boundaudit.spaces.parameters import FREE, Product, inputs_of
from boundaudit.spaces.points import FIRST_REACH, Bundle, Point

BUILDING = 100 * work.CALL  # the work of making one cell by itself, as timed
STACKED = 25 * work.CALL  # for each array of a bundle, with what NumPy takes to compute on it
CORNERS, AT_END = 0.08, 0.8  # the share of such points, and of their axes that lie at an end
# The most points of a sweep that share their kinds of array, and the fewest bundles in a batch.
BUNDLE, BUNDLES = 32, 12

Spot = Point | int  # a point of the unit cube, or an index among a region's `members`


class Member(NamedTuple):
    bundle: Bundle
    row: int


class Batch(NamedTuple):
    """`places` has a row for each point, and a column for each axis of the space.

    `spots` are the points themselves. A flat region has none, since its places say all.
    `built` may give, for each point, objects of its cell that need not be built again.
    """

    places: np.ndarray
    spots: Sequence[Spot | Member] | None = None
    built: Sequence[Scope] = ()

    @property
    def size(self) -> int:
        return len(self.places)

    def take(self, rows: np.ndarray) -> "Batch":
        spots = self.spots and [self.spots[row] for row in rows]
        return Batch(self.places[rows], spots, self.built and [self.built[row] for row in rows])


@dataclass(frozen=True)
class Region:
    """The claim's space with the `pinned` parameters held, and unbounded ranges cut at `reach`.

    `members` are all its cells, if it is to be tried whole. `level` names the parameter of a tail
    bound that is solved for, starting from so many `levels`. Where that needs draws, a search that
    is not `deep` keeps to the levels that a few draws can test. A sweep takes its counts from the
    first share `scale` of their coordinates.
    """

    claim: Bound
    pinned: Scope = field(default_factory=dict)
    reach: float = FIRST_REACH
    members: Sequence[Cell] = ()
    level: str | None = None
    levels: int = FEW_LEVELS
    deep: bool = True
    scale: float = 1.0

    @cached_property
    def axes(self) -> list[str]:
        return self.claim.cube.axes

    @cached_property
    def plain(self) -> bool:
        """Whether its cells can be compared a column at a time."""
        claim = self.claim
        alike = all(row.keys() == claim.cube.rows[0].keys() for row in claim.cube.rows)
        return claim.kind == "inequality" and not claim.up_to_constant and alike

    @cached_property
    def flat(self) -> bool:
        """Whether they can be made a column at a time too, with no point built."""
        return self.plain and self.claim.cube.flat and not self.pinned and not self.members

    @cached_property
    def bundled(self) -> bool:
        """Whether they are made of numbers and arrays alone, and so can be built in bundles."""
        return self.plain and bool(self.claim.cube.stacked) and not self.pinned

    @property
    def cheap(self) -> bool:
        return self.flat or self.bundled

    def _on_axes(self, row: np.ndarray) -> dict[str, list[float]]:
        return {key: [place] for key, place in zip(self.axes, row.tolist(), strict=True)}

    def spot(self, batch: Batch, row: int) -> Spot:
        if batch.spots is None:
            return Point(0, self._on_axes(batch.places[row]), self.reach)
        if isinstance(spot := batch.spots[row], Member):
            return spot.bundle.point(spot.row, self._on_axes(batch.places[row]))
        return spot

    def point(self, batch: Batch, row: int) -> Point:
        """The same, in a region that is not tried whole."""
        spot = self.spot(batch, row)
        assert isinstance(spot, Point)
        return spot

    def cell(self, spot: Spot, built: Scope = FREE) -> Cell:
        """Raises `EmptyError` if the space has no cell there."""
        if isinstance(spot, int):
            return self.members[spot]
        try:
            return self.claim.cube.at(spot, {**self.pinned, **built})
        finally:
            spot.settle()

    def _with_arrays(self, places: np.ndarray, members: list[Member]) -> tuple[Columns, np.ndarray]:
        cube = self.claim.cube
        work.spend(STACKED * len(members) * len(cube.stacked))
        columns, rows = cube.columns(places, self.reach)
        lists = {key: as_list(column) for key, column in columns.items()}
        arrays: dict[str, list[object]] = {key: [] for key in cube.stacked}
        built = list[bool]()
        for bundle, group in itertools.groupby(rows.tolist(), lambda row: members[row].bundle):
            own = [members[row].row for row in group]
            made, exist = cube.bundled(bundle, own, {k: x[len(built)] for k, x in lists.items()})
            for key, column in arrays.items():
                column.extend(made[key])
            built += exist.tolist()
        kept, both = np.array(built, bool), columns | arrays
        return kept_rows({key: both[key] for key in cube.order}, kept), rows[kept]

    def columns(self, batch: Batch) -> tuple[Columns, np.ndarray]:
        """A column for each parameter, and the rows of the batch whose cells could be built."""
        if batch.spots is None:
            return self.claim.cube.columns(batch.places, self.reach)
        if isinstance(self.members, Product) and isinstance(batch.spots, range):
            return self.members.columns(batch.spots), np.arange(batch.size)
        members = [spot for spot in batch.spots if isinstance(spot, Member)]
        if len(members) == batch.size:
            return self._with_arrays(batch.places, members)
        work.spend(BUILDING * batch.size)
        cells = {}
        for row in range(batch.size):
            try:
                built = batch.built[row] if batch.built else FREE
                cells[row] = self.cell(self.spot(batch, row), built)
            except (EmptyError, UndefinedError):
                continue
        columns = {key: [cell[key] for cell in cells.values()] for key in self.claim.cube.order}
        return columns, np.array(list(cells), int)

    def of(self, spots: Sequence[Spot]) -> Batch:
        places = np.zeros((len(spots), len(self.axes)))
        for row, spot in enumerate(() if isinstance(spots, range) else spots):
            if isinstance(spot, Point):
                places[row] = spot.vector(dict.fromkeys(self.axes, 1))
        return Batch(places, None if self.flat else spots)

    def random_places(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """Some points lie in corners, or on the edges and faces between them."""
        places = rng.random((count, len(self.axes)))
        at_end = (rng.random((count, 1)) < CORNERS) & (rng.random(places.shape) < AT_END)
        places = np.where(at_end, places.round(), places)
        if self.scale < 1:
            places[:, [self.axes.index(key) for key in self.claim.cube.counts]] *= self.scale
        return places

    def random(self, rng: np.random.Generator, count: int) -> Batch:
        places = self.random_places(rng, count)
        if self.flat:
            return Batch(places)
        rest, size = random.Random(int(rng.integers(2**62))), min(count // BUNDLES, BUNDLE)
        if not self.bundled or size < 2:
            return Batch(places, [Point(rest, self._on_axes(x), self.reach) for x in places])
        shared, members = [self.axes.index(key) for key in self.claim.cube.shaping], list[Member]()
        for start in range(0, count, size):
            own = places[start : start + size]
            bundle = Bundle(Point(rest, reach=self.reach), len(own), {}, rng)
            own[:, shared] = own[0, shared]
            members += map(Member, itertools.repeat(bundle), range(len(own)))
        return Batch(places, members)

    def movable(self, start: Point) -> dict[str, int]:
        """How many coordinates of each name a climb moves. Sizes stay, if that allows bundles."""
        self.cell(start)  # which tells the coordinates that the point uses
        return start.movable([*start.solved, *(self.claim.cube.sizes if self.bundled else ())])

    def moved(self, start: Point, names: dict[str, int], vectors: np.ndarray) -> Batch:
        """The start, with the named coordinates replaced by each vector."""
        if not (self.flat or (self.bundled and names.keys().isdisjoint(self.claim.cube.shaping))):
            return self.of([start.moved(names, vector) for vector in vectors])
        ends = list(itertools.accumulate(names.values()))
        known = dict(zip(names, np.split(vectors.clip(0, 1), ends[:-1], axis=1), strict=True))
        places = self.of([start]).places.repeat(len(vectors), axis=0)
        for index, key in enumerate(self.axes):
            if key in known:
                places[:, index] = known.pop(key)[:, 0]
        if self.flat:
            return Batch(places)
        bundle = Bundle(start, len(vectors), known)
        return Batch(places, [Member(bundle, row) for row in range(len(vectors))])

    def with_objects(self, batch: Batch) -> Batch:
        """The batch of cells that exist, with those of their objects that no axis can change."""
        spaces = self.claim.cube.spaces
        keys = [key for key in spaces if key not in self.axes and not spaces[key].needs]
        if not keys:
            return batch
        cells = (inputs_of(self.cell(self.spot(batch, row))) for row in range(batch.size))
        return batch._replace(built=[{key: cell[key] for key in keys} for cell in cells])

    def placed(self, batch: Batch, places: np.ndarray) -> Batch:
        """The same laws and arrays, at other places on the axes."""
        if batch.spots is None:
            return Batch(places)
        names = dict.fromkeys(self.axes, 1)
        points = (self.point(batch, row).moved(names, place) for row, place in enumerate(places))
        return Batch(places, list(points), batch.built)
