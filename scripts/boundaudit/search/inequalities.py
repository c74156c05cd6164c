"""Score a plain inequality in a batch of cells, with no guard, at the speed of a bare loop."""

import itertools
import math
import operator
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from boundaudit.claims.bound import Bound
from boundaudit.evidence.numbers import ROUNDING, TINY
from boundaudit.evidence.rounding import MARGIN, nudged
from boundaudit.sources.checked import Integer
from boundaudit.sources.columns import PLAIN, as_floats, kept_rows
from boundaudit.spaces.base import Column, Columns

UNCOMPARABLE = 2000  # beyond any logarithm of a ratio of floats, for sides that have no ratio


class Compared(NamedTuple):
    """Where a cell is not `sure`, floats cannot be trusted, and its other entries mean nothing.

    `zeros` are the cells in which both sides are the float 0, which may be an underflow.
    """

    sure: np.ndarray
    ratios: np.ndarray
    gaps: np.ndarray
    sizes: np.ndarray
    zeros: np.ndarray


def hypotheses_met(claim: Bound, columns: Columns, count: int) -> np.ndarray:
    """1 where all are met, 0 where one is not, and NaN where one gives no answer.

    A hypothesis is asked only where the earlier ones are met, since it may rely on them.
    """
    met, rows = np.ones(count), np.arange(count)
    for hypothesis in claim.hypotheses.values():
        answers = hypothesis.over(columns, len(rows))
        if not {bool, np.bool_}.issuperset(map(type, answers)):
            answers = [x if isinstance(x, bool | np.bool_) else math.nan for x in answers]
        met[rows] = answers
        columns, rows = kept_rows(columns, still := met[rows] == 1), rows[still]
    return met


def _log_ratios(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The score `ratio` of `findings.compared`, for arrays."""
    ratios = np.log(left) - np.log(right)
    if (positive := (left > 0) & (right > 0)).all():
        return ratios
    gaps = left - right
    apart = np.arcsinh(gaps) + np.where(gaps > 0, UNCOMPARABLE, -UNCOMPARABLE)
    others = np.where((left < 0) & (right < 0), gaps / np.abs(left + right), apart)
    return np.where(positive, ratios, others)


def _blurred(results: Sequence[list[object]], left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Where floats may not tell the sides apart: they underflow, or stand for exact numbers.

    Fractions that are equal need no second look.
    """
    size = np.maximum(np.abs(left), np.abs(right))
    blurred = (size < TINY) & (size > 0)
    if (close := np.abs(left - right) <= ROUNDING * size).any():
        kinds = [set(map(type, side)) for side in results]
        if not PLAIN.issuperset(kinds[0] | kinds[1]):
            exact = {int, Integer, Fraction}.issuperset(kinds[0] | kinds[1])
            return blurred | (close & list(map(operator.ne, *results)) if exact else close)
        if not any(side <= {float, np.float64} for side in kinds):  # both may be large integers
            return blurred | (close & (size * ROUNDING >= 1))
    return blurred


def compared(claim: Bound, columns: Columns, count: int) -> Compared:
    results = [claim.calls[key].over(columns, count) for key in ("left", "right")]
    left, right = map(as_floats, results)
    sure = np.isfinite(gaps := left - right) & ~_blurred(results, left, right)
    zeros = np.flatnonzero((left == 0) & (right == 0))
    if len(zeros) and not all(isinstance(side[zeros[0]], float) for side in results):
        zeros = zeros[:0]
    return Compared(sure, _log_ratios(left, right), gaps, np.abs(right), zeros)


def _nudged(column: Column) -> Column:
    """Arrays of floats are nudged all at once, which is ten times as fast."""
    if isinstance(column, np.ndarray) and column.dtype.kind != "O":
        return nudged(column, 1)
    if not all(type(each) is np.ndarray and each.dtype == float for each in column):
        return [nudged(each, 1) for each in column]
    entries = nudged(np.concatenate(column, axis=None), 1)
    ends = itertools.accumulate(each.size for each in column)
    return [
        entries[end - x.size : end].reshape(x.shape) for x, end in zip(column, ends, strict=True)
    ]


def residues(claim: Bound, columns: Columns, gaps: np.ndarray) -> np.ndarray:
    """Where a gap changes wholly as the inputs move in their last bits, so that rounding made it.

    This is the first test that a careful look would make. Each cell answers for itself, so any
    number of residues leaves a real failure among them to be seen, however small it is.
    """
    again = compared(claim, {key: _nudged(x) for key, x in columns.items()}, len(gaps))
    return np.isfinite(again.gaps) & (np.abs(again.gaps - gaps) * MARGIN > gaps)
