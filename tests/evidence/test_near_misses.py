"""Estimates that lie above their bounds, in claims whose truth is known in closed form."""

import math
import re
import time
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy import special, stats

from boundaudit import Experiment, Law, MeanClaim, Sample, TailClaim, check, spaces
from boundaudit.evidence.effort import Effort
from boundaudit.evidence.findings import Excess, Finding, decisive
from boundaudit.evidence.intervals import unseen_tail
from boundaudit.evidence.near_misses import pursued
from boundaudit.search.audit import Options, audit

ONE = {"name": "near", "grid": {"n": [1]}}


def uniform(factor, stated=0.05, **more):
    """The event is `factor` times as likely as stated."""
    return TailClaim(
        **(ONE | more),
        sample=lambda: Sample(stats.uniform(), 1),
        statistic=lambda x: x[:, 0],
        threshold=lambda: 1 - factor * stated,
        probability=lambda: stated,
    )


def spread(factor, **more):
    """The mean is `factor` times its bound."""
    drawn = {"simulate": lambda rng, trials: rng.uniform(0, 2 * factor, trials), "lowest": 0}
    return MeanClaim(**ONE, **drawn, bound=lambda: 1, **more)


def verdicts(claim, seeds, **options):
    return Counter(check(claim, seed=seed, **options)[0]["verdict"] for seed in range(seeds))


@pytest.mark.parametrize("claim", [uniform(1.08), spread(1.06, trials=1000)])
def test_an_excess_that_the_first_draws_cannot_show_is_refuted_by_more(claim):
    assert verdicts(claim, 20)["refuted"] >= 19


@pytest.mark.parametrize("claim", [uniform(1, trials=2000), spread(1, trials=300)])
def test_a_bound_that_is_attained_is_consistent_and_its_ratio_is_not_clamped(claim):
    reports = [check(claim, seed=seed) for seed in range(60)]
    assert Counter(report[0]["verdict"] for report in reports)["consistent"] >= 58
    above = [report for report in reports if report[0]["measured"] > report[0]["stated"]]
    assert above
    for report in above:
        (record,) = report
        assert record["tightness"] == pytest.approx(record["measured"] / record["stated"])
        assert f"± {record['error']:.2g}" in repr(report)


@pytest.mark.parametrize("most", [1, 8, 100, 512])
def test_the_looks_share_the_level(most):
    looks = []

    def look(multiple, level):
        looks.append((multiple, level))
        return Finding({}, "consistent", "simulated", excess=Excess(0.5, 0.25))

    found = pursued(look, most, Effort("test", 0.01, patient=True))
    assert (found.status, found.cause, found.suspect) == ("inconclusive", "near", True)
    assert looks[-1][0] == most
    assert sum(level for _, level in looks) <= 0.01 * (1 + 1e-12)


def test_all_the_looks_together_refute_a_true_bound_within_the_level():
    claim = spread(1, trials=100)
    efforts = (
        Effort("test", 0.2, lambda seed=seed: np.random.default_rng(seed), patient=True)
        for seed in range(200)
    )
    assert sum(claim.measure({"n": 1}, effort).status == "refuted" for effort in efforts) <= 40


def test_a_near_miss_that_the_budget_leaves_open_is_inconclusive_with_both_numbers():
    """The floor lies so far down that no draws can refute the bound."""
    (record,) = check(replace(spread(1.18, trials=100), lowest=-1e9))
    assert (record["verdict"], record["suspect"]) == ("inconclusive", True)
    assert record["measured"] == pytest.approx(1.18, abs=0.05)
    assert f"mean {record['measured']:.4g} ± {record['error']:.2g}, bound 1" in record["advice"]
    assert "a higher `lowest`" in record["advice"]


def test_a_near_miss_outweighs_the_cells_that_hold():
    claim = MeanClaim(
        name="near",
        grid={"scale": [1, 1.18]},
        simulate=lambda rng, trials, scale: rng.uniform(0, 2 * scale, trials) - (scale == 1),
        bound=lambda: 1,
        lowest=lambda scale: -1 if scale == 1 else -1e9,
        trials=200,
    )
    (record,) = check(claim)
    assert (record["verdict"], record["cell"]) == ("inconclusive", {"scale": 1.18})


def test_no_more_is_drawn_after_the_deadline():
    effort = Effort("test", patient=True, deadline=time.monotonic() - 1)
    found = spread(1.15, trials=100).measure({"n": 1}, effort)
    assert (found.trials, found.cause) == (100, "near")


