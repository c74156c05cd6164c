"""How a search for a witness spends its budget: in groups of rounds that grow."""

import itertools
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from boundaudit.claims.base import Context
from boundaudit.claims.bound import Bound
from boundaudit.evidence.numbers import ROUNDING
from boundaudit.search import rounds
from boundaudit.search.budget import MOST_CELLS, STRETCH, WORK, Budget
from boundaudit.search.costs import hidden_work
from boundaudit.search.levels import FEW_LEVELS, MANY_LEVELS, Levels, level_parameter
from boundaudit.search.looks import Allowance, Looker, Looks, State
from boundaudit.search.region import Region
from boundaudit.search.scores import Score
from boundaudit.search.searcher import EXPLORING, Job, Searcher
from boundaudit.search.tally import highest
from boundaudit.sources import work
from boundaudit.spaces.parameters import Product
from boundaudit.spaces.points import Point

# The rounds of a group may run side by side. Each climbs by its own score.
SCORES = (Score.RATIO, Score.MARGIN) * 2
FIRST_ROUND = 8  # cells
GROWTH = {True: 9, False: 3}  # a group's cells over all those before it: if cheap, and if not
# The most cells of a round, for the memory: of numbers alone, in bundles, and built one by one.
MOST_FLAT, MOST_BUNDLED, MOST_BUILT = 100_000, 20_000, 5000
CRUMB = 0.02  # a share of the budget that is not worth another group
QUICK = 2000  # the work of a bound at one level, up to which a law gets many: about 25 lines


def _batches(count: int, cheap: bool) -> list[Sequence[int]]:
    """All indices in growing batches. Costly cells go from coarse to fine, after the first few."""
    order: Sequence[int] = range(count)
    if not cheap:
        order = sorted(order, key=lambda index: f"{index:020b}"[::-1] if index > 3 else "")
    starts = [0]
    while starts[-1] < count:
        starts.append(starts[-1] + min(2 + starts[-1] // 4, rounds.LARGEST_BATCH))
    return [order[start:stop] for start, stop in itertools.pairwise(starts)]


def _visit(
    indices: Sequence[int], looker: Looker, _: np.random.Generator
) -> Iterator[tuple[str, Looks]]:
    yield "sweep", looker(looker.region.of(indices))


class Scheduled(Searcher):
    """`groups` hands out jobs. What they saw must be in the tally before it is asked for more.

    A job ends at a failure whose evidence is among the `stops`.
    """

    def __init__(self, claim: Bound, context: Context, cells: int | None) -> None:
        super().__init__(claim, context, Budget.of(cells, EXPLORING * context.seconds), "search")
        self.whole = replace(self.region(), level=level_parameter(claim))
        self.stops: tuple[str, ...] = ("exact", "guessed", "splitting", "simulated")
        self.tried_all = False
        self._hidden, self._sampled = 0.0, 0  # the work of the user's own code, in so many cells

    def _share_left(self) -> float:
        return 1 - self.budget.used(self.tally) if time.monotonic() < self.deadline else 0.0

    def _charge(self, spent: float) -> None:
        """Add the work of the user's own code in so many cells, as judged by a few of them."""
        samples, self.tally.samples = self.tally.samples, []
        if not samples:
            return
        if (key := self.whole.level) and self.whole.levels < MANY_LEVELS:
            cell = self.whole.cell(samples[0])
            levels = partial(Levels, self.claim, key, cell, self.reach, FEW_LEVELS)
            levels()  # which fills the caches of the user's code
            if work.of_users_code(levels) < QUICK * FEW_LEVELS:
                self.whole = replace(self.whole, levels=MANY_LEVELS)
        if self.budget.by_work:
            costly = self._hidden > WORK / 100  # counting is ten times slower than running
            some = samples[:: 1 + len(samples) // (1 if costly else 3 + int(spent) // 256)]
            self._hidden += hidden_work(self.whole, some)
            self._sampled += len(some)
            self.tally.work += spent * self._hidden / self._sampled

    def _region(self, group: int, index: int) -> Region:
        """Of a round. Small samples and likely events cost least to judge, so they come first."""
        if self.claim.kind == "inequality":
            return self.whole
        if not group:
            return replace(self.whole, deep=False, scale=(index + 1) / len(SCORES))
        return replace(self.whole, deep=index >= len(Score))

    def _nearest_miss(self) -> Point | None:
        """Of the cells so far. A tie does not count, since most lie on a face of equality."""
        misses = (each for each in self.tally.best if each.ratio < -ROUNDING)
        spots = [each.spot for each in highest(misses, 1, Score.RATIO)]
        return spots[0].again() if spots and isinstance(spots[0], Point) else None

    def _group(self, group: int, share: float, cells: float) -> list[Job]:
        scores = SCORES if cells >= len(SCORES) else SCORES[:1]
        most = MOST_FLAT if self.whole.flat else MOST_BUNDLED if self.whole.bundled else MOST_BUILT
        # The limit on a round's work guards against cells that are far costlier than those so far.
        most_work = STRETCH * share / len(scores) * self.budget.work
        allowance = Allowance(min(cells / len(scores), most), most_work, stops=self.stops)
        stages = [partial(rounds.explore, score=score) for score in scores]
        if self.whole.plain and (best := self._nearest_miss()):
            stages[-1] = partial(rounds.explore, score=Score.RATIO, resumed=best)
        return [
            Job(self._region(group, index), (group, index), own, allowance)
            for index, own in enumerate(stages)
        ]

    def _growing_groups(self) -> Iterator[list[Job]]:
        """Small groups come first, so that gross faults are found cheaply.

        They end early if the cells prove so cheap that all of a finite space can be tried.
        """
        product = self.cube.product(MOST_CELLS) if self.whole.flat else None
        wanted: float = FIRST_ROUND * len(SCORES)
        for group in itertools.count():
            before, share = self.tally.spent, self._share_left()
            affordable = self.budget.affords(self.tally, share)
            if affordable < 1 or share < CRUMB:
                return
            if product and group and len(product) <= affordable:
                self.whole = replace(self.whole, members=product)
                return
            yield self._group(group, share, affordable if affordable < 1.5 * wanted else wanted)
            self._charge(self.tally.spent - before)
            least = len(SCORES) * rounds.climb_length(self.cube.dimension)
            wanted = max(GROWTH[self.whole.cheap] * self.tally.spent, least)

    def groups(self) -> Iterator[list[Job]]:
        if not self.whole.members:
            yield from self._growing_groups()
        if not (members := self.whole.members):
            return
        batches, before = _batches(len(members), isinstance(members, Product)), self.tally.swept
        yield [Job(self.whole, 0, partial(_visit, each), Allowance()) for each in batches]
        visited = self.tally.swept - before
        self.tried_all = visited.total() - visited[State.UNSEEN] == len(members)
