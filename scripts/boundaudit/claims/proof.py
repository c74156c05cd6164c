"""A chain f0 ≤ f1 ≤ … ≤ fn, whose steps are audited one by one."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from numbers import Integral
from typing import Any, ClassVar

import numpy as np

from boundaudit.claims.bound import Bound
from boundaudit.claims.calls import Function, mistake
from boundaudit.claims.cells import Cell
from boundaudit.claims.inequality import InequalityClaim
from boundaudit.errors import ClaimError
from boundaudit.evidence.effort import Effort
from boundaudit.evidence.findings import Finding


@dataclass(frozen=True, kw_only=True)
class Comparison(InequalityClaim):
    """One line of a proof is at most another. `places` has the numbers of the two lines."""

    places: tuple[int, int]

    def validate(self) -> None:
        """The proof was validated as a whole, and two lines need not name every parameter."""

    @cached_property
    def calls(self) -> dict[str, Function]:
        """A mistake is reported under the name that the user gave the function."""
        return {
            key: Function(self.name, f"lines[{place}]", getattr(self, key))
            for key, place in zip(self.functions, self.places, strict=True)
        }

    def worded(self, measured: str, stated: str) -> str:
        """The earlier line comes first, even where an identity is judged in reverse."""
        lines = sorted(zip(self.places, (measured, stated), strict=True))
        return ", ".join(f"f{place} = {value}" for place, value in lines)

    def vet(self, found: Finding) -> Finding:
        """Two statements would be compared as 0 and 1, and two false ones would pass."""
        if all(isinstance(line(found.cell), bool | np.bool_) for line in self.calls.values()):
            first, last = sorted(self.places)
            problem = (
                f"lines[{first}] and lines[{last}] return True or False. Each line is one side of "
                "a step, so write a <= b as the two lines a and b. For an indicator, use int(…)"
            )
            raise mistake(self.name, found.cell, problem)
        return super().vet(found)


@dataclass(frozen=True, kw_only=True)
class Proof(Bound):
    """lines[0] <= lines[1] <= ..., in every cell that meets the hypotheses.

    Parameters
    ----------
    lines : list of functions
        Each returns a number. Step k leads from ``lines[k - 1]`` to ``lines[k]``.
    equal : list of int
        The steps, counted from 1, that are identities.

    The other parameters are those of `Bound`.
    """

    lines: Sequence[Callable[..., Any]]
    equal: Collection[int] = ()

    kind = "proof"
    functions: ClassVar = {}

    def validate(self) -> None:
        self._validate_lines()
        self._validate_equal()
        if self.up_to_constant or self.solve_for:
            raise ClaimError(
                "a proof has no unknown constant; state that step as an InequalityClaim"
            )
        super().validate()

    def _validate_lines(self) -> None:
        if not isinstance(self.lines, list | tuple):
            raise ClaimError(f"lines must be a list of functions, not {self.lines!r}")
        if len(self.lines) < 2:
            raise ClaimError(f"a proof needs at least two lines, and this has {len(self.lines)}")
        for place, line in enumerate(self.lines):
            if not callable(line):
                raise ClaimError(f"lines[{place}] must be a function, not {line!r}")

    def _validate_equal(self) -> None:
        if not isinstance(self.equal, list | tuple | set | frozenset | range):
            raise ClaimError(f"equal must be a list of steps, such as [1], not {self.equal!r}")
        for step in self.equal:
            if isinstance(step, bool) or not isinstance(step, Integral) or step not in self.steps:
                raise ClaimError(
                    f"equal has {step!r}, but the steps are numbered from 1 to {self.steps[-1]}: "
                    "step 1 leads from lines[0] to lines[1]"
                )

    @property
    def steps(self) -> range:
        return range(1, len(self.lines))

    @cached_property
    def calls(self) -> dict[str, Function]:
        keys = [f"lines[{place}]" for place in range(len(self.lines))]
        return {k: Function(self.name, k, line) for k, line in zip(keys, self.lines, strict=True)}

    def is_identity(self, first: int, last: int) -> bool:
        """Whether every step between two lines is one."""
        return all(step in self.equal for step in range(first + 1, last + 1))

    def comparison(self, left: int, right: int, title: str) -> Comparison:
        """The claim that one line is at most another, in the proof's cells."""
        shared = {field.name: getattr(self, field.name) for field in fields(Bound) if field.init}
        shared["part"] = ", ".join(filter(None, [self.part, title]))
        return Comparison(
            left=self.lines[left], right=self.lines[right], places=(left, right), **shared
        )

    def measure(self, cell: Cell, effort: Effort) -> Finding:
        raise TypeError("a proof is judged through the comparisons of its lines")
