"""The figure of a bound on an experiment: the error and the bound against each parameter."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from boundaudit.experiments.grids import free_parameters
from boundaudit.reporting import layout, ticks
from boundaudit.reporting.captions import explain
from boundaudit.reporting.grid_tables import error_name, parameters
from boundaudit.reporting.style import MEASURED, PRINTED, SMALL_FONT, Look, banded, plain, series

MOST_CURVES = 4  # in a panel; more would hide each other
REFUTED: Look = {"color": PRINTED["color"], "linestyle": "", "marker": "x", "ms": 8, "mew": 1.5}
AXIS_LINES = 5  # of small text: the room below a panel for its ticks and its label
Curve = tuple[str, pd.DataFrame]


def _label(values: dict[str, object]) -> str:
    words = (f"{k} = {v:.4g}" if isinstance(v, float) else f"{k} = {v}" for k, v in values.items())
    return ", ".join(words)


def _curves(rows: pd.DataFrame, others: pd.DataFrame) -> list[Curve]:
    """A curve for each value of the other parameters. Of many, some that are evenly spread."""
    if others.columns.empty:
        return [("", rows)]
    keys = [others[name].map(lambda x: x if np.isscalar(x) else str(x)) for name in others]
    curves = [
        (_label(dict(zip(others, values, strict=True))), some)
        for values, some in rows.groupby(keys, sort=False)
    ]
    places = np.linspace(0, len(curves) - 1, min(len(curves), MOST_CURVES)).round().astype(int)
    failing = [place for place, (_, some) in enumerate(curves) if "refuted" in set(some["status"])]
    if failing and not set(failing) & set(places):
        places[-1] = failing[0]
    return [curves[place] for place in places]


def _slope(sizes: pd.Series, values: pd.Series) -> float:
    """On logarithmic axes, by least squares."""
    known = (sizes > 0) & (values > 0) & np.isfinite(values)
    if sizes[known].nunique() < 2:
        return math.nan
    return float(np.polyfit(np.log(sizes[known]), np.log(values[known]), 1)[0])


def _draw(axes: Axes, name: str, curves: list[Curve], logarithmic: bool) -> None:
    for index, (label, unsorted) in enumerate(curves):
        rows = unsorted.sort_values("x")
        look = series(index) if len(curves) > 1 else MEASURED
        slopes = _slope(rows["x"], rows["error"]), _slope(rows["x"], rows["bound"])
        words = [label]
        if logarithmic and not np.isnan(slopes).any():
            words.append("slope {:z.2f}, bound's {:z.2f}".format(*slopes))
        label = layout.folded(": ".join(filter(None, words)), layout.label_room(axes), SMALL_FONT)
        banded(axes, rows["x"], rows["error"], rows["low"], rows["high"], label=label, **look)
        colour = look["color"] if len(curves) > 1 else PRINTED["color"]
        axes.plot(rows["x"], rows["bound"], "--", marker="_", color=colour)
        failed = rows[rows["status"] == "refuted"]
        axes.plot(failed["x"], failed["error"], **REFUTED)
    if all((rows["x"] > 0).all() for _, rows in curves):
        ticks.log_x(axes)
    axes.set_xlabel(plain(name))


def _name_curves(figure: Figure, drawn: list[Axes]) -> None:
    """A legend under each panel, since a colour means another value in each."""
    lines_by_row: dict[object, int] = {}
    for axes in drawn:
        if labels := axes.get_legend_handles_labels()[1]:
            place: Look = {"bbox_to_anchor": (0.5, 0), "borderaxespad": AXIS_LINES}
            axes.legend(loc="upper center", fontsize=SMALL_FONT, handlelength=1, **place)
        row, lines = axes.get_position().y0, len("\n".join(labels).splitlines())
        lines_by_row[row] = max(lines, lines_by_row.get(row, 0))
    figure.set_figheight(figure.get_figheight() + layout.LINE_HEIGHT * sum(lines_by_row.values()))


def _key(figure: Figure, refuted: bool) -> None:
    lines = [
        Line2D([], [], label="measured, with its 95% interval", **MEASURED),
        Line2D([], [], label="bound", color=MEASURED["color"], linestyle="--"),
    ]
    if refuted:
        lines.append(Line2D([], [], label="refuted", **REFUTED))
    layout.legend_below(figure, lines)


def grid_figure(title: str, rows: pd.DataFrame) -> Figure | None:
    """A panel for each number that varies. None if there is no such, or no rows."""
    if rows.empty:
        return None
    cells = parameters(rows)
    free = free_parameters(cells.to_dict("records"))
    numbers = [name for name in free if cells[name].dtype.kind in "iuf"]
    if not numbers:
        return None
    columns = ["error", "low", "high", "bound"]
    values = rows[columns].astype(float).replace([np.inf, -np.inf], np.nan)
    logarithmic = not (values[["error", "bound"]] <= 0).any(axis=None)
    figure, drawn = layout.panels(len(numbers), columns=2, sharey=True)
    if logarithmic:
        values = values.where(values > 0)
        if values.notna().any(axis=None):
            drawn[0].set(yscale="log", ylim=ticks.log_limits(values))
    for axes, name in zip(drawn, numbers, strict=True):
        shown = values.assign(x=cells[name], status=rows["status"])
        others = cells[[other for other in free if other != name]]
        curves = _curves(shown, others)
        _draw(axes, name, curves, logarithmic)
        sentence = f"The {error_name(rows)} against {name}, beside the bound (dashed)."
        if (count := sum(len(some) for _, some in curves)) < len(rows):
            sentence += f" The curves cover {count:,} of the {len(rows):,} cells."
        explain(axes, sentence)
    for axes in drawn if logarithmic else ():
        ticks.log_y(axes)
    layout.label_left(drawn, layout.folded(error_name(rows), layout.STACKED_HEIGHT))
    _name_curves(figure, drawn)
    counts = rows["status"].value_counts()
    detail = ", ".join(f"{count:,} {status}" for status, count in counts.items())
    layout.set_title(figure, title, f"cells: {detail}")
    _key(figure, "refuted" in counts)
    return figure
