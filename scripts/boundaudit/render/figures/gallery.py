"""The manifolds and the processes."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from boundaudit.render.names import words
from boundaudit.render.results import Results
from boundaudit.render.style import GUIDE, MEASURED, WIDTH, panels


def manifolds(results: Results) -> Figure:
    groups = results["gallery/manifolds"].groupby("manifold")
    figure = Figure(figsize=(WIDTH, 1.9), layout="constrained")
    for index, (name, points) in enumerate(groups, 1):
        solid = points["z"].notna().all()
        axes: Any = figure.add_subplot(1, len(groups), index, projection="3d" if solid else None)
        coordinates = [points[axis] for axis in ("xyz" if solid else "xy")]
        look = {"depthshade": False} if solid else {}
        dots = axes.scatter(*coordinates, c=points["target"], s=3, lw=0, rasterized=True, **look)
        if solid:
            axes.view_init(12, -78)
            axes.set_box_aspect((1, 1, 1), zoom=1.45)
        else:
            axes.set_aspect("equal", adjustable="datalim")
        axes.set_axis_off()
        bar = figure.colorbar(dots, location="bottom", shrink=0.75, aspect=14, ticks=MaxNLocator(2))
        bar.set_label(words(str(name)))
    figure.suptitle("The target function on each manifold", fontsize="medium")
    return figure


def processes(results: Results) -> Figure:
    groups = results["gallery/processes"].groupby("process", sort=False)
    figure, grid = panels(2, len(groups), 1.8)
    for (path, correlation), (name, rows) in zip(grid.T, groups, strict=True):
        reach = rows["dependence"].iloc[0]
        path.step(rows["step"], rows["value"], color=MEASURED["color"], lw=0.8, where="mid")
        path.set(title=f"{name}, m = {reach}", xlabel="index")
        lags = rows[rows["step"] <= 2 * reach]
        correlation.plot(lags["step"], lags["true_correlation"], **GUIDE, label="closed form")
        dots = MEASURED | {"linestyle": ""}
        correlation.plot(lags["step"], lags["correlation"], **dots, label="measured")
        correlation.set(xlabel="lag", xticks=range(0, 2 * reach + 1, 2))
    grid[0, 0].set_ylabel("value")
    grid[1, 0].set_ylabel("autocorrelation")
    grid[1, 0].legend()
    return figure
