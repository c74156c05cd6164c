"""What a report must not hide, and what it must not make up."""

import math
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from boundaudit import Experiment, InequalityClaim, MeanClaim, Sample, TailClaim, check, spaces
from boundaudit.pipeline.rows import write_rows
from boundaudit.pipeline.searches import with_searches
from boundaudit.pipeline.summary import summary
from boundaudit.reporting import text
from boundaudit.reporting.outcomes import outcome
from boundaudit.reporting.tables import Tables
from boundaudit.search.audit import Options, audit


def words(report):
    return " ".join(repr(report).split())


def stored(claim):
    tables = Tables()
    tables.add(audit(claim, Options()))
    return tables["verdicts"]


def levels(*deltas):
    return TailClaim(
        name="levels",
        grid={"delta": deltas},
        simulate=lambda rng, trials: rng.random(trials),
        threshold=lambda: 2,
        probability=lambda delta: delta,
    )


def test_a_space_that_was_not_searched_is_named():
    where = {"grid": {"x": [2]}, "space": {"x": spaces.reals(1, 3)}}
    claim = InequalityClaim(name="c", **where, left=lambda x: x, right=lambda x: x * x)
    assert "--search" in words(check(claim))
    assert "--search" not in words(check(claim, search=True, budget=20))


@pytest.mark.parametrize(
    "where", [{"space": {"n": spaces.integers(1, 10**6)}}, {"grid": {"n": [1, 30, 10**6]}}]
)
def test_a_constant_at_the_end_of_a_range_leads_the_report(where):
    claim = InequalityClaim(
        name="c", **where, left=lambda n: n, right=lambda: 1, up_to_constant=True
    )
    assert "consistent greatest at the end of the range of n: constant" in words(check(claim))
    assert "end of the range" not in words(check(replace(claim, left=lambda n: n / (900 + n * n))))


def test_a_level_constant_sits_at_no_end():
    sides = {"left": lambda n: 2 * n, "right": lambda n: n}
    claim = InequalityClaim(name="c", grid={"n": [1, 2, 3]}, **sides, up_to_constant=True)
    assert "end of the range" not in words(check(claim))


def test_the_tables_show_a_cell_that_was_not_tested():
    assert "1 of 2 cells not tested" in repr(check(levels(0.1, 1e-8))).splitlines()[2]
    assert "not tested" not in repr(check(levels(0.1, 0.2)))
    assert stored(levels(0.1, 1e-8))[0]["cells_inconclusive"] == 1


@pytest.mark.parametrize(
    ("statistic", "bound", "verdict"),
    [
        (lambda x: np.full(len(x), 16.0), 72, "consistent"),
        (lambda x: np.full(len(x), 16.0), 16, "consistent"),
        (lambda x: 16 + 0 * x[:, 0], 72, "consistent"),
        (lambda x: 1.0 * (x[:, 0] > 7), 0.01, "consistent"),
        (lambda x: 1.0 * (x[:, 0] > 7), 1e-15, "inconclusive"),
        (lambda x: 16 + 1e15 * (x[:, 0] > 7), 72, "inconclusive"),
    ],
)
def test_a_statistic_whose_draws_are_all_equal(statistic, bound, verdict):
    drawn = {"sample": lambda: Sample(stats.norm(), 1), "statistic": statistic}
    claim = MeanClaim(name="c", grid={"n": [1]}, **drawn, bound=lambda: bound)
    assert check(claim)[0]["verdict"] == verdict


@pytest.mark.parametrize("scale", [1, 0.37, 1e5])
def test_a_cell_of_rounding_noise_is_not_the_tightest(scale):
    """At x = 0.1 both sides are 0, but for rounding. Elsewhere their ratio is 4."""
    claim = InequalityClaim(
        name="c",
        grid={"x": [0.1, 0.6]},
        left=lambda x: scale * abs(x + 0.2 - 0.3),
        right=lambda x: scale * abs(4 * x + 0.2 - 0.6),
    )
    (record,) = report = check(claim)
    assert (record["cell"], record["looseness"]) == ({"x": 0.6}, pytest.approx(4))
    alone = check(replace(claim, grid={"x": [0.1]}))
    assert (alone[0]["verdict"], alone[0]["looseness"]) == ("consistent", None)
    assert "nan" not in words(report) + words(alone)


def test_small_sides_that_are_no_noise_count():
    sides = {"left": lambda x: math.exp(-x), "right": lambda x: (1 + 1 / x) * math.exp(-x)}
    (record,) = check(InequalityClaim(name="c", grid={"x": [1.5, 40.5]}, **sides))
    assert record["looseness"] == pytest.approx(1 + 1 / 40.5)


def test_a_study_gives_the_tightest_cell_and_the_advice_of_an_inconclusive_claim(tmp_path):
    claim = replace(levels(1e-8), grid={"t": [10_600, 100]}, threshold=lambda t: t)
    (row,) = rows = stored(replace(claim, probability=lambda: 1e-8))
    assert (row["verdict"], row["looseness"]) == ("inconclusive", pytest.approx(100, rel=0.01))
    write_rows(tmp_path / "verdicts.csv", rows)
    write_rows(tmp_path / "rates.csv", [])
    assert "levels: No number of draws" in summary(tmp_path)


