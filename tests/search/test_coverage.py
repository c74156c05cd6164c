"""Kinds of fault that a search must not miss, and true claims that its extremes must not upset."""

import math

import numpy as np
import pytest
from scipy import special

from boundaudit import InequalityClaim, Law, Sample, TailClaim, check, spaces
from boundaudit.search import budget
from boundaudit.search.replay import replayed
from boundaudit.spaces import integers, reals

LINE = reals(-math.inf, math.inf)


def inequality(left, right, assumes=None, **space):
    return InequalityClaim(name="claim", left=left, right=right, space=space, assumes=assumes)


def judged(claim, **options):
    return check(claim, progress=False, **options)[0]


FALSE = {
    "small in a wide range": inequality(lambda x: x, lambda x: x**2, x=reals(0, 1e6)),
    "near the lower end": inequality(lambda x: math.log(x), lambda x: x / 3, x=reals(1, 1e6)),
    "near the upper end": inequality(lambda x: 1e-4 < 1e3 - x < 2e-4, lambda: 0, x=reals(0, 1e3)),
    "near zero, inside": inequality(lambda x: -2e-7 < x < -1e-7, lambda: 0, x=reals(-50, 1e4)),
    "a far corner": inequality(
        lambda step, curvature: abs(1 - step * curvature),
        lambda: 1.0001,
        L=reals(0.1, 100, log=True),
        step=reals(0, lambda L: 2.05 / L),
        curvature=reals(0, "L"),
    ),
    "one of the first integers": inequality(
        lambda n: n == 10**6 + 1234, lambda: 0, n=integers(10**6, 10**9, log=True)
    ),
    "one of the last": inequality(lambda n: n == 10**9 - 567, lambda: 0, n=integers(1, 10**9)),
    "one of all": inequality(lambda n: n == 77_777, lambda: 0, n=integers(1, 10**5)),
    "far out": inequality(lambda x: x**0.1, lambda x: math.log(x), x=reals(4, math.inf)),
    "far below": inequality(lambda n: -n, lambda: 10**12, n=integers(-math.inf, 5)),
    "only where it overflows": inequality(
        lambda x: math.exp(x * x), lambda x: math.exp(90 * x), x=reals(0, 100)
    ),
}


@pytest.mark.parametrize("name", FALSE)
def test_the_fault_is_found(name):
    for seed in range(2):
        assert judged(FALSE[name], seed=seed)["verdict"] == "refuted"


def test_a_fault_on_the_edge_of_a_hypothesis_is_found_with_nothing_to_climb_by():
    claim = inequality(
        lambda x, y: x * x + y * y > 0.5 - 1e-5,
        lambda: 0,
        lambda x, y: x * x + y * y <= 0.5,
        x=reals(0, 1),
        y=reals(0, 1),
    )
    record = judged(claim, budget=2000)
    assert record["verdict"] == "refuted"
    assert record["search"]["stages"]["edges"] > 0


def test_a_low_peak_is_climbed_though_a_broad_slope_scores_higher():
    def left(x, y):
        peak = 1.001 * math.exp(-(math.dist((x, y), (0.3, 0.35)) ** 2) / 1e-4)
        return max(peak, 1 - 1 / (2 + 1000 * (x * y) ** 4))

    claim = inequality(left, lambda: 1, x=reals(0, 1), y=reals(0, 1))
    assert judged(claim)["verdict"] == "refuted"


def test_shifted_one_hot_matrices_break_a_bound_with_one_sided_variance():
    def threshold(B, d, delta):
        variance = np.linalg.norm(sum(each @ each.T for each in B), 2)
        return np.sqrt(2 * variance * np.log(2 * d / delta))

    claim = TailClaim(
        name="matrix series",
        space={
            "d": integers(1, 6),
            "n": integers(1, 6),
            "B": spaces.lists(spaces.matrices("d"), "n"),
            "delta": reals(1e-3, 0.99, log=True),
        },
        sample=lambda n: Sample([-1, 1], n),
        statistic=lambda x, B: np.linalg.norm(np.tensordot(x, np.array(B), 1), 2, axis=(1, 2)),
        threshold=threshold,
        probability=lambda delta: delta,
    )
    assert judged(claim)["verdict"] == "refuted"


