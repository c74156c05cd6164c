"""Slopes and schedules on the exact manifolds."""

import itertools
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from boundaudit.audit.rates import RateVerdict, judge_errors
from boundaudit.papers.wang2017.instances import TwoNodeGraph
from boundaudit.papers.wang2017.setting import schedule_power
from boundaudit.studies.summaries import Rates, mean_with_interval

SETTING = ["manifold", "operator", "unlabelled", "smoothness"]
ERRORS = [f"{name}{norm}" for name in ("approximation", "sample", "total") for norm in ("", "_l2")]
# The exponents here are as small as 0.045, which the usual tolerance could not tell from 0.
_judge_curve = partial(judge_errors, tolerance=0.02)


def _judge(claim: str, rows: pd.DataFrame, column: str, exponent: float) -> RateVerdict:
    table = rows.pivot_table(column, "size", "replicate")
    return _judge_curve(claim, table.index.to_numpy(), table.to_numpy(), exponent, nested=True)


def _on(errors: pd.DataFrame, schedule: str, prefactor: float) -> pd.DataFrame:
    return errors[(errors["schedule"] == schedule) & (errors["prefactor"] == prefactor)]


def tuned_prefactor(errors: pd.DataFrame, schedule: str) -> float:
    """The prefactor with the least mean log error over all sizes, on i.i.d. data."""
    rows = errors[(errors["schedule"] == schedule) & (errors["dependence"] == 0)]
    return float(np.log(rows["total"]).groupby(rows["prefactor"]).mean().idxmin())


def wang_rates(errors: pd.DataFrame, population: pd.DataFrame) -> Rates:
    """Theorem 1 against 1/μ, and Theorem 3 and its parts against the sample size, at T ∝ I."""
    rates = Rates("wang2017")
    mus, r = np.logspace(-10, -4, 7), 0.4
    values = np.array([TwoNodeGraph(mu, r).constants.approximation_error for mu in mus])
    witness = _judge_curve("wang2017.theorem1", 1 / mus, values, -r)
    rates.add(witness, f"two-node graph, r={r}", "1/mu")
    if errors.empty:
        return rates

    for (manifold, r), rows in population.groupby(["manifold", "smoothness"]):
        curve = 1 / rows["mu"].to_numpy(), rows["approximation"].to_numpy()
        rates.add(_judge_curve("wang2017.theorem1", *curve, -r), f"{manifold}, r={r}", "1/mu")
    identity = errors[errors["operator"] == "identity"]
    for (manifold, r), rows in identity.groupby(["manifold", "smoothness"]):
        paper, exponent = _on(rows, "paper", 1), -r * schedule_power("paper", r)
        capacity = _on(rows, "capacity", tuned_prefactor(rows, "capacity"))
        verdicts = [
            _judge("wang2017.theorem3", paper, "total", exponent),
            _judge("wang2017.theorem3.approximation", paper, "approximation", exponent),
            _judge("wang2017.theorem3.sample", paper, "sample", exponent),
            _judge("wang2017.capacity", capacity, "total", -r * schedule_power("capacity", r)),
        ]
        for verdict in verdicts:
            rates.add(verdict, f"{manifold}, r={r}", "size")
    return rates


def combined_rates(errors: pd.DataFrame) -> Rates:
    """The total error on the paper's schedule in the effective sample size, plain and tuned."""
    rates = Rates("combined")
    if errors.empty:
        return rates
    for (manifold, operator, nodes, r), setting in errors.groupby(SETTING):
        penalty = f"graph of {nodes}" if nodes else operator
        prefactors = {"": 1, ".tuned": tuned_prefactor(setting, "paper")}
        for (suffix, prefactor), m in itertools.product(
            prefactors.items(), setting["dependence"].unique()
        ):
            rows = _on(setting[setting["dependence"] == m], "paper", prefactor)
            verdict = _judge(
                f"combined.theorem3{suffix}", rows, "total", -r * schedule_power("paper", r)
            )
            rates.add(verdict, f"{manifold}, {penalty}, r={r}, dependence={m}", "size")
    return rates


def mean_errors(errors: pd.DataFrame) -> pd.DataFrame:
    """Each error's mean over the replicates."""
    by = [*SETTING, "dependence", "size", "schedule", "prefactor", "mu"]
    return errors.groupby(by)[ERRORS].mean().reset_index()


def _schedule_rows(errors: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """For one setting, the rows of each schedule at the prefactor 1 and at its tuned one."""
    for schedule in errors["schedule"].unique():
        if schedule == "grid":
            grid = errors[errors["schedule"] == "grid"]
            means = grid.groupby(["dependence", "size", "mu"])["total"].transform("mean")
            least = means.groupby([grid["dependence"], grid["size"]]).transform("min")
            yield grid[means == least].assign(schedule="best", tuned=True)
        else:
            prefactor = tuned_prefactor(errors, schedule.removesuffix("_ignoring"))
            yield _on(errors, schedule, 1).assign(tuned=False)
            yield _on(errors, schedule, prefactor).assign(tuned=True)


def _all_schedule_rows(errors: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([part for _, rows in errors.groupby(SETTING) for part in _schedule_rows(rows)])


def schedules(errors: pd.DataFrame) -> pd.DataFrame:
    """The total error of each schedule, and of the grid's best μ at each size."""
    rows = _all_schedule_rows(errors)
    by = [*SETTING, "dependence", "schedule", "tuned", "size", "prefactor", "mu"]
    return mean_with_interval(rows, by, "total")


def cost_of_ignoring(errors: pd.DataFrame) -> pd.DataFrame:
    """The error with μ set from N, over the error with μ set from n, on the same samples."""
    rows = _all_schedule_rows(errors)
    ignoring = rows[rows["schedule"].str.endswith("_ignoring")]
    ignoring = ignoring.assign(schedule=ignoring["schedule"].str.removesuffix("_ignoring"))
    by = [*SETTING, "dependence", "schedule", "tuned", "size", "prefactor"]
    pairs = ignoring.merge(rows, on=[*by, "replicate"], suffixes=("_ignoring", ""))
    return mean_with_interval(
        pairs.assign(ratio=pairs["total_ignoring"] / pairs["total"]), by, "ratio"
    )
