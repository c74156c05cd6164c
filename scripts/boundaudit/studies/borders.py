"""Where the printed theorems stop holding: maps of exact cells, judged in both forms."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from boundaudit.audit.claims import Cell
from boundaudit.papers.judging import judge_statement
from boundaudit.papers.statement import Inequality, Run, Tail
from boundaudit.papers.wang2017 import theorem1, theorem2, theorem3
from boundaudit.papers.yan2009 import theorem2_4a
from boundaudit.pipeline.rows import Row


@dataclass(frozen=True)
class Border:
    """A witness, moved along two of its parameters."""

    printed: Tail | Inequality
    repaired: Tail | Inequality
    witness: Cell
    axes: dict[str, list[float]]


def _steps(start: float, stop: float, count: int) -> list[float]:
    return [float(f"{value:.3g}") for value in np.geomspace(start, stop, count)]


B1 = _steps(0.01, 10, 31)
MU = _steps(0.01, 10_000, 25)
BORDERS = {
    "theorem1": Border(
        theorem1.PRINTED, theorem1.COMMUTING, theorem1.CONSTANT[0], {"b1": B1, "mu": MU}
    ),
    "theorem2": Border(
        theorem2.PRINTED, theorem2.REPAIRED, theorem2.CONSTANT[0], {"b1": B1, "mu": MU}
    ),
    "theorem3": Border(
        theorem3.PRINTED, theorem3.REPAIRED, theorem3.CONSTANT[0], {"b1": B1, "mu": MU}
    ),
    "graph": Border(
        theorem1.PRINTED,
        theorem1.GENERAL,
        theorem1.RATE[0],
        {"smoothness": [step / 100 for step in range(2, 50)], "mu": _steps(1e-14, 1, 29)},
    ),
    "theorem2_4": Border(
        theorem2_4a.PRINTED,
        theorem2_4a.REPAIRED,
        theorem2_4a.LINEAR[0],
        {"scale": _steps(0.5, 100, 47), "dimension": [2, 3, 5, 7, 10, 14, 20, 28, 40, 56]},
    ),
}


def borders() -> Iterator[Row]:
    for name, border in BORDERS.items():
        points = list(itertools.product(*border.axes.values()))
        cells = [border.witness | dict(zip(border.axes, point, strict=True)) for point in points]
        for statement in (border.printed, border.repaired):
            findings = judge_statement(statement, cells, Run()).findings
            for (x, y), finding in zip(points, findings, strict=True):
                labels = {"border": name, "form": statement.form, "x": x, "y": y}
                columns = ("status", "measured", "stated", "threshold", "quantile", "looseness")
                yield labels | {column: getattr(finding, column) for column in columns}
