"""One round of a search: sweep the region, bisect onto the edges of the hypotheses, then climb."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from boundaudit.search.evolution import Strategy
from boundaudit.search.looks import PROPOSALS, Looker, Looks, State
from boundaudit.search.region import Batch, Region
from boundaudit.search.scores import Score
from boundaudit.spaces.points import Point

FIRST_BATCH, LARGEST_BATCH = 4, 4096  # small at first, so that a gross fault falls at once
FIRST_PART = 16  # in a long round, the first batch is one of so many parts
EDGES = 0.1  # cells that are moved onto an edge, for each of the sweep
MOST_PUSHES, PUSHED_AGAIN = 4, 0.7  # axes that they move along, and the share that moves again
BISECTIONS = {True: 24, False: 10}  # in a flat region, and where each step builds laws or arrays
# The starts are chosen among the best cell of every so many, but neither too few nor too many.
CELLS_A_START, FEWEST_STARTS, MOST_STARTS = 8, 3, 1000
MOST_CLIMBS, CLIMBED = 3, 0.65  # in a flat region's round; and the greatest share that climbs take
SMALLEST_ROUND = 30  # cells: a round with fewer only sweeps
CELLS_A_COORDINATE, WIDEST = 30, 30  # of a climb. With more coordinates, more climbs do better.
# Where cells are built in batches, a large generation costs hardly more than a small one.
LARGEST_POPULATION, GENERATIONS = 128, 12
FULL_COVARIANCE = 40  # past so many coordinates, only each one's own variance is learnt
PATIENCE = 12  # cells with no headway, for each coordinate and six more, end a climb
LONG_STEP = 0.25  # the first of a climb, in the unit cube, unless the sweep was dense
SHORT_STEP = 0.05  # of a climb that should stay near its start


def sweep(looker: Looker, rng: np.random.Generator, score: Score, kept: float = math.inf) -> Looks:
    """Random cells, but for so many that are kept for climbing, or at most the share CLIMBED."""
    parts, start = list[Looks](), looker.spent
    size = min(max(looker.left // FIRST_PART, FIRST_BATCH), LARGEST_BATCH)
    while True:
        left = looker.left
        wanted = int(left - min(kept, CLIMBED * (left + looker.spent - start)))
        if parts and wanted < 1:
            return Looks.joined(parts)
        parts.append(looker(looker.region.random(rng, min(size, max(wanted, 1))), score))
        size = min(2 * size, LARGEST_BATCH)


def _pushed(looker: Looker, batch: Batch, axis: int, ends: np.ndarray) -> np.ndarray:
    """How far each cell can go along the axis, towards its end, and still meet the hypotheses."""
    near, far, places = batch.places[:, axis], ends, batch.places.copy()
    for _ in range(BISECTIONS[looker.region.flat]):
        places[:, axis], met = (near + far) / 2, np.zeros(batch.size, bool)
        met[looker.scoped(looker.region.placed(batch, places))[1]] = True
        near, far = np.where(met, places[:, axis], near), np.where(met, far, places[:, axis])
    return near


def edges(looker: Looker, rng: np.random.Generator, swept: Looks, score: Score) -> Looks | None:
    """Push cells along one axis after another, onto the edges and corners of the hypotheses.

    Each goes the way in which some cell that fails a hypothesis lies.
    """
    inside, outside = swept.rows(State.JUDGED), swept.rows(State.OUTSIDE)
    region, hypotheses = looker.region, looker.claim.hypotheses.values()
    named = np.array([any(each.gets(key) for each in hypotheses) for key in region.axes], bool)
    count = min(math.ceil(EDGES * (len(inside) + len(outside) / PROPOSALS)), looker.left // 3)
    if not (len(inside) and len(outside) and named.any() and count):
        return None
    batch = region.with_objects(swept.batch.take(np.resize(inside, count)))
    # Where few cells were in scope, each serves again with other values of the free axes.
    places, again = batch.places.copy(), np.arange(count)[:, None] >= len(inside)
    places = np.where(again & ~named, region.random_places(rng, count), places)
    ends = swept.batch.places[rng.choice(outside, count)] > places
    for pushes, axis in enumerate(rng.permutation(np.flatnonzero(named))[:MOST_PUSHES]):
        rows = np.arange(math.ceil(count * PUSHED_AGAIN**pushes))
        some = region.placed(batch.take(rows), places[rows])
        places[rows, axis] = _pushed(looker, some, axis, ends[rows, axis].astype(float))
    return looker(region.placed(batch, places), score)


def _best_apart(places: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The best row in each box of a grid; or just the best rows, if it would be too coarse."""
    count = min(max(len(places) // CELLS_A_START, FEWEST_STARTS), MOST_STARTS)
    side = int(count ** (1 / places.shape[1]) + 1e-9) if places.shape[1] else 0
    if side < 3 or count < MOST_STARTS // 4:
        return np.argsort(-scores, kind="stable")[:count]
    box = (places * side).astype(int).clip(0, side - 1) @ side ** np.arange(places.shape[1])
    highest = np.full(box.max() + 1, -math.inf)
    np.maximum.at(highest, box, scores)
    rows = np.flatnonzero(scores == highest[box])
    rows = rows[np.unique(box[rows], return_index=True)[1]]
    return rows[np.argsort(-scores[rows], kind="stable")]


def starts(swept: Looks, score: Score) -> list[int]:
    """Rows to climb from, by their distance from the nearest cell that scores higher.

    The farthest come first, as in Preuss's nearest-better clustering. So a broad region that scores
    well gives one start, and a lower but separate peak gives the next.
    """
    rows = np.flatnonzero(swept.scores[:, score] > -math.inf)
    rows = rows[_best_apart(swept.batch.places[rows], swept.scores[rows, score])]
    squares = np.zeros((len(rows), len(rows)), np.float32)
    for axis in swept.batch.places[rows].T.astype(np.float32):
        squares += (axis[:, None] - axis) ** 2
    better = np.tri(len(rows), k=-1, dtype=bool)
    distances = squares.min(axis=1, where=better, initial=math.inf)
    return rows[np.argsort(-distances, kind="stable")].tolist()


def _population(looker: Looker) -> int:
    """Of a climb, or 0 for the strategy's own choice."""
    if not looker.region.cheap:
        return 0
    return int(min(math.sqrt(looker.allowance.cells), LARGEST_POPULATION))


def _generation_factor(looker: Looker) -> int:
    """Large generations of arrays must not mean fewer, so a climb gets so many times the cells."""
    return max(_population(looker) // GENERATIONS, 1) if looker.region.bundled else 1


def climb(
    looker: Looker,
    rng: np.random.Generator,
    start: Point,
    score: Score,
    step: float,
    cells: float,
) -> Looks | None:
    """CMA-ES from a point, for at most so many cells, and until it makes no more headway."""
    if not (names := looker.region.movable(start)):
        return None
    size = max(len(centre := start.vector(names)), 2)
    # Equal variances would leave the eigenvectors, and so the whole climb, to rounding.
    variances = rng.permutation(np.geomspace(0.7, 1.4, size))
    seed, separable = int(rng.integers(2**31)), size > FULL_COVARIANCE
    strategy = Strategy(
        np.resize(centre, size), step, variances, seed, separable, _population(looker)
    )
    parts, top, idle, end = list[Looks](), -math.inf, 0, looker.spent + cells
    patience = PATIENCE * (size + 6) * _generation_factor(looker)
    while idle < patience and looker.spent < end and (left := looker.left):
        vectors = strategy.ask()
        batch = looker.region.moved(start, names, vectors[:left, : len(centre)])
        parts.append(looks := looker(batch, score))
        if batch.size < len(vectors):
            break
        scores = looks.scores[:, score]
        idle = 0 if scores.max() - top > 1e-7 * abs(scores.max()) else idle + batch.size
        top = max(top, scores.max())
        # Of equal cells, the one nearer to the cube comes first.
        strategy.tell(np.lexsort([np.abs(vectors - 0.5).max(axis=1), -scores]))
        if not 1e-9 < strategy.spread < 1e4:
            break
    return Looks.joined(parts) if parts else None


def climb_length(dimension: int) -> int:
    return CELLS_A_COORDINATE * (min(dimension, WIDEST) + 1)


def _length(looker: Looker) -> int:
    """The cells of a climb."""
    length = climb_length(looker.region.claim.cube.dimension) * _generation_factor(looker)
    return length if looker.region.bundled else max(length, GENERATIONS * _population(looker))


def _first_step(region: Region, cells: int) -> float:
    """After a dense sweep it is as short as the gaps between cells, to keep to a narrow peak."""
    return min(cells ** (-1 / len(region.axes)) / 2, LONG_STEP) if region.flat else LONG_STEP


def _starts_in_turn(
    region: Region, swept: Looks, on_edges: Looks | None, score: Score
) -> Iterator[tuple[Point, float]]:
    """Points to climb from, each with its first step.

    Every other one lies on an edge, and takes short steps. Otherwise a face of the space on which
    the two sides are equal would outscore the edges, and draw every climb away from them.
    """
    sources = [(swept, _first_step(region, swept.batch.size))]
    if on_edges:
        sources.append((on_edges, SHORT_STEP))
        sources.sort(key=lambda source: -source[0].scores[:, score].max())
    for rows in itertools.zip_longest(*(starts(looks, score) for looks, _ in sources)):
        for (looks, step), row in zip(sources, rows, strict=True):
            if row is not None:
                yield region.point(looks.batch, row), step


def explore(
    looker: Looker, rng: np.random.Generator, score: Score, resumed: Point | None = None
) -> Iterator[tuple[str, Looks]]:
    """Spend all that the looker may. Each stage comes with its name.

    An earlier round's climb may have been cut off on its way up, so its end can be `resumed`.
    """
    region, length = looker.region, _length(looker)
    if resumed and (climbed := climb(looker, rng, resumed, score, SHORT_STEP, length)):
        yield "climbs", climbed
    while looker.left:
        kept = MOST_CLIMBS * length if region.flat else math.inf
        swept = sweep(looker, rng, score, kept if looker.left >= SMALLEST_ROUND else 0)
        yield "sweep", swept
        if on_edges := edges(looker, rng, swept, score):
            yield "edges", on_edges
        for start, step in _starts_in_turn(region, swept, on_edges, score) if looker.left else ():
            if climbed := climb(looker, rng, start, score, step, length):
                yield "climbs", climbed
            if not looker.left:
                break