def test_a_symmetric_law_breaks_chebyshev_where_two_atoms_come_nearly_as_close():
    claim = TailClaim(
        name="Chebyshev",
        space={"P": spaces.laws(-10, 10, mean=0, var=1), "t": reals(1.5, 8)},
        sample=lambda P: Sample(P, 1),
        statistic=lambda x: np.abs(x[:, 0]),
        threshold=lambda t: t,
        probability=lambda t: 0.99 / t**2,
    )
    assert judged(claim)["verdict"] == "refuted"


@pytest.mark.parametrize("switches", [lambda T: T - 1, lambda T: 1], ids=["periodic", "once"])
def test_long_regular_sequences_are_tried(switches):
    def regular(L, T):
        steps = np.abs(np.diff(L, axis=0)).max(axis=1, initial=0)
        balanced = abs(L[:, 0].mean() - 0.5) < 0.2 and np.ptp(L.sum(axis=1)) == 0
        return T > 60 and balanced and (steps == 1).sum() == (steps > 0).sum() == switches(T)

    space = {"T": integers(1, 100), "N": integers(2, 4), "L": spaces.arrays(("T", "N"), 0, 1)}
    assert judged(inequality(regular, lambda: 0, **space))["verdict"] == "refuted"


TRUE = {
    "Hoeffding's lemma": inequality(
        lambda P, lam: P.expect(lambda x: np.exp(lam * (x - P.mean()))),
        lambda a, b, lam: math.exp(lam**2 * (b - a) ** 2 / 8),
        a=reals(-100, 100),
        b=reals("a", 100),
        P=spaces.laws("a", "b"),
        lam=reals(-100, 100),
    ),
    "an identity that overflows": inequality(
        lambda x, y: math.exp((x + y) / 3), lambda x, y: np.exp(x * (1 / 3) + y / 3), x=LINE, y=LINE
    ),
    "cancels near zero": inequality(
        lambda x: x / (1 + x), lambda x: math.log(1 + x), x=reals(0, math.inf)
    ),
    "cancels far out": inequality(
        lambda x: 0.5 / math.sqrt(x + 1),
        lambda x: math.sqrt(x + 1) - math.sqrt(x),
        x=reals(0, math.inf),
    ),
    "Euler's number": inequality(
        lambda n: (1 + 1 / n) ** n, lambda: math.e, n=integers(1, math.inf)
    ),
}


@pytest.mark.parametrize("name", TRUE)
def test_the_true_claim_stands_and_no_cell_is_skipped(name):
    record = judged(TRUE[name], budget=400)
    assert (record["verdict"], record["search"]["skipped"]) == ("consistent", 0)


@pytest.mark.parametrize("where", [{"space": {"t": reals(0, 1e6)}}, {"grid": {"t": [1e6]}}])
def test_a_probability_that_overflows_is_vacuous(where):
    claim = TailClaim(
        name="no minus sign",
        sample=lambda: Sample([-1, 1], 3),
        statistic=lambda x: x.sum(-1),
        threshold=lambda t: t,
        probability=lambda t: 2 * math.exp(t),
        **where,
    )
    assert judged(claim, budget=20)["verdict"] == "vacuous"


def test_an_unbounded_range_is_followed_as_far_as_its_cells_are_cheap():
    greatest = []

    def harmonic(n):
        greatest.append(n)
        return (1 / np.arange(1, n + 1)).sum()

    space = {"n": integers(1, math.inf)}
    report = check(inequality(harmonic, lambda n: 1 + math.log(n), **space), budget=100)
    reach = report[0]["search"]["reach"]
    assert 1e5 <= reach <= max(greatest) < 1e8
    assert f"no further than about 1e{round(math.log10(reach))} for an integer" in " ".join(
        str(report).split()
    )
    cheap = judged(inequality(lambda n: 1, lambda n: n, **space), budget=1000)["search"]
    assert cheap["ranges"]["n"] == [1, cheap["reach"]] == [1, 1e15]


