"""A verdict speaks of the measured sizes: its power, its mistakes, and what withholds it."""

from collections import Counter

import numpy as np
import pytest

from boundaudit import RateClaim, check
from boundaudit.rates.precision import printing_error
from boundaudit.rates.verdict import judge_errors

FIVE, STEPS = 100.0 * 2 ** np.arange(5), 0.1 / 2 ** np.arange(6)


def judge(*curve, **options):
    return judge_errors("curve", *curve, **options)


def half_normal(rng, curve, runs):
    return curve[:, None] * np.abs(rng.normal(size=(len(curve), runs)))


@pytest.mark.parametrize(("power", "runs"), [(-0.25, 1000), (0, 20)])
def test_a_slower_rate_is_called_slower_with_no_note_of_a_floor(power, runs):
    rng = np.random.default_rng(0)
    verdicts = [judge(FIVE, half_normal(rng, FIVE**power, runs), -0.5) for _ in range(60)]
    assert sum(each.verdict == "slower" for each in verdicts) >= 54
    assert not any("floor" in note for each in verdicts for note in each.notes())


def test_the_verdict_names_its_sizes_and_its_direction():
    notes = " ".join(judge(STEPS, STEPS, 2).notes())
    assert "slower than stated on the sizes 0.1 to 0.003125, towards zero" in notes
    assert "settles to 2 only beyond them would look the same" in notes


@pytest.mark.parametrize("nested", [False, True])
def test_intervals_keep_alpha_under_skewed_noise(nested):
    rng = np.random.default_rng(0)
    tables = FIVE[:, None] ** -0.5 * rng.lognormal(0, 2, (1000, 5, 10))
    fits = [judge(FIVE, table, -0.5, alpha=0.02, nested=nested).fit for table in tables]
    assert sum(not fit.interval[0] <= -0.5 <= fit.interval[1] for fit in fits) <= 20


def printed_tables(digits, mistake):
    rng, verdicts = np.random.default_rng(digits), Counter()
    for _ in range(100):
        order = rng.integers(1, 5)
        errors = rng.uniform(0.1, 10) * STEPS**order * (1 + rng.uniform(-2, 2) * STEPS)
        printed = [float(f"{error:.{digits}g}") for error in errors]
        verdicts[judge(STEPS, printed, order + mistake).verdict] += 1
    return verdicts


def test_printed_digits_are_no_bend_and_hide_no_wrong_order():
    assert printed_tables(2, 0).keys() <= {"sharp", "inconclusive"}
    assert printed_tables(3, 0)["sharp"] >= 90
    assert printed_tables(2, 1)["slower"] >= 90
    assert "sharp" not in printed_tables(2, 0.15)


@pytest.mark.parametrize(
    ("values", "errors"),
    [
        ([1.1e-2, 2.63e-3, 6.41e-4], [5e-5, 5e-6, 5e-7]),
        ([0.1234, 0.031, 0.0008], [5e-5] * 3),
        ([1234, 310, 8], [0.5] * 3),
        ([1 / 3, 0.1, 0.01], [0] * 3),
    ],
)
def test_the_format_of_a_column_is_read_from_its_values(values, errors):
    assert printing_error(np.array(values, float)) == pytest.approx(errors)


@pytest.mark.parametrize("order", [1, 2, 3])
@pytest.mark.parametrize("share", [-0.9, -0.5, -0.1, -0.01, 0.01, 0.1, 0.5])
def test_an_inexact_reference_is_never_faster_nor_far_from_the_local_slopes(order, share):
    sizes = 4.0 * 2 ** np.arange(7)
    verdict = judge(sizes, sizes**-order + share * sizes[-1] ** -order, -order)
    fit = verdict.fit
    assert fit.verdict != "faster"
    assert fit.verdict != "slower" or "floor near" in " ".join(verdict.notes())
    assert fit.local_slopes.min() - 0.01 < fit.measured[0] < fit.local_slopes.max() + 0.01


@pytest.mark.parametrize(("second", "noise"), [(4, 0.008), (4, 0.03), (1, 0.008), (-0.5, 0.003)])
def test_a_second_term_does_not_mislead_a_fitted_floor(second, noise):
    steps, rng = np.arange(1.0, 301), np.random.default_rng(0)
    for _ in range(5):
        loss = 2 + steps**-0.5 + second / (steps + 1) + noise * rng.normal(size=len(steps))
        assert judge(steps, loss, -0.5, floor="fit").verdict in ("sharp", "inconclusive")


def test_a_wrong_exponent_above_a_fitted_floor_is_slower():
    steps = np.arange(1.0, 301)
    loss = 2 + 2 * steps**-0.25 + 0.005 * np.random.default_rng(0).normal(size=len(steps))
    assert judge(steps, loss, -0.5, floor="fit").verdict == "slower"


