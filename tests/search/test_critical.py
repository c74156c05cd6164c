"""`solve_for`: the critical value lies near the sharp constant, and never on its wrong side."""

import json
import math
import runpy
from dataclasses import replace

import numpy as np
import pytest

from boundaudit import ClaimError, InequalityClaim, Law, MeanClaim, Sample, TailClaim, check
from boundaudit.search.audit import Options, audit
from boundaudit.search.replay import replayed
from boundaudit.search.scale import Scale
from boundaudit.spaces import integers, reals
from boundaudit.spaces.parameters import Parameters

UNIT = reals(0, 1)


def inequality(space, left, right, **more):
    more.setdefault("solve_for", "c")
    return InequalityClaim(name="claim", space=space, left=left, right=right, **more)


def solved(claim, **options):
    return check(claim, **{"budget": 1000, "progress": False} | options)


def words(report):
    return " ".join(str(report).split())


PARABOLA = inequality({"x": UNIT, "c": reals(0, 10)}, lambda x: x * (1 - x), lambda c: c)
KNOWN = {
    "in a term": (PARABOLA, "at least", 1 / 4),
    "under a division that is undefined at one end": (
        replace(PARABOLA, right=lambda c: 1 / c),
        "at most",
        4,
    ),
    "defined in a small part of its range": (
        replace(
            PARABOLA,
            space={"x": reals(0, 0.01), "c": reals(0, 1e6)},
            left=lambda c: math.sqrt(1 - c),
            right=lambda x: 0.1 + x,
        ),
        "at least",
        0.99,
    ),
    "in an exponent": (
        inequality({"x": reals(1, 100), "c": reals(0, 3)}, lambda x: np.log(x), lambda x, c: x**c),
        "at least",
        1 / math.e,
    ),
    "in a hypothesis": (
        inequality(
            {"x": reals(0, 9), "c": reals(0, 9)},
            lambda x: x * x,
            lambda x: 2 * x,
            assumes=lambda x, c: x <= c,
        ),
        "at most",
        2,
    ),
    "in the range of another parameter": (
        inequality({"c": reals(0, 9), "x": reals(0, "c")}, lambda x: x * x, lambda x: 2 * x),
        "at most",
        2,
    ),
    "in a limit that cancels": (
        inequality({"x": UNIT, "c": UNIT}, lambda x: 1 - math.cos(x), lambda x, c: c * x * x),
        "at least",
        1 / 2,
    ),
    "negative, in an unbounded range": (
        inequality(
            {"x": reals(0.01, 3), "c": reals(-math.inf, math.inf)},
            lambda c: c,
            lambda x: x * math.log(x),
        ),
        "at most",
        -1 / math.e,
    ),
    "named by no argument": (
        replace(PARABOLA, left=lambda **cell: cell["x"], right=lambda **cell: cell["c"]),
        "at least",
        1,
    ),
    "over a grid": (
        inequality(
            {"c": reals(1, 9, log=True)}, lambda n: n % 7, lambda c: c, grid={"n": [2, 5, 8]}
        ),
        "at least",
        5,
    ),
    "in a case that no search would find": (
        replace(PARABOLA, left=lambda x: 1 + (abs(x - 0.1234) < 1e-9), cases=[{"x": 0.1234}]),
        "at least",
        2,
    ),
    "in the threshold of a listed tail": (
        TailClaim(
            name="claim",
            space={"n": integers(1, 6), "c": reals(0, 5)},
            sample=lambda n: Sample(Law([-1, 1], [0.5, 0.5]), n),
            statistic=lambda x: x.sum(-1),
            threshold=lambda n, c: c * math.sqrt(n),
            probability=lambda: 0.1,
            solve_for="c",
        ),
        "at least",
        math.sqrt(3),  # three heads in three tosses
    ),
}


@pytest.mark.parametrize("name", KNOWN)
def test_the_critical_value_is_just_on_the_false_side(name):
    claim, side, sharp = KNOWN[name]
    (result,) = report = solved(claim)
    assert (result["verdict"], result["critical_side"]) == ("consistent", side)
    short = (sharp - result["critical"]) * (1 if side == "at least" else -1)
    assert 0 <= short < 0.005 * abs(sharp)
    relation = "above" if side == "at least" else "below"
    assert f"c must be {relation} {result['critical']:g}" in words(report)
    assert "exact" not in words(report)


