"""The result tables that a rendering step was given, and ways to pick rows from them."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from boundaudit.pipeline.rows import read_rows


class Results:
    """``results["yan2009/cells"]`` is the table among the paths that ends in yan2009/cells.csv."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = sorted(paths, key=lambda path: len(path.parts))
        self._read: dict[str, pd.DataFrame] = {}

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._read:
            self._read[name] = read_rows(next(p for p in self._paths if p.match(f"{name}.csv")))
        return self._read[name]


def where(table: pd.DataFrame, **values: Any) -> pd.DataFrame:
    return table[np.logical_and.reduce([table[name] == value for name, value in values.items()])]


def middle(column: pd.Series) -> Any:
    """The middle one of a grid's values, to stand for the grid."""
    values = sorted(column.unique())
    return values[len(values) // 2]


def plain_cells(cells: pd.DataFrame, claim: str, form: str) -> pd.DataFrame:
    """The findings of a claim's first part on the plain grid, with a column for each parameter."""
    rows = where(cells, claim=claim, form=form, designed=False)
    rows = where(rows, part=rows["part"].iloc[0])
    return rows.join(pd.DataFrame(map(json.loads, rows["cell"]), index=rows.index), rsuffix="_cell")
