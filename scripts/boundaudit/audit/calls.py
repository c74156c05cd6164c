"""Call a claim's functions and check what they return, so that no mistake becomes a verdict."""

import inspect
import math
import reprlib
import traceback
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from pathlib import Path
from typing import Any

import numpy as np

from boundaudit.audit.claims import (
    Cell,
    Claim,
    ClaimError,
    InequalityClaim,
    RateClaim,
    TailClaim,
    cells_of,
)

BATCH = 1000
PACKAGE = Path(__file__).parents[1]
Number = float | Fraction


def describe(cell: Cell) -> str:
    return ", ".join(f"{key}={value}" for key, value in cell.items())


def mistake(claim: Claim, cell: Cell, problem: str) -> ClaimError:
    return ClaimError(f"claim {claim.name!r}, cell {describe(cell)}: {problem}")


def _place(error: BaseException) -> str:
    """The last line that ran in the file of the function that was called."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if PACKAGE not in Path(frame.filename).parents]
    own = [frame for frame in theirs if frame.filename == theirs[0].filename]
    return f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""


def call(claim: Claim, function: str, cell: Cell, *args: Any, by_name: bool = True) -> Any:
    try:
        return getattr(claim, function)(*args, **(cell if by_name else {}))
    except (Exception, SystemExit) as error:
        problem = f"{function} raised {type(error).__name__}: {error}{_place(error)}"
        raise mistake(claim, cell, problem) from error


def check_signatures(claim: Claim) -> None:
    """Find a misspelt parameter before any work, and in functions that no cell would reach."""
    if isinstance(claim, RateClaim):
        cell, named, leading = {"size": claim.sizes[0]}, {}, {"error": ["rng", "size"]}
    else:
        cell = named = cells_of(claim)[0]
        leading = {key: [] for key in vars(claim)} | {"simulate": ["rng", "trials"]}
    for key, first in leading.items():
        try:
            signature = inspect.signature(getattr(claim, key), follow_wrapped=False)
        except (AttributeError, TypeError, ValueError):  # no function, or a compiled one
            continue
        try:
            signature.bind(*first, **named)
        except TypeError as error:
            problem = f"{key} takes {signature} but is given ({', '.join([*first, *named])})"
            raise mistake(claim, cell, f"{problem}: {error}") from None


def _array(claim: Claim, function: str, cell: Cell, value: Any) -> np.ndarray:
    if np.ma.is_masked(value):
        raise mistake(claim, cell, f"{function} returned masked values")
    try:
        return np.asarray(value)
    except Exception as error:
        raise mistake(claim, cell, f"{function} returned no regular array: {error}") from error


def as_number(claim: Claim, function: str, cell: Cell, value: Any) -> Number:
    """Check that a function returned one real number; integers and fractions stay exact."""
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    plain = float(value) if isinstance(value, Real | Decimal) else value
    array = _array(claim, function, cell, plain)
    if array.ndim or array.dtype.kind not in "biuf" or math.isnan(array):
        raise mistake(claim, cell, f"{function} returned {reprlib.repr(value)}, not a number")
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
        batch = _array(claim, "simulate", cell, call(claim, "simulate", cell, rng, count))
        if batch.shape != (count,):
            raise mistake(claim, cell, f"simulate returned shape {batch.shape}, not ({count},)")
        if batch.dtype.kind not in "biuf":
            raise mistake(claim, cell, f"simulate returned {batch.dtype} values, not real numbers")
        if not np.isfinite(batch).all():
            raise mistake(claim, cell, "simulate returned NaN or infinity")
        draws[start : start + count] = batch
    return draws
