"""A bound up to a constant: the least constant that the cells allow, and whether it grows."""

import itertools
import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from boundaudit.claims.base import MAX_TRIALS, Context
from boundaudit.claims.bound import Bound
from boundaudit.claims.cells import Cell, labels
from boundaudit.claims.drawn import Drawn
from boundaudit.claims.verdicts import Profile, Verdict
from boundaudit.errors import ClaimError, UndefinedError
from boundaudit.evidence import growth
from boundaudit.evidence.effort import LISTING, Effort
from boundaudit.evidence.findings import Finding, Scores, decisive
from boundaudit.evidence.numbers import TINY
from boundaudit.search import climbs
from boundaudit.search.region import Region, Spot
from boundaudit.search.scores import Score
from boundaudit.search.scrutiny import Scrutiny
from boundaudit.search.searcher import quietly
from boundaudit.search.tally import Candidate, highest
from boundaudit.seeds import stream
from boundaudit.spaces.points import FIRST_REACH, Point

VALUES = 13  # of a parameter, on the way to its limit
FEW, PRECISION = 2000, 0.006  # trials of a first look, and the relative error that ends there
KEPT = 6  # candidates at each value, in case the best do not stand
LEAP = 1.5  # a constant that beats the record by this factor may be a ratio of rounding errors
NEAREST = 1e-12  # of a limit that the space itself reaches, as a share of its range
MORE = 4  # times the trials in a second look at a trend, which halves each standard error


def _in_full(claim: Bound, context: Context, cell: Cell) -> Finding:
    if not claim.in_scope(cell):
        return Finding({}, "out-of-scope")
    if (found := claim.measure(cell, LISTING)).status == "pending":
        rng = partial(stream, context.seed, claim.name, labels(cell))
        effort = Effort("test", context.alpha / max(len(claim.cells), 100), rng, drew=context.drew)
        if claim.kind == "mean":  # the mean of a large sample is often known well after few draws
            found = claim.measure(cell, replace(effort, trials=FEW, rng=partial(rng, "few")))
        if not (found.status == "consistent" and found.error < PRECISION * found.constant):
            found = claim.measure(cell, effort)
    return Scrutiny(claim).vetted(found).portable()


def _with_more_draws(claim: Bound, context: Context, found: Finding) -> Finding:
    """A finding that has a standard error, measured again on fresh draws."""
    if not found.error or not isinstance(claim, Drawn) or claim.runs or context.seconds < 0:
        return replace(found).portable()
    rng = partial(stream, context.seed, claim.name, labels(found.cell), "more")
    effort = Effort("test", context.alpha / max(len(claim.cells), 100), rng, drew=context.drew)
    longer = replace(claim, trials=min(MORE * max(claim.trials, found.trials), MAX_TRIALS))
    with quietly():
        return longer.measure(found.cell, effort).portable()


def _towards_infinity(sign: float, ends: tuple[float, float]) -> np.ndarray:
    far, near = sorted(float(sign * end) for end in ends)
    return sign * np.geomspace(far if far > 0 else min(1, near / 1000), near, VALUES)


def _towards(limit: float, ends: tuple[float, float]) -> np.ndarray:
    near, far = sorted((end - limit for end in ends), key=abs)
    least = abs(near) if near * far > 0 else abs(far) * NEAREST
    return limit + math.copysign(1, far) * np.geomspace(abs(far), least, VALUES)


