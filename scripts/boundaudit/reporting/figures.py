"""The figure of one claim: a bound cell by cell, or a rate against its exponent."""

import json
import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase

from boundaudit.claims.base import Row
from boundaudit.evidence.numbers import ROUNDING
from boundaudit.reporting import layout, ticks
from boundaudit.reporting.captions import explain
from boundaudit.reporting.crossing_figure import crossing_panel, lines_panel
from boundaudit.reporting.grid_figure import grid_figure
from boundaudit.reporting.grid_tables import row_name, rows_of_claim
from boundaudit.reporting.rate_figure import rate_figure
from boundaudit.reporting.style import BLACK, GREY, PRINTED, SMALL_FONT
from boundaudit.reporting.witness_figure import Panel, growth_panel, witness_panels
from boundaudit.sources import notation

# The most cells that are listed. A narrow figure lists them twice, one panel above the other.
MAX_CELLS, MAX_CELLS_NARROW = 20, 6
MAX_PANELS = 4  # above the list of cells
COINCIDE = 0.03  # of a panel's width: a dot that is nearer than this to its bar hides the gap
ATTAINED = 0.01  # a probability within this share of the stated one looks equal to it
LOG_SPREAD = 100  # values that span this factor get a log axis, with two powers of ten on it
SHORT_VALUE = 20  # a list or a record of more letters than this is left out of a cell's label
LABEL_SHARE = 0.45  # of the figure's width, for the cells' labels
AXIS_HEIGHT = 0.85  # inches for a panel's title, x ticks and x label
# The cells' order: the one that the verdict speaks of, the refuted, the decided, then by the
# largest constant, then the tightest.
ASCENDING = {
    "decisive": False,
    "holds": True,
    "unsure": True,
    "constant": False,
    "tightness": False,
    "looseness": True,
}


# The columns that a cell may have for a panel of its own, as JSON.
ILLUSTRATIONS = {"lines": lines_panel, "crossing": crossing_panel}


def _cell_text(cell: str, first: str) -> str:
    """A value that is too long to show is mentioned only if the `first` cell has another."""
    parts, firsts = [], json.loads(first)
    for key, value in json.loads(cell).items():
        if isinstance(value, float):
            parts.append(f"{key}={notation.shown(value)}")
        elif not isinstance(value, dict | list) or len(str(value)) < SHORT_VALUE:
            parts.append(f"{key}={value}")
        elif value != firsts.get(key):
            parts.append(f"another {key}")
    return ", ".join(parts).replace("\n", " ")


def _labels(cells: list[str]) -> list[str]:
    texts = (_cell_text(cell, cells[0]) for cell in cells)
    return [layout.folded(x, LABEL_SHARE * layout.width(), SMALL_FONT, max_lines=3) for x in texts]


def _needs_log_axis(values: np.ndarray) -> bool:
    positive = values[values > 0]
    if not positive.size or (values < 0).any():
        return False
    return positive.max() / LOG_SPREAD > positive.min()


def _mark_off_scale(axes: Axes, is_off: np.ndarray, label: str, right: bool = False) -> None:
    """An arrow on the panel's edge, in each row with a value for which the axis has no place."""
    rows = np.flatnonzero(is_off.any(axis=1))
    if rows.size:
        axes.plot(
            np.full(len(rows), float(right)),
            rows,
            ">" if right else "<",
            color=BLACK,
            markerfacecolor="white",
            transform=axes.get_yaxis_transform(),
            clip_on=False,
            label=label,
        )


def _pairs(axes: Axes, measured_and_stated: pd.DataFrame, unsure: np.ndarray) -> None:
    """A line a cell, from what was measured to what the claim allows."""
    values = measured_and_stated.to_numpy(float)
    _mark_off_scale(axes, values == np.inf, "too large to draw", right=True)
    _mark_off_scale(axes, values == -np.inf, "too low to draw")
    values = np.where(np.isfinite(values), values, np.nan)
    if _needs_log_axis(values):
        axes.set(xscale="log", xlim=ticks.log_limits(values))
        _mark_off_scale(axes, values == 0, "zero")
        values = np.where(values > 0, values, np.nan)
        axes.xaxis.set_major_locator(
            ticks.FiniteLogLocator(numticks=3 if layout.is_narrow() else 5)
        )
        axes.minorticks_off()
    else:
        axes.update_datalim([(0, 0)])  # an axis without 0 would make any gap look large
        axes.locator_params("x", nbins=2 if layout.is_narrow() else 4)
    y = np.arange(len(values))
    axes.plot(values.T, [y, y], color=GREY, linewidth=0.7)
    for rows, face, label in [(~unsure, BLACK, "measured"), (unsure, "white", "inconclusive")]:
        if rows.any():
            axes.plot(values[rows, 0], y[rows], "o", color=BLACK, mfc=face, label=label)
    axes.plot(values[:, 1], y, "|", color=PRINTED["color"], ms=9, mew=1.8, label="stated bound")