@pytest.mark.parametrize(("suspect", "verdict"), [(True, "inconclusive"), (False, "consistent")])
def test_a_near_miss_of_the_search_reaches_the_verdict_of_a_study(suspect, verdict):
    (row,) = stored(levels(0.1))
    search = row | {"verdict": "inconclusive", "suspect": suspect}
    assert with_searches(pd.DataFrame([row]), pd.DataFrame([search]))["verdict"][0] == verdict


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_warning_is_shown_once(jobs, tmp_path):
    def left(x):
        with warnings.catch_warnings():  # after which Python forgets what it has shown
            pass
        warnings.warn(f"imprecise at {x}", RuntimeWarning, stacklevel=1)
        return x

    def show(message, *rest):
        with (tmp_path / "shown").open("a") as file:
            print(message, file=file)

    claim = InequalityClaim(name="c", grid={"x": range(20)}, left=left, right=lambda: 20)
    with warnings.catch_warnings():
        warnings.filterwarnings("default", "imprecise")
        warnings.showwarning = show
        check(claim, jobs=jobs)
    # Two jobs may both warn before either has left its mark.
    assert 1 <= len((tmp_path / "shown").read_text().splitlines()) <= jobs


def test_the_witness_is_spelt_out_before_any_other_cell():
    claim = InequalityClaim(
        name="mean", space={"P": spaces.laws(0, 1)}, left=lambda P: P.mean(), right=lambda: 0.1
    )
    first, *others = outcome(audit(claim, Options())).notes()
    assert first.startswith("The witness:\nP = ")
    assert any(note.startswith("The worst failure") and "\nP = " in note for note in others)


@pytest.mark.parametrize(
    ("value", "written"),
    [(3.91e14, "3.91e+14"), (1234567.25, "1234567.25"), (0.1 + 0.2, "0.30000000000000004")],
)
def test_a_witness_keeps_its_digits_but_no_row_of_zeros(value, written):
    claim = InequalityClaim(name="x", grid={"x": [value]}, left=lambda x: x, right=lambda: 0)
    assert outcome(audit(claim, Options())).summary()[-1] == f"x={written}"


def test_a_scheduled_value_is_rounded():
    experiment = Experiment(
        name="schedule",
        grid={"m": [2], "lam": lambda m: m**-0.5},
        replicates=100,
        measure=lambda rng, m, lam: {"error": rng.random()},
    )
    claim = MeanClaim(name="risk", runs=experiment.runs("error"), lowest=0, bound=lambda: 0.1)
    assert outcome(audit(claim, Options())).summary()[-1] == "m=2, lam=0.707107"


def test_in_html_an_argument_is_code_and_the_users_name_is_text():
    claim = InequalityClaim(
        name="<b> `x`", grid={"x": [1]}, assumes=lambda x: x > 1, left=lambda: 0, right=lambda: 1
    )
    page = text.html([outcome(audit(claim, Options()))])
    assert "<p>&lt;b&gt; `x`: No cell meets <code>assumes</code>." in page


def test_rounding_does_not_widen_the_gap_between_two_sides():
    claim = InequalityClaim(name="x", grid={"x": [1.8451]}, left=lambda x: x, right=lambda: 1.8449)
    assert "left 1.8451, right 1.8449" in words(check(claim))


def test_the_outcomes_of_a_lower_bound_are_those_outside_its_event():
    claim = TailClaim(
        name="heads",
        grid={"n": [3]},
        sample=lambda n: Sample([0, 1], n),
        statistic=lambda x: x.sum(-1),
        threshold=lambda: 2,
        probability=lambda: 0.2,
        at_least=True,
    )
    assert "3 lie outside the event, with probability 0.875" in words(check(claim))


@pytest.mark.parametrize("high", [1, math.inf])
def test_far_atoms_are_a_limit_only_of_unbounded_laws(high):
    space = {"P": spaces.laws(0, high), "p": spaces.between(0, 1)}
    claim = InequalityClaim(
        name="x", space=space, left=lambda P, p: p * P.mean(), right=lambda P: P.mean()
    )
    report = words(check(claim, budget=500))
    assert ("atoms beyond" in report) == (high == math.inf)
    assert "p from 1e-12 to 0.999999999999" in report


def test_two_negative_sides_have_the_tightness_of_their_opposites():
    grid = {"x": [0.1, 0.9, 2]}
    claim = InequalityClaim(name="x", grid=grid, left=lambda x: math.log(x), right=lambda x: x - 1)
    (record,) = check(claim)
    assert record["cell"] == {"x": 0.9}
    assert record["tightness"] == pytest.approx(0.1 / -math.log(0.9))


@pytest.mark.parametrize(("sign", "bound"), [(1, 16), (-1, -1)])
def test_a_tightness_has_the_relative_error_of_its_mean(sign, bound):
    """A uniform on [0, 8] has a mean of 4, which 20,000 draws give to 0.41%."""
    claim = MeanClaim(
        name="m",
        grid={"n": [1]},
        simulate=lambda rng, trials: sign * rng.uniform(0, 8, trials),
        bound=lambda: bound,
    )
    assert " ± 0.001 (simulated)" in words(check(claim))