def test_the_report_gives_the_ranges_that_the_hypotheses_left():
    claim = inequality(lambda x: x, lambda: 5, lambda x: 2 <= x <= 3, x=reals(0, 10))
    report = check(claim, budget=3000)
    assert report[0]["search"]["ranges"]["x"] == pytest.approx([2, 3], abs=1e-5)
    assert sum(report[0]["search"]["stages"].values()) == report[0]["search"]["cells"] <= 3000
    assert "x from 2 to 3" in " ".join(str(report).split())


def test_a_default_search_repeats_and_spends_less_on_costly_cells(monkeypatch):
    monkeypatch.setattr(budget, "WORK", 1e8)
    quick = inequality(lambda x: x, lambda: 2, x=reals(0, 1))
    slow = inequality(lambda x: sum(x / 300 for _ in range(300)), lambda: 2, x=reals(0, 1))
    assert judged(slow) == judged(slow, jobs=2)
    assert judged(quick)["search"]["cells"] > 3 * judged(slow)["search"]["cells"]


def test_a_function_that_changes_its_argument_disturbs_no_other_cell():
    def left(k, x):
        k.append(x)
        return len(k)

    claim = inequality(left, lambda: 2, k=[[0], [1]], x=reals(0, 1))
    assert judged(claim, budget=200)["verdict"] == "consistent"


def test_rows_of_a_grid_may_name_different_parameters():
    claim = InequalityClaim(
        name="rows",
        grid=[{"a": 1}, {"a": 1, "b": 3}],
        space={"x": reals(0, 1)},
        left=lambda x, a, b=1: a * b * x,
        right=lambda: 2,
    )
    assert judged(claim, budget=200)["witness"]["b"] == 3


def test_the_reach_is_judged_by_cells_that_meet_the_hypotheses():
    claim = inequality(
        lambda n: (1 / np.arange(1, n + 1)).sum(),
        lambda n: n,
        lambda n, x: x > 0.7,
        n=integers(1, math.inf),
        x=reals(0, 1),
    )
    assert judged(claim, budget=30)["search"]["reach"] < 1e8


@pytest.mark.parametrize(
    ("low", "left", "right"),
    [
        (0, lambda a, n: ((a.cumsum() / np.arange(1, n + 1)) ** 2).sum(), lambda a: 2.4 * a @ a),
        (
            -1,
            lambda a: a @ a,
            lambda a, n: 0.097 * (n + 1) ** 2 * (np.diff(a, prepend=0, append=0) ** 2).sum(),
        ),
    ],
    ids=["Hardy", "Wirtinger"],
)
def test_a_fault_that_needs_a_long_smooth_sequence_is_found(low, left, right):
    space = {"n": spaces.integers(60, 120), "a": spaces.vectors("n", low, 1)}
    claim = InequalityClaim(name="c", space=space, left=left, right=right)
    assert check(claim, progress=False)[0]["verdict"] == "refuted"


def test_sides_that_underflow_are_shown_in_full():
    sides = {"left": lambda x: x * math.exp(-x), "right": lambda x: 1000 * math.exp(-x)}
    report = check(InequalityClaim(name="c", grid={"x": [2000]}, **sides), progress=False)
    assert "left 5.15e-866, right 2.58e-866" in str(report)


