"""Look at batches of cells, to score how near each comes to failing. No look counts as evidence.

A plain inequality is first computed with no guard, a column at a time. Only a cell that then seems
to fail, or that gives no finite numbers, gets a careful look.
"""

import itertools
import math
import sys
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np

from boundaudit.claims.cells import Cell
from boundaudit.errors import EmptyError, UndefinedError
from boundaudit.evidence.effort import Effort
from boundaudit.evidence.findings import Finding
from boundaudit.evidence.numbers import ROUNDING
from boundaudit.search import inequalities
from boundaudit.search.levels import Levels
from boundaudit.search.region import Batch, Region, Spot
from boundaudit.search.scores import Score, scores_of
from boundaudit.sources import work
from boundaudit.sources.columns import as_floats, kept_rows
from boundaudit.spaces.base import Columns
from boundaudit.spaces.points import Point

PROPOSALS = 20  # so many cells that are empty, vacuous or out of scope count as one that is judged
ZEROS_A_LOOK = 128  # a look with a wide exponent costs about as much as so many with none
EARLY_DRAWS = 0.125  # this share comes first, and often shows that a cell is far from failing
# Our own work, as timed: for a careful look, for a column of any length, and for each number in it.
CELL_WORK, COLUMN_WORK, NUMBER_WORK = 350 * work.CALL, 100 * work.CALL, 120


class State(IntEnum):
    UNSEEN = 0
    JUDGED = 1
    OUTSIDE = 2  # of the hypotheses
    EMPTY = 3
    VACUOUS = 4
    UNDEFINED = 5


@dataclass
class Looks:
    """A row for each point of the batch.

    `sizes` are those of the bound, `values` those of the axes, and `findings` the careful looks'.
    """

    batch: Batch
    states: np.ndarray
    scores: np.ndarray
    sizes: np.ndarray
    values: np.ndarray
    findings: dict[int, Finding]

    @classmethod
    def blank(cls, batch: Batch) -> "Looks":
        scores = np.full((batch.size, len(Score)), -math.inf)
        values = np.full(batch.places.shape, math.nan)
        return cls(batch, np.zeros(batch.size, np.int8), scores, np.zeros(batch.size), values, {})

    @classmethod
    def joined(cls, parts: Sequence["Looks"]) -> "Looks":
        places = np.concatenate([part.batch.places for part in parts])
        spots = [spot for part in parts for spot in part.batch.spots or ()]
        findings, start = dict[int, Finding](), 0
        for part in parts:
            findings |= {start + row: found for row, found in part.findings.items()}
            start += part.batch.size
        states, scores, sizes, values = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("states", "scores", "sizes", "values")
        )
        return cls(Batch(places, spots or None), states, scores, sizes, values, findings)

    def rows(self, state: State) -> np.ndarray:
        return np.flatnonzero(self.states == state)


class Allowance(NamedTuple):
    """What a looker may spend. A failure ends the looking if its evidence is among the `stops`.

    The `deadline` is a time of `time.monotonic`.
    """

    cells: float = math.inf
    work: float = math.inf
    deadline: float = math.inf
    stops: Collection[str] = ()


