"""Theorems 1–3 with a graph as the penalty: a fixed one, and the paper's own."""

import json

import pandas as pd
from matplotlib.figure import Figure

from boundaudit.papers import marks
from boundaudit.pipeline.files import Inputs
from boundaudit.pipeline.frames import where
from boundaudit.reporting.style import GUIDE, MARKERS, PRINTED, REPAIRED, SERIES, panels, series

KERNELS = {"gaussian": "Gaussian kernel", "rough": "rough kernel"}


def survival(results: Inputs) -> Figure:
    table = results["survival"]
    figure, ((curves, exponents),) = panels(1, 2, 3)
    r, nodes = table["smoothness"].max(), table["nodes"].max()
    exponents.plot([0, 0.5], [0, 0.5], **PRINTED, label="as printed: r")
    exponents.plot([0.25, 0.5], [0.25, 0.25], **REPAIRED, label="the limit ¼")
    for colour, (kernel, name) in zip(SERIES, KERNELS.items(), strict=False):
        curve = where(table, kernel=kernel, smoothness=r, nodes=nodes)
        curves.plot(curve["mu"], curve["approximation"], "o", color=colour)
        graphs = where(table, kernel=kernel).groupby("nodes")
        for index, (count, rows) in enumerate(reversed(list(graphs))):
            look = {
                "marker": MARKERS[index % len(MARKERS)],
                "fillstyle": "none" if index else "full",
            }
            look |= {"color": colour, "linestyle": "", "label": f"{name}, {count} nodes"}
            size = (3 if kernel == "gaussian" else 4.5) + 4 * index
            exponents.plot(rows["smoothness"], rows["slope"], **look, markersize=size, mew=0.7)
    top = curve.iloc[-1]
    for power, look in [(r, PRINTED), (0.25, REPAIRED)]:
        guide = top["approximation"] * (curve["mu"] / top["mu"]) ** power
        curves.plot(curve["mu"], guide, **look, zorder=1)
    marks.logarithmic(curves, "μ", "approximation error, $H_K$ norm", f"r = {r}, {nodes} nodes")
    curves.locator_params("x", numticks=6)
    exponents.set(xlabel="smoothness r", ylabel="measured exponent of μ", title="The rate")
    exponents.legend(loc="upper left")
    return figure


def own_graph(results: Inputs) -> Figure:
    figure, ((*bounds, rate),) = panels(1, 3, 2.9)
    cells = where(results["wang2017/cells"], claim="wang2017.theorem2", designed=False)
    forms = {"own-graph": "Theorem 2 as printed", "transductive": "Theorem 2 as repaired"}
    shown = cells[cells["part"].isin(forms)]
    values = pd.concat([shown["quantile"], shown["threshold"]])
    ends = [values.min() / 2, values.max() * 2]
    for axes, (part, title) in zip(bounds, forms.items(), strict=True):
        rows = where(shown, part=part)
        ambient = rows["cell"].map(lambda cell: json.loads(cell)["ambient"])
        for index, (level, group) in enumerate(rows.groupby(ambient)):
            look = series(index) | {"linestyle": "", "ms": 2.5, "label": f"ambient = {level:g}"}
            axes.plot(group["threshold"], group["quantile"], **look)
        axes.plot(ends, ends, **GUIDE)
        axes.set(xlim=ends, ylim=(ends[0], shown["quantile"].max() * 10))
        marks.logarithmic(axes, "threshold", title=title)
    bounds[0].set_ylabel("sample error, quantile")
    curves = results["own_graph/curves"].groupby("setting", sort=False)
    for index, (_, curve) in enumerate(curves):
        marks.rate(rate, curve, **series(index % ambient.nunique()), linestyle="")
    rate.plot([], [], **GUIDE, label="equality, or the stated slope")
    marks.logarithmic(rate, "sample size N", "mean total error", "Theorem 3, each manifold")
    marks.legend(figure, bounds[0], rate)
    return figure
