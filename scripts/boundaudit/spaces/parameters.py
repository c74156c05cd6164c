"""A claim's `space` and the rest of its grid, as one space of cells."""

import itertools
import math
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from types import MappingProxyType
from typing import Any

import numpy as np

from boundaudit.errors import ClaimError, EmptyError, UndefinedError
from boundaudit.sources.columns import as_list, kept_rows
from boundaudit.sources.notation import Built, as_json, identity, value_of
from boundaudit.spaces.base import Column, Columns, Dependent, Scope, Space
from boundaudit.spaces.composite import NotFinite, Records
from boundaudit.spaces.numbers import Choices, Interval, as_space
from boundaudit.spaces.points import MOST_COORDINATES, Bundle, Point, among

FREE: Scope = MappingProxyType({})
ROW = "/row"  # the coordinate that picks a row of the grid
SAMPLED, FEW_SAMPLED = 12, 3  # cells that stand for the space, where its size or ends are wanted


class BuiltCell(dict[str, Any]):
    """The values that a claim's functions get. `inputs` has each as its space made it."""

    inputs: dict[str, Any]


def inputs_of(cell: Scope) -> Scope:
    return getattr(cell, "inputs", cell)


def _cell(row: Scope, made: Built) -> BuiltCell:
    cell = BuiltCell({**row, **vars(made.value)})
    cell.inputs = {**row, **made.input}
    return cell


def _one_by_one(space: Space, places: np.ndarray, earlier: Columns, reach: float) -> np.ndarray:
    needed = {name: as_list(earlier[name]) for name in space.needs if name in earlier}
    column = np.full(len(places), None)
    for row, place in enumerate(places.tolist()):
        scope = {name: values[row] for name, values in needed.items()}
        with suppress(ClaimError):
            column[row] = space.at(Point(0, {"": [place]}, reach), "", scope)
    return column


def _built(column: np.ndarray) -> np.ndarray:
    if column.dtype.kind == "O":
        return np.array([value is not None for value in column], bool)
    return ~np.isnan(column)


def _unstacked(stack: np.ndarray | list[Any], rows: list[int]) -> tuple[list[Any], np.ndarray]:
    """The arrays, or lists of arrays, in these rows of a stack, and which of them exist."""
    if isinstance(stack, np.ndarray):
        arrays = stack[rows]
        return list(arrays), ~np.isnan(arrays.reshape(len(rows), -1)[:, 0])
    members, exist = [], np.ones(len(rows), bool)
    for item in stack:
        values, own = _unstacked(item, rows)
        members.append(values)
        exist &= own
    return [[values[index] for values in members] for index in range(len(rows))], exist


class Product(Sequence[BuiltCell]):
    """Every cell of a grid's row and of lists of values. A cell is built when it is asked for."""

    def __init__(self, row: Scope, lists: Mapping[str, Sequence[object]]) -> None:
        self.row, self.lists, self.shape = row, lists, tuple(map(len, lists.values()))

    def __len__(self) -> int:
        return math.prod(self.shape)

    def __getitem__(self, index: Any) -> Any:
        if not 0 <= index < len(self):
            raise IndexError(index)
        cell = BuiltCell({key: x[0] for key, x in self.columns(range(index, index + 1)).items()})
        cell.inputs = dict(cell)
        return cell

    def columns(self, indices: range) -> dict[str, list[object]]:
        columns = {key: [value] * len(indices) for key, value in self.row.items()}
        places = np.unravel_index(np.arange(indices.start, indices.stop), self.shape)
        for (key, values), own in zip(self.lists.items(), places, strict=True):
            columns[key] = [values[place] for place in own.tolist()]
        return columns


