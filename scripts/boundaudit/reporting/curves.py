"""A rate's curve as a table that fits one screen."""

import numpy as np
from tabulate import tabulate

from boundaudit.rates.slopes import Slope
from boundaudit.rates.trends import bin_starts, binned
from boundaudit.rates.verdict import RateVerdict


def level_name(quantile: float | None) -> str:
    """`quantile` is NaN for the mean too, as a stored table has it."""
    return f"{quantile:g} quantile of the error" if quantile and quantile > 0 else "mean error"


def log_factor(against: str, power: float) -> str:
    """The stated logarithm, which is divided out of the error before any slope is taken."""
    return f"|log {against}|" if power == 1 else f"|log {against}|^{power:g}"


def _size_range(sizes: np.ndarray) -> str:
    first, last = sizes[0], sizes[-1]
    return f"{first:.10g}" if first == last else f"{first:.7g} to {last:.7g}"


def _table(fit: Slope, several: bool) -> str:
    """The errors on the way to the limit, each with the slope from the row before.

    A claim in `several` sizes has a table for each, which shows that size's part of the error.
    """
    toward_limit = slice(None, None, fit.sign)
    sizes = fit.sizes[toward_limit]
    errors = fit.means[toward_limit]
    above_floor = fit.distances[toward_limit]
    starts = bin_starts(np.log(sizes))
    with np.errstate(invalid="ignore"):  # an error may lie below a fitted floor
        log_errors = binned(np.log(above_floor / fit.factor[toward_limit]), starts)
        slopes = np.diff(log_errors) / np.diff(binned(np.log(sizes), starts))
    if several:
        header = [fit.against, "its part of the error", "local slope"]
        errors = above_floor
    else:
        header = ["size", level_name(fit.quantile), "local slope"]
    rows = zip(
        [_size_range(pooled) for pooled in np.split(sizes, starts[1:])],
        [f"{error:.4g}" for error in np.exp(binned(np.log(errors), starts))],
        ["", *(f"{slope:z.3f}" if np.isfinite(slope) else "?" for slope in slopes)],
        strict=True,
    )
    table = tabulate(rows, header, disable_numparse=True, stralign="right")
    if fit.log_power:
        factor = log_factor(fit.against, fit.log_power)
        table += f"\nThe slopes are those of the error divided by {factor}."
    if len(starts) == len(sizes):
        return table
    return f"{table}\nThe {len(sizes):,} sizes are pooled here by geometric means; --json has each."


def curve_text(verdict: RateVerdict) -> str:
    several = len(verdict.fits) > 1
    return "\n\n".join(_table(fit, several) for fit in verdict.fits)
