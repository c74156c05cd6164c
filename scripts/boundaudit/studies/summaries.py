"""Means with intervals, and rate verdicts, in the form in which the studies store them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import special

from boundaudit.audit import tidy
from boundaudit.audit.rates import LEVEL, RateVerdict
from boundaudit.pipeline.rows import Row


def mean_with_interval(table: pd.DataFrame, by: Sequence[str], column: str) -> pd.DataFrame:
    """The mean of a column in each group, with Student's interval and the count of its values."""
    summary = table.groupby(list(by), dropna=False)[column].agg(["mean", "sem", "count"])
    half = summary.pop("sem") * special.stdtrit(
        np.maximum(summary["count"] - 1, 1), (1 + LEVEL) / 2
    )
    return summary.assign(low=summary["mean"] - half, high=summary["mean"] + half).reset_index()


@dataclass
class Rates:
    """The rows of rates.csv, and of curves.csv, which holds the points behind each slope."""

    source: str
    rates: list[Row] = field(default_factory=list)
    curves: list[Row] = field(default_factory=list)

    def add(self, verdict: RateVerdict, setting: str, against: str) -> None:
        labels = {"claim": verdict.claim, "setting": setting, "against": against}
        self.rates.append(labels | tidy.rate_row(verdict) | {"source": self.source})
        self.curves += [labels | row for row in tidy.curve_rows(verdict)]