class Parameters:
    """The space's parameters are built in order, after those that only the grid gives."""

    def __init__(self, space: Mapping[str, object], rows: Sequence[Scope]) -> None:
        spaces = {key: as_space(given) for key, given in space.items()}
        self.sizes = [key for key in spaces if any(key in x.sizes for x in spaces.values())]
        # A size that depends on nothing may stand anywhere, so it is built first.
        first = {key: spaces[key] for key in self.sizes if not spaces[key].needs}
        self.record, self.spaces = Records(first | spaces), first | spaces
        self.order = dict.fromkeys([*(rows[0] if rows else ()), *space])
        rests = [{key: row[key] for key in row if key not in space} for row in rows or [{}]]
        self.rows = list({identity(row): row for row in rests}.values())
        self.record.check(self.rows[0])

    def _whole(self, row: Scope, made: Built) -> BuiltCell:
        return _cell({**self.order, **row}, made)

    def _rows(self, pinned: Scope) -> list[dict[str, Any]]:
        held = pinned.keys() - self.spaces.keys()
        return (
            [row for row in self.rows if all(row[k] == pinned[k] for k in held)]
            if held
            else self.rows
        )

    def at(self, point: Point, pinned: Scope = FREE) -> BuiltCell:
        """The cell at a point, with some parameters held. Raises `EmptyError` if there is none."""

        def make(key: str, space: Space, scope: Scope) -> object:
            if key not in pinned:
                made = space.at(point, key, scope)
                return point.solved.get(key, made)
            try:
                return space.read(pinned[key], scope) if space.needs else pinned[key]
            except ValueError as error:
                raise EmptyError(str(error)) from None

        rows = self._rows(pinned)
        row = rows[among(point.take(ROW, 1)[0], len(rows)) if len(rows) > 1 else 0]
        return self._whole(row, self.record.built(row, make))

    def resolved(self, key: str, scope: Scope) -> Space:
        """A parameter's space, once the earlier parameters have values."""
        space = self.spaces[key]
        while isinstance(space, Dependent):
            space = space.space(scope)
        return space

    @cached_property
    def axes(self) -> list[str]:
        """The parameters that one coordinate gives: numbers, listed values, and the grid's row."""
        plain = [
            key
            for key in self.spaces
            if all(isinstance(self.resolved(key, x), Interval | Choices) for _, x in self.examples)
        ]
        return [ROW, *plain] if len(self.rows) > 1 else plain

    @cached_property
    def counts(self) -> list[str]:
        """The axes that are whole numbers from 0 up, as the sizes of samples and arrays are."""
        _, cell = self.examples[0]
        spaces = {key: self.resolved(key, cell) for key in self.axes if key != ROW}
        return [
            key for key, x in spaces.items() if isinstance(x, Interval) and x.whole and x.low >= 0
        ]

    @property
    def flat(self) -> bool:
        """Whether the axes are all that there is."""
        return set(self.spaces) <= set(self.axes)

    @cached_property
    def stacked(self) -> list[str]:
        """The arrays and lists of arrays, if all other parameters are axes and none needs these."""
        others = [key for key in self.spaces if key not in self.axes]
        able = (self.spaces[key].stackable(cell) for key in others for _, cell in self.examples)
        needed = any(space.needs.intersection(others) for space in self.spaces.values())
        return others if not needed and all(able) else []

    @cached_property
    def shaping(self) -> list[str]:
        """The axes on which the spaces of those arrays depend, so that a bundle must share them."""
        needed = set(self.stacked)
        for key, space in reversed(self.spaces.items()):
            needed |= space.needs if key in needed else set()
        return [key for key in self.axes if key in needed or key == ROW]

    def bundled(self, bundle: Bundle, rows: list[int], scope: Scope) -> tuple[Columns, np.ndarray]:
        """A column for each of the `stacked` parameters in these rows, and which cells exist.

        Of the other cells, `at` must say what is wrong.
        """
        columns: dict[str, list[object]] = {key: [None] * len(rows) for key in self.stacked}
        exist = np.ones(len(rows), bool)
        for key in self.stacked:
            try:
                stack = self.spaces[key].stack(bundle, key, scope)
            except (ClaimError, NotImplementedError):
                return columns, np.zeros(len(rows), bool)
            columns[key], own = _unstacked(value_of(stack), rows)
            exist &= own
        return columns, exist

    def columns(self, places: np.ndarray, reach: float) -> tuple[dict[str, Any], np.ndarray]:
        """A column for each parameter that the axes give, and the rows that its values came from.

        `places` has a row for each cell and a column for each axis. A row is left out if its cell
        is empty or cannot be built, which `at` can then explain.
        """
        at, rows = dict(zip(self.axes, places.T, strict=True)), np.arange(len(places))
        columns: dict[str, Column]
        if ROW in at:
            chosen = np.minimum((at[ROW] * len(self.rows)).astype(int), len(self.rows) - 1)
            columns = {key: [self.rows[i][key] for i in chosen.tolist()] for key in self.rows[0]}
        else:
            columns = {key: [value] * len(places) for key, value in self.rows[0].items()}
        for key, space in ((key, space) for key, space in self.spaces.items() if key in at):
            if (column := space.column(at[key][rows], columns, reach)) is None:
                column = _one_by_one(space, at[key][rows], columns, reach)
            columns[key] = column
            if isinstance(column, np.ndarray) and not (built := _built(column)).all():
                columns, rows = kept_rows(columns, built), rows[built]
        return {key: columns[key] for key in self.order if key in columns}, rows

    @cached_property
    def examples(self) -> list[tuple[Point, BuiltCell]]:
        """Some cells, among them those at which each single number is least, and greatest."""
        rng, found, problem = random.Random(0), [], None
        # Where only the sizes of arrays depend on other parameters, the two corners tell the most.
        wanted = FEW_SAMPLED if all(x.needs <= x.sizes for x in self.spaces.values()) else SAMPLED
        for index in range(40 * SAMPLED):
            corner = {key: [float(index)] for key in [*self.spaces, ROW]} if index < 2 else None
            try:
                found.append((point := Point(rng, corner), self.at(point)))
            except (EmptyError, UndefinedError) as error:
                problem = problem or error
            if len(found) == wanted:
                break
        if not found:
            raise ClaimError(str(problem))
        return found

    @cached_property
    def dimension(self) -> int:
        count = max(sum(point.used.values()) for point, _ in self.examples)
        if count > MOST_COORDINATES:
            raise ClaimError(
                f": it has {count:,} coordinates, and the limit is {MOST_COORDINATES:,}"
            )
        return count

    def ends(self, key: str) -> tuple[float, float] | None:
        """The least and the greatest value of a parameter, if it is a number."""
        if key in self.spaces:
            pairs = [self.spaces[key].ends(cell) for _, cell in self.examples]
            values = [end for pair in pairs for end in pair or [None]]
        else:
            values = [row.get(key) for row in self.rows]
        numbers = [value for value in values if isinstance(value, int | float)]
        return (min(numbers), max(numbers)) if len(numbers) == len(values) else None

    def near(self, key: str, target: float) -> float:
        nears = (self.spaces[key].near(target, cell) for _, cell in self.examples)
        return min(nears, key=lambda value: abs(value - target))

    def members(self, most: int, pinned: Scope = FREE) -> list[BuiltCell] | None:
        """Every cell, if there are at most so many."""
        free = [x for key, x in self.spaces.items() if key not in pinned and not x.needs]
        total = 1
        try:
            for space in free:  # most spaces can be ruled out without building a cell
                if (own := space.members(FREE)) is None:
                    return None
                total *= len(own[: most + 1]) if isinstance(own, Sequence) else 1
            if total > most:
                return None
            cells = (
                self._whole(row, made)
                for row in self._rows(pinned)
                for made in self.record.members(row, pinned)
            )
            found = list(itertools.islice(cells, most + 1))
        except (NotFinite, UndefinedError):
            return None
        return found if len(found) <= most else None

    def product(self, most: int) -> Product | None:
        """Every cell of a flat space, if its parameters are independent and give so few."""
        if not self.flat or len(self.rows) > 1 or any(x.needs for x in self.spaces.values()):
            return None
        lists = {key: space.members(FREE) for key, space in self.spaces.items()}
        finite = {key: x[: most + 1] for key, x in lists.items() if isinstance(x, Sequence)}
        if len(finite) < len(lists) or math.prod(map(len, finite.values())) > most:
            return None
        return Product({**self.order, **self.rows[0]}, finite)

    def _split(self, cell: Scope) -> tuple[dict[str, Any], Built]:
        row = {key: value for key, value in cell.items() if key not in self.spaces}
        return row, self.record.built(row, lambda key, *_: inputs_of(cell)[key])

    def simpler(self, cell: Scope, key: str) -> Iterator[BuiltCell]:
        row, made = self._split(cell)
        return (self._whole(row, near) for near in self.record.simpler_in(key, made, row))

    def read(self, row: Scope, data: Mapping[str, object], known: Scope = FREE) -> BuiltCell:
        """The cell with this row of the grid, the `known` values, and the others from JSON."""

        def make(key: str, space: Space, scope: Scope) -> object:
            return known[key] if key in known else space.read(as_json(data[key]), scope)

        return self._whole(row, self.record.built(row, make))
