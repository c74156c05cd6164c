"""A rate's verdict, in the forms that reports need."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from boundaudit.claims.base import Row
from boundaudit.claims.cells import MAX_CELLS
from boundaudit.errors import ClaimError
from boundaudit.rates.fitting import Errors, Sizes, fit_slopes
from boundaudit.rates.notes import Notes, interval, log_power
from boundaudit.rates.runs import LEVEL
from boundaudit.rates.slopes import Slope
from boundaudit.rates.statement import Exponents, Options

if TYPE_CHECKING:
    import pandas as pd

_SHARED = ("tolerance", "floor", "quantile", "interval_from")
_OWN = ("exponent", "toward", "log_power", "slope", "doubt")


def _plain(value: object) -> object:
    """JSON has no arrays, and neither NaN nor infinity."""
    if isinstance(value, tuple | np.ndarray):
        return list(map(_plain, value))
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value


def _own_record(fit: Slope) -> Row:
    """The keys of the JSON that belong to one size."""
    own = {key: getattr(fit, key) for key in (*_OWN, "interval", "settled")}
    own["limit"] = fit.measured
    own |= {key: getattr(fit, key) for key in ("sizes", "means", "local_slopes")}
    powers = log_power(fit)
    own["log_powers"] = powers.ends if powers.half < math.inf else None
    return {key: _plain(value) for key, value in own.items()}


def _result(fit: Slope) -> str:
    slopes = interval(*fit.measured)
    if fit.settled:
        slopes = f"overall, {slopes} at the last sizes"
    result = f"{fit.slope:z.3f} {slopes}, stated {fit.exponent:g}"
    return f"{result} with log^{fit.log_power:g}" if fit.log_power else result


def _sizes(fit: Slope) -> str:
    first, last = fit.sizes[[0, -1]][:: fit.sign]
    return f"{first:.7g} to {last:.7g}, towards {fit.toward}"


def _rate_row(fit: Slope, joint: str) -> Row:
    row = {key: getattr(fit, key) for key in (*_OWN, "verdict")} | {"projected": fit.final_slope}
    row |= {key: getattr(fit, key) for key in _SHARED}
    row |= {"quantile": fit.quantile or math.nan, "joint": joint}
    row["size_from"], row["size_to"] = fit.sizes[[0, -1]]
    row["low"], row["high"] = fit.interval
    row["settled_low"], row["settled_high"] = fit.settled or (math.nan, math.nan)
    row["limit_low"], row["limit_high"] = fit.measured
    return row


def _curve_rows(fit: Slope) -> list[Row]:
    """The `guide` is the stated rate, through the curve's centre."""
    stated = fit.exponent * np.log(fit.sizes) + np.log(fit.factor)
    usable = fit.distances > 0
    shift = np.mean(np.log(fit.distances[usable]) - stated[usable])
    offsets = fit.means - fit.floor
    columns = {
        "size": fit.sizes,
        "mean": fit.means,
        "low": fit.floor + offsets * np.exp(-fit.side * fit.bands),
        "high": fit.floor + offsets * np.exp(fit.side * fit.bands),
        "guide": fit.floor + fit.side * np.exp(stated + shift),
        "local_slope": np.append(np.nan, fit.local_slopes),
    }
    return [dict(zip(columns, point, strict=True)) for point in zip(*columns.values(), strict=True)]


