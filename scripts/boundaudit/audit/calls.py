"""Call a claim's functions and check what they return, so that no mistake becomes a verdict."""

import math
from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np

from boundaudit.audit.claims import Cell, Claim, ClaimError, InequalityClaim, TailClaim

BATCH = 1000
Number = float | Fraction


def describe(cell: Cell) -> str:
    return ", ".join(f"{key}={value}" for key, value in cell.items())


def mistake(claim: Claim, cell: Cell, problem: str) -> ClaimError:
    return ClaimError(f"claim {claim.name!r}, cell {describe(cell)}: {problem}")


def call(claim: Claim, function: str, cell: Cell, *args: Any, by_name: bool = True) -> Any:
    try:
        return getattr(claim, function)(*args, **(cell if by_name else {}))
    except Exception as error:
        raise mistake(claim, cell, f"{function} raised {type(error).__name__}: {error}") from error


def as_number(claim: Claim, function: str, cell: Cell, value: Any) -> Number:
    """Check that a function returned one real number; integers and fractions stay exact."""
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    array = np.asarray(value)
    if array.ndim or array.dtype.kind not in "biuf" or math.isnan(array):
        raise mistake(claim, cell, f"{function} returned {value!r}, not a number")
    return float(array)


def number(claim: Claim, function: str, cell: Cell) -> Number:
    return as_number(claim, function, cell, call(claim, function, cell))


def in_scope(claim: TailClaim | InequalityClaim, cell: Cell) -> bool:
    if claim.assumes is None:
        return True
    answer = call(claim, "assumes", cell)
    if not isinstance(answer, bool | np.bool_):
        raise mistake(claim, cell, f"assumes returned {answer!r}, not True or False")
    return bool(answer)


def draw(claim: TailClaim, cell: Cell, rng: np.random.Generator, trials: int) -> np.ndarray:
    """Draw the statistic in batches, which bounds what one call of `simulate` allocates."""
    draws = np.empty(trials)
    for start in range(0, trials, BATCH):
        count = min(BATCH, trials - start)
        batch = np.asarray(call(claim, "simulate", cell, rng, count))
        if batch.shape != (count,):
            raise mistake(claim, cell, f"simulate returned shape {batch.shape}, not ({count},)")
        if batch.dtype.kind not in "biuf":
            raise mistake(claim, cell, f"simulate returned {batch.dtype} values, not real numbers")
        if not np.isfinite(batch).all():
            raise mistake(claim, cell, "simulate returned NaN or infinity")
        draws[start : start + count] = batch
    return draws
