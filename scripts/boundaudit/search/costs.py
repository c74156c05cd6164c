"""What cells cost, and so how far a search can follow an unbounded range."""

import math
import random
import time
from collections.abc import Sequence
from functools import partial

import numpy as np

from boundaudit.claims.bound import Bound
from boundaudit.errors import ClaimError
from boundaudit.search.looks import Looker, State
from boundaudit.search.region import Region, Spot
from boundaudit.sources import work
from boundaudit.spaces.points import FIRST_REACH, Point

FARTHEST = 15  # decades of an unbounded range: floats still hold every integer
FAR_CELLS, TRIES = 3, 30  # that are judged near the far end of such a range, out of so many
FAR_PART = 0.04  # of the coordinate
# The most for each: its work, of about 20 ms, and its seconds, in case that count misses something.
AFFORDABLE, SLOW = 2e7, 0.2


def hidden_work(region: Region, spots: Sequence[Spot], most: float = math.inf) -> float:
    """What the user's own code costs in these cells, which it has run in before."""
    batch = region.of([x.again() if isinstance(x, Point) else x for x in spots])
    with np.errstate(all="ignore"):
        return work.of_users_code(partial(Looker(region), batch), most)


def _affordable(region: Region, far: dict[str, float]) -> bool:
    """Whether cells near the far ends can be built, and judged at little cost."""
    rng, judged = random.Random(0), 0
    for _ in range(TRIES):
        known = {name: [abs(end - FAR_PART * rng.random())] for name, end in far.items()}
        point, start, begun = Point(rng, known, region.reach), work.spent(), time.process_time()
        try:
            with np.errstate(all="ignore"):
                looks = Looker(region)(region.of([point]))
        except ClaimError:
            return False
        seen = work.spent() - start
        if time.process_time() - begun > SLOW:
            return False
        if seen + hidden_work(region, [point], AFFORDABLE) > AFFORDABLE:
            return False
        if (judged := judged + len(looks.rows(State.JUDGED))) == FAR_CELLS:
            break
    return True


def affordable_reach(claim: Bound) -> float:
    """How far unbounded ranges can be followed before a cell is too costly, or too large."""
    far = {name: end for point, _ in claim.cube.examples for name, end in point.far.items()}
    if not far:
        return FIRST_REACH
    # Half a decade a step, since a real goes as far as the square.
    for halves in range(2 * round(math.log10(FIRST_REACH)), 2 * FARTHEST):
        if not _affordable(Region(claim, reach=10 ** ((halves + 1) / 2)), far):
            return 10.0 ** (halves // 2)
    return 10.0**FARTHEST