@dataclass(frozen=True)
class RateVerdict:
    """A fit for each kind of size.

    `origin` says where in a file the errors came from, and `remarks` how they were gathered.
    """

    name: str
    fits: list[Slope]
    sum: bool = False
    origin: Row = field(default_factory=dict)
    remarks: tuple[str, ...] = ()

    @property
    def fit(self) -> Slope:
        """That of a rate in one size."""
        (only,) = self.fits
        return only

    @property
    def verdict(self) -> str:
        order = ["slower", "inconclusive", "faster", "sharp"]
        return min((fit.verdict for fit in self.fits), key=order.index)

    @property
    def failed(self) -> bool:
        return self.verdict == "slower"

    def _label(self, fit: Slope) -> str:
        return f"{fit.against}: " if len(self.fits) > 1 else ""

    @cached_property
    def _words(self) -> tuple[str | None, list[str]]:
        """The advice, and the other notes."""
        each = [(self._label(fit), Notes(fit, flags=bool(self.origin))) for fit in self.fits]
        advice = [label + text for label, notes in each if (text := notes.advice())]
        remarks = [label + text for label, notes in each for text in notes.remarks()]
        runs, holds = self.fits[0].least_runs, self.verdict in ("sharp", "faster")
        if holds and runs > 1 and not self.fits[0].quantile:
            remarks.append(
                f"With {runs:,} runs at a size, a rare event of probability under "
                f"{1 - (1 - LEVEL) ** (1 / runs):.2g} could have been missed, and may change the "
                "mean."
            )
        return " ".join(advice) or None, [*self.remarks, *remarks]

    def record(self) -> Row:
        """With several sizes, a key that belongs to one size holds a dict by the size's name."""
        record: Row = {"claim": self.name, "kind": "rate", "verdict": self.verdict, "witness": None}
        record |= {key: _plain(getattr(self.fits[0], key)) for key in _SHARED}
        each = {fit.against: _own_record(fit) for fit in self.fits}
        first = each[self.fits[0].against]
        if len(each) == 1:
            record |= first
        else:
            record |= {key: {name: own[key] for name, own in each.items()} for key in first}
            record |= {"sum": self.sum, "verdicts": {fit.against: fit.verdict for fit in self.fits}}
        advice, notes = self._words
        return record | {"advice": advice, "notes": notes, **self.origin}

    def summary(self) -> list[str]:
        first = self.fits[0]
        result = "; ".join((self._label(fit) or "slope ") + _result(fit) for fit in self.fits)
        if self.sum:
            result += ", in a sum"
        if first.floor:
            result += f" {'above' if first.side > 0 else 'below'} {first.floor:.4g}"
        if first.quantile:
            result += f" for the {first.quantile:g} quantile"
        where = f"sizes {_sizes(first)}"
        if len(self.fits) > 1:
            where = "; ".join(
                f"{fit.verdict} as {fit.against} goes from {_sizes(fit)}" for fit in self.fits
            )
        return [self.name, self.verdict, result, where]

    def notes(self) -> list[str]:
        advice, remarks = self._words
        return [advice, *remarks] if advice else remarks

    def rows(self, **labels: str) -> dict[str, list[Row]]:
        """A row of the rates for each kind of size, and a row of the curves for each size."""
        joint = ""
        if len(self.fits) > 1:
            joint = "sum" if self.sum else "product"
        tables: dict[str, list[Row]] = {"rates": [], "curves": []}
        for fit in self.fits:
            own = {"claim": self.name, "setting": "", "against": fit.against} | labels
            tables["rates"].append(own | _rate_row(fit, joint))
            tables["curves"] += [own | point for point in _curve_rows(fit)]
        return tables


def judge_errors(
    name: str, sizes: Sizes, errors: Errors, exponent: Exponents, **options: Any
) -> RateVerdict:
    """Judge errors that were measured elsewhere, as `fit_slopes` does, with a user's `Options`."""
    stated = Options(**options)
    try:
        fits = fit_slopes(sizes, errors, exponent, stated)
    except ClaimError as error:
        raise ClaimError(f"claim {name!r}: {error}") from None
    return RateVerdict(name, fits, stated.sum and len(fits) > 1)


def _check_nested(table: "pd.DataFrame", sizes: list[str], nested: str) -> None:
    repeated = table.duplicated([*sizes, nested])
    if repeated.any():
        raise ClaimError(f"row {repeated.idxmax()}: this {nested} has a second run at its size")
    counts = table.groupby(nested)[sizes[0]].transform("size")
    short = counts < len(table.drop_duplicates(sizes))
    if short.any():
        raise ClaimError(f"row {short.idxmax()}: this {nested} has no run at some of the sizes")


def runs_of(
    table: "pd.DataFrame", sizes: list[str], error: str, nested: str | None
) -> tuple[dict[str, np.ndarray], list[np.ndarray]]:
    """The distinct sizes of a table with a row for each run, and the errors at each of them."""
    if nested:
        _check_nested(table, sizes, nested)
    table = table.sort_values([*sizes, nested] if nested else sizes, kind="stable")
    if len(starts := np.flatnonzero(~table.duplicated(sizes))) > MAX_CELLS:
        raise ClaimError(f"there are {len(starts):,} distinct sizes, above {MAX_CELLS:,}")
    cells = {name: table[name].to_numpy(float)[starts] for name in sizes}
    return cells, np.split(table[error].to_numpy(float), starts[1:])


def judge_table(
    name: str,
    table: "pd.DataFrame",
    error: str,
    exponents: Mapping[str, float],
    nested: str | None = None,
    **options: Any,
) -> RateVerdict:
    """Judge the column `error` of a table with a row for each run, against the columns of sizes.

    Rows with one value of the column `nested` share a sample.
    """
    runs = runs_of(table, list(exponents), error, nested)
    return judge_errors(name, *runs, exponents, nested=bool(nested), **options)
