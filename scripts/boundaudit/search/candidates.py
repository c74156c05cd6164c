"""The cells that a search has tried, and what they cost."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

from boundaudit.claims.cells import Cell
from boundaudit.errors import ClaimError
from boundaudit.evidence.findings import Finding, Scores

MAX_BUDGET, MOST_KEPT = 100_000, 50_000_000
PROPOSALS = 20  # for each cell measured, since a proposal may be out of scope or a repeat
WORK, FEWEST_CELLS, MOST_CELLS, CELLS_A_COORDINATE = 1e9, 1000, 5000, 600
BEST, EXAMPLES = 8, 300  # candidates that are kept: by each score, and to describe the space


@dataclass
class Candidate:
    """`point` is in the unit cube, or an index among the cells of a space that is listed whole.

    `finding` is None for a repeat, a cell that is out of scope or vacuous, or an `error`.
    """

    point: Any
    finding: Finding | None = None
    error: str = ""
    vacuous: bool = False
    random: bool = False  # as against one that a climb has chosen
    work: float = 0.0
    seconds: float = 0.0

    @property
    def suspect(self) -> bool:
        return self.finding is not None and self.finding.status == "refuted"

    def score(self, style: str = "ratio") -> float:
        score = getattr(self.finding.scores, style) if self.finding else -math.inf
        if score != score:
            return -math.inf
        # Without its last digits, a plateau is flat under any BLAS. Adding 2¹⁵ drops those below
        # 1e-11, which suits every score but a gap, since that has no scale.
        return float(f"{score:.11g}") if style == "gap" else score + 32768 - 32768

    @property
    def size(self) -> int | None:
        """The size of the bound in steps of three decades; None if it says next to nothing."""
        size = self.finding.size if self.finding else 0
        return math.floor(math.log10(size) / 3) if 0 < size < math.inf else None


@dataclass(frozen=True)
class Budget:
    """A whole search, in cells and in work, which repeat on any machine, and perhaps in seconds."""

    cells: int
    work: float = math.inf
    seconds: float = math.inf

    @classmethod
    def of(cls, dimension: int, cells: int | None, seconds: float) -> "Budget":
        if cells and cells * dimension > MOST_KEPT:
            raise ClaimError(f": the budget times its coordinates is at most {MOST_KEPT:,}")
        if cells or seconds < math.inf:
            return cls(cells or MAX_BUDGET, seconds=max(seconds, 1e-3))
        return cls(min(max(CELLS_A_COORDINATE * dimension, FEWEST_CELLS), MOST_CELLS), WORK)

    def cost(self, candidate: Candidate) -> float:
        """As a share of the whole search."""
        cells = 1 if candidate.finding else 1 / PROPOSALS
        return max(cells / self.cells, candidate.work / self.work, candidate.seconds / self.seconds)

    def limited(
        self, tried: Iterable[Candidate], share: float, cells: float = math.inf
    ) -> Iterator[Candidate]:
        """The first candidates, until they have cost this share or so many cells are measured."""
        for candidate in tried:
            yield candidate
            share -= self.cost(candidate)
            cells -= candidate.finding is not None
            if share < 1 / self.cells - 1e-9 or cells <= 0:
                return


def highest(candidates: Iterable[Candidate], count: int, style: str = "ratio") -> list[Candidate]:
    measured = (each for each in candidates if each.finding)
    return sorted(measured, key=lambda each: -each.score(style))[:count]


@dataclass
class History:
    """Counts of all the candidates, and those few that the end of a search may want again."""

    budget: Budget
    trials: int  # of the claim, in a cell
    spent: float = 0.0
    cells: int = 0
    draws: int = 0
    untested: int = 0
    skipped: int = 0
    random: list[int] = field(default_factory=lambda: [0, 0])  # cells measured, and undefined
    error: str = ""
    vacuous: Candidate | None = None
    best: list[Candidate] = field(default_factory=list)
    leaders: list[Candidate] = field(default_factory=list)  # the best of each restart
    by_size: dict[int, Candidate] = field(default_factory=dict)
    doubtful: list[Candidate] = field(default_factory=list)  # they fail, but perhaps by rounding
    examples: list[Candidate] = field(default_factory=list)
    halfway: float = -math.inf

    def testable(self, candidate: Candidate) -> bool:
        """Whether the claim's trials could show a failure there."""
        return not (candidate.finding and candidate.finding.trials_needed > self.trials)

    def rankings(self, candidates: Sequence[Candidate]) -> list[list[Candidate]]:
        """By each score. Half of the lists are for the cells that trials can decide."""
        able = list(filter(self.testable, candidates))
        groups = [able, candidates] if len(able) < len(candidates) else [able]
        return [
            highest(group, BEST, style)
            for group in groups
            for style in Scores._fields
            if style != "exponent"
        ]

    @property
    def top(self) -> float:
        return max((each.score() for each in self.by_size.values()), default=-math.inf)

    def add(self, candidates: Sequence[Candidate]) -> None:
        for each in candidates:
            self.spent += self.budget.cost(each)
            self.skipped += bool(each.error)
            self.error = self.error or each.error
            self.vacuous = each if each.vacuous else self.vacuous
            self.random[bool(each.error)] += each.random and bool(
                each.finding or each.error or each.vacuous
            )
            if not (found := each.finding):
                continue
            self.cells, self.draws = self.cells + 1, self.draws + found.trials
            self.untested += not self.testable(each)
            self.doubtful += [each] * (
                found.cause in ("rounding", "underflow") and len(self.doubtful) < 3
            )
            self.examples += [each] * (each.random and len(self.examples) < EXAMPLES)
            if (size := each.size) is not None and each.score() >= self.by_size.get(
                size, each
            ).score():
                self.by_size[size] = each
        ranked = self.rankings([*self.best, *candidates])
        self.best = list({id(each): each for ranking in ranked for each in ranking}.values())
        self.leaders = highest([*self.leaders, *highest(candidates, 1)], BEST)
        self.halfway = self.top if self.spent <= 0.5 else self.halfway


def untested_part(
    untested: Sequence[Cell], tested: Sequence[Cell]
) -> tuple[str, str, float, float] | None:
    """The one parameter that best tells the untested cells from the others, and its edge."""
    found = []
    for key in untested[0] if tested and untested else ():
        if all(isinstance(cell.get(key), Real) for cell in [*untested, *tested]):
            ours, theirs = ([float(cell[key]) for cell in cells] for cells in (untested, tested))
            found.append(
                (key, "below", min(theirs), sum(x < min(theirs) for x in ours) / len(ours))
            )
            found.append(
                (key, "above", max(theirs), sum(x > max(theirs) for x in ours) / len(ours))
            )
    return max((each for each in found if each[-1] > 0.5), key=lambda each: each[-1], default=None)