def test_recorded_draws_above_the_bound_are_followed_by_fresh_ones():
    def recorded(cell):
        return np.repeat([0.0, 1.0], [1880, 120])

    assert audit(uniform(1.3), Options(), recorded).verdict == "refuted"
    verdict = audit(uniform(0.5), Options(), recorded)
    assert verdict.verdict == "consistent"
    assert verdict.decisive.measured < 0.05


def test_a_search_pursues_its_finalists():
    claim = uniform(1.05, grid=None, space={"n": spaces.reals(0, 1)})
    assert verdicts(claim, 3, budget=50) == {"refuted": 3}


def test_splitting_pursues_a_near_miss():
    claim = TailClaim(
        **ONE,
        trials=100,
        sample=lambda: Sample(stats.norm(), 1),
        statistic=lambda x: x[:, 0],
        threshold=lambda: -special.ndtri(1.25e-3),
        probability=lambda: 1e-3,
    )
    (record,) = check(claim)
    assert (record["verdict"], record["evidence"]) == ("refuted", "splitting")


def test_arrangements_pursue_a_near_miss():
    """Of 60 coins, 54 or more show heads, and so does the last."""
    truth = sum(math.comb(59, heads - 1) for heads in range(54, 61)) / 2**60
    claim = TailClaim(
        **ONE,
        trials=400,
        sample=lambda: Sample(Law([0, 1], [0.5, 0.5]), 60),
        statistic=lambda x: (np.asarray(x).sum(-1) >= 54) * x[:, -1],
        threshold=lambda: 0.5,
        probability=lambda: truth / 1.04,
    )
    assert "refuted" in verdicts(claim, 3)


def test_a_certified_witness_that_the_floats_can_see_comes_first():
    class Certificate:
        outcome = "fails"

    hidden, seen = (
        Finding({}, "refuted", "exact", sides=(left, 1.0), certificate=Certificate())
        for left in (1.0, 1.5)
    )
    assert decisive([hidden, seen]) is seen


def test_an_estimate_just_below_its_bound_gets_more_draws():
    def recorded(cell):
        return np.repeat([0.0, 1.0], [952, 48])

    assert audit(uniform(1.3), Options(), recorded).verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "error"),
    [
        (uniform(0.5), math.sqrt(0.025 * 0.975 / 20_000) / 0.05),
        (uniform(4), math.sqrt(0.2 * 0.8 / 20_000)),
        (replace(uniform(19.5), probability=lambda: 0.95, at_least=True), 0.0221),
        # The bound lies 2 above `lowest`, and the draws have a variance of 1/12.
        (replace(spread(0.5), lowest=-1), 0.5 / math.sqrt(12 * 20_000)),
    ],
)
def test_an_estimate_is_shown_with_its_standard_error(claim, error):
    shown = re.search(r"± (\S+?),? ", repr(check(claim)))
    assert float(shown[1]) == pytest.approx(error, rel=0.1)


def test_a_near_miss_on_fixed_runs_names_the_replicates_that_settle_it():
    def attained(replicates, seed):
        experiment = Experiment(
            name="uniform",
            grid={"n": [1]},
            replicates=replicates,
            batch=replicates,
            generate=lambda rng, replicate: rng.uniform(size=len(replicate)),
            fit=lambda data: data,
            measure=lambda model: {"value": model},
        )
        bound = {"threshold": lambda: 0.95, "probability": lambda: 0.05}
        return check(TailClaim(name="tight", runs=experiment.runs("value"), **bound), seed=seed)[0]

    records = (attained(1500, seed) for seed in range(20))
    advice = next(each["advice"] for each in records if each["verdict"] == "inconclusive")
    assert "may be chance" in advice
    needed = int(re.search(r"replicates=([\d_]+)", advice)[1])
    assert sum(attained(needed, seed)["verdict"] == "consistent" for seed in range(10)) >= 9


@pytest.mark.parametrize("count", [100, 200])
def test_few_draws_tell_a_squared_normal_from_a_heavy_tail(count):
    rng = np.random.default_rng(count)

    def light(draws):
        return np.mean([unseen_tail(row, 1e-3) == 0 for row in draws])

    assert light(rng.normal(size=(300, count)) ** 2) > 0.92
    assert light(rng.pareto(1.05, (300, count))) < 0.05
    assert light(rng.lognormal(0, 3, (300, count))) < 0.01
