"""Estimate the rounding error of any computation, by moving numbers in their last bits.

No tolerance can tell the residue of a cancellation from a small true value: both are 1e-16. But
the residue changes wholly when the inputs move, and a true value changes in its last digits. This
is only an estimate. Where a certificate can be computed, that decides.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from types import ModuleType
from typing import Any

import numpy as np

from boundaudit.errors import ClaimError
from boundaudit.evidence.findings import Cell
from boundaudit.evidence.libraries import Function, library_of, with_libraries
from boundaudit.evidence.numbers import EPSILON, Number, alike
from boundaudit.sources.laws import Law
from boundaudit.sources.notation import as_json
from boundaudit.sources.records import Record
from boundaudit.sources.stand_ins import Unsupported
from boundaudit.sources.unordered import Unordered

RERUNS = 8
MARGIN = 100  # a value stands if its rounding error is this many times smaller
RESIDUE = 1e-13  # what a cancellation between numbers of ordinary size may leave
# Beyond the tolerance of NumPy's and SciPy's routines for a rank, and far below ours for an excess.
WIDE_RUNS, WIDE_STEP = 3, 3e-13
WHOLE = 2.0**40  # a larger float is whole by its size alone
_INEXACT = re.compile("exp|log|sin|cos|tan|sqrt|pow|erf|gamma|ndtr|cdf|entr|beta")


class NudgedCell(Cell):
    """A function that gets this cell is run `with_nudged_libraries` too."""

    run: int


@lru_cache(maxsize=1024, typed=True)
def _nudged_number(value: float | np.floating, run: int) -> float | np.floating:
    """Each test for rounding asks for the same few numbers again."""
    moved: np.floating = nudged(np.array([value]), run)[0]
    return float(moved) if type(value) is float else moved


def nudged(value: object, run: int) -> Any:
    """Each float is moved by up to three units in its last place, as its own bits decide.

    So equal numbers stay equal, and whole numbers keep their values. In the second run, arrays of
    integers become floats, which shows an overflow in code that converts them to plain arrays.
    In the last runs the moves are wider: a routine that takes a tiny residue for 0, as a rank or a
    pseudo-inverse does, shows that only when a move passes its tolerance.
    """
    if isinstance(value, np.ndarray) and value.dtype.kind in "iu" and run == 2:
        return value.astype(float)
    if isinstance(value, float | np.floating):
        return _nudged_number(value, run) if value else value
    if isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.itemsize in (4, 8):
        array = np.asarray(value)
        bits = np.abs(array).view(f"u{array.itemsize}").astype(np.uint64)
        with np.errstate(all="ignore"):
            steps = (
                bits * np.uint64(0x9E3779B97F4A7C15 + 2 * 0x1234567 * run**3) >> np.uint64(40)
            ) % 7
            unit = WIDE_STEP if run > RERUNS - WIDE_RUNS else 0
            moved = array * (1 + (steps - 3.0) * max(unit, np.finfo(array.dtype).eps))
            whole = (array == array.round()) & (np.abs(array) < WHOLE)
            return np.where(whole, array, moved.astype(array.dtype))
    if isinstance(value, Unordered):  # a martingale knows its own paths only by their values
        own = hasattr(value.counts.origin, "variances")
        return value if own else value.like(nudged(value.data, run))
    if type(value) is Law:
        return Law(nudged(value.atoms, run), nudged(value.weights, run), value.unit)
    if isinstance(value, Record):
        return Record(**nudged(vars(value), run))
    if isinstance(value, dict):
        (cell := NudgedCell({key: nudged(item, run) for key, item in value.items()})).run = run
        return cell
    if type(value) is list or type(value) is tuple:
        return type(value)(nudged(x, run) for x in value)
    return value


def holds_floats(cell: Cell) -> bool:
    """Whether nudging moves anything. Even a whole number, such as a rank, then may be rounded."""
    return as_json(nudged(cell, RERUNS)) != as_json(cell)


class _NudgedLibrary:
    """A module or a function of a library, as one run sees it."""

    def __init__(self, own: object, run: int) -> None:
        self._own, self._run = own, run

    def __getattr__(self, name: str) -> object:
        return _of_library(getattr(self._own, name), self._run)

    def __call__(self, *given: object, **named: object) -> object:
        assert callable(self._own)
        if "linalg" in library_of(self._own):  # its error is that of a slightly different matrix
            given = nudged(given, self._run)
        result = self._own(*given, **named)
        if type(result) is float and result % 1:  # the quick way, for a long loop
            return result * (1 + (hash((abs(result), self._run)) % 7 - 3) * EPSILON)
        return nudged(result, self._run)


def _of_library(value: object, run: int) -> object:
    if not (home := library_of(value)):
        return value
    inexact = (
        "linalg" in home
        or home.startswith("scipy")
        or _INEXACT.search(getattr(value, "__name__", ""))
    )
    return _NudgedLibrary(value, run) if inexact or isinstance(value, ModuleType) else value


def with_nudged_libraries(function: Function, run: int) -> Function:
    """A copy of a function, and of those that it names, for which cos and the like err otherwise.

    Nudging x cannot show the error in 1 − cos x, since the cosine stays the same float.
    """
    return with_libraries(function, partial(_of_library, run=run))


class NudgedGenerator(np.random.Generator):
    """Always gives the same draws, but for their last bits, which a `run` above 0 moves."""

    def __init__(self, run: int) -> None:
        super().__init__(np.random.PCG64(0))
        self._run = run

    def __getattribute__(self, name: str) -> object:
        if (
            not callable(method := super().__getattribute__(name))
            or name.startswith("_")
            or not self._run
        ):
            return method
        return lambda *given, **named: nudged(method(*given, **named), self._run)


def unstable(
    compute: Callable[[int], np.ndarray | Number],
    first: np.ndarray | Number | None = None,
    runs: int = RERUNS,
) -> np.ndarray:
    """Which of the numbers that ``compute(0)`` gives are within the reach of their rounding errors.

    ``compute(run)`` gives them with nudged inputs. A run that leaves a domain does not count.
    """
    first = compute(0) if first is None else first
    moved = np.zeros(np.shape(first), bool)
    for run in range(1, runs + 1):
        with suppress(ClaimError, Unsupported), np.errstate(all="ignore"):
            again = compute(run)
            again, own = (again, first) if np.ndim(first) else alike(again, first)
            moved = moved | (abs(again - own) * MARGIN > abs(own))
        if np.all(moved):
            break
    return moved


def saturates(
    compute: Callable[[int], object], values: np.ndarray, level: np.ndarray | float
) -> bool:
    """Whether draws tie with a level only because floats cannot tell them from it.

    A count ties too, but its other values keep their distance. A sigmoid comes ever nearer to 1
    before it rounds to that, and a long product underflows.
    """
    try:
        with np.errstate(under="raise"):
            compute(0)
    except ClaimError:
        return True
    distances = np.abs(values - level)
    scale = max(np.abs(level).max(), distances[np.isfinite(distances)].max(initial=0))
    near = distances[(distances > 0) & (distances < 1e-8 * scale)]
    return len(np.unique(np.log10(near).round())) >= 3 and near.max() > 1e-14 * scale


def excess(left: Number, right: Number) -> Number:
    left, right = alike(left, right)
    return left - right


def like_residue(left: Number, right: Number) -> bool:
    """Whether two sides differ by no more than a cancellation leaves, and one has its few bits.

    Nudging misses a cancellation that gives the same result for all near inputs, as 1 − Φ(10) does.
    """
    few_bits = any(isinstance(side, float) and side * 2**56 % 1 == 0 for side in (left, right))
    return few_bits and abs(excess(left, right)) < RESIDUE