def test_an_equality_among_reals_leaves_the_verdict_open_and_an_inequality_does_not():
    def claim(assumes, bound):
        space = dict.fromkeys("abc", reals(0, 1))
        return inequality(lambda a, b, c: a * b * c, lambda: bound, assumes, **space)

    report = check(claim(lambda a, b, c: a + b + c == 1, 1 / 28), budget=500, progress=False)
    assert report[0]["verdict"] == "inconclusive"
    assert "`simplex`" in str(report)
    below = claim(lambda a, b, c: a + b + c <= 1, 1 / 27)
    assert judged(below, budget=500)["verdict"] == "consistent"


def test_a_tail_that_fails_only_far_below_1e_40_is_found():
    claim = TailClaim(
        name="Chernoff beyond its range",
        space={"n": integers(1, 100_000), "p": reals(1e-4, 0.3, log=True), "d": reals(0, 2)},
        sample=lambda n, p: Sample(Law([0, 1], [1 - p, p]), n),
        statistic=lambda x: x.sum(-1),
        threshold=lambda n, p, d: (1 + d) * n * p,
        probability=lambda n, p, d: np.exp(-n * p * d * d / 3),
    )
    assert judged(claim)["verdict"] == "refuted"


def test_evenly_spaced_atoms_are_found_on_the_whole_line():
    claim = inequality(
        lambda P: P.weights @ abs(P.atoms[:, None] - P.atoms) @ P.weights,
        lambda P: 1.116 * P.std(),
        P=spaces.laws(-math.inf, math.inf),
    )
    assert judged(claim)["verdict"] == "refuted"


def test_a_fault_is_found_where_both_sides_underflow():
    claim = inequality(
        lambda x: x * math.exp(-x), lambda x: 900 * math.exp(-x), x=reals(800, 10_000)
    )
    record = judged(claim)
    assert (record["verdict"], record["certified"]) == ("refuted", True)
    assert record["witness"]["x"] > 900


def test_a_binomial_coefficient_past_the_floats_is_no_witness_and_hides_none():
    def claim(base):
        return inequality(
            lambda n: special.comb(2 * n, n), lambda n: base**n, n=integers(600, 5000)
        )

    assert judged(claim(4.0), budget=300)["verdict"] == "consistent"
    assert judged(claim(3.99), budget=300)["verdict"] == "refuted"


@pytest.mark.parametrize(
    ("space", "assumes"),
    [
        (spaces.vectors(4, -1, 1), lambda x: x.sum() == 0),
        (spaces.vectors(4, -1, 1), lambda x: np.isclose(x @ x, 1)),
        (spaces.laws(-1, 1), lambda x: x.mean() == 0),
    ],
)
def test_an_equality_among_arrays_or_laws_leaves_the_verdict_open(space, assumes):
    claim = inequality(lambda x: 0, lambda: 1, assumes, x=space)
    assert judged(claim, budget=500)["verdict"] == "inconclusive"


def test_an_equality_that_the_space_ensures_is_no_obstacle():
    claim = inequality(
        lambda p: p.max(), lambda: 1, lambda p: np.isclose(p.sum(), 1), p=spaces.simplex(4)
    )
    assert judged(claim, budget=500)["verdict"] == "consistent"


def test_a_fault_in_a_corner_of_narrow_hypotheses_is_found():
    """Under 1% of the space is in scope, and the fault needs two hypotheses to be nearly tight."""
    claim = inequality(
        lambda lam, step, k: lam * (1 - step * lam) ** (2 * k),
        lambda L, k: L / k,
        lambda L, lam, step: lam <= L and 1 / L <= step <= 1.9 / L,
        L=reals(0.1, 100),
        lam=reals(0, 100),
        step=reals(0, 20),
        k=integers(1, 100),
    )
    for seed in range(3):
        assert judged(claim, seed=seed)["verdict"] == "refuted"


def test_a_fault_that_needs_many_evenly_spaced_atoms_is_found():
    """Two draws are within 2 of each other up to three times as often as within 1."""

    def near(law, distance):
        return law.weights @ (np.abs(law.atoms[:, None] - law.atoms) <= distance) @ law.weights

    claim = inequality(
        lambda law: near(law, 2), lambda law: 2.7 * near(law, 1), law=spaces.laws(0, 100, atoms=6)
    )
    for seed in range(3):
        assert judged(claim, seed=seed)["verdict"] == "refuted"


