"""The values that a claim's parameters take, in the notation of sets."""

import inspect
import itertools
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from boundaudit import spaces
from boundaudit.claims.cells import is_number
from boundaudit.sources.notation import as_lines, identity, is_compound, precision_for, shown
from boundaudit.spaces.array_spaces import DEFAULT_NORM
from boundaudit.spaces.base import Dependent, Formula, Mapped
from boundaudit.spaces.composite import Alternatives, Records
from boundaudit.spaces.numbers import Range

MOST_LISTED = 6  # values of a set that are all written out
# The words for each space. A phrase is left out if an argument that it names is not in force.
PHRASES = {
    "arrays": ["arrays of shape {shape}", "with {dtype} entries from {low} to {high}"],
    "between": [
        "reals strictly between {low} and {high}",
        "no nearer to either than {gap} of their distance",
    ],
    "laws": [
        "laws on at most {atoms} atoms",
        "each from {low} to {high}",
        "each in {of}",
        "with mean {mean}",
        "with variance {var}",
    ],
    "lists": ["lists of length {size}", "with items in {of}"],
    "m_dependent": [
        "stationary {m}-dependent processes",
        "made from independent draws of {symbols} symbols",
        "with values from {low} to {high}",
        "with values in {of}",
    ],
    "markov_chains": [
        "stationary Markov chains on {states} states",
        "with values from {low} to {high}",
        "with reversible = {reversible}",
    ],
    "martingales": [
        "martingale differences from {low} to {high}",
        "each drawn from one of at most 3 laws on at most 2 atoms",
    ],
    "matrices": ["{kind} {size} × {size} matrices of spectral norm ≤ {norm}"],
    "simplex": ["vectors of {size} entries ≥ 0 that add up to 1"],
    "vectors": [
        "vectors of {size} entries",
        "each from {low} to {high}",
        "of Euclidean norm ≤ {norm}",
    ],
}


def _evenly_spaced(numbers: Sequence[Any]) -> bool:
    steps = (later - earlier for earlier, later in itertools.pairwise(numbers))
    return all(math.isclose(step, numbers[1] - numbers[0]) for step in steps)


def listed(values: Sequence[object]) -> str:
    """Such as {1, 2, 4}. Laws and arrays are too long for a sentence, and are only counted.

    Dots stand for equal steps, so any other long list is counted too.
    """
    is_long = len(values[: MOST_LISTED + 1]) > MOST_LISTED
    if is_long and not isinstance(values, range):
        numbers: list[Any] = [value for value in values if is_number(value)]
        if len(numbers) < len(values):
            return f"{{{len(values):,} given values}}"
        if not _evenly_spaced(numbers):
            return f"{{{len(values):,} values from {shown(min(numbers))} to {shown(max(numbers))}}}"
    some = [values[0], values[1], values[-1]] if is_long else list(values)
    if any(map(is_compound, some)):
        return f"{{{len(values)} given {'value' if len(values) == 1 else 'values'}}}"
    precision = precision_for(some)
    texts = [" ".join(as_lines(value, precision)) for value in some]
    if is_long:
        texts.insert(2, "…")
    return f"{{{', '.join(texts)}}}"


def _membership(key: str, values: Sequence[object]) -> str:
    if len(values) == 1 and not is_compound(values[0]):
        return f"{key} = {' '.join(as_lines(values[0]))}"
    return f"{key} ∈ {listed(values)}"


def of_lists(lists: Mapping[str, Sequence[object]]) -> str:
    return ", ".join(_membership(key, values) for key, values in lists.items())


def of_cells(cells: Sequence[Mapping[str, object]]) -> str:
    """The distinct values of each parameter, such as "n ∈ {4, 9}, t = 1"."""
    values: dict[str, dict[object, object]] = {}
    for cell in cells:
        for key, value in cell.items():
            values.setdefault(key, {})[identity(value)] = value
    return of_lists({key: list(own.values()) for key, own in values.items()})


@dataclass(frozen=True)
class Ranges:
    """Writes spaces. `expression` writes a function of the user's."""

    expression: Callable[[object], str]

    def of_fields(self, fields: Mapping[str, object]) -> str:
        return ", ".join(f"{key} ∈ {self.of_space(space)}" for key, space in fields.items())

    def of_space(self, space: object) -> str:
        """Anything that a user may give as a space."""
        match space:
            case Range():
                return self._interval(space)
            case Dependent():
                return self._call(space)
            case Records():
                return f"record({self.of_fields(space.fields)})"
            case Alternatives():
                return f"({' ∪ '.join(map(self.of_space, space.spaces))})"
            case Mapped():
                return f"{self.of_space(space.space)} mapped to {self._argument(space.formula)}"
            case list() | tuple() | range():
                return listed(space)
            case np.ndarray():
                return listed(list(space))
        return self._argument(space)

    def _argument(self, given: object) -> str:
        if isinstance(given, Formula):
            given = given.given
        if isinstance(given, Dependent | Records | Alternatives | Mapped):
            return self.of_space(given)
        if isinstance(given, tuple):
            return f"({', '.join(map(self._argument, given))})"
        if isinstance(given, float) and math.isinf(given):
            return "∞" if given > 0 else "-∞"
        is_function = callable(given) and not (hasattr(given, "rvs") or isinstance(given, type))
        return self.expression(given) if is_function else " ".join(as_lines(given))

    def _interval(self, space: Range) -> str:
        low, high = (self._argument(space.arguments[end]) for end in ("low", "high"))
        if space.arguments["whole"]:
            return f"{{{low}, …, {high}}}"
        opening, closing = "(" if low == "-∞" else "[", ")" if high == "∞" else "]"
        return f"{opening}{low}, {high}{closing}"

    def _call(self, space: Dependent[object]) -> str:
        """A space in words, with every restriction, whether it was given or holds by default."""
        name = space.make.__name__.lstrip("_")
        if name not in spaces.__all__:  # `as_space` has wrapped a list, a law or a function
            return self.of_space(*space.arguments.values())
        bound = inspect.signature(space.make).bind(**space.arguments)
        bound.apply_defaults()
        given = {key: value for key, value in bound.arguments.items() if value is not None}
        if given.get("reversible") is False:
            del given["reversible"]
        if name == "vectors" and "low" not in given:
            given.setdefault("norm", DEFAULT_NORM)
        if name == "arrays":
            given["dtype"] = "whole" if given["dtype"] is int else "real"
        texts = {key: self._argument(value) for key, value in given.items()}
        phrases = [
            phrase.format(**texts)
            for phrase in PHRASES[name]
            if set(re.findall(r"{(\w+)}", phrase)) <= texts.keys()
        ]
        return f"{{{', '.join(phrases)}}}"
