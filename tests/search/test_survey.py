"""After a refutation, the search says how badly the claim fails, and where."""

import math

import pytest
from scipy import stats

from boundaudit import InequalityClaim, Law, Sample, TailClaim, check
from boundaudit.reporting.outcomes import outcome
from boundaudit.search.audit import Options, audit
from boundaudit.spaces import integers, reals


def searched(left, right, **space):
    claim = InequalityClaim(name="claim", left=left, right=right, space=space)
    return audit(claim, Options()).search


def test_the_worst_is_the_peak_and_the_region_its_foot():
    search = searched(
        lambda t, n: 3 - (t + 3.3) ** 2 / 2, lambda: 1, t=reals(-10, 10), n=integers(1, 9)
    )
    assert search.worst.certified
    assert search.worst.measured == pytest.approx(3, abs=1e-3)
    assert search.best.measured < 2.99
    assert search.region["t"] == pytest.approx((-5.3, -1.3), abs=0.1)
    assert search.region["n"] == (1, 9)


def test_failures_that_rounding_makes_are_neither_worst_nor_in_the_region():
    def left(x):
        return x / (1 + x) + (2 < x < 3)

    search = searched(left, lambda x: math.log(1 + x), x=reals(0, 10))
    assert 2 < search.region["x"][0] < search.region["x"][1] < 3
    assert 2 < search.worst.cell["x"] < 2.01


def test_a_finite_space_is_surveyed_beyond_its_first_witness():
    search = searched(lambda n: n % 50, lambda: 40, n=range(100))
    assert (search.worst.measured, search.region) == (49, {"n": (41, 99)})
    assert search.failing == 18


def test_the_worst_tail_is_that_of_the_binomial_law():
    claim = TailClaim(
        name="tail",
        space={"n": integers(1, 30), "p": reals(0, 0.5)},
        sample=lambda n, p: Sample(stats.bernoulli(p), n),
        statistic=lambda x: x.sum(-1),
        threshold=lambda: 10,
        probability=lambda: 0.1,
    )
    worst = audit(claim, Options()).search.worst
    assert worst.certified
    assert worst.measured == pytest.approx(stats.binom.sf(10, worst.cell["n"], worst.cell["p"]))
    assert worst.measured > 0.9


def test_a_claim_that_stands_has_neither():
    search = searched(lambda n: n, lambda: 40, n=range(10))
    assert (search.worst, search.region) == (None, {})


def test_the_region_gets_past_the_cells_that_rounding_leaves_in_doubt():
    search = searched(lambda x: math.exp(x) - 1 - x, lambda x: x * x / 2, x=reals(-1, 1e-4))
    assert 0 < search.region["x"][0] < 0.9e-4


def test_a_failure_beyond_floats_is_surveyed():
    search = searched(lambda x: math.exp(x + 1), lambda x: math.exp(x), x=reals(800, 900))
    assert search.region["x"] == pytest.approx((800, 900), abs=5)


def test_a_cell_that_is_visited_again_counts_once():
    search = searched(lambda n: n, lambda: 10**7 - 1, n=integers(1, 10**7))
    assert search.failing == 1


def test_the_region_gives_a_whole_number_with_all_its_digits():
    claim = InequalityClaim(
        name="claim", left=lambda n: n, right=lambda: 1234566, space={"n": integers(1, 1234567)}
    )
    assert "n = 1234567." in " ".join(outcome(audit(claim, Options())).notes())


def test_a_bound_that_underflows_is_not_shown_as_an_exact_zero():
    claim = TailClaim(
        name="all heads",
        grid={"n": [30]},
        sample=lambda n: Sample(Law([0, 1], [0.5, 0.5]), n),
        statistic=lambda x: x.sum(-1),
        threshold=lambda n: n - 0.5,
        probability=lambda n: math.exp(-(n**2)),
    )
    assert "stated 1.36e-391" in str(check(claim, progress=False))
