"""A refutation says how badly the claim fails, and where."""

import math

import numpy as np
import pytest

from boundaudit import InequalityClaim, TailClaim, check, spaces


def taylor(**where):
    """It fails just where t < 0."""
    left, right = (lambda t: 1 + t + t * t / 2), (lambda t: math.exp(t))
    return check(InequalityClaim(name="Taylor", left=left, right=right, **where), progress=False)


def test_on_a_grid():
    (result,) = report = taylor(grid={"t": [-0.5, -3, -1, 1, 2]})
    assert result["witness"] == {"t": -0.5}
    assert result["worst"]["cell"] == {"t": -3}
    assert result["worst"]["tightness"] == pytest.approx(2.5 * math.exp(3))
    assert result["region"] == {"t": [-3, -0.5]}
    text = " ".join(str(report).split())
    assert "by a factor of 50.2" in text
    assert "3 of 5 cells in scope fail. The failures had t from -3 to -0.5." in text


def test_after_a_search():
    (result,) = report = taylor(space={"t": spaces.reals(-3, 3)})
    low, high = result["region"]["t"]
    assert low == result["worst"]["cell"]["t"] == -3 and -0.1 < high < 0
    text = " ".join(str(report).split())
    assert "seemed to fail. The failures that were confirmed had t from -3 to" in text
    assert "Other cells may fail too" in text


def test_a_claim_that_holds_has_neither():
    (result,) = taylor(grid={"t": [1, 2]})
    assert result["worst"] is None and result["region"] is None


def test_a_failure_that_rounding_has_made_is_neither_the_worst_nor_in_the_region():
    claim = InequalityClaim(
        name="cancels",
        grid={"x": [2.0, 3.0, 4.0, 5.0, 1.1e-8]},
        left=lambda x: 1 - math.cos(x) if x < 1 else x,
        right=lambda x: x * x / 2 if x < 1 else x / 1.1,
    )
    assert claim.left(1.1e-8) > 1.5 * claim.right(1.1e-8)
    (result,) = check(claim, progress=False)
    assert result["region"] == {"x": [2, 5]}
    assert result["worst"]["tightness"] == pytest.approx(1.1)


def test_a_witness_is_not_left_so_small_that_it_looks_like_rounding():
    claim = InequalityClaim(
        name="trace",
        space=dict.fromkeys("AB", spaces.matrices(2, kind="symmetric")),
        left=lambda A, B: np.trace(A @ B),
        right=lambda A, B: np.trace(A) * np.trace(B),
    )
    for seed in range(3):
        (result,) = check(claim, seed=seed, progress=False)
        assert result["measured"] - result["stated"] > 1e-6


def test_a_tighter_cell_that_the_result_leaves_out_is_named():
    claim = TailClaim(
        name="tail",
        grid={"p": [0.1, 0.8]},
        threshold=lambda: 0,
        probability=lambda p: p,
        exact=lambda p: p * p,
    )
    text = " ".join(str(check(claim, progress=False)).split())
    assert "tightness 0.1 (exact)" in text
    assert "above 1/2, since they say little. Among those, the tightness reaches 0.8" in text


def test_an_inequality_that_is_nearly_attained_does_not_read_as_attained():
    assert "tightness 0.9999998 (exact)" in str(taylor(grid={"t": [0.01]}))
