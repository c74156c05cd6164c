"""The figure of one rate, against its exponent."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from boundaudit.rates.notes import interval
from boundaudit.rates.trends import bin_starts, binned
from boundaudit.reporting import layout, ticks
from boundaudit.reporting.captions import explain
from boundaudit.reporting.curves import level_name, log_factor
from boundaudit.reporting.style import GUIDE, MEASURED, PRINTED, banded

LABEL_ROOM = 1.8  # inches along the y axis of the lowest panel that `layout.panels` makes


def _log_factor(rate: pd.Series) -> str:
    return log_factor(rate["against"], rate["log_power"])


def _finding(rate: pd.Series) -> str:
    """The verdict and the slope. Where the curve bends, the interval is that of the last sizes."""
    if np.isnan(rate["settled_low"]):
        slopes = interval(rate["low"], rate["high"])
    else:
        slopes = f"overall, {interval(rate['settled_low'], rate['settled_high'])} at the last sizes"
    finding = f"{rate['verdict']}, slope {rate['slope']:z.3f} {slopes}"
    if rate["log_power"]:
        finding += f", after dividing by {_log_factor(rate)}"
    return finding


def _error_label(rate: pd.Series) -> str:
    if rate.get("joint") == "sum":
        return f"term in {rate['against']}"
    label = level_name(rate["quantile"])
    if rate["floor"]:
        label = f"|{label} − {rate['floor']:.4g}|"
    if rate.get("joint") == "product":
        label += f" at {rate['others_at']}" if "others_at" in rate else ", others fixed"
    return label


def _errors_sentence(rate: pd.Series, rates: pd.DataFrame, left_out: int) -> str:
    guide = "a line of the stated slope"
    if rate["log_power"]:
        guide = f"the stated power times {_log_factor(rate)}"
    sentence = f"The error against {rate['against']}, beside {guide}."
    if rate.get("joint") == "product":
        sentence += " The fit holds each other size at its geometric mean."
        for _, other in rates[rates["against"] != rate["against"]].iterrows():
            if other["log_power"]:
                sentence += f" The factor {_log_factor(other)} is divided out."
    if left_out:
        sentence += f" Sizes with an error at or past the floor are left out ({left_out:,})."
    return sentence


def _slopes_sentence(rate: pd.Series, pooled: bool) -> str:
    sentence = f"The slope between neighbouring {'groups of sizes' if pooled else 'sizes'}"
    if rate["log_power"]:
        sentence += f", after the error is divided by {_log_factor(rate)}"
    return f"{sentence}, and the band around the stated exponent."


def _draw_errors(axes: Axes, rate: pd.Series, curve: pd.DataFrame) -> None:
    sizes = curve["size"].to_numpy(float)
    pooled = len(bin_starts(np.log(sizes))) < len(sizes)  # too many sizes for a marker at each
    look = MEASURED | {"marker": ""} if pooled else MEASURED
    above = curve[["mean", "low", "high", "guide"]].astype(float).sub(rate["floor"]).abs()
    banded(axes, sizes, above["mean"], above["low"], above["high"], label="measured", **look)
    stated = f"stated exponent {rate['exponent']:g}"
    if rate["log_power"]:
        stated += f", with log^{rate['log_power']:g}"
    axes.plot(sizes, above["guide"], label=stated, **PRINTED)
    ticks.log_x(axes)
    ticks.log_y(axes)
    axes.set_ylabel(layout.folded(_error_label(rate), LABEL_ROOM))
    axes.legend()


def _draw_slopes(axes: Axes, rate: pd.Series, curve: pd.DataFrame) -> None:
    """The slope between neighbouring sizes, once the stated logarithm is divided out."""
    log_sizes = np.log(curve["size"].to_numpy(float))
    errors = np.abs(curve["mean"].to_numpy(float) - rate["floor"])
    starts = bin_starts(log_sizes)
    x = binned(log_sizes, starts)
    y = binned(np.log(errors / np.abs(log_sizes) ** rate["log_power"]), starts)
    low, high = rate["exponent"] - rate["tolerance"], rate["exponent"] + rate["tolerance"]
    axes.axhspan(low, high, color=PRINTED["color"], alpha=0.15, lw=0, label="tolerance")
    axes.axhline(rate["exponent"], **PRINTED)
    axes.axhline(rate["slope"], label="slope of all sizes", **GUIDE)
    axes.plot(np.exp((x[1:] + x[:-1]) / 2), np.diff(y) / np.diff(x), **MEASURED)
    label = f"local slope of\nerror / {_log_factor(rate)}" if rate["log_power"] else "local slope"
    axes.set_ylabel(layout.folded(label, LABEL_ROOM))
    explain(axes, _slopes_sentence(rate, pooled=len(starts) < len(log_sizes)))
    axes.margins(y=0.3)  # room for the legend
    axes.legend(ncols=2, loc="upper center", handlelength=1.2, borderaxespad=0)


def rate_figure(title: str, rates: pd.DataFrame, curves: pd.DataFrame) -> Figure:
    """For each size, the error above its floor and its local slopes, the limit to the right."""
    figure, drawn = layout.panels(2 * len(rates), columns=2)
    findings = []
    for (_, rate), errors, slopes in zip(rates.iterrows(), drawn[::2], drawn[1::2], strict=True):
        curve = curves[curves["against"] == rate["against"]]
        # The guide lies on the errors' side of the floor, and noise may put a mean on the other.
        side = -1 if (curve["guide"] < rate["floor"]).any() else 1
        drawable = side * (curve["mean"] - rate["floor"]) > 0
        curve = curve[drawable]
        explain(errors, _errors_sentence(rate, rates, left_out=int((~drawable).sum())))
        slopes.sharex(errors)  # first, since only a later change of scale reaches both
        _draw_errors(errors, rate, curve)
        _draw_slopes(slopes, rate, curve)
        for axes in (errors, slopes):
            axes.set_xlabel(layout.folded(rate["against"], layout.label_room(axes)))
        if rate["toward"] == "zero":
            errors.invert_xaxis()
        findings.append(
            f"{rate['against']}: {_finding(rate)}" if len(rates) > 1 else _finding(rate)
        )
    layout.set_title(figure, title, "\n".join(findings))
    return figure
