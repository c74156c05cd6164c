"""Solve a bound for a constant: move it towards the true side for as long as witnesses are found.

The best witness so far is the *record*. Short probes hold the constant some way beyond it, and
climb towards a failure. Each cell that they bring is judged along the constant, and may set a new
record. When the probes have closed in, a full search checks the value just beyond the record.
"""

import time
from dataclasses import replace
from functools import partial

from boundaudit.claims.base import MAX_TRIALS, Context
from boundaudit.claims.bound import Bound
from boundaudit.claims.cells import Cell
from boundaudit.claims.verdicts import SAME, Critical, Search, Side, Verdict
from boundaudit.evidence.effort import LISTING
from boundaudit.evidence.findings import Finding, Scores, decisive
from boundaudit.search import climbs, grid, rounds
from boundaudit.search.along import Along, milder_end
from boundaudit.search.levels import level_parameter
from boundaudit.search.region import Region, Spot
from boundaudit.search.scale import Scale
from boundaudit.search.scores import Score
from boundaudit.search.searcher import quietly
from boundaudit.search.tally import Candidate
from boundaudit.search.witnesses import WitnessSearch
from boundaudit.sources import work
from boundaudit.spaces.points import Point

# Distances on the constant's scale: from the record to the first probe, to the full search, and to
# the least value that counts as a new record.
FIRST_STRIDE, TOLERANCE, LEAST_GAIN = 1.0, 0.002, 1e-5
PROBE = 0.03  # the share of a search's budget for each of a probe's two climbs
MOST_PROBES, MOST_CHECKS = 30, 3
MOST_WORK = 2.5  # for the probes and their cells, as a multiple of a search's
# Tests on draws: while the record moves, of which some are kept for the last scan of the range;
# and of the last record, with more draws.
MOST_TESTS, KEPT_TESTS, LAST_TESTS = 500, 100, 5
# Alpha goes in equal parts to the cases, the first search, each check, a last one at the true end,
# and the two series of tests.
SHARES_OF_ALPHA = MOST_CHECKS + 5