def test_a_fault_that_needs_a_steep_power_of_the_index_is_found():
    claim = inequality(
        lambda a: (a / np.sqrt(a.cumsum())).sum(),
        lambda a: 1.87 * np.sqrt(a.sum()),
        lambda a: a[0] > 0,
        n=integers(1, 30),
        a=spaces.vectors("n", 0, 1),
    )
    for seed in range(3):
        assert judged(claim, seed=seed)["verdict"] == "refuted"


def test_a_ratio_of_rounding_errors_is_not_the_tightness():
    """The left side is 0 but for rounding, which comes near to the bound where that is tiny."""
    claim = inequality(
        lambda x, y: abs(math.sqrt(x) ** 2 - x) + y / 4,
        lambda y: 1e-15 + y,
        x=reals(1, 4),
        y=reals(0, 1),
    )
    row = judged(claim)
    assert (row["verdict"], row["tightness"]) == ("consistent", pytest.approx(0.25, abs=0.01))


@pytest.mark.parametrize(
    ("left", "bound", "space"),
    [
        (lambda x: -(x**0.02) * math.log(x), 18, reals(0, 1)),  # its peak is 50/e, at 2e-22
        (lambda x: math.log(1 - math.log(-x)), 6, reals(-1, 0)),
        (lambda x: math.log(math.log(x)), 5, reals(3, math.inf)),
    ],
)
def test_a_ratio_that_rises_at_the_last_scale_is_followed(left, bound, space):
    claim = inequality(left, lambda: bound, lambda x: x != 0, x=space)
    row = judged(claim)
    assert row["verdict"] == "refuted"
    assert left(row["cell"]["x"]) > bound


@pytest.mark.parametrize(
    ("left", "right", "space"),
    [
        (lambda x: -(x**0.02) * math.log(x), lambda: 50 / math.e, reals(0, 1)),
        (lambda x: (math.exp(x) - 1) / x, lambda x: math.exp(x), reals(0, 1)),
        (lambda x: x * math.log(1 + 1 / x), lambda: 1, reals(0, math.inf)),
        (lambda x: math.log(math.log(x)), lambda: 5, reals(3, 1e40, log=True)),
    ],
)
def test_following_a_scale_upsets_no_true_claim(left, right, space):
    assert judged(inequality(left, right, lambda x: x > 0, x=space))["verdict"] == "consistent"


def test_sides_that_the_last_digits_of_a_cell_make_are_no_disagreement():
    """Hoffman and Wielandt. The certificate reads both matrices as −1, and so both sides as 0."""
    claim = inequality(
        lambda A, B: np.linalg.norm(np.linalg.eigvalsh(A) - np.linalg.eigvalsh(B)),
        lambda A, B: np.linalg.norm(A - B),
        n=integers(1, 6),
        A=spaces.matrices("n", kind="symmetric"),
        B=spaces.matrices("n", kind="symmetric"),
    )
    row = judged(replayed(claim, {"n": 1, "A": [[-1.0]], "B": [[-1.0000000000000002]]}))
    assert row["verdict"] == "consistent"


@pytest.mark.parametrize(("slip", "verdict"), [(0, "consistent"), (0.5, "refuted")])
def test_an_excess_between_numbers_of_a_trillion_digits_is_not_taken_for_rounding(slip, verdict):
    """Robbins's bound on n!. The float for e, raised to the power n, errs by up to 5%."""

    def bound(n):
        last_term = 1 / (12 * n) - (slip if n > 10**12 else 0)
        return math.sqrt(2 * math.pi * n) * (n / math.e) ** n * math.exp(last_term)

    claim = inequality(lambda n: special.gamma(n + 1), bound, n=integers(1, math.inf))
    assert judged(claim)["verdict"] == verdict