def test_the_witness_is_certified_and_can_be_judged_again(tmp_path):
    (result,) = report = solved(PARABOLA)
    assert result["witness"]["c"] == result["critical"] and result["certified"]
    stored = json.loads(json.dumps(result["witness"]))
    assert check(replayed(PARABOLA, stored), progress=False)[0]["verdict"] == "refuted"
    runpy.run_path(str(*report.save_certificates(tmp_path)))
    assert not report.failed


def test_an_integer_must_lie_one_beyond_the_last_that_fails():
    space = {"n": integers(1, 60), "c": integers(1, 50)}
    claim = inequality(space, lambda n: n**3, lambda n: 2**n, assumes=lambda n, c: n >= c)
    report = solved(claim)
    assert report[0]["critical"] == 9
    assert "c must be at least 10 " in words(report)


@pytest.mark.parametrize("seed", range(4))
def test_draws_stay_on_the_false_side(seed):
    claim = MeanClaim(
        name="claim",
        space={"c": UNIT},
        simulate=lambda rng, trials: rng.random(trials),
        bound=lambda c: c,
        lowest=0,
        trials=2000,
        solve_for="c",
    )
    (result,) = solved(claim, seed=seed)
    assert result["evidence"] == "simulated" and 0.47 < result["critical"] < 0.5


def test_the_verdict_is_refuted_only_if_every_value_fails():
    hopeless = inequality({"x": UNIT, "c": reals(0, math.inf)}, lambda: 1, lambda x, c: c * x)
    (result,) = solved(hopeless)
    assert (result["verdict"], result["witness"]["x"]) == ("refuted", 0)
    huge = replace(hopeless, left=lambda x: math.exp(100 * x), right=lambda c: c)
    assert solved(huge)[0]["critical"] == pytest.approx(math.exp(100), rel=1e-3)
    cut_short = replace(hopeless, space={"x": UNIT, "c": integers(0, math.inf)})
    assert solved(cut_short)[0]["verdict"] == "inconclusive"


def test_no_value_fails():
    (result,) = report = solved(replace(PARABOLA, space={"x": UNIT, "c": reals(1, 2)}))
    assert (result["verdict"], result["critical"], result["witness"]) == ("consistent", None, None)
    assert "No value of c was seen to fail" in words(report)


def test_a_witness_at_the_end_of_a_range_is_named():
    space = {"n": integers(1, 10**6), "c": reals(0, 99)}
    growing = inequality(space, lambda n: math.log(n), lambda c: c)
    assert "end of the range of n" in words(solved(growing))
    assert "end of the range" not in words(solved(PARABOLA))


def test_a_witness_inside_an_unbounded_range_lies_at_no_end():
    space = {"x": reals(0, math.inf), "c": reals(0, 9)}
    peak_at_one = inequality(space, lambda x: x / (1 + x * x), lambda c: c)
    assert "end of the range" not in words(solved(peak_at_one))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (lambda x, c: (1 + x) * (c - 0.37) ** 2, lambda: 1e-5),  # it holds in a narrow window
        (lambda x: x, lambda c: (c - 0.5) ** 2 + 0.95),  # it fails in a window
        (lambda x, c: abs(x - c), lambda: 0.6),  # each cell alone is monotone
    ],
)
def test_a_claim_that_is_not_monotone_gets_a_message(left, right):
    with pytest.raises(ClaimError, match=r"monotone in c, but this cell .*fails at c="):
        solved(inequality({"x": UNIT, "c": UNIT}, left, right))


