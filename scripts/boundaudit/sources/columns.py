"""Call a function on a batch of cells, each parameter a column, at the speed of a bare loop.

Nothing is checked here. Where a call goes wrong, the result is NaN, and the caller asks again with
every guard.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from numbers import Real
from types import FunctionType
from typing import Any

import numpy as np

from boundaudit.sources.checked import Integer
from boundaudit.sources.copies import copied

Column = np.ndarray | list[Any]  # one parameter's values in a batch of cells

PLAIN = {float, np.float64, int, Integer, bool, np.bool_, np.int64}


def as_list(column: Column) -> list[Any]:
    return column.tolist() if isinstance(column, np.ndarray) else column


def kept_rows(columns: Mapping[str, Column], wanted: np.ndarray) -> dict[str, Column]:
    return {
        key: x[wanted] if isinstance(x, np.ndarray) else list(itertools.compress(x, wanted))
        for key, x in columns.items()
    }


def unguarded(value: object) -> object:
    """A copy, for a function that changes what it gets. Only integers need a guard in an array."""
    if type(value) is np.ndarray and value.dtype == float:
        return value.copy()
    return list(map(unguarded, value)) if type(value) is list else copied(value)


def _own(column: Column) -> list[object]:
    if isinstance(column, np.ndarray) and column.dtype.kind != "O":
        return column.tolist()
    return list(map(unguarded, column))


def _results(function: Callable[..., object], columns: Mapping[str, Column]) -> Iterator[object]:
    names, values = tuple(columns), list(map(_own, columns.values()))
    if type(function) is FunctionType:
        code = function.__code__
        if code.co_varnames[: code.co_argcount][: len(names)] == names:  # three times as fast
            return map(function, *values)
    cells = map(dict, map(zip, itertools.repeat(names), zip(*values, strict=True)))
    return map(lambda cell: function(**cell), cells)


def called(function: Callable[..., object], columns: Mapping[str, Column], count: int) -> list[Any]:
    """What the function returns in each of so many cells, and NaN where it raises."""
    once = itertools.starmap(function, [()] * min(count, 1))
    calls = _results(function, columns) if columns else once
    results: list[object] = []
    while True:
        try:
            results.extend(calls)
            return results if columns else results * count
        except (Exception, SystemExit):
            results.append(math.nan)


def _as_float(value: Any) -> float:
    try:
        return float(value) if isinstance(value, Real) or hasattr(value, "_mpf_") else math.nan
    except OverflowError:
        return math.nan


def as_floats(values: Column) -> np.ndarray:
    """NaN stands for whatever is not a real number that a float can hold."""
    if isinstance(values, np.ndarray) and values.dtype.kind != "O":
        return values.astype(float)
    if PLAIN.issuperset(map(type, values)):
        try:
            return np.array(values, float)
        except OverflowError:
            pass
    return np.array(list(map(_as_float, values)), float)
