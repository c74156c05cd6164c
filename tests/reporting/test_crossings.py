"""The curves of a witness's figure are the claim's two sides, inside its space."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from boundaudit import InequalityClaim, Sample, TailClaim, spaces
from boundaudit.reporting.crossings import crossing
from boundaudit.search.audit import Options, audit

SQUARE = InequalityClaim(
    name="square", space={"x": spaces.reals(0, 3)}, left=lambda x: x * x, right=lambda x: 2 * x
)


def curve_of(claim):
    curve = crossing(audit(claim, Options()))
    return curve, *np.array(curve["points"]).T


def test_the_sides_cross_where_the_formulas_do_and_within_the_hypotheses():
    curve, x, left, right, fails = curve_of(replace(SQUARE, assumes=lambda x: x >= 1))
    assert (left, right) == (pytest.approx(x * x), pytest.approx(2 * x))
    assert np.array_equal(fails, x > 2)
    assert 1 <= x.min() < 2 < curve["witness"] <= x.max() <= 3


def test_a_narrow_failure_is_seen_from_near():
    *_, fails = curve_of(replace(SQUARE, left=lambda x: 1e-3, right=lambda x: abs(x - 1)))
    assert 4 <= fails.sum() < len(fails)


def test_a_tail_follows_the_binomial_law():
    claim = TailClaim(
        name="heads",
        space={"n": spaces.integers(1, 30)},
        sample=lambda n: Sample(stats.bernoulli(0.5), n),
        statistic=lambda x: x.sum(-1),
        threshold=lambda: 5,
        probability=lambda: 0.5,
    )
    _, n, measured, *_ = curve_of(claim)
    assert measured == pytest.approx(stats.binom.sf(5, n, 0.5))


def test_with_no_plain_number_an_entry_of_an_array_moves():
    claim = replace(SQUARE, space={"x": spaces.vectors(2, 0, 1)}, left=lambda x: x.sum())
    curve, x, *_ = curve_of(replace(claim, right=lambda: 1.5))
    assert curve["name"] == "x[0]"
    assert 0 <= x.min() < x.max() <= 1


def test_a_probability_moves_at_the_cost_of_the_others():
    claim = replace(SQUARE, space={"x": spaces.simplex(2)}, left=lambda x: x[0] * x[1])
    _, p, left, *_ = curve_of(replace(claim, right=lambda: 0.2))
    assert left == pytest.approx(p * (1 - p))
    assert left.min() < 0.2


def test_integers_beyond_those_of_numpy_are_followed():
    claim = replace(SQUARE, space={"x": spaces.integers(1, 10**30)}, right=lambda: 10**50)
    _, x, _, _, fails = curve_of(claim)
    assert x[fails == 0].max() <= 1e25 <= x[fails == 1].min()


def test_a_function_that_has_changed_since_the_verdict_is_not_drawn():
    factor = [2]
    verdict = audit(replace(SQUARE, right=lambda x: factor[0] * x), Options())
    factor[0] = 1
    assert crossing(verdict) is None


def test_a_claim_that_stands_has_no_curve():
    assert crossing(audit(replace(SQUARE, right=lambda: 9), Options(budget=20))) is None


def test_the_points_close_in_on_where_the_claim_starts_to_fail():
    _, x, _, _, fails = curve_of(SQUARE)
    assert 1.995 < x[fails == 0].max() <= 2 < x[fails == 1].min() < 2.005


def test_a_solved_constant_is_the_number_that_moves():
    space = SQUARE.space | {"c": spaces.reals(0, 9)}
    claim = replace(SQUARE, space=space, left=lambda x: x * (3 - x), right=lambda x, c: c + x)
    curve = crossing(audit(replace(claim, solve_for="c"), Options(budget=500)))
    assert curve["name"] == "c"


@pytest.mark.parametrize(
    ("low", "high", "end", "name"),
    [
        (0, 1, 1, "1 − x"),
        (0, 1, 0, "x"),
        (2, 3, 2, "x − 2"),
        (-3, 5, -3, "x + 3"),
        (-1, 0, 0, "−x"),
    ],
)
def test_a_failure_beside_an_end_is_drawn_by_the_distance_from_it(low, high, end, name):
    claim = InequalityClaim(
        name="sliver",
        space={"x": spaces.between(low, high)},
        left=lambda x: 1e-3 * abs(x - end) ** 0.5,
        right=lambda x: abs(x - end),
    )
    curve, distance, _, right, fails = curve_of(claim)
    assert (curve["name"], curve["log"]) == (name, True)
    assert right == pytest.approx(distance, rel=1e-6)
    assert distance[fails == 1].max() == pytest.approx(1e-6, rel=0.05)
    assert np.ptp(np.log(distance[fails == 1])) > 0.1 * np.ptp(np.log(distance))
