"""All claims at once: how loose they are, and where they break."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator

from boundaudit.render.figures.marks import edges, logarithmic, sides
from boundaudit.render.names import STEPS, TITLES, title
from boundaudit.render.results import Results, where
from boundaudit.render.style import FORMS, GUIDE, PRINTED, panels

HEADLINE = [
    *(f"wang2017.theorem{number}" for number in "123"),
    *(f"yan2009.theorem{number}" for number in ("2_2", "2_4a", "2_4b")),
]
BORDERS = {
    "theorem1": ("Wang, Theorem 1", "$B_1$", "μ"),
    "theorem2": ("Wang, Theorem 2", "$B_1$", "μ"),
    "theorem3": ("Wang, Theorem 3", "$B_1$", "μ"),
    "graph": ("Wang, Theorem 1 on a graph", "smoothness r", "μ"),
    "theorem2_4": ("Yan, Theorem 2.4(1)", "scale of the loss", "dimension d"),
}
STATUS = {"refuted": PRINTED["color"], "consistent": "#DDEBF3", "out-of-scope": "#999999"}
BLACK: dict[str, Any] = {"color": "#222222", "linestyle": ""}
WITNESS: dict[str, dict[str, Any]] = {
    "refuted": {"marker": "X", "markersize": 7},
    "consistent": {"marker": "o", "markersize": 5, "markerfacecolor": "white"},
}


def _bounds(results: Results) -> pd.DataFrame:
    cells = pd.concat([results["wang2017/cells"], results["yan2009/cells"]])
    return cells[~cells["part"].isin(STEPS)]


def _legend(figure: Figure, *more: Line2D) -> None:
    forms = [Patch(color=look["color"], label=f"as {form}") for form, look in FORMS.items()]
    marks = [
        Line2D([], [], **BLACK, **look, label=f"designed case: {status}")
        for status, look in WITNESS.items()
    ]
    figure.legend(handles=[*forms, *more, *marks], loc="outside lower center", ncols=5)


def headline(results: Results) -> Figure:
    figure, ((axes,),) = panels(1, 1, 3.1)
    designed = where(_bounds(results), designed=True)
    for index, claim in enumerate(HEADLINE):
        for shift, (form, look) in zip((-0.17, 0.17), FORMS.items(), strict=True):
            row, y = where(results["verdicts"], claim=claim, form=form).iloc[0], index + shift
            span = [row["plain_least"], row["plain_greatest"]]
            axes.plot(span, [y, y], color=look["color"], lw=4, alpha=0.45, solid_capstyle="butt")
            for status, mark in WITNESS.items():
                found = where(designed, claim=claim, form=form, status=status)["looseness"]
                axes.plot(found, [y] * len(found), color=look["color"], linestyle="", **mark)
    axes.set(xscale="log", xlabel="stated bound / measured value")
    left, _ = axes.set_xlim(axes.get_xlim())
    axes.axvspan(left, 1, color=PRINTED["color"], alpha=0.08, lw=0)
    axes.axvline(1, **GUIDE)
    axes.set_yticks(range(len(HEADLINE)), map(title, HEADLINE))
    axes.set_ylim(len(HEADLINE) - 0.4, -0.9)
    for text, side in [("← broken  ", "right"), ("  holds, loosely →", "left")]:
        axes.text(1, -0.6, text, ha=side, va="center", color="#555555")
    _legend(figure, Line2D([], [], color="#222222", lw=4, alpha=0.45, label="plain grid"))
    return figure


def claims(results: Results) -> Figure:
    """Property 1 has no panel: it states a count of solutions, not a bound."""
    cells = _bounds(results)
    shown = [claim for claim in TITLES if claim.startswith(("wang2017", "yan2009"))][1:]
    figure, grid = panels(3, 4, 1.95)
    for axes, claim in zip(grid.flat, shown, strict=True):
        tails = claim in ("yan2009.lemma1_1", "yan2009.theorem2_1")
        for form, look in reversed(FORMS.items()):
            rows = where(cells, claim=claim, form=form)
            if tails:
                rows = where(rows, evidence="exact").query("measured > 1e-40")
            found, stated = (rows["measured"], rows["stated"]) if tails else sides(rows)
            colour = {"color": look["color"], "linestyle": ""}
            plain = ~rows["designed"]
            axes.plot(stated[plain], found[plain], ".", ms=2, **colour, rasterized=True)
            for status, mark in WITNESS.items():
                chosen = ~plain & (rows["status"] == status)
                axes.plot(stated[chosen], found[chosen], **colour, **mark, zorder=3)
        axes.set_xscale("log", nonpositive="mask")
        axes.set_yscale("log", nonpositive="mask")
        reach = np.array([*axes.get_xlim(), *axes.get_ylim()])
        ends = (reach.min() / 2, reach.max() * 2)
        axes.plot(ends, ends, **GUIDE)
        axes.set(xlim=ends, ylim=ends, title=title(claim))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(LogLocator(numticks=4))
        axes.minorticks_off()
    figure.supylabel("measured: a point above the diagonal breaks the bound", fontsize="medium")
    for axes in grid[-1]:
        axes.set_xlabel("stated")
    _legend(figure, Line2D([], [], **BLACK, marker=".", label="plain grid"))
    return figure


def borders(results: Results) -> Figure:
    figure, grid = panels(2, 3, 2.2)
    colours = ListedColormap(list(STATUS.values()))
    for axes, (border, (name, xlabel, ylabel)) in zip(grid.flat, BORDERS.items(), strict=False):
        rows = where(results["borders"], border=border)
        table = where(rows, form="printed").pivot(index="y", columns="x", values="status")
        scale = "linear" if border == "graph" else "log"
        corners = edges(table.columns, scale == "log"), edges(table.index)
        codes = table.map(list(STATUS).index)
        axes.pcolormesh(*corners, codes, cmap=colours, vmin=0, vmax=2, rasterized=True)
        repaired = where(rows, form="repaired")["status"]
        counts = f"{(repaired == 'refuted').sum()} of {(repaired != 'out-of-scope').sum()}"
        logarithmic(axes, xlabel, ylabel)
        if scale == "linear":
            axes.set_xscale(scale)
        axes.set_title(f"{name}\nrepair refuted in {counts} cells", fontsize="medium")
    grid[1, 2].set_axis_off()
    handles = [Patch(color=colour, label=status) for status, colour in STATUS.items()]
    grid[1, 2].legend(handles=handles, title="As printed", loc="center")
    return figure
