"""What a search has seen: counts of its cells, and the few that it may want again."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from boundaudit.evidence.findings import Finding
from boundaudit.search.looks import Looks, State
from boundaudit.search.region import Region, Spot
from boundaudit.search.scores import Score

BEST = 8  # candidates that are kept by each score
DOUBTFUL, EXAMPLES = 3, 300  # that are kept: for scrutiny, and to say which cells were not tested
SAMPLES, CELLS_A_SAMPLE = 16, 64  # the most from one stage, and one for so many cells
DECADES = 3  # in each step of the size of a bound


@dataclass
class Candidate:
    """A cell that was judged. It is `testable` if the claim's trials could show a failure there."""

    spot: Spot
    scores: tuple[float, ...]
    finding: Finding | None = None
    testable: bool = True

    @property
    def ratio(self) -> float:
        return self.scores[Score.RATIO]


def highest(candidates: Iterable[Candidate], count: int, score: Score) -> list[Candidate]:
    return sorted(candidates, key=lambda each: -each.scores[score])[:count]


@dataclass
class Tally:
    """`cells` counts those judged in each stage, and `swept` the sweep's cells by their state."""

    cells: Counter[str] = field(default_factory=Counter)
    swept: Counter[State] = field(default_factory=Counter)
    spent: float = 0.0  # cells, of which those that were not judged count for little
    work: float = 0.0
    seconds: float = 0.0
    levels: int = 0
    draws: int = 0
    untested: int = 0
    skipped: int = 0
    error: str = ""
    vacuous: Spot | None = None
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    suspects: list[Spot] = field(default_factory=list)
    best: list[Candidate] = field(default_factory=list)  # no sweep or climb gives two by one score
    by_size: dict[int, Candidate] = field(default_factory=dict)
    doubtful: list[Candidate] = field(default_factory=list)  # they fail, but perhaps by rounding
    samples: list[Spot] = field(default_factory=list)  # to tell what a cell costs
    ordinary: list[Spot] = field(default_factory=list)  # some of the sweep's cells in scope
    examples: list[tuple[dict[str, float], bool]] = field(default_factory=list)  # and if testable

    @property
    def judged(self) -> int:
        return self.cells.total()

    def rankings(self) -> list[list[Candidate]]:
        """By each score, and apart for the cells that the trials can decide."""
        able = [each for each in self.best if each.testable]
        groups = [able, self.best] if len(able) < len(self.best) else [able]
        return [highest(group, BEST, score) for group in groups for score in Score]

    def add(self, other: "Tally") -> None:
        for name in ("cells", "swept", "spent", "work", "seconds", "levels", "draws", "untested"):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.skipped += other.skipped
        self.error = self.error or other.error
        self.vacuous = other.vacuous if self.vacuous is None else self.vacuous
        for key, (low, high) in other.ranges.items():
            least, most = self.ranges.get(key, (low, high))
            self.ranges[key] = min(least, low), max(most, high)
        for size, each in other.by_size.items():
            if each.ratio >= self.by_size.get(size, each).ratio:
                self.by_size[size] = each
        self.doubtful = [*self.doubtful, *other.doubtful][:DOUBTFUL]
        self.examples = [*self.examples, *other.examples][:EXAMPLES]
        self.samples += other.samples
        self.ordinary = [*self.ordinary, *other.ordinary][:SAMPLES]
        self.best += other.best
        self.best = list({id(x): x for ranking in self.rankings() for x in ranking}.values())


def _best_by_size(looks: Looks, judged: np.ndarray) -> dict[int, int]:
    """The row with the highest ratio at each size of the bound at which it says something."""
    sizes = looks.sizes[judged]
    rows = judged[(sizes > 0) & (sizes < math.inf)]
    steps = np.floor(np.log10(looks.sizes[rows]) / DECADES).astype(int)
    ratios, least = looks.scores[rows, Score.RATIO], steps.min(initial=0)
    tops = np.full(steps.max(initial=0) - least + 1, -math.inf)
    np.maximum.at(tops, steps - least, ratios)
    best = np.flatnonzero(ratios == tops[steps - least])
    return dict(zip(steps[best].tolist(), rows[best].tolist(), strict=True))


def _counted(region: Region, stage: str, looks: Looks, untested: set[int]) -> Tally:
    counts = np.bincount(looks.states, minlength=len(State)).tolist()
    tally = Tally(
        Counter({stage: counts[State.JUDGED]}),
        draws=sum(found.trials for found in looks.findings.values()),
        untested=len(untested),
        skipped=counts[State.UNDEFINED],
    )
    if counts[State.VACUOUS]:
        tally.vacuous = region.spot(looks.batch, looks.rows(State.VACUOUS)[0])
    for key, values in zip(region.axes, looks.values.T, strict=True):
        if not math.isnan(low := np.fmin.reduce(values)):
            tally.ranges[key] = float(low), float(np.fmax.reduce(values))
    if stage == "sweep":
        tally.swept.update(dict(zip(State, counts, strict=True)))
        for row in list(looks.findings)[:EXAMPLES]:
            cell = dict(zip(region.axes, looks.values[row].tolist(), strict=True))
            tally.examples.append((cell, row not in untested))
    return tally


def tallied(region: Region, stage: str, looks: Looks) -> Tally:
    """Of one sweep or one climb."""
    trials, judged = getattr(region.claim, "trials", 0), looks.rows(State.JUDGED)
    untested = {row for row, found in looks.findings.items() if found.trials_needed > trials}
    tally = _counted(region, stage, looks, untested)
    if not len(judged):
        return tally

    @cache
    def candidate(row: int) -> Candidate:
        spot, scores = region.spot(looks.batch, row), tuple(looks.scores[row].tolist())
        return Candidate(spot, scores, looks.findings.get(row), row not in untested)

    groups = [judged, np.setdiff1d(judged, list(untested))] if untested else [judged]
    tops = [rows[looks.scores[rows].argmax(axis=0)] for rows in groups if len(rows)]
    tally.best = list(map(candidate, dict.fromkeys(np.concatenate(tops).tolist())))
    tally.by_size = {size: candidate(row) for size, row in _best_by_size(looks, judged).items()}
    doubts = [row for row, x in looks.findings.items() if x.cause in ("rounding", "underflow")]
    tally.doubtful = list(map(candidate, doubts[:DOUBTFUL]))
    count = min(1 + len(judged) // CELLS_A_SAMPLE, SAMPLES)
    evenly = judged[(2 * np.arange(count) + 1) * len(judged) // (2 * count)]
    tally.samples = [region.spot(looks.batch, row) for row in evenly.tolist()]
    tally.ordinary = tally.samples if stage == "sweep" else []
    return tally


def untested_part(
    examples: Sequence[tuple[dict[str, float], bool]],
) -> tuple[str, str, float, float] | None:
    """The one parameter that best tells the untested cells from the others, and its edge."""
    untested, tested = ([x for x, able in examples if able == wanted] for wanted in (False, True))
    found = []
    for key in untested[0] if tested and untested else ():
        ours, theirs = (np.array([cell[key] for cell in cells]) for cells in (untested, tested))
        found.append((key, "below", float(theirs.min()), float((ours < theirs.min()).mean())))
        found.append((key, "above", float(theirs.max()), float((ours > theirs.max()).mean())))
    return max((each for each in found if each[-1] > 0.5), key=lambda each: each[-1], default=None)