def approach(claim: Bound, key: str, reach: float = FIRST_REACH) -> list[float]:
    """Values of the parameter, evenly in the logarithm of their distance from its limit."""
    cube, limit = claim.cube, (claim.limits or {})[key]
    if (ends := cube.ends(key)) is None:
        raise ClaimError(
            f"claim {claim.name!r}: limits[{key!r}] needs a parameter that is a number"
        )
    if key not in cube.spaces:
        return sorted({row[key] for row in cube.rows})
    far = reach if isinstance(cube.examples[0][1][key], int) else reach**2
    low = min(ends[1], 0) - far if ends[0] == -math.inf else ends[0]
    ends = low, max(low, 0) + far if ends[1] == math.inf else ends[1]
    if math.isinf(limit):
        if max(math.copysign(1, limit) * end for end in ends) <= 0:
            raise ClaimError(f"claim {claim.name!r}: space[{key!r}] does not run towards {limit}")
        return sorted(
            {cube.near(key, float(x)) for x in _towards_infinity(math.copysign(1, limit), ends)}
        )
    targets = _towards(limit, ends).tolist()
    if (
        limit
        and isinstance(cube.near(key, limit), float)
        and cube.spaces[key].members(cube.examples[0][1]) is None
    ):
        # `near` rounds, which would lose the distance from a limit other than 0.
        return sorted({min(max(x, ends[0]), ends[1]) for x in targets} - {limit})
    return sorted({cube.near(key, x) for x in targets} - {limit})


class ConstantSearch(climbs.Climber):
    """Climb by the constant: over the whole space, and with each limit's parameter held."""

    def __init__(self, claim: Bound, context: Context, cells: int | None) -> None:
        super().__init__(claim, context, cells)
        self.starts: list[Spot] = []  # the best points over the whole space

    def review(self, found: Finding) -> Finding:
        if found.evidence == "exact" and found.constant > LEAP * self.sound:
            if self.claim.rounding_explains(found):
                return replace(found.open("rounding"), scores=Scores())
            self.sound = found.constant
        sure = math.log(max(found.constant - found.error, TINY))
        return replace(found, scores=Scores(sure) if found.status == "consistent" else Scores())

    def _first_standing(self, cells: Sequence[Cell]) -> tuple[int, Finding] | None:
        """The first of the cells that stands when it is measured afresh and in full."""
        found = None
        for index, cell in enumerate(cells):
            with quietly(), suppress(UndefinedError):
                if (found := (index, _in_full(self.claim, self.context, cell)))[
                    1
                ].status == "consistent":
                    break
        return found

    def _confirmed(
        self, tops: Sequence[Sequence[Candidate]], regions: Sequence[Region]
    ) -> list[Finding]:
        lists = [[own.cell(x.spot) for x in top] for top, own in zip(tops, regions, strict=True)]
        pairs = zip(self.context.map(self._first_standing, lists), lists, strict=True)
        whole = [replace(pair[1], cell=cells[pair[0]]) for pair, cells in pairs if pair]
        self.tally.draws += sum(each.trials for each in whole)
        return whole

    def overall(self, share: float) -> list[Finding]:
        """Six climbs, and then short steps from the ends of the best two."""
        region = self.region(share=share)
        names = range(1 if region.members else 6)
        tops = self.best(0.1 * share, [(region, x, partial(climbs.search, None)) for x in names])
        tops = sorted(filter(None, tops), key=lambda top: -top[0].ratio)[:2]
        if not region.members:
            polish = [partial(climbs.polish, top[0].spot) for top in tops]
            tops += self.best(
                0.2 * share, [(region, ("polish", i), x) for i, x in enumerate(polish)]
            )
            self.starts = [top[0].spot for top in tops if top]
        return self._confirmed(tops, [region] * len(tops))

    def profile(self, key: str, share: float, look: int = 1) -> list[Finding]:
        """The greatest constant at each value of a parameter. Each tries the others' best."""
        values = approach(self.claim, key, self.reach)
        start, part = self.starts[-1] if self.starts else None, share / len(values)
        regions = [self.region({key: value}, 0.8 * part) for value in values]
        tasks = [(x, (key, x.pinned[key], look), partial(climbs.search, start)) for x in regions]
        tops = self.best(0.8 * part, tasks)
        best = {i: x[0].spot for i, x in enumerate(tops) if x and isinstance(x[0].spot, Point)}

        def nearest_first(index: int) -> list[Spot]:
            """A costly value may not get to try them all."""
            others = sorted(best.keys() - {index}, key=lambda other: abs(other - index))
            return [*(best[other] for other in others), *self.starts]

        allowed = max(part, 0.05) if self.budget.by_work else 0.2 * part
        crossed = [index for index, region in enumerate(regions) if not region.members]
        others = [(*tasks[i][:2], partial(climbs.visit, nearest_first(i))) for i in crossed]
        for index, top in zip(crossed, self.best(allowed, others), strict=True):
            tops[index] = highest(tops[index] + top, KEPT, Score.RATIO)
        # A value may only now have got its best cell, which its neighbours have then not tried. A
        # dip that is left at the last value would pass for a constant that has levelled off.
        for source, index in itertools.pairwise([*crossed, *crossed[-2::-1]]):
            handed = partial(climbs.visit, [each.spot for each in tops[source][:1]])
            (top,) = self.best(allowed, [(*tasks[index][:2], handed)])
            tops[index] = highest(tops[index] + top, KEPT, Score.RATIO)
        return [replace(found, limit=key) for found in self._confirmed(tops, regions)]


