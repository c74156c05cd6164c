"""After a refutation: how badly does the claim fail, and where?

A search stops at its first witness and then makes it simple, so it knows neither. A short survey
sweeps the space once more with nothing to stop it, and climbs from the gravest failure.
"""

import itertools
from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

from boundaudit.claims.cells import Cell, is_number
from boundaudit.claims.verdicts import Survey
from boundaudit.errors import ClaimError
from boundaudit.evidence.effort import Effort
from boundaudit.evidence.findings import Finding
from boundaudit.evidence.numbers import ROUNDING
from boundaudit.search import rounds
from boundaudit.search.budget import WORK
from boundaudit.search.costs import hidden_work
from boundaudit.search.looks import Allowance, Looker, Looks, State
from boundaudit.search.region import Region, Spot
from boundaudit.search.scores import Score
from boundaudit.search.searcher import Searcher
from boundaudit.seeds import seed_of, stream
from boundaudit.spaces.points import Point

SHARE = 0.04  # of a default search's work
MOST_CELLS = 4000  # however cheap they are
TRIES = 16  # cells that are confirmed in turn, for the gravest failure and for each end of a range


class _Onlooker(Looker):
    """Gives a plain inequality's failures no careful look, since only a few will be used."""

    wary = True

    def careful(self, looks: Looks, row: int, score: Score) -> None:
        if looks.scores[row, Score.RATIO] <= ROUNDING:
            super().careful(looks, row, score)


def _stages(looker: Looker, rng: np.random.Generator, start: Spot) -> Iterator[Looks]:
    """A finite space is visited in a random order. Any other gets a sweep and a climb."""
    region = looker.region
    if not isinstance(start, Point):
        count = len(region.members)
        order = rng.choice(count, min(looker.left, count), replace=False).tolist()
        while order and looker.left:
            size = min(looker.left, 1 + int(looker.spent))
            yield looker(region.of(order[:size]))
            del order[:size]
        return
    yield looker(region.of([start.again()]))
    yield (swept := rounds.sweep(looker, rng, Score.RATIO))
    if on_edges := rounds.edges(looker, rng, swept, Score.RATIO):
        yield on_edges
        swept = Looks.joined([swept, on_edges])
    gravest = int(swept.scores[:, Score.RATIO].argmax())
    if swept.scores[gravest, Score.RATIO] > ROUNDING:
        start = region.point(swept.batch, gravest)
    if climbed := rounds.climb(looker, rng, start, Score.RATIO, rounds.LONG_STEP, looker.left):
        yield climbed


def _looks(search: Searcher, region: Region, start: Spot) -> Looks:
    some = [start, *(each.spot for each in search.tally.best[:2])]
    affordable = SHARE * WORK * len(some) / (hidden_work(region, some) + 1)
    cells = max(min(MOST_CELLS, search.budget.cells, affordable), 2)
    allowance = Allowance(cells, SHARE * WORK, search.context.deadline)
    seed = seed_of(*search.names, "survey")
    looker = _Onlooker(region, allowance, seed)
    return Looks.joined(list(_stages(looker, np.random.default_rng(seed), start)))


def _ranges(cells: list[Cell]) -> dict[str, tuple[float, float]]:
    ranges = {}
    for key in cells[0]:
        values = [cell[key] for cell in cells if key in cell]
        if all(map(is_number, values)):
            ranges[key] = min(values), max(values)
    return ranges


def _distinct(region: Region, looks: Looks, rows: np.ndarray) -> int:
    """The number of cells in these rows. A climb among integers visits the same ones often."""
    values = looks.values[rows]
    described = region.flat and not np.isnan(values).any()
    return len(np.unique(values, axis=0) if described else rows)


def _if_failing(search: Searcher, cell: Cell) -> Cell | None:
    effort = Effort("pilot", rng=partial(stream, *search.names, "survey"))
    try:
        found = search.review(search.claim.measure(cell, effort))
    except ClaimError:
        return None
    seems = found.drawn and found.scores.ratio > 0  # as it did on the survey's own draws
    return cell if found.status == "refuted" or seems else None


def surveyed(
    search: Searcher,
    region: Region,
    start: Spot,
    witness: Finding,
    standing: Callable[[Cell], Finding | None],
) -> Survey:
    """`start` is where the search first saw a failure, and `witness` what it made of that.

    `standing` confirms a cell as it would a witness. An end of a range needs less: a careful look
    at which the cell fails, and rounding does not explain that.
    """
    try:
        looks = _looks(search, region, start)
    except ClaimError:  # the claim breaks in some other cell, and the witness in hand stands
        return Survey(witness, _ranges([witness.cell]), 0, 0)
    ratios = looks.scores[:, Score.RATIO]
    failing = np.flatnonzero(ratios > ROUNDING)

    @cache
    def failing_cell(row: int) -> Cell | None:
        return _if_failing(search, region.cell(region.spot(looks.batch, row)))

    def failing_cells(rows: np.ndarray) -> Iterator[Cell]:
        """Ever longer strides get past the many extreme cells in which only rounding may fail."""
        strides = np.geomspace(1, len(rows), TRIES).round().astype(int) - 1 if len(rows) else []
        return filter(None, map(failing_cell, rows[np.unique(strides).astype(int)].tolist()))

    graver = failing[ratios[failing] > witness.scores.ratio + ROUNDING]
    gravest = next(failing_cells(graver[np.argsort(-ratios[graver], kind="stable")]), None)
    worst = (gravest and standing(gravest)) or witness
    cells = [witness.cell, worst.cell]
    for values in looks.values[failing].T:
        for order in () if np.isnan(values).all() else (values.argsort(), (-values).argsort()):
            cells += itertools.islice(failing_cells(failing[order]), 1)
    counts = (_distinct(region, looks, rows) for rows in (looks.rows(State.JUDGED), failing))
    return Survey(worst, _ranges(cells), *counts)
