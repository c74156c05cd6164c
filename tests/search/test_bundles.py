"""Arrays that are built in bundles are those that each point gives by itself."""

import numpy as np
import pytest

from boundaudit import InequalityClaim, check, spaces
from boundaudit.errors import EmptyError
from boundaudit.search.region import Member, Region

ARRAYS = {
    "vectors": spaces.vectors("d", -1, 2),
    "a range that moves": spaces.vectors("d", 0, "t"),
    "a ball": spaces.vectors("d", norm=2),
    "simplex": spaces.simplex("d"),
    "integers": spaces.arrays(("d", 3, 2), 0, 4, dtype=int),
    **{kind: spaces.matrices("d", kind, norm=3) for kind in ("general", "symmetric", "psd")},
    "lists of laws": spaces.lists(spaces.lists(spaces.simplex("d"), 2), "d"),
    "lists of balls": spaces.lists(spaces.vectors("d", norm=2), 5),
    "lists of matrices": spaces.lists(spaces.matrices("d", "psd"), 3),
    "lists of integers": spaces.lists(spaces.arrays(("d", 2), -2, 2, dtype=int), 4),
}


def region_of(space):
    parameters = {"d": spaces.integers(1, 8), "t": spaces.reals(1, 2), "a": space}
    return Region(InequalityClaim(name="c", space=parameters, left=lambda: 0, right=lambda: 1))


def assert_built_alike(region, batch):
    columns, rows = region.columns(batch)
    for place, row in enumerate(rows):
        cell = region.cell(region.spot(batch, row))
        assert (cell["d"], cell["t"]) == pytest.approx((columns["d"][place], columns["t"][place]))
        np.testing.assert_allclose(columns["a"][place], cell["a"], rtol=1e-9, atol=1e-12)
        region.claim.cube.spaces["a"].read(cell["a"], cell)
    for row in set(range(batch.size)) - set(rows):
        with pytest.raises(EmptyError):
            region.cell(region.spot(batch, row))
    return rows


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # a search runs with these turned off
@pytest.mark.parametrize("name", ARRAYS)
def test_a_sweep_and_a_climb_build_what_their_points_do(name):
    region, rng = region_of(ARRAYS[name]), np.random.default_rng(0)
    for _ in range(10):
        batch = region.random(rng, 37)
        assert all(isinstance(spot, Member) for spot in batch.spots)
        rows = assert_built_alike(region, batch)
        assert len(rows) > 15
        names = region.movable(start := region.point(batch, rows[0]))
        assert_built_alike(region, region.moved(start, names, rng.random((5, sum(names.values())))))


def test_an_array_that_another_parameter_needs_is_built_by_itself():
    space = {"a": spaces.vectors(3, 0, 1), "t": spaces.reals(0, lambda a: a.max())}
    claim = InequalityClaim(name="c", space=space, left=lambda t: t, right=lambda a: a.max())
    assert not Region(claim).bundled
    assert check(claim, budget=300, progress=False)[0]["verdict"] == "consistent"


def test_larger_failures_by_rounding_do_not_hide_a_real_one_among_arrays():
    def left(a, t):
        residue = 1e9 * ((a + 0.1).sum() - a.sum() - 0.1 * len(a))
        return 1e-12 if 0.5 < t < 0.501 else residue

    space = {"a": spaces.vectors(6, 0, 1), "t": spaces.reals(0, 1)}
    record = check(InequalityClaim(name="c", space=space, left=left, right=lambda: 0))[0]
    assert record["certified"]
    assert 0.5 < record["witness"]["t"] < 0.501
