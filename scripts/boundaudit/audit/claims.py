"""The three kinds of claim. A claim states a bound; only a judge gives it a verdict."""

import difflib
import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any

Cell = dict[str, Any]
Grid = Mapping[str, Iterable[Any]] | Sequence[Mapping[str, Any]]

MAX_CELLS = 100_000
MAX_TRIALS = 10_000_000
MIN_SIZES = 3


class ClaimError(ValueError):
    """A mistake in a claim or in its data, as opposed to a verdict on it."""


def suggestion(word: object, known: Iterable[str]) -> str:
    """What a misspelt word may have meant."""
    names = list(known)
    close = difflib.get_close_matches(str(word), names, n=1)
    return f"did you mean {close[0]!r}?" if close else f"there are: {', '.join(names)}"


def _cells(name: str, grid: Grid) -> list[Cell]:
    """List the distinct cells of a grid: the product of its axes, or its rows as given."""
    if isinstance(grid, Mapping):
        axes = {}
        for key, values in grid.items():
            if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
                raise ClaimError(f"claim {name!r}: grid[{key!r}] must be a list, not {values!r}")
            axes[key] = list(itertools.islice(values, MAX_CELLS + 1))
            if not axes[key]:
                raise ClaimError(f"claim {name!r}: grid[{key!r}] is empty")
        count = math.prod(map(len, axes.values())) if axes else 0
        rows: Iterable[Any] = (
            zip(axes, row, strict=True) for row in itertools.product(*axes.values())
        )
    elif isinstance(grid, Sequence) and all(isinstance(row, Mapping) for row in grid):
        count, rows = len(grid), grid
    else:
        raise ClaimError(f"claim {name!r}: grid must map each parameter to a list of values")
    if count == 0:
        raise ClaimError(f"claim {name!r}: the grid is empty")
    if count > MAX_CELLS:
        raise ClaimError(f"claim {name!r}: the grid has more than {MAX_CELLS:,} cells")
    cells = [dict(row) for row in rows]
    if not all(isinstance(key, str) for cell in cells for key in cell):
        raise ClaimError(f"claim {name!r}: the grid's keys must be names of parameters")
    try:
        return [dict(items) for items in dict.fromkeys(tuple(cell.items()) for cell in cells)]
    except TypeError:  # unhashable values, such as arrays, cannot be compared for repeats
        return cells


def _check_name(name: object) -> None:
    if not isinstance(name, str) or not name.strip():
        raise ClaimError(f"a claim's name must be a non-empty string, not {name!r}")


def _check_count(name: str, key: str, value: Any, least: int) -> None:
    if not isinstance(value, Integral) or not least <= int(value) <= MAX_TRIALS:
        raise ClaimError(
            f"claim {name!r}: {key} must be a whole number from {least} to {MAX_TRIALS:,}, "
            f"not {value!r}"
        )


def _check_functions(claim: Any, *required: str) -> None:
    optional = [key for key in ("assumes", "exact") if getattr(claim, key, None) is not None]
    for key in [*required, *optional]:
        if not callable(value := getattr(claim, key)):
            raise ClaimError(f"claim {claim.name!r}: {key} must be a function, not {value!r}")


def _check_space(name: str, space: object, cells: list[Cell]) -> None:
    if space is None:
        return
    if not isinstance(space, Mapping) or not space:
        raise ClaimError(f"claim {name!r}: space must map parameters to distributions or lists")
    known = dict.fromkeys(key for cell in cells for key in cell)
    for key in space:
        if key not in known:
            raise ClaimError(
                f"claim {name!r}: space[{key!r}] is not a parameter of the grid; "
                + suggestion(key, known)
            )


class _Keywords:
    """Name the claim when a keyword is misspelt, which Python's own message cannot."""

    def __new__(cls: Any, *_: Any, **given: Any) -> Any:
        known = [field.name for field in fields(cls)]
        for key in given:
            if key not in known:
                raise ClaimError(
                    f"claim {given.get('name')!r}: {cls.__name__} takes no {key!r}; "
                    + suggestion(key, known)
                )
        return object.__new__(cls)