def _gap_in_words(measured: float, stated: float) -> str:
    """A difference, in words that cannot be read as a factor on a log axis."""
    if math.isclose(measured, stated, rel_tol=ROUNDING):  # the floats do not hold the gap
        return "fails narrowly"
    return f"{abs(measured - stated):.2g} too {'high' if measured > stated else 'low'}"


def _quantile_gap_in_words(quantile: float, threshold: float) -> str:
    if math.isclose(quantile, threshold, rel_tol=ROUNDING):
        return "fails at a tie"
    return _gap_in_words(quantile, threshold)


def _write_hidden_failures(axes: Axes, comparison: "Comparison", holds: pd.Series) -> None:
    """Where a failing cell's dot lies on its bar, the gap is written beside them."""
    scale = axes.xaxis.get_transform()
    left, right = scale.transform(np.array(axes.get_xlim()))
    for row in np.flatnonzero(~holds):
        sides = comparison.values.to_numpy(float)[row]
        if not np.isfinite(sides).all():
            continue
        dot, bar = (scale.transform(sides) - left) / (right - left)
        if abs(dot - bar) >= COINCIDE:
            continue
        has_room_left = dot > 0.5
        nearer_mark = min(dot, bar) if has_room_left else max(dot, bar)
        axes.annotate(
            comparison.gap_in_words(*sides),
            (np.clip(nearer_mark, 0, 1), row),
            (-8 if has_room_left else 8, 0),
            xycoords=axes.get_yaxis_transform(),
            textcoords="offset points",
            ha="right" if has_room_left else "left",
            va="center",
            size=SMALL_FONT,
            color=PRINTED["color"],
            in_layout=False,
        )


def _ranked(judged: pd.DataFrame) -> pd.DataFrame:
    unsure = judged["status"] == "inconclusive"
    # With too few draws, the most extreme of them would pass for the quantile.
    expected = np.minimum(judged["stated"], 1 - judged["stated"]) * judged["trials"]
    unplaced = unsure | ((judged["evidence"] == "simulated") & (expected < 1))
    cells = judged.assign(
        decisive=judged.get("decisive", False),  # only tables with illustrations have the column
        holds=judged["status"] != "refuted",
        unsure=unsure,
        quantile=judged["quantile"].mask(unplaced),
    )
    return cells.sort_values(list(ASCENDING), ascending=list(ASCENDING.values()), kind="stable")


def _summary(
    findings: pd.DataFrame, judged: pd.DataFrame, shown: pd.DataFrame, verdict: Row
) -> str:
    """The table of cells keeps only one cell of a search, so its counts would mislead."""
    constant = judged["constant"].max()
    if constant >= 0:
        if verdict.get("verdict") == "growing":
            return f"the constant is growing, and has reached {constant:.4g}"
        return f"least constant {constant:.4g}"
    if verdict.get("critical_side"):
        key = verdict["solve_for"]
        value = notation.shown(verdict["critical"], notation.FULL_PRECISION)
        return f"solved for {key}: the claim fails at {key} = {value}"
    if searched := int(verdict.get("search_cells", 0)):
        cells = "1 cell" if searched == 1 else f"{searched:,} cells"
        return f"{verdict['verdict']}, after a search of {cells} ({len(shown)} shown)"
    counts = findings["status"].value_counts()
    summary = "cells: " + ", ".join(f"{count:,} {status}" for status, count in counts.items())
    if len(shown) < len(judged):
        summary += f" ({len(shown)} are shown)"
    return summary


class Comparison(NamedTuple):
    """A panel of the list of cells. `values` has the measured and the stated column."""

    xlabel: str
    values: pd.DataFrame
    sentence: str
    gap_in_words: Callable[[float, float], str] = _gap_in_words