class CriticalSearch(climbs.Climber):
    """`records` are confirmed failures, each nearer to the true side than the one before."""

    def __init__(self, claim: Bound, context: Context, cells: int | None, first: Finding) -> None:
        super().__init__(claim, context, cells)
        self.cells, self.records = cells, [first]
        self.along = Along(claim, context, Scale.of(claim, self.reach), MOST_TESTS)
        self.start: Spot | None = None  # of the next climb: where the record was found
        self.at_jump: Finding | None = None  # the last record that only a certificate upheld
        self.probes, self.work_along = 0, 0.0
        self.settled = False  # whether a check just beyond the record has found no witness

    def review(self, found: Finding) -> Finding:
        if found.status == "refuted" and found.evidence == "exact":
            if found.scores.ratio > self.sound and self.claim.fails_by_rounding(found):
                return replace(found.open("rounding"), scores=Scores())
            self.sound = max(self.sound, found.scores.ratio)
        return found

    @property
    def scale(self) -> Scale:
        return self.along.scale

    @property
    def value(self) -> float:
        return self.along.value(self.records[-1])

    def _offer(self, cell: Cell, hoped: float | None, stride: float) -> bool:
        """Whether the cell sets a record, at the value hoped for or just beyond the last record."""
        start, least = work.spent(), self.scale.beyond(self.value, LEAST_GAIN)
        tried = [least] if hoped is None else [hoped, least]
        ahead = (value for value in tried if self.scale.distance(self.value, value) > 0)
        failure = next(filter(None, (self.along.failure(cell, value) for value in ahead)), None)
        if failure:
            self.records.append(self.along.furthest(failure, stride))
        self.work_along += work.spent() - start
        return failure is not None

    @property
    def _along_jumps(self) -> Along:
        """It makes no draws, and so takes no alpha."""
        return replace(self.along, most_tests=0, at_jumps=True)

    def _offer_case(self, cell: Cell) -> None:
        """A cell that the user gave may sit at a jump of a formula, and is worth a certificate."""
        if self._offer(cell, None, FIRST_STRIDE) or self.value == self.scale.true_end:
            return
        along = self._along_jumps
        if failure := along.failure(cell, self.scale.beyond(self.value, LEAST_GAIN)):
            record = self._vetted(along.furthest(failure, FIRST_STRIDE, share=0))
            if record.status == "refuted":
                self.records.append(record)
                self.at_jump = record

    def _climbed(self, value: float) -> list[tuple[Cell, Candidate]]:
        """The best cells with the constant held: from the record's cell, and from random ones."""
        held = self.claim.held(value)
        members = held.cube.members(max(int(PROBE * self.budget.cells), 1))
        region = Region(held, {}, self.reach, members or (), level_parameter(held))
        score = Score(self.probes % len(Score))
        tasks: list[climbs.Task] = [(region, self.probes, partial(rounds.explore, score=score))]
        if isinstance(self.start, Point) and not members:
            polish = partial(climbs.polish, self.start.again(), score=score)
            tasks.append((region, ("polish", self.probes), polish))
        self.probes += 1
        tops = filter(None, reversed(self.best(PROBE, tasks, score)))
        return [(region.cell(top[0].spot), top[0]) for top in tops]

    def _probe(self, value: float, stride: float) -> None:
        for cell, candidate in self._climbed(value):
            if self._offer(cell, value if candidate.ratio > 0 else None, stride):
                self.start = candidate.spot

    def _true_side(self, findings: list[Finding]) -> int:
        """That of a cell's findings along the constant, or 0 if the cell fails for every value.

        One cell may waver where the claim does not, as when the constant sets a sample size. So
        before the claim is blamed, the values at which another cell fails are left out.
        """
        if (sign := self.along.true_side(findings)) is not None:
            return sign

        def fails_elsewhere(found: Finding) -> bool:
            value = self.along.value(found)
            return any(self.along.failure(cell, value) for cell, _ in self._climbed(value))

        kept = [x for x in findings if x.status == "refuted" or not fails_elsewhere(x)]
        if sign := self.along.true_side(kept):
            return sign
        raise self.along.not_monotone(findings)

    @property
    def _spent(self) -> bool:
        costly = self.tally.work + self.work_along > MOST_WORK * self.budget.work
        many = self.probes >= MOST_PROBES or self.along.tests > MOST_TESTS - KEPT_TESTS
        return costly or many or self.context.seconds < 0

    def _close_in(self, stride: float) -> None:
        """The stride doubles after a probe that finds a failure, and otherwise is quartered."""
        while stride > TOLERANCE / 4 and self.value != self.scale.true_end and not self._spent:
            value = self.scale.beyond(self.value, stride)
            stride = min(stride, self.scale.distance(self.value, value))
            self._probe(value, stride)
            if self.scale.distance(value, self.value) >= 0:
                stride *= 2
            elif self.scale.middle(self.value, value) is None:
                return  # no integer lies nearer to the record
            else:
                stride /= 4

    def _sharpen(self) -> None:
        """Take a record that needs no draws to the last digit."""
        if not (record := self.records[-1]).drawn and not record.certificate:
            self.records.append(self.along.furthest(record, TOLERANCE, share=0))
        self._scrutinise()

    def _draw_more(self, checked: float) -> None:
        """Give a simulated record as many draws again as the audit has made so far."""
        if (record := self.records[-1]).evidence == "simulated":
            trials = (self.tally.draws + self.along.draws) // LAST_TESTS
            trials = min(max(trials, record.trials), MAX_TRIALS)
            along = replace(self.along, most_tests=LAST_TESTS, trials=trials)
            self.records.append(along.bisected(record, checked))
            self.tally.draws += along.draws
            self._scrutinise()

    def _vetted(self, found: Finding) -> Finding:
        if found.certificate:
            return found
        whole = found if found.drawn else self.claim.measure(found.cell, LISTING)
        return replace(self.scrutiny.vetted(whole), listing=None)

    def _scanned(self, record: Finding) -> list[Finding]:
        """If the cell fails even at its milder end, the verdict rests on that, so it is vetted."""
        along = self._along_jumps if record is self.at_jump else self.along
        findings = along.scanned(record)
        if (end := milder_end(findings)).status == "refuted":
            findings[0 if end is findings[0] else -1] = self._vetted(end)
        return findings

    def _scrutinise(self) -> None:
        """Drop the last records until one stands. The first has stood already."""
        while len(self.records) > 1:
            if (record := self._vetted(self.records.pop())).status == "refuted":
                self.records.append(record)
                return

    def _check(self, value: float) -> Search:
        """A full search with the constant held. Its witness or its nearest miss may be a record."""
        halfway = time.monotonic() + self.context.seconds / 2
        context = replace(self.context, deadline=halfway)
        searcher = WitnessSearch(self.claim.held(value), context, self.cells)
        search = searcher.run(survey=False)
        self.tally.add(replace(searcher.tally, work=0.0))
        if search.best and search.best.status == "refuted":
            self.records.append(search.best)
            self.start = searcher.latest
            self._offer(searcher.whole.cell(searcher.latest), value, TOLERANCE)
        for found in search.finalists[:2]:
            if not found.drawn:
                self._offer(found.cell, None, LEAST_GAIN)
        return search

    def _settle(self) -> tuple[float, Search] | None:
        """A value beyond the record, and a full search there that found no witness."""
        for attempt in range(MOST_CHECKS + 1):
            self._close_in(FIRST_STRIDE / 16 if attempt else FIRST_STRIDE)
            if not attempt:  # a claim that is not monotone may fail again at the far end
                self._probe(self.scale.true_end, FIRST_STRIDE)
            self._sharpen()
            if self.value == self.scale.true_end:
                return None
            value = self.along.first_clear(self.records[-1], TOLERANCE)
            value = value if attempt < MOST_CHECKS else self.scale.true_end
            search = self._check(value)
            if search.covered != "witness":
                self._sharpen()
                self._draw_more(value)
                self.settled = attempt < MOST_CHECKS
                return value, search
        return None

    def _for_every_value(self, findings: list[Finding]) -> Verdict:
        """One cell fails over the whole range. The witness is at the end where it fails least."""
        self.records.append(milder_end(findings))
        return self._verdict(Critical("", self.scale.low, self.scale.high, self.scale.cut), None)

    def _verdict(self, critical: Critical, search: Search | None) -> Verdict:
        tally = self.tally
        search = replace(
            search or self.summary(None, covered="witness"),
            cells=tally.judged,
            draws=tally.draws + self.along.draws,
            stages=dict(+tally.cells),
            levels=tally.levels,
            ranges=tally.ranges,
        )
        witness = replace(self.records[-1], listing=None)
        return Verdict(self.claim, (witness,), search, critical=critical)

    def run(self) -> Verdict:
        findings = self._scanned(self.records[0])
        if not (sign := self._true_side(findings)):
            return self._for_every_value(findings)
        self.along.scale = self.scale.facing(sign)
        self.records.append(self.along.furthest(self.records[0], FIRST_STRIDE))
        for cell in self.claim.cells:
            self._offer_case(cell)
        checked, search = self._settle() or (None, None)
        findings = self._scanned(self.records[-1])
        if not (last_sign := self._true_side(findings)):
            return self._for_every_value(findings)
        if last_sign != sign:
            raise self.along.not_monotone(findings)
        side: Side = "at least" if sign > 0 else "at most"
        scale, value = self.scale, self.along.value
        peers = [x.cell for x in self.records if scale.distance(value(x), self.value) < SAME]
        critical = Critical(side, scale.low, scale.high, scale.cut, checked, self.settled, peers)
        return self._verdict(critical, search)


def solved(claim: Bound, context: Context, budget: int | None) -> Verdict:
    """The first witness comes from the cases, or from a search in which the constant is free."""
    context = replace(context, alpha=context.alpha / SHARES_OF_ALPHA)
    cells = tuple(grid.judged(claim, context))
    first, searcher = decisive(cells), None
    if not (first and first.status == "refuted"):
        searcher = WitnessSearch(claim, context, budget)
        search = searcher.run(survey=False)
        if not (first := search.best) or first.status != "refuted":
            return Verdict(claim, cells, search)
    solver = CriticalSearch(claim, context, budget, first)
    if searcher:
        solver.start = searcher.latest
        solver.tally.add(replace(searcher.tally, work=0.0))
    with quietly():
        return solver.run()
