"""Where a search skips work, it must see what it would have seen with that work."""

from fractions import Fraction

import numpy as np
from scipy import stats

from boundaudit import InequalityClaim, Sample, TailClaim, spaces
from boundaudit.evidence.effort import Effort
from boundaudit.search import inequalities
from boundaudit.search.levels import MANY_LEVELS, Levels
from boundaudit.search.region import Region
from boundaudit.search.scores import Score
from boundaudit.search.searcher import quietly


def test_cells_that_keep_their_objects_are_those_that_are_built_anew():
    space = {
        "n": spaces.integers(1, 5),
        "free": spaces.lists(spaces.reals(0, 1), 3),
        "sized": spaces.lists(spaces.reals(0, 1), "n"),
    }
    region = Region(InequalityClaim(name="c", space=space, left=lambda: 0, right=lambda: 1))
    rng = np.random.default_rng(0)
    batch = region.with_objects(region.random(rng, 20))
    assert all(list(built) == ["free"] for built in batch.built)
    places = rng.random(batch.places.shape)
    kept, _ = region.columns(region.placed(batch, places))
    anew, _ = region.columns(region.placed(batch._replace(built=()), places))
    assert kept == anew and len(kept["n"]) == 20


def test_only_fractions_that_are_equal_escape_a_careful_look():
    claim = InequalityClaim(name="c", grid={"x": [0]}, left=lambda x: x, right=lambda: 0)
    values = [Fraction(0), Fraction(1, 10**400), Fraction(-1, 10**400)]
    with quietly():
        sure = inequalities.compared(claim, {"x": values}, 3).sure
    assert sure.tolist() == [True, False, False]


def test_a_tie_of_sums_needs_a_careful_look_only_where_floats_could_hide_a_gap():
    claim = InequalityClaim(
        name="c", grid={"x": [0]}, left=lambda x: x.sum(), right=lambda x: x.max()
    )
    arrays = [np.array([3, 0]), np.array([2**60, 1])]
    with quietly():
        sure = inequalities.compared(claim, {"x": arrays}, 2).sure
    assert sure.tolist() == [True, False]


def test_a_few_draws_choose_the_level_at_which_a_tail_fails():
    """The range of 30 normals has a median of 4.0, so the bound fails for t from 2.1 to 3.9."""
    claim = TailClaim(
        name="range",
        space={"t": spaces.reals(0, 8)},
        sample=lambda: Sample(stats.norm(), 30),
        statistic=lambda x: x.max(-1) - x.min(-1),
        threshold=lambda t: t,
        probability=lambda t: 0.6 if t > 2.1 else 1,
    )
    effort = Effort("pilot", rng=lambda: np.random.default_rng(0))

    @quietly()
    def worst(deep):
        return Levels(claim, "t", {"t": 7.0}, 1e3, MANY_LEVELS).worst(effort, Score.RATIO, deep)

    assert worst(deep=False).status == "refuted"
    assert 2.1 < worst(deep=False).cell["t"] < 3.9
    assert worst(deep=True).cell["t"] == 7
