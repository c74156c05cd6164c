"""Judge one listed law at many levels of a tail bound, such as t or δ, and find the worst.

The listing gives the tail at every threshold. So a further level costs only a call of `threshold`
and of `probability`, and the worst threshold lies just below one of the statistic's values.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from boundaudit.claims.bound import Bound
from boundaudit.claims.cells import Cell
from boundaudit.claims.tail import TailClaim
from boundaudit.evidence import methods
from boundaudit.evidence.effort import Effort
from boundaudit.evidence.findings import Finding
from boundaudit.evidence.numbers import TINY
from boundaudit.evidence.questions import Listing
from boundaudit.evidence.tails import Tail
from boundaudit.search.scores import TRIVIAL, Score
from boundaudit.sources import work
from boundaudit.sources.columns import as_floats, as_list
from boundaudit.sources.laws import Law
from boundaudit.sources.listing import NEGLIGIBLE, Outcomes
from boundaudit.spaces.base import Space
from boundaudit.spaces.points import Point
from boundaudit.spaces.scales import MARGIN

MANY_LEVELS, FEW_LEVELS = 24, 5  # to start from, where the bound is quick to compute and where not
STEPS = 5  # of interpolation, towards the level whose threshold lies just below a value
BELOW = 1e-5  # how far below, relatively
DEEPEST = math.log(NEGLIGIBLE)  # of the probabilities that a listing can be made for
_HALF = math.log(0.5)
# Where nothing can be listed: the draws that choose a level, and the failures that it must allow.
DRAWS, EXPECTED = 250, 10
LEVEL_WORK = 10 * work.CALL


def level_parameter(claim: Bound) -> str | None:
    """A real parameter that moves the threshold, and leaves the law of the statistic alone."""
    if not isinstance(claim, TailClaim) or claim.at_least or not (claim.sample or claim.exact):
        return None
    cube, cell = claim.cube, claim.cube.examples[0][1]
    others = [each for key, each in claim.calls.items() if key not in ("threshold", "probability")]
    for key in reversed(cube.axes if "threshold" not in claim.readers else []):
        alone = not any(each.names is None or key in each.names for each in others)
        alone = alone and not any(key in space.needs for space in cube.spaces.values())
        if alone and isinstance(cell.get(key), float) and claim.calls["threshold"].takes(key):
            return key
    return None


@lru_cache(maxsize=64)
def _first_levels(space: Space, reach: float, count: int) -> list[float]:
    places = np.linspace(MARGIN, 1 - MARGIN, count)
    with np.errstate(all="ignore"):
        if (column := space.column(places, {}, reach)) is not None:
            return as_list(column)
    return [space.at(Point(0, {"": [place]}, reach), "", {}) for place in places.tolist()]


class Row(NamedTuple):
    threshold: float
    log_stated: float
    level: float


class Levels:
    """What the bound says of one law, at each level that has been tried and is in scope."""

    def __init__(self, claim: Bound, key: str, cell: Cell, reach: float, count: int) -> None:
        self.claim, self.key, self.cell = claim, key, cell
        self.space = claim.cube.resolved(key, cell)
        self.functions = [claim.calls[x].along(cell, key) for x in ("threshold", "probability")]
        self.hypotheses = [x.along(cell, key) for x in claim.hypotheses.values() if x.gets(key)]
        self.rows: list[Row] = []
        self._add([cell[key], *_first_levels(self.space, reach, count)])

    def _add(self, levels: list[float]) -> None:
        work.spend(LEVEL_WORK * len(levels))
        for hypothesis in self.hypotheses:
            levels = [x for x, met in zip(levels, hypothesis(levels), strict=True) if met == 1]
        thresholds, stated = (as_floats(function(levels)).tolist() for function in self.functions)
        for threshold, chance, level in zip(thresholds, stated, levels, strict=True):
            if math.isfinite(threshold) and 0 <= chance < math.inf:
                self.rows.append(Row(threshold, math.log(max(chance, 1e-300)), level))

    def _towards(self, threshold: float, below: Row, above: Row) -> float:
        """The level between two rows that should give this threshold."""
        ends = below.threshold, threshold, above.threshold
        low, wanted, high = map(math.log, ends) if below.threshold > 0 else ends
        share = (wanted - low) / (high - low)
        if min(below.level, above.level) > 0:
            return self.space.near(below.level ** (1 - share) * above.level**share, self.cell)
        return self.space.near(below.level + share * (above.level - below.level), self.cell)

    def _by_margin(self, values: np.ndarray, tails: np.ndarray) -> Row:
        """The row whose threshold lies nearest to the quantile at its probability."""
        rows = [row for row in self.rows if row.log_stated < 0]
        thresholds, stated, _ = np.array(list(zip(*rows, strict=True)))
        gaps = values.take(tails.searchsorted(stated, "right"), mode="clip") - thresholds
        scores = gaps / (np.abs(thresholds) + np.abs(gaps) + TINY)
        scores[(stated > _HALF) & (scores <= 0)] -= TRIVIAL
        return rows[np.where(np.isnan(scores), -math.inf, scores).argmax()]

    def _by_probability(self, values: np.ndarray, tails: np.ndarray) -> Row:
        """The row at which the true tail comes nearest to the stated one."""
        best = min(row for row in self.rows if row.log_stated < 0)
        for step in range(STEPS + 1):
            rows = sorted(self.rows)
            thresholds, logs, _ = zip(*rows, strict=True)
            # On logarithmic axes a bound is straight or concave, so this errs towards failing, and
            # the next level corrects it.
            scale: Callable[[ArrayLike], np.ndarray] = np.log if thresholds[0] > 0 else np.asarray
            stated = np.interp(scale(np.maximum(values, thresholds[0])), scale(thresholds), logs)
            scores = tails - stated
            scores[(stated > _HALF) & (scores < 0)] -= TRIVIAL
            scores[(values <= thresholds[0]) | (stated >= 0)] = -math.inf
            if not scores[worst := scores.argmax()] > -math.inf:
                break
            value = float(values[worst])
            below = bisect_left(thresholds, value) - 1
            best = rows[below] if rows[below].log_stated < 0 else best
            room = BELOW * max(abs(value), 1e-3 * (value - thresholds[0]))
            if step == STEPS or below == len(rows) - 1 or value - thresholds[below] < 3 * room:
                break
            self._add([self._towards(value - room, rows[below], rows[below + 1])])
        return best

    def _solved(self, values: np.ndarray, tails: np.ndarray, score: Score) -> Tail | Finding:
        """The question at the worst level. `tails` are the chances of reaching falling `values`."""
        assert isinstance(self.claim, TailClaim)
        choose = self._by_margin if score == Score.MARGIN else self._by_probability
        return self.claim.question(self.cell | {self.key: choose(values, np.log(tails)).level})

    def _by_listing(self, listing: Listing, effort: Effort, score: Score) -> Finding:
        order = listing.values[0].argsort()[::-1]
        tails = listing.outcomes.weights[order].astype(float).cumsum()
        tail = self._solved(listing.values[0][order], tails, score)
        return tail if isinstance(tail, Finding) else tail.by_listing(listing, effort)

    def _by_draws(self, tail: Tail, effort: Effort, score: Score) -> Finding | None:
        """The worst of the levels that a few draws can test, or None if they can test none."""
        count = min(tail.statistic.count(effort), DRAWS)
        self.rows = [row for row in self.rows if row.log_stated > math.log(EXPECTED / count)]
        if not any(row.log_stated < 0 for row in self.rows):
            return None
        draws = tail.statistic.draws(effort.rng(), count, effort)
        # Each frequency is lowered by about two standard errors, or luck would choose the level.
        reached = (np.sqrt(np.arange(1, count + 1)) - 1) ** 2 / count
        worst = self._solved(np.sort(draws[0])[::-1], reached, score)
        if isinstance(worst, Finding):
            return worst
        found = worst.by_draws(draws, effort)
        return found if methods.settled(found, effort) else methods.simulation(worst, effort)

    def worst(self, effort: Effort, score: Score, deep: bool) -> Finding:
        """The finding at the worst level.

        Where the outcomes cannot be listed, a look that is not `deep` makes do with a few draws.
        Those show nothing of a rare event, so a deep look keeps to the cell's own level.
        """
        assert isinstance(self.claim, TailClaim)
        telling = [row for row in self.rows if row.log_stated < 0]
        if not telling:
            return self.claim.measure(self.cell, effort)
        # A listing leaves out what is far less likely than the probability that it is made for.
        first = next((row for row in telling if row.log_stated > DEEPEST), min(telling))
        if isinstance(tail := self.claim.question(self.cell | {self.key: first.level}), Finding):
            return tail
        if isinstance(given := tail.given(effort), Law):
            law = Listing(Outcomes(None, given.weights), given.values[None])
            return self._by_listing(law, effort, score)
        if given is not None:
            return self.claim.measure(self.cell, effort)
        if listing := methods.listing(tail, effort) or methods.guessed_listing(tail, effort):
            return self._by_listing(listing, effort, score)
        found = None if deep else self._by_draws(tail, effort, score)
        return found or self.claim.measure(self.cell, replace(effort, stage="estimate"))
