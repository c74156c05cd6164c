"""Tell when a hypothesis is an equality among reals, which a search meets only by accident."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from boundaudit.claims.bound import Bound
from boundaudit.claims.calls import Function
from boundaudit.claims.cells import Cell
from boundaudit.errors import ClaimError
from boundaudit.sources.laws import Law
from boundaudit.spaces.numbers import Choices

STEP = 1e-4  # relative: beyond the tolerance of `np.isclose`, and too short for a sweep to hit
LEAST_SIZE = 1e-6  # stands for the size of a value near 0


def _stretched(values: np.ndarray, step: float) -> np.ndarray:
    """The order of the entries stays, as does a symmetry. Their sum, mean and norm all change."""
    size = max(np.abs(values).max(initial=0), LEAST_SIZE)
    return values + step * (values + size / 3)


def _moved(value: object, step: float) -> object:
    """A real number, an array of such, or a law on them, a little changed. Others give None."""
    if type(value) is float:
        return float(_stretched(np.array(value), step))
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return _stretched(value, step)
    if type(value) is Law and (atoms := _moved(value.atoms, step)) is not None:
        return Law(atoms, value.weights, value.unit)
    return None


def _fails(hypothesis: Function, cell: Cell) -> bool:
    with suppress(ClaimError):  # it may rely on another hypothesis
        return not hypothesis.truth(cell)
    return False


def _is_pinned(broken: Callable[[Cell], bool], cell: Cell, key: str) -> bool:
    """Whether the cell fails a hypothesis as soon as this parameter moves either way."""
    values = [_moved(cell[key], step) for step in (STEP, -STEP)]
    return all(value is not None and broken(cell | {key: value}) for value in values)


def pinned_parameter(claim: Bound, cells: Sequence[Cell]) -> str:
    """A parameter that the hypotheses pin in every one of these cells, or else the empty string.

    A hypothesis that the space itself ensures, as a simplex does a sum of 1, does not count.
    """
    if not claim.hypotheses or not cells:
        return ""
    examples = [cell for _, cell in claim.cube.examples]
    binding = [x for x in claim.hypotheses.values() if any(_fails(x, cell) for cell in examples)]

    def broken(cell: Cell) -> bool:
        return any(_fails(hypothesis, cell) for hypothesis in binding)

    keys = (
        key
        for key in claim.cube.spaces
        if not isinstance(claim.cube.resolved(key, cells[0]), Choices)
    )
    return next((key for key in keys if all(_is_pinned(broken, x, key) for x in cells)), "")
