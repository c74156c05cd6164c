"""One round of a search: random points, then CMA-ES from the highest."""

import math
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from boundaudit.claims.bound import Bound, Rng
from boundaudit.claims.cells import Cell
from boundaudit.claims.findings import Finding, Style
from boundaudit.engine.region import Region, identity
from boundaudit.errors import ClaimError, UndefinedError
from boundaudit.evidence.effort import counted
from boundaudit.seeds import stream

MOST_KEPT = 50_000_000
PROPOSALS = 20  # for each cell measured, since a proposal may be out of scope or a repeat
FULL_COVARIANCE = 40  # past so many coordinates, only each one's own variance is learnt
WORK, FEWEST_CELLS, MOST_CELLS, CELLS_A_COORDINATE = 1e9, 1000, 12_000, 600
LINE, COUNTED = 60, 24  # the work of a line of Python, and one cell in how many is counted

Measure = Callable[[Cell, Rng], Finding]


@dataclass(frozen=True)
class Budget:
    """What a cell costs, as a share of a whole search.

    It counts cells and numbers, never seconds, so that a search repeats on any machine.
    """

    cells: int
    work: float = math.inf

    @classmethod
    def of(cls, region: Region, cells: int | None) -> "Budget":
        if cells and cells * region.dimension > MOST_KEPT:
            raise ClaimError(f"the budget times the space's coordinates is at most {MOST_KEPT:,}")
        if cells:
            return cls(cells)
        return cls(min(max(CELLS_A_COORDINATE * region.dimension, FEWEST_CELLS), MOST_CELLS), WORK)

    def cost(self, finding: Finding | None) -> float:
        return (
            max(1 / self.cells, finding.work / self.work)
            if finding
            else 1 / (PROPOSALS * self.cells)
        )


@dataclass(frozen=True)
class Step:
    """A point that was tried. Its finding has no cell, which may not survive another process.

    `point` lies in the unit cube, or is an index among the cells of a space that is listed whole.
    `finding` is None for a repeat, a cell that is out of scope or vacuous, or an `error`.
    """

    point: Any
    finding: Finding | None = None
    error: str = ""
    vacuous: bool = False

    @property
    def suspect(self) -> bool:
        return self.finding is not None and self.finding.status == "refuted"

    def untestable(self, claim: Bound) -> bool:
        """Whether even all the claim's trials could show no failure here."""
        return self.finding is not None and self.finding.trials_needed > getattr(claim, "trials", 0)

    def height(self, style: Style = Style.RATIO) -> float:
        heights = self.finding.heights if self.finding else (-math.inf,)
        height = heights[style % len(heights)]
        if math.isnan(height):
            return -math.inf
        # Without its last digits, a plateau is flat under any BLAS. Only a gap has no scale.
        return float(f"{height if style == Style.GAP else round(height, 11):.11g}")


@contextmanager
def quietly() -> Iterator[None]:
    """A search visits the corners of a space, where overflows are expected."""
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        yield


@dataclass
class Round:
    """Its steps depend on its `names` alone. All its cells are drawn on the same random numbers."""

    claim: Bound
    region: Region
    measure: Measure
    names: tuple[Any, ...]
    style: Style = Style.RATIO
    pinned: Mapping[str, Any] = field(default_factory=dict)
    seen: dict[Any, float] = field(default_factory=dict)
    measured: int = 0
    lines: float = 0.0

    def __post_init__(self) -> None:
        self.rng = stream(*self.names)
        self.common = int(self.rng.integers(2**62))

    def _measured(self, cell: Cell) -> Finding:
        def measure() -> Finding:
            return self.measure(cell, lambda: np.random.default_rng(self.common))

        self.measured += 1
        if self.measured % COUNTED == 2:  # not the first, which may fill the user's caches
            found, self.lines = counted(measure)
        else:
            found = measure()
        return replace(found, cell={}, work=found.work + LINE * self.lines)

    def visit(self, point: Any, cell: Cell | None) -> tuple[Step, float]:
        if cell is None:
            return Step(point), -math.inf
        if (key := identity(cell)) in self.seen:
            return Step(point), self.seen[key]
        step = Step(point)
        try:
            if self.claim.in_scope(cell):
                found = self._measured(cell)
                step = (
                    Step(point, vacuous=True) if found.status == "vacuous" else Step(point, found)
                )
        except UndefinedError as error:
            step = Step(point, error=str(error).partition(", ")[2])
        self.seen[key] = step.height(self.style)
        return step, self.seen[key]

    def _at(self, point: np.ndarray) -> tuple[Step, float]:
        point = point.clip(0, 1)
        return self.visit(point, self.region.cell(point, self.pinned))

    def steps(
        self, random: float, start: np.ndarray | None = None, reach: float = 0.25
    ) -> Iterator[Step]:
        """Measure so many random cells, then climb from the best until nothing changes."""
        size, best, top = max(self.region.dimension, 2), start, -math.inf
        if start is not None:
            step, top = self._at(start)
            yield step
        while random > 0 or best is None:
            step, height = self._at(self.rng.random(size))
            yield step
            random -= 1 if step.finding else 1 / PROPOSALS
            if height > top:
                best, top = step.point, height

        import cmaes  # it brings scipy.stats, a second's import

        seed, idle = int(self.rng.integers(2**31)), 0
        if size <= FULL_COVARIANCE:
            # Equal variances would leave the eigenvectors, and so the whole climb, to rounding.
            spread = np.diag(self.rng.permutation(np.geomspace(0.7, 1.4, size)))
            optimiser: Any = cmaes.CMA(best.copy(), reach, seed=seed, cov=spread)
        else:
            optimiser = cmaes.SepCMA(best.copy(), reach, seed=seed)
        while idle < 25 + size:
            told, idle = [], idle + 1
            for _ in range(optimiser.population_size):
                step, height = self._at(point := optimiser.ask())
                yield step
                told.append((point, height))
                if height > top:
                    top, idle = height, idle if height - top < 1e-7 * abs(top) else 0
            # Only the order counts. Of equal cells, the one nearer to the cube comes first.
            order = sorted(told, key=lambda pair: (-pair[1], np.abs(pair[0] - 0.5).max()))
            optimiser.tell([(point, float(rank)) for rank, (point, _) in enumerate(order)])
            if optimiser.should_stop():
                return


def limited(
    steps: Iterator[Step], budget: Budget, share: float, cells: float = math.inf
) -> Iterator[Step]:
    """The first steps, until they have cost this share of the budget or measured so many cells."""
    for step in steps:
        yield step
        share -= budget.cost(step.finding)
        cells -= step.finding is not None
        if share <= 1e-9 or cells <= 0:
            return