def _profile(key: str, limit: float, findings: Iterable[Finding], alpha: float) -> Profile:
    held = sorted((f for f in findings if f.status == "consistent"), key=lambda f: f.constant)
    best = {found.cell[key]: replace(found, limit=key) for found in held}
    nearness = growth.nearness(np.array(list(best), float), limit)
    order = [index for index in np.argsort(nearness) if np.isfinite(nearness[index])]
    kept = tuple(list(best.values())[index] for index in order)
    constants, errors = (
        np.array([getattr(f, name) for f in kept]) for name in ("constant", "error")
    )
    return Profile(limit, kept, growth.trend(nearness[order], constants, errors, alpha))


def _second_look(
    claim: Bound, context: Context, key: str, first: Profile, searcher: ConstantSearch | None
) -> list[Finding]:
    """More evidence for a trend that is unsure, against both kinds of noise in a profile.

    A climb may have fallen short, so a default search climbs again. Then the best cell at each
    value gets more draws. Those are fresh, since the greater of two estimates is biased.
    """
    findings = first.findings
    if searcher and searcher.budget.by_work and claim.cube.dimension > 1:
        climbed = searcher.profile(key, 0.5 / len(claim.limits or ()), look=2)
        findings = _profile(key, first.limit, [*findings, *climbed], context.alpha).findings
    again = context.map(partial(_with_more_draws, claim, context), findings)
    return [replace(new, cell=old.cell) for new, old in zip(again, findings, strict=True)]


def least_constant(claim: Bound, context: Context, searched: bool, budget: int | None) -> Verdict:
    def judged(cell: Cell) -> Finding:
        late = Finding({}, "inconclusive", cause="time")
        return _in_full(claim, context, cell) if context.seconds > 0 else late

    found = context.map(judged, claim.cells)
    cells = [replace(each, cell=cell) for each, cell in zip(found, claim.cells, strict=True)]
    limits, profiles = claim.limits or {}, dict[str, Profile]()
    searcher = ConstantSearch(claim, context, budget) if searched else None
    tops = searcher.overall(0.5 if limits else 1.0) if searcher else []
    for key, limit in limits.items():
        alpha = context.alpha / len(limits) / 2  # for each of two looks
        course = searcher.profile(key, 0.5 / len(limits)) if searcher else cells
        if (profile := _profile(key, limit, course, alpha)).trend == "unsure":
            course = _second_look(claim, context, key, profile, searcher)
            profile = _profile(key, limit, course, alpha)
        profiles[key] = profile
        tops += course
    best = decisive(tops)  # it stands in its profile too, and only there has a `limit`
    search = searcher.summary(best and replace(best, limit="")) if searcher else None
    drawn = {id(each.cell): each for profile in profiles.values() for each in profile.findings}
    listed = [drawn.pop(id(each.cell), each) for each in cells] + list(drawn.values())
    return Verdict(claim, tuple(listed), search, profiles)
