"""The panels that show where a claim fails: its two sides as they cross, and a proof's lines."""

import numpy as np
from matplotlib.axes import Axes

from boundaudit.claims.base import Row
from boundaudit.reporting import layout, ticks
from boundaudit.reporting.captions import explain
from boundaudit.reporting.style import BLACK, GREY, PRINTED, SMALL_FONT

LOG_SPREAD = 100  # positive values that span this factor get a log axis
DWARFED = 10  # beside values so many times larger, the witness's gap would vanish on a linear axis
LOWEST = 1000  # values so many times smaller than the witness's are left out of a log axis
TICK_ROOM = 0.5  # inches for a label such as 0.0998
FAILS = PRINTED["color"]


def _legend_above(axes: Axes) -> None:
    """The data keep to the lower part of the panel, so the legend covers none of them."""
    scale = axes.yaxis.get_transform()
    bottom, top = scale.transform(np.array(axes.get_ylim()))
    axes.set_ylim(top=scale.inverted().transform(np.array([top + 0.3 * (top - bottom)]))[0])
    axes.legend(
        loc="upper center",
        ncols=2,
        fontsize=SMALL_FONT,
        handlelength=1.4,
        handletextpad=0.4,
        borderaxespad=0,
        borderpad=0,
        columnspacing=0.6,
        labelspacing=0.2,
    )


def _shade_failures(axes: Axes, values: np.ndarray, fails: np.ndarray) -> None:
    """Each failing point shades the axis halfway to its neighbours."""
    edges = np.concatenate([values[:1], (values[:-1] + values[1:]) / 2, values[-1:]])
    changes = np.flatnonzero(np.diff(fails, prepend=0, append=0))
    for count, (start, end) in enumerate(changes.reshape(-1, 2)):
        label = None if count else "fails"
        axes.axvspan(
            edges[start], edges[end], ymax=0.78, color=FAILS, alpha=0.12, lw=0, label=label
        )


def crossing_panel(curve: Row, axes: Axes) -> None:
    """`curve` is that of `crossings.crossing`."""
    values, measured, stated, fails = np.array(curve["points"], float).T
    sides = np.array([measured, stated])
    at_witness = sides[:, np.abs(values - curve["witness"]).argmin()]
    is_wide = curve["log"] or sides.max() > DWARFED * at_witness.max()
    is_log = is_wide and at_witness.min() > 0 and sides.min() >= 0
    if is_log:
        sides[sides < at_witness.min() / LOWEST] = np.nan
    names = curve.get("sides") or ["estimated" if curve["drawn"] else "measured", "stated"]
    axes.plot(values, sides[0], ".-", color=BLACK, ms=2.5, label=names[0])
    axes.plot(values, sides[1], **PRINTED, label=names[1])
    _shade_failures(axes, values, fails)
    axes.axvline(curve["witness"], ymax=0.78, color=GREY, linestyle=":", label="witness")
    if curve["log"]:
        ticks.log_x(axes)
    else:
        bins = np.clip(layout.label_room(axes) // TICK_ROOM, 2, 5)
        axes.locator_params("x", nbins=int(bins), integer=isinstance(curve["witness"], int))
    if is_log:
        ticks.log_y(axes)
    else:
        axes.yaxis.set_major_formatter("{x:g}")  # a common factor would be written over the title
    layout.set_panel_title(axes, "both sides")
    subject = f"comparison of {' with '.join(sorted(names))}" if "sides" in curve else "claim"
    explain(
        axes,
        f"Both sides as {curve['name']} moves and the rest of the witness stays. The {subject} "
        "fails where the panel is shaded.",
    )
    axes.set_xlabel(layout.folded(curve["name"], layout.label_room(axes), max_lines=2))
    axes.set_ylabel(curve["quantity"])
    _legend_above(axes)


def lines_panel(lines: Row, axes: Axes) -> None:
    """The `values` of a proof's lines in the shared cell, joined by its steps, some `false`."""
    # With the digits of the printed table, rounding errors do not pass for slopes.
    values = np.array([float(f"{value:.6g}") for value in np.array(lines["values"], float)])
    for step in range(1, len(values)):
        look = PRINTED if step in lines["false"] else {"color": GREY}
        label = "false step" if [step] == lines["false"][:1] else None
        axes.plot([step - 1, step], values[step - 1 : step + 1], **look, label=label)
    axes.plot(values, "o", color=BLACK, label="line")
    axes.locator_params("x", integer=True)
    axes.xaxis.set_major_formatter("f{x:.0f}")
    if 0 < LOG_SPREAD * values.min() < values.max():
        ticks.log_y(axes)
    else:
        axes.yaxis.set_major_formatter("{x:.8g}")
    layout.set_panel_title(axes, "the lines")
    explain(axes, "The value of each line of the proof, in one cell.")
    axes.set_ylabel("value in the shared cell")
    _legend_above(axes)
