"""The one policy on numbers: what counts as one, when one exceeds another, and what ties.

Integers and fractions are exact. Every other type is trusted to a little over half its digits.
What this cannot see, such as the residue of a cancellation, is left to a certificate.
"""

import math
import sys
from decimal import Decimal, getcontext
from fractions import Fraction
from functools import lru_cache
from numbers import Rational, Real
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from mpmath import MPContext, mpf

Number = Any  # a Fraction, a float of any width, a Decimal or an mpmath.mpf

EPSILON, TINY = sys.float_info.epsilon, sys.float_info.min
ROUNDING = 1e-9
_SCATTERED = np.random.default_rng(0).random(256)  # places in an array, as shares of its length
_TRUSTED = math.log(ROUNDING) / math.log(EPSILON)  # the share of a type's digits
_LOG_LARGEST = math.log(1e300)


def number(value: object) -> Number | None:
    """The value in a type that loses none of it, or None if it is no real number."""
    if isinstance(value, float | Decimal):
        return float(value) if isinstance(value, float) else value
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if hasattr(value, "_mpf_"):
        import mpmath

        return mpmath.mp.make_mpf(value._mpf_)
    array = np.asarray(
        float(value) if isinstance(value, Real) and not hasattr(value, "dtype") else value
    )
    if array.ndim or array.dtype.kind not in "biuf":
        return None
    if array.dtype.kind != "f":
        return Fraction(int(array))
    return float(array) if array.itemsize >= 8 else array[()]


def as_float(value: Number) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def _bits(value: Number) -> float:
    if isinstance(value, float):
        return 52
    if isinstance(value, Fraction):
        return math.inf
    if isinstance(value, Decimal):
        return (max(getcontext().prec, len(value.as_tuple().digits)) - 1) * math.log2(10)
    if hasattr(value, "_mpf_"):
        return max(value.context.prec, value._mpf_[3]) - 1
    return min(52, np.finfo(value.dtype).nmant) if value.dtype.kind == "f" else 52


def _fits(value: Number) -> bool:
    """Whether a float holds the value's size."""
    return isinstance(value, float) or value == 0 or 1e-300 < abs(as_float(value)) < 1e300


@lru_cache(maxsize=16)
def _context(bits: int) -> "MPContext":
    import mpmath

    context = mpmath.mp.clone()
    context.prec = bits
    return context


def _precise(*values: Number) -> list["mpf"]:
    """The values with an unbounded exponent, and more bits than any but an exact one has."""
    context = _context(64 + int(max(b for b in (64, *map(_bits, values)) if b < math.inf)))

    def whole(value: int) -> "mpf":
        """mpmath would take a time that is quadratic in the digits of a long integer."""
        spare = max(value.bit_length() - 2 * context.prec, 0)
        return context.ldexp(value >> spare, spare)

    def converted(value: Number) -> "mpf":
        if isinstance(value, Fraction):
            return whole(value.numerator) / whole(value.denominator)
        if isinstance(value, Decimal) and value.is_finite():
            return context.mpf(str(value))
        return context.mpf(value if hasattr(value, "_mpf_") else float(value))

    return list(map(converted, values))


def alike(*values: Number) -> list[Number]:
    """The values in one type that can hold them all, for arithmetic."""
    if all(isinstance(value, Fraction) for value in values):
        return list(values)
    if min(map(_bits, values)) <= 52 and all(map(_fits, values)):
        return list(map(float, values))
    return _precise(*values)


def exceeds(left: Number, right: Number) -> bool:
    """Whether left > right, by more than the less precise of their types can blur."""
    if type(left) is type(right) is float and math.isfinite(left - right):
        return left - right > ROUNDING * max(abs(left), abs(right))
    bits, (left, right) = min(_bits(left), _bits(right)), alike(left, right)
    if not left > right or bits == math.inf or math.inf in (left, -right):
        return bool(left > right)
    share = (left - right) / max(abs(left), abs(right))
    blur = type(share)(2) ** (-bits * _TRUSTED)
    if not _fits(left) and not _fits(right) and left * right > 0:
        # Such a number comes from an exponential, which magnifies the error of its argument.
        logs = [side.context.log(abs(side)) for side in (left, right)]
        return bool(abs(logs[0] - logs[1]) > blur * abs(logs[0]) / _LOG_LARGEST)
    return bool(share > blur)