def test_one_cell_may_waver_where_the_claim_does_not():
    """Each x fails and holds by turns as c grows, but some x fails just where c < 2."""
    claim = inequality(
        {"x": reals(0, 7), "c": reals(0, 2.2)},
        lambda x, c: 2 * math.sin(x + 9 * c),
        lambda c: c,
    )
    assert 1.99 < solved(claim)[0]["critical"] < 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"solve_for": "k"}, "'k', which is not in the space"),
        ({"solve_for": ["c"]}, "the name of one parameter"),
        ({"space": {"x": UNIT}, "grid": {"c": [1, 2]}}, "give it an interval"),
        ({"space": {"x": UNIT, "c": [1, 2]}}, "an interval between two fixed ends"),
        ({"space": {"x": UNIT, "c": reals(0, "x")}}, "an interval between two fixed ends"),
        ({"right": lambda: 1}, "none of the claim's functions names"),
        ({"up_to_constant": True}, "but not both"),
    ],
)
def test_mistakes(change, message):
    with pytest.raises(ClaimError, match=message):
        replace(PARABOLA, **change)


def test_more_processes_give_the_same_result():
    claim = KNOWN["in a hypothesis"][0]
    assert list(solved(claim)) == list(solved(claim, jobs=2))


@pytest.mark.parametrize(
    "scale",
    [
        Scale(0.0, 1e300, whole=False),
        Scale(-5.0, 1e-3, whole=False),
        Scale(1000.0, 1000.001, whole=False),
        Scale(-10, 10**5, whole=True),
    ],
)
def test_bisection_ends_between_neighbours(scale):
    for share in np.random.default_rng(0).random(20) ** 8:
        target = scale.low + share * (scale.high - scale.low)
        low, high = scale.low, scale.high
        for _ in range(60):
            if (middle := scale.middle(low, high)) is not None:
                low, high = (middle, high) if middle <= target else (low, middle)
        assert middle is None and low <= target <= high
        assert high - low == 1 if scale.whole else scale.distance(low, high) < 1e-4


def test_a_case_at_a_jump_of_a_formula_counts():
    claim = replace(PARABOLA, left=lambda x: math.floor(4 * x) * (1 - x), cases=[{"x": 0.5}])
    (result,) = solved(claim, budget=20)
    assert (result["witness"]["x"], result["certified"]) == (0.5, True)
    assert 0.9999 < result["critical"] < 1
    narrow = replace(claim, space={"x": UNIT, "c": reals(0, 0.999)})
    assert solved(narrow, budget=20)[0]["verdict"] == "refuted"


def test_a_case_that_a_space_has_built_keeps_its_inputs():
    space = {"x": UNIT.map(lambda u: 10 * u), "c": reals(0, 99)}
    claim = inequality(space, lambda x: x, lambda c: c)
    case = Parameters({"x": space["x"]}, []).read({}, {"x": 1.0})
    (result,) = solved(replace(claim, cases=[case]), budget=20)
    assert result["witness"]["x"] == 1


@pytest.mark.parametrize(
    ("more", "sharp"),
    [
        ({"probability": lambda p, c: c * p, "at_least": True}, 1),
        ({"probability": lambda p, c: 1 - c * p}, 1 / 0.8 - 1),
    ],
)
def test_the_constant_may_take_a_probability_out_of_its_range(more, sharp):
    claim = TailClaim(
        name="claim",
        space={"p": reals(0.2, 0.8), "c": reals(0, 100)},
        sample=lambda p: Sample(Law([0, 1], [1 - p, p]), 1),
        statistic=lambda x: x[:, 0],
        threshold=lambda: 0.5,
        solve_for="c",
        **more,
    )
    (result,) = solved(claim, budget=200)
    assert (result["verdict"], result["critical_side"]) == ("consistent", "at most")
    assert sharp < result["critical"] < 1.01 * sharp


def test_with_draws_the_check_lies_beyond_the_noise():
    """Two standard errors should put nearly every check on the true side, above 1/2."""
    claim = MeanClaim(
        name="claim",
        space={"c": UNIT},
        simulate=lambda rng, trials: rng.random(trials),
        bound=lambda c: c,
        lowest=0,
        trials=2000,
        solve_for="c",
    )
    checked = [audit(claim, Options(seed=seed)).critical.checked for seed in range(20)]
    assert sum(value < 0.5 for value in checked) <= 1