def _which_cells(shown: int, tabled: int, searched: bool) -> str:
    """The table of cells keeps only a few of those that a search has judged."""
    if shown == 1:
        return " in one cell"
    if searched:
        return f" in {shown} of the cells that were tried"
    if shown < tabled:
        return f" in {shown} of the {tabled:,} cells"
    return ", a row for each cell"


def _list_sentence(cells: pd.DataFrame, rows: str, has_panels_above: bool) -> str:
    is_lower = "failing_side" in cells and "below" in str(cells["failing_side"].iloc[0])
    bound = "lower bound" if is_lower else "bound"
    sentences = [f"The measured value (dot) and the stated {bound} (bar){rows}."]
    if cells["constant"].notna().any():
        sentences.append("The bound is drawn with the constant 1.")
    if not cells["holds"].all():
        sentences.append("A bold label marks a cell that fails.")
    if cells["unsure"].any():
        sentences.append(
            "A hollow dot decides nothing: the true value may lie on either side of the bar."
        )
    if has_panels_above and len(cells) > 1:
        sentences.append("The first row is the cell that is shown above.")
    return " ".join(sentences)


def _quantile_comparison(cells: pd.DataFrame) -> Comparison:
    """The statistic's quantiles beside the thresholds.

    Where the event has the stated probability, the threshold is itself such a quantile. The one
    in the table may then be a whole step of a discrete law away, and would look like slack.
    """
    rarer = np.minimum(cells["stated"], 1 - cells["stated"])
    attained = (cells["measured"] - cells["stated"]).abs() <= ATTAINED * rarer
    attained &= cells["holds"] & cells["quantile"].notna()
    values = cells[["quantile", "threshold"]].assign(
        quantile=cells["quantile"].mask(attained, cells["threshold"])
    )
    sentences = [
        "The statistic's quantile at the stated probability (dot), and the stated threshold (bar)."
    ]
    if "failing_side" in cells and pd.notna(side := cells["failing_side"].iloc[0]):
        sentences.append(f"A quantile {side} the threshold counts against the claim.")
    if attained.any():
        sentences.append(
            f"Where the claim holds and the stated probability is attained, to {ATTAINED:.0%}, the "
            "dot is drawn on the bar and marks no failure."
        )
    if cells["quantile"].isna().any():
        sentences.append("A row has no dot where the evidence does not give that quantile.")
    if (cells["evidence"] == "exact").any():
        sentences.append("The quantile of a discrete law jumps, so a gap may be a single step.")
    xlabel = "quantile at the stated probability"
    return Comparison(xlabel, values, " ".join(sentences), _quantile_gap_in_words)


def _comparisons(cells: pd.DataFrame, sentence: str) -> list[Comparison]:
    comparisons = [Comparison(cells["quantity"].iloc[0], cells[["measured", "stated"]], sentence)]
    if cells[["quantile", "threshold"]].notna().all(axis="columns").any():
        comparisons.append(_quantile_comparison(cells))
    return comparisons


def _list_cells(
    part: FigureBase, cells: pd.DataFrame, labels: list[str], comparisons: list[Comparison]
) -> list[Axes]:
    shape = layout.grid_shape(len(comparisons), len(comparisons))
    drawn = layout.add_panels(part, len(comparisons), shape, sharey=True)
    room = (1 - LABEL_SHARE) * layout.width() / shape[1] - layout.MARGIN
    for axes, comparison in zip(drawn, comparisons, strict=True):
        _pairs(axes, comparison.values, cells["unsure"].to_numpy(bool))
        explain(axes, comparison.sentence)
        axes.set_xlabel(layout.folded(comparison.xlabel, room))
        axes.set_yticks(range(len(cells)), labels, fontsize=SMALL_FONT)
        axes.set_ylim(len(cells) - 0.5, -0.5)
        for tick, holds in zip(axes.get_yticklabels(), cells["holds"], strict=False):
            if not holds:
                tick.set(color=PRINTED["color"], fontweight="bold")
        _write_hidden_failures(axes, comparison, cells["holds"])
    return drawn


def _panels_shape(count: int) -> tuple[int, int]:
    least_width = layout.SMALL_PANEL_WIDTH if count > 2 else layout.PANEL_WIDTH
    return layout.grid_shape(count, count, least_width)


