"""Cells a second, of a plain inequality and of a listed tail, beside a bare loop."""

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from statistics import median

import numpy as np
from benchmarks.gallery import GALLERY, Row, families, timed

from boundaudit import ClaimError, InequalityClaim, TailClaim, check, spaces
from boundaudit.claims.bound import Bound
from boundaudit.claims.calls import Function
from boundaudit.claims.cells import Cell
from boundaudit.evidence import methods
from boundaudit.evidence.effort import Effort
from boundaudit.evidence.findings import Finding
from boundaudit.spaces.points import Point

PREPARED, MOST_REJECTED = 500, 50_000  # cells of the bare loop
REPEATS = 9  # of a loop so short that one collection of garbage would swamp it
PLAIN = {
    "x ≤ x² + 1": InequalityClaim(
        name="square", space={"x": spaces.reals(0, 1e6)}, left=lambda x: x, right=lambda x: x**2 + 1
    ),
    **{x.__name__: families.planted(x, 0).true for x in families.NUMERIC[:-1]},
    **{name: GALLERY[name]["true"] for name in ("gaussian_mechanism", "privacy_clt")},
    **{name: GALLERY[name]["true"] for name in ("samuelson", "operator_monotone")},
    "triangles": InequalityClaim(
        name="triangles",
        space={"n": spaces.integers(3, 12), "A": spaces.arrays(("n", "n"), 0, 1, dtype=int)},
        left=lambda A: np.trace(A @ A @ A),
        right=lambda A: A.sum() ** 1.5,
    ),
}
LISTED = ["hoeffding", "bernstein", "cantelli", "dkw", "serfling", "empirical_bernstein"]


def _random_cells(claim: Bound) -> tuple[list[Cell], list[Cell]]:
    """Those that meet the hypotheses, and those that were drawn on the way and do not."""
    rng, inside, outside = random.Random(0), list[Cell](), list[Cell]()
    while len(inside) < PREPARED and len(outside) < MOST_REJECTED:
        with suppress(ClaimError):
            cell = claim.cube.at(Point(rng))
            (inside if claim.in_scope(cell) else outside).append(cell)
    return inside, outside


def _arguments(function: Function, cell: Cell) -> Cell:
    return {key: value for key, value in cell.items() if function.gets(key)}


def _bare_loop(claim: InequalityClaim, cells: list[Cell]) -> float:
    """Seconds for a loop that draws a number for each parameter and calls the functions.

    Its cells are ready made, so that it pays nothing for building laws or arrays.
    """
    rng = random.Random(0)
    rows = [
        (
            cell,
            [(x.function, _arguments(x, cell)) for x in claim.hypotheses.values()],
            _arguments(claim.calls["left"], cell),
            _arguments(claim.calls["right"], cell),
        )
        for cell in cells
    ]
    left, right = claim.left, claim.right

    def loop(turns: int) -> None:
        for cell, hypotheses, first, second in rows * turns:
            for _ in cell:
                rng.uniform(0, 1)
            for hypothesis, arguments in hypotheses:
                if not hypothesis(**arguments):
                    break
            else:
                _ = left(**first) > right(**second)

    with np.errstate(all="ignore"):
        turns = max(int(0.3 / timed(loop, 1)[1]), 1)
        return timed(loop, turns)[1] / turns


def inequalities() -> Iterator[Row]:
    """The claim, its search's cells and seconds, and its speed, also over those of two bare loops.

    Only cells that meet the hypotheses count. The first loop is given no others. The second has to
    reject them, as the search does.
    """
    for name, claim in PLAIN.items():
        check(claim, budget=50, progress=False)  # so that no import is timed
        (record,), seconds = timed(check, claim, progress=False)
        cells, (inside, outside) = record["search"]["cells"], _random_cells(claim)
        loops = [len(inside) / _bare_loop(claim, each) for each in (inside, inside + outside)]
        yield [name, cells, seconds, cells / seconds, *(cells / seconds / bare for bare in loops)]


def _own_functions(claim: TailClaim) -> float:
    """Laws a second, for a loop that calls each function once on outcomes that are ready made.

    It weighs no outcome, so no search that calls those functions for each law can be faster.
    """
    calls, laws = list[tuple[Callable[..., object], Cell]](), 0
    for cell in _random_cells(claim)[0]:
        tail = claim.question(cell)
        if isinstance(tail, Finding) or not (listing := methods.listing(tail, Effort("pilot"))):
            continue
        known = cell | {"x": listing.outcomes.batch(np.arange(len(listing.outcomes.weights)))}
        for each in claim.calls.values():
            calls.append((each.function, _arguments(each, known)))
        laws += 1

    def loop() -> None:
        for function, arguments in calls:
            function(**arguments)

    return laws / median(timed(loop)[1] for _ in range(REPEATS))


def tails() -> Iterator[Row]:
    """The theorem, its seconds, its laws and levels a second, and its laws over a bare loop's."""
    for name in LISTED:
        claim = GALLERY[name]["true"]
        assert isinstance(claim, TailClaim)
        check(claim, budget=50, progress=False)
        (record,), seconds = timed(check, claim, progress=False)
        laws, levels = record["search"]["cells"], record["search"].get("levels", 0)
        with np.errstate(all="ignore"):
            over_bare = laws / seconds / _own_functions(claim)
        yield [name, seconds, laws / seconds, max(laws, levels) / seconds, over_bare]
