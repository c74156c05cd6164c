"""What the search for a witness and the search for a constant both start from."""

import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from boundaudit.claims.base import Context
from boundaudit.claims.bound import Bound
from boundaudit.claims.verdicts import Search
from boundaudit.errors import ClaimError
from boundaudit.evidence.findings import Finding
from boundaudit.search.budget import Budget
from boundaudit.search.costs import affordable_reach
from boundaudit.search.levels import level_parameter
from boundaudit.search.looks import Allowance, Looker, Looks, State
from boundaudit.search.region import Region
from boundaudit.search.scrutiny import Scrutiny
from boundaudit.search.tally import Tally, tallied, untested_part
from boundaudit.seeds import seed_of
from boundaudit.sources import work
from boundaudit.spaces.base import Scope

EXPLORING = 0.75  # the share of the seconds that is not kept for confirming and shrinking
MOST_LISTED, LISTED_BY_DEFAULT = 100_000, 5000  # cells of a finite space that is tried whole

Stages = Callable[[Looker, np.random.Generator], Iterable[tuple[str, Looks]]]


class Job(NamedTuple):
    """What it sees depends on these fields alone, so it may run in any process."""

    region: Region
    name: Hashable
    stages: Stages
    allowance: Allowance


def quietly() -> np.errstate:
    """A search visits the corners of a space, where overflows are expected."""
    return np.errstate(all="ignore")


class Searcher:
    """A claim, the budget for it, and what has been seen. `names` seed its random streams."""

    def __init__(self, claim: Bound, context: Context, budget: Budget, purpose: str) -> None:
        self.claim, self.context, self.cube, self.budget = claim, context, claim.cube, budget
        self.scrutiny, self.names = Scrutiny(claim), (context.seed, claim.name, purpose)
        self.deadline = budget.deadline()
        self.tally = Tally()
        self.reach = affordable_reach(claim)

    def review(self, found: Finding) -> Finding:
        """The finding of a careful look, as this search scores it."""
        return found

    def region(self, pinned: Scope | None = None, share: float = 1.0) -> Region:
        """With these parameters held. It is listed whole if this share of the budget allows."""
        given = self.budget.seconds == math.inf
        most = min(self.budget.cells, MOST_LISTED if given else LISTED_BY_DEFAULT)
        members = self.cube.members(max(int(share * most), 1), pinned or {})
        return Region(self.claim, pinned or {}, self.reach, members or ())

    def run_job(self, job: Job) -> Tally:
        region, seed = job.region, seed_of(*self.names, job.name)
        deadline = min(job.allowance.deadline, self.deadline)
        looker = Looker(region, job.allowance._replace(deadline=deadline), seed, self.review)
        tally, begun = Tally(), self.budget.clock()
        with quietly():
            for stage, looks in job.stages(looker, np.random.default_rng(seed)):
                tally.add(seen := tallied(region, stage, looks))
                self.context.drew(seen.draws)
        return replace(
            tally,
            spent=looker.spent,
            work=work.spent() - looker.start,
            seconds=self.budget.clock() - begun,
            levels=looker.levels,
            error=looker.error,
            suspects=looker.suspects,
        )

    def summary(self, best: Finding | None, covered: str = "") -> Search:
        """Unless `covered` says otherwise, the budget or the seconds ended the search."""
        tally = self.tally
        if tally.skipped and not tally.judged:
            raise ClaimError(f"claim {self.claim.name!r}, {tally.error}")
        refuted = best and best.status == "refuted"
        untested = 0 if self.claim.up_to_constant or refuted else tally.untested
        seen = sum(tally.swept[x] for x in (State.JUDGED, State.VACUOUS, State.UNDEFINED))
        return Search(
            best,
            tally.judged,
            tally.draws,
            skipped=tally.skipped,
            error=tally.error,
            undefined=tally.swept[State.UNDEFINED] / max(seen, 1),
            stages=dict(+tally.cells),
            levels=tally.levels,
            level=level_parameter(self.claim) or "",
            reach=self.reach if any(point.far for point, _ in self.cube.examples) else None,
            ranges=tally.ranges,
            untested=untested,
            where=untested_part(tally.examples) if untested else None,
            covered=covered or ("seconds" if self.budget.timed(tally) else "budget"),
        )
