"""Make a witness small enough to check by hand: low dimension, few atoms, round numbers."""

from dataclasses import replace
from functools import partial

from boundaudit.claims.cells import Cell
from boundaudit.errors import ClaimError
from boundaudit.evidence.effort import Effort
from boundaudit.evidence.findings import Finding
from boundaudit.search import rounds
from boundaudit.search.budget import WORK
from boundaudit.search.looks import Allowance
from boundaudit.search.region import Region
from boundaudit.search.scores import Score
from boundaudit.search.searcher import Job, Searcher
from boundaudit.seeds import stream
from boundaudit.sources import work
from boundaudit.sources.notation import identity
from boundaudit.spaces.parameters import inputs_of

PASSES, TRIES = 6, 1500  # over all the parameters, and cells in all
# A search at a smaller size gets as many cells as the witness took to find, within these limits.
FEWEST_CELLS, MOST_CELLS = 24, 120
SHARE = 0.03  # of the budget, which no such search may pass


class Shrinker:
    """`path` holds ever simpler cells that fail. One that fails on draws needs its own test.

    `level` is the name of the parameter that the search solved for, such as t or δ, if any.
    A shrinker that is `wary` asks at each step whether rounding explains the failure.
    """

    def __init__(self, search: Searcher, witness: Finding, level: str | None, wary: bool) -> None:
        self.level, self.wary = level, wary
        self.search, self.claim, self.path = search, search.claim, [witness.cell]
        self.drawn, self.start = witness.drawn, work.spent()
        self.tried = {identity(inputs_of(witness.cell))}

    @property
    def _spent(self) -> bool:
        costly = len(self.tried) > TRIES or work.spent() - self.start > WORK / 2
        return costly or self.search.context.seconds < 0

    def _moves_to(self, cell: Cell) -> bool:
        """Add the cell to the path if it fails exactly, or so clearly that new draws should agree.

        Once a cell has failed exactly, only such cells are added.
        """
        if (key := identity(inputs_of(cell))) in self.tried or self._spent:
            return False
        self.tried.add(key)
        effort = Effort("pilot", rng=partial(stream, *self.search.names, "shrink", len(self.tried)))
        try:
            if not self.claim.in_scope(cell):
                return False
            found = self.claim.measure(cell, effort)
            if self.wary or found.evidence == "guessed":
                found = self.search.review(found)
            above = found.scores.ratio > 0  # a logarithm: the estimate exceeds its bound
            if self.drawn and found.drawn and found.status != "refuted" and above:
                level = self.search.context.alpha / 1000
                found = self.claim.measure(cell, replace(effort, stage="test", level=level))
        except ClaimError:  # a round number can be a pole, and the witness in hand stands
            return False
        self.search.tally.draws += found.trials
        if found.status != "refuted" or not (self.drawn or found.evidence == "exact"):
            return False
        self.drawn = found.evidence != "exact"
        self.path.append(cell)
        return True

    def _smaller(self, key: str) -> None:
        """An array that is cut short seldom still fails, so smaller sizes get a short search."""
        search, cell, cube = self.search, self.path[-1], self.claim.cube
        if not (ends := cube.ends(key)) or not isinstance(ends[0], int):
            return
        sizes = sorted({cube.near(key, size) for size in range(ends[0], ends[0] + 3)})
        for size in (size for size in sizes if size < cell[key]):
            pinned = {name: cell[name] for name in cube.sizes if cube.ends(name)} | {key: size}
            region = Region(self.claim, pinned, search.reach, level=self.level, deep=False)
            stops = ("exact", "simulated", "splitting") if self.drawn else ("exact",)
            most = min(MOST_CELLS, SHARE * search.budget.cells)
            cells = min(max(search.tally.spent, FEWEST_CELLS), most)
            allowance = Allowance(cells, SHARE * search.budget.work, stops=stops)
            stages = partial(rounds.explore, score=Score.RATIO)
            seen = search.run_job(Job(region, (key, size), stages, allowance))
            if any(self._moves_to(region.cell(spot)) for spot in seen.suspects):
                return

    def _simplify(self, key: str) -> None:
        for _ in range(100):
            if self._spent or not any(
                map(self._moves_to, self.claim.cube.simpler(self.path[-1], key))
            ):
                return

    def run(self) -> list[Cell]:
        if self.level:  # it was solved for, and so leaves the other parameters no room
            self._simplify(self.level)
        for key in self.claim.cube.sizes:
            self._simplify(key)
            self._smaller(key)
        for _ in range(PASSES):
            before = len(self.path)
            for key in self.claim.cube.spaces:
                self._simplify(key)
            if len(self.path) == before:
                break
        return self.path
