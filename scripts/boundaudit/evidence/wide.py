"""Run a function again with more digits, and with an exponent that has no limit.

The function gets mpmath's numbers in place of floats. It runs as a copy of itself, in which `math`,
NumPy and SciPy hand their elementary functions to mpmath. The originals are left as they are.
"""

import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from boundaudit.evidence.libraries import library_of, with_libraries
from boundaudit.sources.copies import copied

if TYPE_CHECKING:
    from mpmath import MPContext, mpf

BITS = 320  # a difference of numbers near 1e30 keeps its digits, even in the second order
LARGEST_ARGUMENT = 1e70  # beyond it those bits are too few, and mpmath would take ever longer
# These take the longer, the larger their argument is.
_GROWING = ("exp", "expm1", "cosh", "sinh", "gamma", "factorial", "erfc", "sin", "cos", "tan")
_OTHERS = {name: name for name in ("log10", "log1p", "sqrt", "tanh", "fabs", "log", "erf")}
_OTHERS |= {name: name for name in ("asin", "acos", "atan", "asinh", "acosh", "atanh", "hypot")}
_OTHERS |= {"arc" + name: "a" + name for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}
_OTHERS |= {"gammaln": "loggamma", "lgamma": "loggamma"}
_OTHERS |= {"comb": "binomial", "binom": "binomial", "beta": "beta", "poch": "rf"}


def _limited(function: Callable[..., "mpf"], *given: "mpf") -> "mpf":
    if abs(given[-1]) > LARGEST_ARGUMENT:
        raise OverflowError("even the exponent overflows")
    return function(*given)


@cache
def _context() -> "MPContext":
    import mpmath

    context = mpmath.mp.clone()
    context.prec, context.trap_complex = BITS, True
    # The class belongs to this context alone.
    power, reflected = context.mpf.__pow__, context.mpf.__rpow__
    context.mpf.__pow__ = lambda base, exponent: _limited(power, base, exponent)
    context.mpf.__rpow__ = lambda x, base: _limited(lambda x: reflected(x, base), x)
    return context


@cache
def _functions() -> dict[str, Callable[..., "mpf"]]:
    context = _context()
    found = {name: getattr(context, own) for name, own in _OTHERS.items()}
    found |= {name: partial(_limited, getattr(context, name)) for name in _GROWING}
    found["ndtr"] = partial(_limited, context.ncdf)
    found |= dict.fromkeys(["pow", "power"], operator.pow)
    return found | {"log2": lambda x: context.log(x, 2), "exp2": lambda x: 2**x}


def _narrowed(value: Any) -> object:
    """A float again if it fits, for a function that mpmath does not replace."""
    if isinstance(value, _context().mpf) and (not value or 1e-300 < abs(value) < 1e300):
        return float(value)
    return value


class _Library:
    """A module or a function of a library, as the copy of a user's function sees it."""

    def __init__(self, own: object) -> None:
        self._own = own

    def __getattr__(self, name: str) -> object:
        return _of_library(getattr(self._own, name))

    def __call__(self, *given: object, **named: object) -> object:
        assert callable(self._own)
        function = _functions().get(getattr(self._own, "__name__", ""))
        if function is None or named:
            return self._own(*map(_narrowed, given), **named)

        def widely(*values: object) -> "mpf":
            return function(*map(_context().convert, values))

        return np.frompyfunc(widely, len(given), 1)(*(np.asarray(x, object) for x in given))


def _of_library(value: object) -> object:
    return _Library(value) if library_of(value) else value


def _result(function: Callable[..., object], named: Mapping[str, object]) -> Any:
    """Integers are widened too, for the sake of 1 / n, unless they must count or index."""
    own = with_libraries(function, _of_library)
    for kinds in ((float, int), (float,)):
        given = {k: _context().mpf(x) if type(x) in kinds else copied(x) for k, x in named.items()}
        with suppress(Exception):  # it uses something that mpmath's numbers lack
            return own(**given)
    return None


def widely(
    function: Callable[..., object], named: Mapping[str, object]
) -> "bool | np.bool_ | float | mpf | None":
    """The function's result, with a float's precision, or None if it has none this way either."""
    import mpmath

    result = _result(function, named)
    result = result[()] if isinstance(result, np.ndarray) and not result.ndim else result
    if isinstance(result, bool | np.bool_):
        return result
    if not isinstance(result, _context().mpf) or not _context().isfinite(result):
        return None
    narrow = _narrowed(result)
    return narrow if isinstance(narrow, float) else mpmath.mpf(result)
