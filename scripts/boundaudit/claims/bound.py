"""A claim that is judged cell by cell, and that a search can look through."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any, ClassVar, Self, cast

from boundaudit.claims.base import Claim
from boundaudit.claims.calls import Function
from boundaudit.claims.cells import Cell, Grid, distinct, expanded
from boundaudit.errors import ClaimError, suggestion
from boundaudit.evidence.effort import Effort
from boundaudit.evidence.findings import Finding
from boundaudit.evidence.numbers import Number, apart, exceeds
from boundaudit.spaces.numbers import Interval
from boundaudit.spaces.parameters import BuiltCell, Parameters

FORMS = ("printed", "repaired")


def _completed(case: Cell, defaults: Cell) -> Cell:
    """A case that a space has built keeps its inputs, which are what a witness's JSON holds."""
    if not isinstance(case, BuiltCell):
        return defaults | case
    whole = BuiltCell(defaults | case)
    whole.inputs = defaults | case.inputs
    return whole


@dataclass(frozen=True, kw_only=True)
class Bound(Claim):
    """The fields that all bounds share. Each function gets the parameters that it names.

    Parameters
    ----------
    name : str
    grid : mapping from parameter to values, or list of cells
    space : mapping from parameter to one of `boundaudit.spaces`, a distribution or a list
        Where a search may look for a counterexample. The other parameters keep to the grid.
    assumes : function, or mapping from the words of each hypothesis to a function
        Cells that fail a hypothesis are not judged.
    up_to_constant : bool
        The bound holds up to a factor that is not stated.
    limits : mapping from parameter to a number or infinity
        With `up_to_constant`, the ends of the space that stand for limits.
    solve_for : str
        A constant in the `space`. The audit finds how far along its range the claim fails.
    cases : list of cells
        Cells that were designed to break the claim. They are judged first.
    form : ``"printed"`` or ``"repaired"``
    part : str
        Tells apart the faults, or the repairs, of one theorem.
    """

    grid: Grid | None = None
    space: Mapping[str, object] | None = None
    assumes: Callable[..., object] | Mapping[str, Any] | None = None
    up_to_constant: bool = False
    limits: Mapping[str, float] | None = None
    solve_for: str | None = None
    cases: Sequence[Mapping[str, Any]] = ()
    form: str = "printed"
    part: str = ""

    sides: ClassVar[str] = "measured {}, stated {}"  # as a report words them

    def validate(self) -> None:
        if self.form not in FORMS:
            raise ClaimError(f"form is {self.form!r}; {suggestion(self.form, FORMS)}")
        for each in self.hypotheses.values():
            if not callable(each.function):
                raise ClaimError(f"{each.key} must be a function, not {each.function!r}")
        if self.space is not None and not (isinstance(self.space, Mapping) and self.space):
            raise ClaimError("space must map parameters to spaces, distributions or lists")
        rows = self.rows  # before the `try`, which would blame a mistake in the grid on the space
        try:
            needed = [name for space in self.cube.spaces.values() for name in space.needs]
        except ClaimError as error:
            raise ClaimError(f"space{error}") from error.__cause__
        for key in self._beyond_grid if rows else ():
            if key not in needed and not any(each.takes(key) for each in self._functions):
                hint = suggestion(key, rows[0])
                raise ClaimError(f"space[{key!r}] is not a parameter of the grid; {hint}")
        self._validate_limits()
        if self.solve_for is not None:
            self._validate_solve_for(self.solve_for, needed)

    def _validate_solve_for(self, key: str, needed: list[str]) -> None:
        """`needed` are the parameters on which a space depends."""
        if self.up_to_constant:
            raise ClaimError(
                "give solve_for, for a constant that the claim names, or up_to_constant, "
                "for a factor that it leaves out, but not both"
            )
        if not isinstance(key, str):
            raise ClaimError(f"solve_for must be the name of one parameter, not {key!r}")
        wanted = f"such as space={{{key!r}: spaces.reals(0, 10)}}"
        if key not in self.cube.spaces:
            known = key in self.parameters or any(each.takes(key) for each in self._functions)
            hint = f"give it an interval, {wanted}" if known else suggestion(key, self.parameters)
            raise ClaimError(f"solve_for is {key!r}, which is not in the space; {hint}")
        space = None if self.cube.spaces[key].needs else self.cube.resolved(key, {})
        if not isinstance(space, Interval) or space.low == space.high:
            raise ClaimError(f"solve_for needs an interval between two fixed ends, {wanted}")
        if key not in needed and not any(each.gets(key) for each in self._functions):
            raise ClaimError(f"solve_for is {key!r}, which none of the claim's functions names")

    def _validate_limits(self) -> None:
        if self.limits is not None and not (
            self.up_to_constant and isinstance(self.limits, Mapping)
        ):
            raise ClaimError("limits needs up_to_constant=True, and maps parameters to numbers")
        for key, limit in (self.limits or {}).items():
            if key not in self.parameters:
                raise ClaimError(
                    f"limits[{key!r}] is no parameter; {suggestion(key, self.parameters)}"
                )
            if not isinstance(limit, Real) or math.isnan(limit):
                raise ClaimError(f"limits[{key!r}] must be a number or math.inf, not {limit!r}")

    @cached_property
    def rows(self) -> list[Cell]:
        """The rows of the grid, which a space may complete."""
        return [] if self.grid is None else distinct(expanded(self.grid))

    @cached_property
    def cube(self) -> Parameters:
        """The cells that a search may try."""
        return Parameters(self.space or {}, self.rows)

    @property
    def unknown(self) -> Interval:
        """The range of the constant that is solved for."""
        assert self.solve_for
        return cast(Interval, self.cube.resolved(self.solve_for, {}))

    def held(self, value: float) -> Self:
        """The claim with that constant held at a value."""
        assert self.solve_for and self.space
        space = {key: given for key, given in self.space.items() if key != self.solve_for}
        _, example = self.cube.examples[0]  # a grid must have every parameter of its space
        grid = [example | row | {self.solve_for: value} for row in self.cube.rows]
        return replace(self, grid=grid, space=space or None, cases=(), solve_for=None)

    def moved(self, cell: Cell, value: float) -> Cell | None:
        """The cell with another value of that constant; None if the space has no such cell."""
        assert self.solve_for
        key, spaces = self.solve_for, self.cube.spaces
        if not isinstance(cell, BuiltCell):
            return cell | {key: value}
        row = {name: cell[name] for name in cell if name not in spaces}
        # What depends on the constant must be read again, which checks that it still fits.
        kept = {name: cell.inputs[name] for name in spaces if key not in spaces[name].needs}
        try:
            return self.cube.read(row, cell.inputs, kept | {key: value})
        except ValueError:
            return None

    @contextmanager
    def named(self) -> Iterator[None]:
        """Add the claim's name to a mistake that lacks it, as one in its space or its runs does."""
        try:
            yield
        except ClaimError as error:
            if str(error).startswith("claim "):
                raise
            # A space words its mistakes to follow its own name: "['n']: …".
            subject = "space" if str(error).startswith(("[", ":")) else ""
            raise type(error)(f"claim {self.name!r}: {subject}{error}") from error.__cause__

    @cached_property
    def _beyond_grid(self) -> list[str]:
        named = {key for row in self.rows for key in row}
        return [key for key in self.space or {} if key not in named]

    @property
    def always_searched(self) -> bool:
        return bool(self._beyond_grid or self.solve_for)

    @cached_property
    def cells(self) -> list[Cell]:
        """The distinct cells: the designed cases, then the grid if its rows are whole."""
        plain = [] if self._beyond_grid else self.rows
        return distinct(self._whole_cases() + plain) if self.cases else plain

    def _whole_cases(self) -> list[Cell]:
        """A case may leave out a solved constant, and is then judged towards each of its ends."""
        cases = expanded(self.cases)
        if not (key := self.solve_for):
            return cases
        values = [cell[key] for _, cell in self.cube.examples]
        ends = min(values), max(values)
        return [_completed(case, {key: end}) for case in cases for end in ends]

    @property
    def parameters(self) -> list[str]:
        return list({**(self.rows or self.cells or [{}])[0], **(self.space or {})})

    @cached_property
    def calls(self) -> dict[str, Function]:
        given = [key for key in self.functions if getattr(self, key) is not None]
        return {k: Function(self.name, k, getattr(self, k), self.functions[k]) for k in given}

    @cached_property
    def hypotheses(self) -> dict[str, Function]:
        if not isinstance(named := self.assumes, Mapping):
            return {} if named is None else {"assumes": Function(self.name, "assumes", named)}
        return {key: Function(self.name, f"assumes[{key!r}]", named[key]) for key in named}

    @property
    def _functions(self) -> list[Function]:
        return [*self.calls.values(), *self.hypotheses.values()]

    @property
    def label(self) -> str:
        which = f"{self.form if self.form != FORMS[0] else ''} {self.part}".strip()
        return f"{self.name} ({which})" if which else self.name

    def prepare(self) -> None:
        if not self.cells and not self.space:
            raise ClaimError(f"claim {self.name!r}: it needs a grid or a space")
        cell = self.cells[0] if self.cells else dict.fromkeys(self.parameters, "…")
        for function in self._functions:
            function.check(cell | self.lent(function))

    def lent(self, function: Function) -> Cell:
        """What a function may name besides the parameters."""
        return {}

    def worded(self, measured: str, stated: str) -> str:
        """The two sides, under their names."""
        return self.sides.format(measured, stated)

    @property
    def beyond(self) -> str:
        """What the outcomes that a report shows of a witness do."""
        return "fail"

    def in_scope(self, cell: Cell) -> bool:
        return all(hypothesis.truth(cell) for hypothesis in self.hypotheses.values())

    def steady(self, key: str, cell: Cell) -> Number:
        """The value of a function that must give the same one each time."""
        first, *later = (self.calls[key].number(cell) for _ in range(3))
        for value in later:
            if exceeds(first, value) or exceeds(value, first):
                problem = "is random: it returned {}, and then {}. ".format(*apart(first, value))
                advice = "State a bound on an expectation as a MeanClaim, and seed any other draws"
                raise self.calls[key].mistake(cell, problem + advice)
        return first

    @abstractmethod
    def measure(self, cell: Cell, effort: Effort) -> Finding:
        """Judge a cell that is in scope. Up to a constant, give the least factor that it needs."""

    def vet(self, found: Finding) -> Finding:
        """Raise if a mistake in the claim could explain a finding, and add what readers need."""
        return found

    def holds_with_more_digits(self, found: Finding) -> bool:
        """Whether a violation is gone when the formulas are run in a higher precision.

        That is quick, and no proof. A search uses it to pass over the residue of a cancellation.
        """
        return False

    def rounding_explains(self, found: Finding) -> bool:
        """Whether a violation is within the reach of the claim's own rounding errors."""
        return False

    def fails_by_rounding(self, found: Finding) -> bool:
        """Whether either test puts a violation that needed no draws down to rounding."""
        return self.rounding_explains(found) or self.holds_with_more_digits(found)
