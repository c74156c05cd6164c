"""One restart of a search: random points, then CMA-ES from the highest."""

import math
import random
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from boundaudit.claims.bound import Bound
from boundaudit.claims.cells import Cell
from boundaudit.errors import EmptyError, UndefinedError
from boundaudit.evidence.effort import Effort
from boundaudit.evidence.findings import Finding
from boundaudit.search.candidates import PROPOSALS, Candidate
from boundaudit.search.evolution import Strategy
from boundaudit.search.levels import TRIVIAL, Levels
from boundaudit.seeds import seed_of
from boundaudit.sources import work
from boundaudit.sources.notation import identity
from boundaudit.spaces.base import Scope
from boundaudit.spaces.parameters import inputs_of
from boundaudit.spaces.points import Point

FULL_COVARIANCE = 40  # past so many coordinates, only each one's own variance is learnt
CHEAP = 2e6  # the work of about a hundredth of a second
COUNTED = 24  # in one cell of so many, the lines of the user's Python are counted

Measure = Callable[[Cell, Effort], Finding]


def quietly() -> np.errstate:
    """A search visits the corners of a space, where overflows are expected."""
    return np.errstate(all="ignore")


@dataclass
class Restart:
    """Its candidates depend on its `names` alone. All its cells share their random numbers.

    The `pinned` parameters have given values, and a climb does not move those that are `held`.
    With `size`, only the cells whose bound has that size count. With `level`, that parameter is
    solved for, and only cells whose outcomes can be listed are measured. One that is `thrifty`
    gives up on about the costliest quarter of its cells, unless they are all cheap, and keeps away
    from stated probabilities near 1.
    """

    claim: Bound
    measure: Measure
    names: tuple[Any, ...]
    style: str = "ratio"
    pinned: Scope = field(default_factory=dict)
    held: Collection[str] = ()
    size: int | None = None
    level: str | None = None
    thrifty: bool = False

    def __post_init__(self) -> None:
        self.rng = random.Random(seed := seed_of(*self.names))
        early = 0.125 * (not self.claim.up_to_constant)
        stage: Any = "scan" if self.level else "pilot"
        self.effort = Effort(stage, rng=partial(np.random.default_rng, seed), early=early)
        self.seen: dict[Any, float] = {}
        self.measured, self.lines, self.allowance = 0, 0, CHEAP if self.thrifty else math.inf
        self.best, self.top = Candidate(None), -math.inf
        self.listing: Any = None  # that of the last cell measured
        # Of the random cells with three outcomes, the one whose rarest outcome is likeliest.
        self.balanced = 0.0, Candidate(None)

    def _measured(self, cell: Cell) -> Finding:
        self.measured += 1
        if self.measured % COUNTED == 5:  # not the first, which may fill the user's caches
            found, self.lines = work.with_lines(partial(self.measure, cell, self.effort))
        else:
            found = self.measure(cell, self.effort)
        work.record(work.LINE * self.lines + 200 * work.CALL)
        self.listing = found.listing
        return found.portable()

    def _solved(self, point: Point, cell: Cell, key: str) -> Finding:
        """Move the point to the level that is worst for this cell's law, and measure there."""
        levels, found = Levels(self.claim, key, cell), Finding({}, "vacuous")
        depth = 3 if point.pick("/depth") < 0.5 else 60
        for choose in (lambda: levels.telling(depth), lambda: levels.worst(self.listing)):
            if (place := choose()) is None:
                break
            point.known[key] = [place]
            cell = cell | {key: self.claim.cube.spaces[key].at(point, key, cell)}
            if not self.claim.in_scope(cell):
                return Finding({}, "pending")
            if (found := self._measured(cell)).status != "consistent" or not self.listing:
                break
        return found

    def visit(
        self, point: Any, cell: Cell | None = None, again: bool = False
    ) -> tuple[Candidate, float]:
        """Measure the cell at a point. One that was seen is measured `again` only on request."""
        candidate, start, done, key = Candidate(point), time.monotonic(), work.spent(), None
        found: Finding | None
        try:
            cell = self.claim.cube.at(point, self.pinned) if cell is None else cell
            if (key := identity(inputs_of(cell))) in self.seen and not again:
                return candidate, self.seen[key]
            with work.at_most(self.allowance):
                if self.level and not again:
                    found = self._solved(point, cell, self.level)
                else:
                    found = self._measured(cell) if self.claim.in_scope(cell) else None
            self.allowance = max(self.allowance / 1.1, CHEAP)
            candidate.vacuous = found is not None and found.status == "vacuous"
            candidate.finding = found if found and found.evidence else None
        except EmptyError:
            pass
        except work.TooCostly:
            self.allowance *= 1.3
        except UndefinedError as error:
            candidate.error = str(error).partition(", ")[2] if key else f"space{error}"
        finally:
            if isinstance(point, Point):
                point.settle()
        candidate.work, candidate.seconds = work.spent() - done, time.monotonic() - start
        score = candidate.score(self.style) if self.size in (None, candidate.size) else -math.inf
        if self.thrifty and self.claim.kind == "tail" and candidate.size is None:
            score -= TRIVIAL
        self.seen[key] = score
        if score > self.top:
            self.best, self.top = candidate, score
        return candidate, score

    def candidates(
        self, count: float, start: Point | None = None, reach: float = 0.25
    ) -> Iterator[Candidate]:
        """Measure so many random cells, then climb from the best until nothing changes."""
        if start is not None:
            yield self.visit(start := start.again())[0]
        while count > 0 or (start is None and self.best.point is None):
            candidate = self.visit(Point(self.rng))[0]
            candidate.random = True
            yield candidate
            weights = self.listing.outcomes.weights if candidate.finding and self.listing else ()
            if len(weights) == 3 and min(weights) > self.balanced[0]:
                self.balanced = min(weights), candidate
            count -= 1 if candidate.finding else 1 / PROPOSALS
        names: dict[str, int] = {}
        point: Any = self.best.point or start
        # A greater size brings new coordinates, with which the climb then starts again.
        while self._outgrows(point, names):
            yield from self._climb(point, names := point.movable(self.held), reach)
            point = self.best.point or start

    def _climb(self, start: Point, names: dict[str, int], reach: float) -> Iterator[Candidate]:
        size = max(len(centre := start.vector(names)), 2)
        seed, idle = self.rng.getrandbits(31), 0
        # Equal variances would leave the eigenvectors, and so the whole climb, to rounding.
        variances = np.array(self.rng.sample(np.geomspace(0.7, 1.4, size).tolist(), size))
        strategy = Strategy(np.resize(centre, size), reach, variances, seed, size > FULL_COVARIANCE)
        while idle < 25 + size:
            scores, before = [], self.top
            for vector in (vectors := strategy.ask()):
                candidate, score = self.visit(start.moved(names, vector))
                yield candidate
                scores.append(-score)
            idle = 0 if self.top - before > 1e-7 * abs(self.top) else idle + 1
            if self.best.point and self._outgrows(self.best.point, names):
                return
            # Of equal cells, the one nearer to the cube comes first.
            strategy.tell(np.lexsort([np.abs(vectors - 0.5).max(axis=1), scores]))
            if not 1e-12 < strategy.spread < 1e4:
                return

    def _outgrows(self, point: Point, names: dict[str, int]) -> bool:
        return any(count > names.get(name, 0) for name, count in point.movable(self.held).items())