def test_training_runs_in_two_sizes_show_an_exponent_stated_at_twice_its_value():
    rng = np.random.default_rng(0)
    sizes = {"N": 10 ** rng.uniform(7, 10, 300), "D": 10 ** rng.uniform(9, 12, 300)}
    loss = (1.8 + 300 * sizes["N"] ** -0.33 + 900 * sizes["D"] ** -0.3) * rng.lognormal(
        0, 0.01, 300
    )
    verdict = judge(sizes, loss, {"N": -0.66, "D": -0.3}, floor="fit", sum=True)
    assert [fit.verdict == "slower" for fit in verdict.fits] == [True, False]


def test_a_direction_in_doubt_is_asked_for_where_it_matters():
    def report(power, **options):
        claim = RateClaim(
            name="c",
            sizes={"m": [10, 100, 1000], "lam": [0.001, 0.01, 0.1, 1]},
            exponent={"m": -0.5, "lam": -1},
            error=lambda rng, m, lam: m**-0.5 * lam**power,
            replicates=1,
            **options,
        )
        return check(claim)

    assert report(-1)[0]["verdict"] == "sharp"
    assert report(-0.5)[0]["doubt"] == {"m": "", "lam": "direction"}
    assert "toward={'lam': 'zero'}" in report(-0.5)[0]["advice"]
    given = report(-0.5, toward={"lam": "zero"})
    assert given[0]["verdict"] == "faster"
    assert "faster as lam goes from 1 to 0.001, towards zero" in " ".join(str(given).split())


@pytest.mark.parametrize(
    ("curve", "options", "verdict", "runs"),
    [
        (lambda n: 1 / n, {}, "sharp", 1000),
        (lambda n: n**-0.5, {}, "slower", 4000),
        (lambda n: n**-0.5, {"replicates": 500}, "slower", 500),
        (lambda n: 1 / (n + 20), {}, "inconclusive", 16_000),
    ],
)
def test_more_runs_are_drawn_before_slower_or_inconclusive(curve, options, verdict, runs):
    drawn = []

    def error(rng, size):
        drawn.append(rng.random())
        return curve(size) * (0.5 + drawn[-1])

    claim = RateClaim(name="c", sizes=[10, 40, 160], exponent=-1, error=error, **options)
    assert check(claim)[0]["verdict"] == verdict
    assert len(drawn) == len(set(drawn)) == 3 * runs


def test_constant_errors_are_slower_and_fit_no_floor():
    verdict = judge(FIVE, [0.3] * 5, -0.5)
    assert verdict.verdict == "slower"
    assert "floor" not in " ".join(verdict.notes())
    assert judge(FIVE, [0.3] * 5, -0.5, floor="fit").rows()["rates"][0]["doubt"] == "floor"


def test_seven_smooth_rows_are_no_scatter_however_they_bend():
    sizes = 2.0 ** np.arange(1, 8)
    assert judge(sizes, np.exp(-sizes / 8), -1).verdict == "faster"
    assert judge(sizes, sizes**2 + 30 * sizes, 1).verdict == "slower"


def rare_event(sizes, exponent, **more):
    """The mean squared error is exactly p (1 - p) / n, but samples under 1/p seldom show a 1."""
    p = 1e-9
    claim = RateClaim(
        name="rare",
        sizes=sizes,
        exponent=exponent,
        error=lambda rng, n: (rng.binomial(n, p) / n - p) ** 2,
        **more,
    )
    return check(claim)[0]


def test_runs_that_miss_a_rare_event_accuse_no_true_rate():
    record = rare_event([10, 100, 1000], -1)
    assert (record["verdict"], record["doubt"]) == ("inconclusive", "no spread")


def test_runs_that_agree_before_the_judged_sizes_withhold_nothing():
    assert rare_event([10, *10 ** np.arange(10, 16)], -2)["verdict"] == "slower"


def test_runs_that_agree_leave_a_quantile_to_be_judged():
    assert rare_event([10, 100, 1000], -1, quantile=0.5)["verdict"] == "slower"


def test_sizes_from_numpy_do_not_overflow():
    claim = RateClaim(
        name="cube", sizes=10 ** np.arange(5, 9), exponent=3, error=lambda n: n**3, replicates=1
    )
    assert check(claim)[0]["slope"] == pytest.approx(3)


def test_a_logarithm_within_the_tolerance_is_named():
    sizes = 10.0 ** np.arange(2, 13)
    verdict = judge(sizes, np.log(sizes) / sizes, -1)
    assert verdict.verdict == "sharp"
    assert "the tolerance hides: see log_power=1.0" in verdict.notes()[0]


def test_a_bend_that_has_ended_withholds_no_verdict():
    sizes, rng = 10.0 * 2 ** np.arange(8), np.random.default_rng(0)

    def verdicts(curve, exponent):
        tables = curve[:, None] * np.exp(0.03 * rng.normal(size=(30, 8, 20)))
        return Counter(judge(sizes, table, exponent).verdict for table in tables)

    assert verdicts((sizes + 20) ** -0.25, -0.5)["slower"] >= 18
    assert verdicts(1 / (sizes + 20), -1)["slower"] == 0
