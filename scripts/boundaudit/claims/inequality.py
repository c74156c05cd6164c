"""left ≤ right."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import ClassVar

from boundaudit.claims.bound import Bound
from boundaudit.claims.calls import mistake
from boundaudit.claims.cells import Cell
from boundaudit.evidence.effort import Effort
from boundaudit.evidence.findings import Finding, Status, compared
from boundaudit.evidence.numbers import (
    TINY,
    Number,
    as_float,
    exceeds,
    factor,
    log_ratio,
    number,
    ratio,
)
from boundaudit.evidence.rounding import RESIDUE, excess, holds_floats, nudged, unstable


def _least_factor(left: Number, right: Number) -> float:
    positive = left > 0 and right > 0
    return ratio(left, right) if positive else float(factor(as_float(left), as_float(right)))


def _underflowed(sides: tuple[Number, Number]) -> bool:
    return all(isinstance(side, float) and abs(side) < TINY for side in sides)


@dataclass(frozen=True, kw_only=True)
class InequalityClaim(Bound):
    """left <= right, in every cell that meets the hypotheses.

    ``left`` and ``right`` return a number. Integers and fractions are compared exactly, other
    types up to rounding. The other parameters are those of `Bound`.
    """

    left: Callable[..., object]
    right: Callable[..., object]

    kind, sides = "inequality", "left {}, right {}"
    functions: ClassVar = {"left": (), "right": ()}

    def _given_sides(self, cell: Cell) -> tuple[Number, Number]:
        return self.calls["left"].number(cell), self.calls["right"].number(cell)

    def underflows(self, found: Finding) -> bool:
        """Whether the finding's sides are those of a wide exponent, since the floats were 0."""
        tiny = abs(found.measured) < TINY and abs(found.stated) < TINY
        return tiny and _underflowed(self._given_sides(found.cell))

    def _sides(self, cell: Cell) -> tuple[Number, Number]:
        """Where both underflow, they are computed again with a wide exponent.

        A term may underflow even then, so such a failure stands only with a certificate. A constant
        gets none, and so keeps to the floats.
        """
        sides = self._given_sides(cell)
        if self.up_to_constant or not _underflowed(sides):
            return sides
        right = self.calls["right"].wide(cell)
        left = self.calls["left"].wide(cell) if right else None
        return (number(left), number(right)) if left else sides

    def measure(self, cell: Cell, effort: Effort) -> Finding:
        left, right = sides = self._sides(cell)
        measured, stated = as_float(left), as_float(right)
        # An infinite bound may be an overflow, and then need not exceed what floats cannot hold.
        if left == math.inf or right == -math.inf or right == measured == math.inf:
            problem = f"left is {measured} and right is {stated}: an overflow?"
            raise mistake(self.name, cell, problem, undefined=True)
        fails = exceeds(left, right) and not self.up_to_constant
        status: Status = "vacuous" if right == math.inf else "refuted" if fails else "consistent"
        relative = log_ratio(left, right) if left > 0 and right > 0 else None
        found = Finding(
            cell,
            status,
            "exact",
            measured,
            stated,
            quantity="left side (measured) and right side (bound)",
            sides=sides,
            constant=_least_factor(left, right)
            if self.up_to_constant and status != "vacuous"
            else math.nan,
            **compared(measured, stated, ratio(right, left), relative),
        )
        return found.open("underflow") if _underflowed(sides) and any(sides) else found

    def vet(self, found: Finding) -> Finding:
        for key in self.functions:
            self.steady(key, found.cell)
        return found

    def holds_with_more_digits(self, found: Finding) -> bool:
        sides = []
        for key, side in zip(self.functions, found.sides, strict=True):
            wide = self.calls[key].wide(found.cell) if isinstance(side, float) else None
            sides.append(side if wide is None else number(wide))
        return not exceeds(*sides)

    def sides_are_noise(self, found: Finding) -> bool:
        """Whether both sides are so near to 0 that rounding decides at least one of them."""
        if len(found.sides) != 2 or not all(abs(side) < RESIDUE for side in found.sides):
            return False

        def side(index: int, run: int) -> Number:
            return self._sides(nudged(found.cell, run))[index]

        return any(unstable(partial(side, index)) for index in (0, 1))

    def rounding_explains(self, found: Finding) -> bool:
        if all(isinstance(side, Fraction) for side in found.sides) and not holds_floats(found.cell):
            return False
        difference = _least_factor if self.up_to_constant else excess
        if (first := difference(*found.sides)) == math.inf:  # as where the right side is 0
            first, difference = excess(*found.sides), excess
        return bool(unstable(lambda run: difference(*self._sides(nudged(found.cell, run))), first))