def _panels_figure(panels: list[Panel]) -> Figure:
    shape = _panels_shape(len(panels))
    figure = layout.new_figure(shape[0] * layout.STACKED_HEIGHT + 2 * layout.LINE_HEIGHT)
    for draw, axes in zip(panels, layout.add_panels(figure, len(panels), shape), strict=True):
        draw(axes)
    return figure


def _cells_figure(cells: pd.DataFrame, above: list[Panel], rows: str) -> Figure:
    """`rows` says which of the claim's cells these are."""
    labels = _labels(list(cells["cell"]))
    lines = max(label.count("\n") + 1 for label in labels)
    comparisons = _comparisons(cells, _list_sentence(cells, rows, has_panels_above=bool(above)))
    list_rows, _ = layout.grid_shape(len(comparisons), len(comparisons))
    line_height = SMALL_FONT * 1.2 / layout.POINTS_PER_INCH  # Matplotlib's spacing of lines
    list_height = list_rows * (AXIS_HEIGHT + len(cells) * (lines + 0.7) * line_height)
    if not above:
        figure = layout.new_figure(list_height + 2 * layout.LINE_HEIGHT)
        layout.legend(figure, *_list_cells(figure, cells, labels, comparisons))
        return figure

    shape = _panels_shape(len(above))
    heights = [shape[0] * layout.STACKED_HEIGHT, list_height]
    figure = layout.new_figure(sum(heights) + 2 * layout.LINE_HEIGHT)
    upper, lower = figure.subfigures(2, 1, squeeze=False, height_ratios=heights).flat
    for draw, axes in zip(above, layout.add_panels(upper, len(above), shape), strict=True):
        draw(axes)
    layout.legend(figure, *_list_cells(lower, cells, labels, comparisons))
    return figure


def _empty_figure() -> Figure:
    figure = layout.new_figure(1)
    figure.text(0.5, 0.3, "No cell was measured.", ha="center")
    return figure


def bound_figure(title: str, findings: pd.DataFrame, verdict: Row) -> Figure:
    """A list of the decisive cell, the refuted cells, and then the tightest.

    Above the list stand the first cell's laws and arrays. Where a constant was followed toward a
    limit, its growth is drawn, and only the first cell is listed. `verdict` has the known values
    of the claim's row in the table of verdicts.
    """
    judged = findings[findings["measured"].notna() | findings["constant"].notna()]
    growth: list[Panel] = [
        partial(growth_panel, limit, rows) for limit, rows in judged.groupby("limit") if limit
    ]
    most_cells = MAX_CELLS_NARROW if layout.is_narrow() else MAX_CELLS
    shown = _ranked(judged).head(1 if growth else most_cells)
    summary = _summary(findings, judged, shown, verdict)
    if shown.empty:
        layout.set_title(figure := _empty_figure(), title, summary)
        return figure
    first = shown.iloc[0].dropna().to_dict()
    own: list[Panel] = [
        partial(draw, json.loads(first[key])) for key, draw in ILLUSTRATIONS.items() if key in first
    ]
    witness = witness_panels(first, MAX_PANELS - len(growth) - len(own))
    panels = (growth + own + witness)[:MAX_PANELS]
    if own and len(shown) == 1:  # a list of one cell would add nothing to its panels
        figure = _panels_figure(panels)
        where = _cell_text(first["cell"], first["cell"])
        summary = " at ".join(filter(None, [first["status"], where]))
    else:
        rows = _which_cells(len(shown), len(findings), bool(verdict.get("search_cells")))
        figure = _cells_figure(shown, panels, rows)
    layout.set_title(figure, title, summary)
    return figure


def claim_figures(tables: Mapping[str, pd.DataFrame]) -> Iterator[tuple[str, Figure]]:
    """The name and the figure of each claim in the tables that `Tables` lists."""
    cells, rates = tables["cells"], tables["rates"]
    if len(cells):
        for (claim, form, part), rows in cells.groupby(["claim", "form", "part"], sort=False):
            name = row_name(claim, form, part)
            grid = rows_of_claim(tables.get("grids", pd.DataFrame()), claim, form, part)
            verdict = rows_of_claim(tables["verdicts"], claim, form, part).iloc[0].dropna()
            yield name, grid_figure(name, grid) or bound_figure(name, rows, verdict.to_dict())
    if len(rates):
        curves = tables["curves"]
        for claim, rows in rates.groupby("claim", sort=False):
            yield str(claim), rate_figure(str(claim), rows, curves[curves["claim"] == claim])
