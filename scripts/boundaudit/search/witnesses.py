"""Look for a counterexample in a claim's space: look at many cells, confirm a few, then shrink.

The draws that steer never count as evidence. A cell is a witness only if it is shown to fail by a
listing, or on fresh draws. At most TESTS cells get such draws, each at an equal share of alpha.
"""

import itertools
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial

from boundaudit.claims.base import Context
from boundaudit.claims.bound import Bound
from boundaudit.claims.cells import Cell
from boundaudit.claims.verdicts import Search
from boundaudit.errors import UndefinedError
from boundaudit.evidence.effort import LISTING, Effort
from boundaudit.evidence.findings import Finding, Scores, decisive
from boundaudit.search.budget import WORK
from boundaudit.search.equalities import pinned_parameter
from boundaudit.search.extremes import failures_beyond
from boundaudit.search.region import Spot
from boundaudit.search.schedule import Scheduled
from boundaudit.search.searcher import quietly
from boundaudit.search.shrinking import Shrinker
from boundaudit.search.survey import surveyed
from boundaudit.search.tally import Candidate, Tally
from boundaudit.seeds import stream
from boundaudit.sources import work
from boundaudit.sources.notation import identity
from boundaudit.spaces.parameters import inputs_of

EARLY, FINALISTS, LAST = 5, 8, 3  # tests: while looking, of the nearest misses, and to shrink
TESTS = EARLY + FINALISTS + LAST
FAR = 1e-3  # a tightness at which splitting in full would cost much, and tell little
MOST_DISMISSED = 1000  # failures that scrutiny may put down to rounding, one by one
MOST_WITNESSES = 2  # A witness that is too large to certify sends the search on for another.
SIZES = 4  # of the bound, at which its tightness is reported


