"""Short climbs towards the cell that needs the most of a constant.

They serve a bound that holds up to a factor, and a bound that is solved for a constant. Unlike the
search for a witness, they do not stop at a failure.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from boundaudit.claims.base import Context
from boundaudit.claims.bound import Bound
from boundaudit.search import rounds
from boundaudit.search.budget import Budget
from boundaudit.search.costs import hidden_work
from boundaudit.search.looks import CELL_WORK, Allowance, Looker, Looks, State
from boundaudit.search.region import Region, Spot
from boundaudit.search.scores import Score
from boundaudit.search.searcher import EXPLORING, Job, Searcher, Stages
from boundaudit.search.tally import Candidate, Tally, highest
from boundaudit.spaces.points import Point

FEWEST_CELLS, MOST_CELLS, CELLS_A_COORDINATE = 3000, 5000, 600  # of a default search
KEPT = 3  # of a task's best cells, in case the very best is noise

Task = tuple[Region, Hashable, Stages]  # with a name, which seeds it
Staged = Iterator[tuple[str, Looks]]


def visit(spots: Sequence[Spot], looker: Looker, _: np.random.Generator) -> Staged:
    """Each cell is a stage of its own, so that the next best are kept in case the best is noise."""
    for spot in spots:
        if looker.left:
            yield "sweep", looker(looker.region.of([spot]))


def _each_of_a_sweep(looker: Looker, rng: np.random.Generator) -> Staged:
    while looker.left:
        yield "sweep", looker(looker.region.random(rng, 1))


def _climbed(
    seen: Looks, step: float, score: Score, looker: Looker, rng: np.random.Generator
) -> Staged:
    yield "sweep", seen
    best = looker.region.spot(seen.batch, int(seen.scores[:, score].argmax()))
    if looker.left and isinstance(best, Point) and len(seen.rows(State.JUDGED)):
        climbed = rounds.climb(looker, rng, best, score, step, looker.left)
        yield from [("climbs", climbed)] if climbed else []


def search(start: Spot | None, looker: Looker, rng: np.random.Generator) -> Staged:
    """Climb from the start, or from a better random cell."""
    tried = [looker(looker.region.of([start]))] if start else []
    tried.append(rounds.sweep(looker, rng, Score.RATIO))
    return _climbed(Looks.joined(tried), rounds.LONG_STEP, Score.RATIO, looker, rng)


def polish(
    start: Spot, looker: Looker, rng: np.random.Generator, score: Score = Score.RATIO
) -> Staged:
    """Climb from the start in short steps."""
    return _climbed(looker(looker.region.of([start]), score), rounds.SHORT_STEP, score, looker, rng)


class Climber(Searcher):
    """Runs tasks, each on a share of the budget.

    `sound` is the greatest height in the running job that is known not to come from rounding. That
    check is slow, so `review` makes it only for a cell that climbs higher.
    """

    def __init__(self, claim: Bound, context: Context, cells: int | None) -> None:
        default = min(max(CELLS_A_COORDINATE * claim.cube.dimension, FEWEST_CELLS), MOST_CELLS)
        budget = Budget.of(cells, EXPLORING * context.seconds, default)
        if claim.kind == "inequality":  # which saves the draws that measure the best cells afresh
            budget = replace(budget, work=2 * budget.work)
        super().__init__(claim, context, budget, "constant")
        self.sound = 0.0
        self.hidden: dict[Hashable, float] = {}  # the work of the user's code in a region's cell

    def run_job(self, job: Job) -> Tally:
        self.sound = 0.0
        return super().run_job(job)

    def _cost(self, region: Region) -> float:
        """The work of the user's own code in a cell, as judged by the first few in scope."""
        if (key := tuple(region.pinned.items())) not in self.hidden:
            cells = 1 if region.pinned else 8  # a limit's parameter mostly sets the cost
            first = self.run_job(Job(region, "cost", _each_of_a_sweep, Allowance(cells)))
            self.hidden[key] = hidden_work(region, first.samples) / max(len(first.samples), 1)
        return self.hidden[key]

    def _job(self, share: float, region: Region, name: Hashable, stages: Stages) -> Job:
        if region.members:
            return Job(region, name, partial(visit, range(len(region.members))), Allowance())
        cells, most = share * self.budget.cells, share * self.budget.work
        if self.budget.by_work:
            cells = min(cells, most / (self._cost(region) + CELL_WORK))
        return Job(region, name, stages, Allowance(max(cells, 1), most))

    def _timed(self, share: float, job: Job) -> Tally:
        """Its seconds start when it does."""
        deadline = self.budget.deadline(share)
        return self.run_job(job._replace(allowance=job.allowance._replace(deadline=deadline)))

    def best(
        self, share: float, tasks: Sequence[Task], score: Score = Score.RATIO
    ) -> list[list[Candidate]]:
        """The highest candidates of each task, which has this share of the budget."""
        jobs = [self._job(share, *task) for task in tasks]
        tops = []
        for seen in self.context.map(partial(self._timed, share), jobs):
            self.tally.add(seen)
            tops.append(highest(seen.best, KEPT, score))
        return tops