@dataclass(frozen=True, kw_only=True)
class TailClaim(_Keywords):
    """P{statistic > threshold} <= probability, in every cell that meets the hypotheses.

    Parameters
    ----------
    name : str
    grid : mapping from parameter to values, or list of cells
    simulate : ``(rng, trials, **cell)``, giving ``trials`` independent draws of the statistic
    threshold, probability : ``(**cell) -> float``
    assumes : ``(**cell) -> bool``, optional
        The hypotheses. Cells that fail them are not judged.
    exact : ``(**cell) -> float or None``, optional
        The true probability, where it is known. Such a cell is not simulated.
    trials : int
        Draws in each cell.
    space : mapping from parameter to a ``scipy.stats`` distribution or a list, optional
        Where a search may look for a counterexample. The other parameters keep to the grid.
    """

    name: str
    grid: Grid
    simulate: Callable[..., Any]
    threshold: Callable[..., Any]
    probability: Callable[..., Any]
    assumes: Callable[..., Any] | None = None
    exact: Callable[..., Any] | None = None
    trials: int = 20_000
    space: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        _check_name(self.name)
        _check_count(self.name, "trials", self.trials, 1)
        _check_functions(self, "simulate", "threshold", "probability")
        object.__setattr__(self, "_cells", _cells(self.name, self.grid))
        _check_space(self.name, self.space, cells_of(self))


@dataclass(frozen=True, kw_only=True)
class InequalityClaim(_Keywords):
    """left <= right, in every cell that meets the hypotheses.

    ``left`` and ``right`` map ``(**cell)`` to a number. Integers and fractions are compared
    exactly, floats up to rounding. The other parameters are those of `TailClaim`.
    """

    name: str
    grid: Grid
    left: Callable[..., Any]
    right: Callable[..., Any]
    assumes: Callable[..., Any] | None = None
    space: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        _check_name(self.name)
        _check_functions(self, "left", "right")
        object.__setattr__(self, "_cells", _cells(self.name, self.grid))
        _check_space(self.name, self.space, cells_of(self))


@dataclass(frozen=True, kw_only=True)
class RateClaim(_Keywords):
    """The mean error is O(size ** exponent).

    Parameters
    ----------
    name : str
    sizes : at least three distinct positive numbers
    exponent : float
    error : ``(rng, size) -> float``, the error of one independent run
    replicates : int
        Runs at each size.
    tolerance : float
        How far the slope may lie from the exponent and still be called sharp.
    """

    name: str
    sizes: Sequence[Any]
    exponent: float
    error: Callable[..., Any]
    replicates: int = 1000
    tolerance: float = 0.05

    def __post_init__(self) -> None:
        _check_name(self.name)
        _check_count(self.name, "replicates", self.replicates, 1)
        _check_functions(self, "error")
        given = self.sizes if isinstance(self.sizes, Iterable) else [self.sizes]
        sizes = list(itertools.islice(given, MAX_CELLS + 1))
        if len(sizes) > MAX_CELLS:
            raise ClaimError(f"claim {self.name!r}: there are more than {MAX_CELLS:,} sizes")
        for label, value in [
            *(("each size", size) for size in sizes),
            ("tolerance", self.tolerance),
        ]:
            if not isinstance(value, Real) or not 0 < float(value) < math.inf:
                raise ClaimError(f"claim {self.name!r}: {label} must be positive, not {value!r}")
        if len(set(sizes)) < MIN_SIZES:
            raise ClaimError(f"claim {self.name!r}: a rate needs {MIN_SIZES} distinct sizes")
        if len(set(sizes)) * self.replicates > MAX_TRIALS:
            raise ClaimError(f"claim {self.name!r}: there are more than {MAX_TRIALS:,} runs in all")
        if not isinstance(self.exponent, Real) or not math.isfinite(self.exponent):
            raise ClaimError(f"claim {self.name!r}: exponent must be a finite number")
        object.__setattr__(self, "sizes", sorted(set(sizes)))


Claim = TailClaim | InequalityClaim | RateClaim


def cells_of(claim: TailClaim | InequalityClaim) -> list[Cell]:
    """The distinct cells of a claim's grid, in order."""
    return vars(claim)["_cells"]