def ratio(stated: Number, measured: Number) -> float:
    if measured > 0 and stated >= 0:
        top, bottom = (
            (stated, measured) if type(stated) is type(measured) else alike(stated, measured)
        )
        return as_float(top / bottom)
    if stated < 0 and measured < 0:  # −a ≤ −b says that b ≤ a
        return ratio(-measured, -stated)
    if stated == 0 == measured:
        return 1.0
    return math.inf if stated > 0 >= measured else math.nan


def log_ratio(top: Number, bottom: Number) -> float:
    """log(top / bottom) of two numbers that are 0 or more, whatever their size."""
    if top == 0 or bottom == 0:
        return -math.inf if top == 0 else math.inf
    if _fits(top) and _fits(bottom):
        return math.log(top) - math.log(bottom)
    top, bottom = _precise(top, bottom)
    return float(top.context.log(top / bottom))


def apart(*values: Number, differ: bool = False) -> list[str]:
    """Both numbers, with as many digits as it takes to tell them apart."""

    def written(digits: int) -> list[str]:
        if digits <= 17 and all(map(_fits, values)):
            return [f"{float(value):.{digits}g}" for value in values]
        return [value.context.nstr(value, digits) for value in _precise(*values)]

    def tell_apart(texts: list[str]) -> bool:
        """Rounded in opposite directions, 1.8451 and 1.8449 would read as 1.85 and 1.84."""
        gap = abs(as_float(values[0]) - as_float(values[1]))
        overstated = 0 < 3 * gap < abs(float(texts[0]) - float(texts[1])) < math.inf
        return texts[0] != texts[1] and not overstated

    differ = (differ and values[0] != values[1]) or exceeds(*values) or exceeds(*values[::-1])
    tried = (written(digits) for digits in range(3, 60 if differ else 3))
    return next(filter(tell_apart, tried), written(3))


def spread_of(gap: np.ndarray) -> float:
    """The upper quartile of the finite distances from 0."""
    # Equal steps would keep in time with the patterns of a listing, and might meet only its ties.
    some = np.sort(np.abs(gap[(_SCATTERED * len(gap)).astype(int)] if len(gap) > 256 else gap))
    finite = int(np.searchsorted(some, math.inf))
    return float(some[finite * 3 // 4]) if finite else 0.0


def gaps(
    values: np.ndarray, threshold: np.ndarray | Number, strict: bool, spread: float | None = None
) -> np.ndarray:
    """values − threshold, and 0 where they tie.

    A near tie goes to the claim: where a tie would count against it, pass `strict`, and only the
    last bits may differ. What is near follows the threshold's size, but never reaches into the
    spread of the values, so shifting both changes nothing. With `spread` given, no value affects
    how another is read.
    """
    bits = min(_bits(values), _bits(threshold), 52)
    last, near = 2.0**-bits, 2.0 ** (-bits * _TRUSTED)
    level = threshold.astype(float) if isinstance(threshold, np.ndarray) else as_float(threshold)
    if isinstance(level, float) and math.isfinite(level):
        size: np.ndarray | float = abs(level)
        gap = values.astype(float, copy=False) - level
    else:
        with np.errstate(invalid="ignore"):
            gap = np.where(values == level, 0.0, values.astype(float, copy=False) - level)
        size = np.where(np.isfinite(level), np.abs(level), 0)
    distance = np.abs(gap)
    alone, spread = spread is not None, spread_of(gap) if spread is None else spread
    if strict:
        width, close = min(64 * last, near) * size, min(512 * last, near) * spread
    else:
        blurred = (64 + 4032 * (spread <= 4096 * last * size)) * last * size
        width, close = np.minimum(near * size, np.maximum(1e-3 * spread, blurred)), near * spread
    if not (distance <= np.maximum(width, close)).any():
        return gap
    # Against a threshold of 0, ties show as a cluster far nearer to it than any other value.
    if alone or not ((distance > close) & (distance < min(1000 * close, spread / 100))).any():
        width = np.maximum(width, close)
    return np.where(distance <= width, 0.0, gap)


def factor(measured: np.ndarray | float, stated: np.ndarray | float) -> np.ndarray:
    """The least factor by which a stated value must be relaxed to allow the measured one."""
    with np.errstate(all="ignore"):
        above = np.where(measured > 0, np.divide(measured, stated), 0.0)
        return np.where(
            stated >= 0, np.abs(above), np.where(measured < 0, np.divide(stated, measured), np.inf)
        )