class Looker:
    """Looks at cells of a region, and notes the `suspects`, which seem to fail.

    The finding of a careful look goes through `review`. All the cells that need draws share their
    random numbers. It is `wary` once rounding has explained a failure.
    """

    wary = False

    def __init__(
        self,
        region: Region,
        allowance: Allowance = Allowance(),  # noqa: B008
        seed: int = 0,
        review: Callable[[Finding], Finding] = lambda found: found,
    ) -> None:
        self.region, self.claim, self.review = region, region.claim, review
        self.allowance, self.start = allowance, work.spent()
        early = 0.0 if self.claim.up_to_constant else EARLY_DRAWS
        self.effort = Effort("pilot", rng=partial(np.random.default_rng, seed), early=early)
        self.spent, self.levels, self.error = 0.0, 0, ""
        self.suspects: list[Spot] = []
        self._found = False

    @property
    def _stopped(self) -> bool:
        return self._found or time.monotonic() > self.allowance.deadline

    @property
    def left(self) -> int:
        """How many more cells it may judge, if they cost as much as those so far."""
        left, done = self.allowance.cells - self.spent + 1e-6, work.spent() - self.start
        if self.spent and done:
            left = min(left, (self.allowance.work - done) / done * self.spent + 1)
        return 0 if self._stopped else int(min(max(left, 0), sys.maxsize))

    def __call__(self, batch: Batch, score: Score = Score.RATIO) -> Looks:
        """`score` is the one by which the worst level of a tail bound is chosen."""
        looks = Looks.blank(batch)
        for row in self._unguarded(looks) if self.region.plain else range(batch.size):
            if not self._stopped:
                self.careful(looks, row, score)
            elif looks.scores[row, Score.RATIO] > ROUNDING:
                self.suspects.append(self.region.spot(batch, row))
        judged = np.count_nonzero(looks.states == State.JUDGED)
        self.spent += judged + (np.count_nonzero(looks.states) - judged) / PROPOSALS
        # Without its last digits, a plateau is flat under any BLAS. A margin has no scale to go by.
        looks.scores[:, Score.RATIO] = looks.scores[:, Score.RATIO].round(11)
        return looks

    def scoped(self, batch: Batch) -> tuple[Columns, np.ndarray, np.ndarray]:
        """The columns of the cells that meet the hypotheses, their rows, and those that do not."""
        columns, rows = self.region.columns(batch)
        work.spend((COLUMN_WORK + NUMBER_WORK * batch.size) * (len(columns) + 2))
        if not self.claim.hypotheses:
            return columns, rows, rows[:0]
        met = inequalities.hypotheses_met(self.claim, columns, len(rows))
        return kept_rows(columns, met == 1), rows[met == 1], rows[met == 0]

    def _unguarded(self, looks: Looks) -> Iterator[int]:
        """Score an inequality, and give the rows that need a careful look."""
        columns, rows, outside = self.scoped(looks.batch)
        sure, ratios, gaps, sizes, zeros = inequalities.compared(self.claim, columns, len(rows))
        looks.states[outside], looks.states[rows[sure]] = State.OUTSIDE, State.JUDGED
        looks.scores[rows] = np.where(sure, [ratios, gaps], -math.inf).T
        looks.sizes[rows] = sizes
        for index, key in enumerate(self.region.axes):
            if key in columns:
                looks.values[rows, index] = np.where(sure, as_floats(columns[key]), math.nan)
        failing = sure & (ratios > ROUNDING)
        if failing.any():
            yield from self._failures(looks, kept_rows(columns, failing), rows[failing])
        yield from looks.rows(State.UNSEEN).tolist()
        yield from self._zeros(looks, rows[zeros])

    def _zeros(self, looks: Looks, rows: np.ndarray) -> Iterator[int]:
        """Some of the cells that read 0 ≤ 0. If those underflowed, the rest are not yet judged."""
        tried = rows[::ZEROS_A_LOOK].tolist()
        yield from tried
        if any(any(looks.findings[row].sides) for row in tried if row in looks.findings):
            rest = np.setdiff1d(rows, tried)
            looks.states[rest], looks.scores[rest] = State.EMPTY, -math.inf
            looks.values[rest] = math.nan
            yield from rest.tolist() if self.region.members else ()

    def _failures(self, looks: Looks, columns: Columns, rows: np.ndarray) -> Iterator[int]:
        """The gravest first. Once rounding has explained one, the rest are tested together."""
        gaps, waiting = looks.scores[rows, Score.MARGIN], np.ones(len(rows), bool)
        order = np.argsort(-gaps, kind="stable")
        for index in itertools.takewhile(lambda _: not self.wary, order):
            waiting[index] = False
            yield int(rows[index])
        if waiting.any():
            residues = inequalities.residues(self.claim, kept_rows(columns, waiting), gaps[waiting])
            looks.scores[rows[waiting][residues]] = -math.inf
            waiting[waiting] = ~residues
            yield from rows[order[waiting[order]]].tolist()

    def _measured(self, spot: Spot, cell: Cell, score: Score) -> Finding:
        if not (key := self.region.level) or not isinstance(spot, Point):
            return self.claim.measure(cell, self.effort)
        levels = Levels(self.claim, key, cell, spot.reach, self.region.levels)
        found = levels.worst(self.effort, score, self.region.deep)
        self.levels += 1 if found.drawn else len(levels.rows)
        spot.solved = {key: found.cell[key]}
        return found

    def careful(self, looks: Looks, row: int, score: Score) -> None:
        spot, cell = self.region.spot(looks.batch, row), None
        looks.scores[row], looks.states[row] = -math.inf, State.OUTSIDE
        work.spend(CELL_WORK)
        try:
            if self.claim.in_scope(cell := self.region.cell(spot)):
                self._enter(looks, row, spot, self.review(self._measured(spot, cell, score)))
        except EmptyError:
            looks.states[row] = State.EMPTY
        except UndefinedError as error:
            looks.states[row] = State.UNDEFINED
            self.error = self.error or (str(error).partition(", ")[2] if cell else f"space{error}")

    def _enter(self, looks: Looks, row: int, spot: Spot, found: Finding) -> None:
        if found.status == "vacuous" or not found.evidence:
            looks.states[row] = State.VACUOUS if found.status == "vacuous" else State.EMPTY
            return
        looks.scores[row] = scores_of(found, self.claim.kind)
        looks.states[row], looks.sizes[row] = State.JUDGED, found.size
        looks.values[row] = as_floats([found.cell.get(key, math.nan) for key in self.region.axes])
        looks.findings[row] = found.portable()
        self.wary = self.wary or found.cause == "rounding"
        if found.status == "refuted":
            self.suspects.append(spot)
            self._found = found.evidence in self.allowance.stops