class WitnessSearch(Scheduled):
    def __init__(self, claim: Bound, context: Context, cells: int | None) -> None:
        super().__init__(claim, context, cells)
        self.tests = self.dismissed = 0
        self.confirmed: dict[Hashable, Finding] = {}
        self.latest: Spot = 0  # where the last of the `suspects` lies

    def review(self, found: Finding) -> Finding:
        """A suspicion that needs no draws is settled at once, which takes no alpha."""
        if found.status == "refuted" and found.evidence == "guessed":
            listed = self.claim.measure(found.cell, LISTING)
            found = found if listed.status == "pending" else listed
        fails = found.status == "refuted" and found.evidence == "exact"
        if fails and self.claim.fails_by_rounding(found):
            found = found.open("rounding")
        if found.cause in ("rounding", "underflow"):
            return replace(found, scores=Scores())
        return found

    def confirm(self, cell: Cell, most: int, early: float = 0) -> Finding | None:
        """The cell's finding in full; None if it needs draws and `most` cells have had them."""
        if (key := identity(inputs_of(cell))) not in self.confirmed:
            try:
                if (found := self.claim.measure(cell, LISTING)).status == "pending":
                    if self.tests >= most:
                        return None
                    self.tests += 1
                    rng = partial(stream, *self.names, "test", self.tests)
                    level, trials = self.context.alpha / TESTS, getattr(self.claim, "trials", 0)
                    effort = Effort("test", level, rng, trials, drew=self.context.drew, early=early)
                    effort = replace(effort, patient=True, deadline=self.context.deadline)
                    found = self.claim.measure(cell, effort)
                    self.tally.draws += found.trials
            except UndefinedError:
                return None
            self.confirmed[key] = found
        return self.confirmed[key]

    def _confirmed_suspects(self, seen: Tally) -> Iterator[Finding]:
        for spot in seen.suspects:
            found = self.confirm(self.whole.cell(spot), EARLY, early=0.1)
            if not found or found.status != "refuted":
                continue
            # A job that stops at a failure passes on the others of its batch with no careful look.
            if self.dismissed and self.whole.plain and self.claim.fails_by_rounding(found):
                self.confirmed[identity(inputs_of(found.cell))] = found.open("rounding")
                continue
            self.latest = spot
            yield found
        if self.tests >= EARLY:
            self.stops = ("exact",)

    def _explored(self) -> Iterator[Finding]:
        """The jobs are taken in order, so the result is the same wherever they ran."""
        for jobs in self.groups():
            for seen in self.context.map(self.run_job, jobs):
                self.tally.add(seen)
                yield from self._confirmed_suspects(seen)
                if self.context.seconds < 0 or self.dismissed > MOST_DISMISSED:
                    return

    def _by_size(self) -> list[Candidate]:
        """The best candidates at a few sizes of the bound, chiefly near 1, the greatest first."""
        best = self.tally.by_size
        sizes = [size for size, x in best.items() if not x.finding or x.finding.tightness > 0]
        sizes.sort(key=lambda size: (abs(size), size))
        places = (round((len(sizes) - 1) * (step / (SIZES - 1)) ** 2) for step in range(SIZES))
        wanted = sorted({*places, *range(min(2, len(sizes)))})[:SIZES] if sizes else []
        return [best[size] for size in sorted((sizes[index] for index in wanted), reverse=True)]

    def _beyond(self, spot: Spot, found: Finding) -> Iterator[Finding]:
        """Floats mislead at extreme scales, so a failure there counts only with a certificate."""
        for cell in failures_beyond(self.whole, spot, found):
            vetted = self.scrutiny.vetted(self.claim.measure(cell, LISTING))
            if vetted.status == "refuted" and vetted.certified:
                self.confirmed[identity(inputs_of(cell))] = vetted
                yield replace(vetted, certificate=None)

    def _finalists(self) -> Iterator[Finding]:
        """The nearest misses by each score, the doubtful cells, and the best of each size."""
        ranked = itertools.zip_longest(*self.tally.rankings())
        nearest = list({id(each): each for row in ranked for each in row if each}.values())
        start = work.spent()
        for each in [*nearest[:2], *self.tally.doubtful, *self._by_size(), *nearest[2:FINALISTS]]:
            seen = each.finding
            if self.confirmed and seen and seen.evidence == "splitting" and seen.tightness < FAR:
                continue
            if found := self.confirm(self.whole.cell(each.spot), TESTS - 1):
                self.latest = each.spot
                yield found
                yield from self._beyond(each.spot, found)
            costly = work.spent() - start > WORK / 5 and self.budget.by_work
            if self.confirmed and (costly or self.context.seconds < 0):
                return

    def suspects(self) -> Iterator[Finding]:
        """Each cell that fails in full, or is among the finalists. None is scrutinised yet."""
        return itertools.chain(self._explored(), self._finalists())

    def _vetted(self, found: Finding) -> Finding:
        """Past a limit, a failure is left open, so that rounding cannot take all the time."""
        refuted = found.status == "refuted"
        late = refuted and self.dismissed >= MOST_DISMISSED
        found = found.open("rounding", suspect=True) if late else self.scrutiny.vetted(found)
        self.dismissed += refuted and found.status != "refuted"
        self.confirmed[identity(inputs_of(found.cell))] = found
        return found

    def _standing(self, cell: Cell, most: int) -> Finding | None:
        """The cell's finding, if it fails in full and under scrutiny."""
        if (found := self.confirm(cell, most)) and found.status == "refuted":
            found = found if found.certificate else self._vetted(found)
        return found if found and found.status == "refuted" else None

    def _witness(self, found: Finding) -> Finding | None:
        """The simplest cell on the way from this one that stands in its own right."""
        misled = self.dismissed or self.tally.doubtful
        if misled and not self._standing(found.cell, self.tests):
            return None  # where rounding has misled the search once, scrutiny comes first
        most = min(self.tests + LAST, TESTS)
        if not found.drawn:  # rounding seldom misleads the shrinking, so it is first left unchecked
            simplest = Shrinker(self, found, self.whole.level, wary=False).run()[-1]
            if standing := self._standing(simplest, most):
                return standing
        path = Shrinker(self, found, self.whole.level, wary=True).run()
        candidates = (self._standing(cell, most) for cell in [*path[:0:-1][:LAST], path[0]])
        return next(filter(None, candidates), None)

    def witness(self) -> Finding | None:
        """Search until a failure has been shrunk and scrutinised, or the budget is spent."""
        witnesses = []
        with quietly():
            for found in (each for each in self.suspects() if each.certificate is None):
                last = self._witness(found) if found.status == "refuted" else self._vetted(found)
                if last and last.status == "refuted":
                    witnesses.append(last)
                    too_large = last.certificate and last.certificate.too_large
                    if not too_large or len(witnesses) == MOST_WITNESSES:
                        break
        return decisive(witnesses)

    def _refutation(self, witness: Finding, survey: bool) -> Search:
        summary = self.summary(witness, covered="witness")
        if not survey:
            return summary
        standing = partial(self._standing, most=TESTS)
        with quietly():
            seen = surveyed(self, self.whole, self.latest, witness, standing)
        return replace(summary, **seen._asdict())

    def run(self, survey: bool = True) -> Search:
        """With `survey`, a refutation also says how badly the claim fails, and where."""
        if witness := self.witness():
            return self._refutation(witness, survey)
        finalists = tuple(replace(each, listing=None) for each in self.confirmed.values())
        cells = (self.whole.cell(each.spot) for each in self._by_size())
        sized = (self.confirmed.get(identity(inputs_of(cell))) for cell in cells)
        # A tightness or a size of 0 is what a cancellation has left of a side.
        told = (x for x in sized if x and x.status == "consistent" and x.tightness != 0 != x.size)
        in_scope = [*(each.spot for each in self.tally.best), *self.tally.ordinary]
        best = decisive(finalists)
        if not best and self.tally.vacuous is not None:
            best = Finding(self.whole.cell(self.tally.vacuous), "vacuous")
        return replace(
            self.summary(best, covered="space" if self.tried_all else ""),
            finalists=finalists,
            pinned=pinned_parameter(self.claim, [self.whole.cell(spot) for spot in in_scope]),
            by_size=tuple(told),
        )
