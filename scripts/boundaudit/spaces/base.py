"""What the search knows of a space, and the two ways in which one depends on parameters."""

import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import wraps
from numbers import Integral, Real
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from boundaudit.errors import ClaimError, EmptyError, UndefinedError, suggestion
from boundaudit.sources.copies import copied
from boundaudit.sources.domains import out_of_domain
from boundaudit.sources.notation import Built, as_json, identity, native, value_of
from boundaudit.spaces.points import Bundle, Point

Made = TypeVar("Made")  # the objects of a space
Candidate = TypeVar("Candidate")
Deferred = float | str | Callable[..., float]  # a number, a parameter's name, or a function of such
Column = np.ndarray | list[Any]  # one parameter's values in a batch of cells
Scope = Mapping[str, Any]  # the values of the earlier parameters
Columns = Mapping[str, Column]  # the same for a batch of cells
DROPPED = "/dropped"  # a key of a scope that no parameter can have
MOST_KEPT = 200  # of the spaces that one `Dependent` has made
SIZES = ("size", "shape", "m", "states", "symbols", "atoms")  # the arguments that are sizes


class Relation(NamedTuple):
    """How a copy differs from its original: rolled along an axis or along all, and negated."""

    shift: int
    axis: int | None = None
    sign: int = 1

    def rolled(self, array: np.ndarray, ndim: int) -> np.ndarray:
        """The array's own axes are its last `ndim`, so that it may be a stack of arrays."""
        axes = range(-ndim, 0)
        for axis in axes if self.axis is None or not ndim else [axes[self.axis]]:
            array = array.take(np.arange(array.shape[axis]) - self.shift, axis, mode="wrap")
        return self.sign * array + 0  # adding 0 turns −0 into 0

    def of_json(self, data: object) -> object:
        if isinstance(data, dict):
            return {key: self.of_json(item) for key, item in data.items()}
        array = np.array(data, float)
        return self.rolled(array, array.ndim).tolist()


class Space(ABC, Generic[Made]):
    """A set of objects. Where one is made from others, the methods pass it as a `Built`.

    `needs` are the parameters that the space depends on, and `sizes` those that give it a size.
    """

    needs: frozenset[str] = frozenset()
    sizes: frozenset[str] = frozenset()

    @abstractmethod
    def at(self, point: Point, name: str, scope: Scope) -> Made:
        """The object at the coordinates whose names start with `name`, or an `EmptyError`."""

    @abstractmethod
    def simpler(self, made: Made, scope: Scope) -> Iterable[Made]:
        """Objects of the space near this one that are easier to read, the boldest first."""

    @abstractmethod
    def read(self, data: Any, scope: Scope) -> Made:
        """The object that JSON gives. Raises a ValueError for one outside the space."""

    def fitted(self, made: Made, scope: Scope) -> Made:
        """The object as near as can be, after the earlier parameters have changed."""
        return self.read(as_json(made), scope)

    def related(self, made: Made, relation: Relation, scope: Scope) -> Made:
        """A shifted or negated copy. Raises a ValueError if that may lie outside the space."""
        return self.read(relation.of_json(as_json(made)), scope)

    def stackable(self, scope: Scope) -> bool:
        """Whether it has a `stack`."""
        return False

    def stack(self, bundle: Bundle, name: str, scope: Scope) -> Made:
        """The objects at many points, as one whose arrays have a first axis for those points.

        The array of a point that has no object is all NaN.
        """
        raise NotImplementedError

    def column(self, places: np.ndarray, earlier: Columns, reach: float) -> Column | None:
        """For a space with one coordinate, its objects at many places; None if it has no quick way.

        An array of floats has NaN wherever `at` must be asked.
        """
        return None

    def members(self, scope: Scope) -> Iterable[Made] | None:
        """All the objects, if they are finitely many."""
        return None

    def ends(self, scope: Scope) -> tuple[float, float] | None:
        """The least and the greatest object, if they are numbers."""
        return None

    def near(self, target: float, scope: Scope) -> float:
        """For numbers, one of the space near the target."""
        raise NotImplementedError

    def check(self, names: Collection[str]) -> None:
        """Raise for a mistake that shows with no values, given the earlier parameters' names."""

    def map(self, function: Callable[..., object]) -> "Space[Built]":
        """The function's results. After the object, it may name earlier parameters."""
        return Mapped(self, function)


class Formula:
    """The name of an earlier parameter, or a function of such after `leading` arguments."""

    def __init__(self, given: str | Callable[..., object], leading: int = 0) -> None:
        self.given = given
        if isinstance(given, str):
            self.required, self.names = {given}, [given]
        else:
            parameters = []
            with suppress(TypeError, ValueError):  # a compiled function has no signature
                parameters = list(inspect.signature(given).parameters.values())[leading:]
            named = [p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
            self.required = {p.name for p in named if p.default is p.empty}
            # The options of a library's function, such as `axis`, are no parameters of a claim.
            own = inspect.isfunction(given)
            self.names = [p.name for p in named if own or p.name in self.required]

    def check(self, names: Collection[str]) -> None:
        for name in sorted(self.required.difference(names)):
            hint = f"; {suggestion(name, names)}" if names else ""
            raise ClaimError(f"it uses {name!r}, which no earlier parameter defines{hint}")

    def __call__(self, scope: Scope, *leading: object) -> Any:
        if not scope.keys() >= self.required:
            self.check(scope)
        if isinstance(function := self.given, str):
            return scope[function]
        named = {name: copied(scope[name]) for name in self.names if name in scope}
        try:
            return native(function(*map(copied, leading), **named))
        except EmptyError:
            raise
        except Exception as error:
            numerical = out_of_domain(error, lambda: function(*map(copied, leading), **named))
            problem = f"its function raised {type(error).__name__}: {error}"
            raise (UndefinedError if numerical else ClaimError)(problem) from error


class Mapped(Space[Built]):
    def __init__(self, space: Space, function: Callable[..., object]) -> None:
        self.space, self.formula = space, Formula(function, 1)
        self.needs, self.sizes = space.needs | set(self.formula.names), space.sizes

    def _built(self, made: object, scope: Scope) -> Built:
        return Built(made, self.formula(scope, value_of(made)), mapped=True)

    def check(self, names: Collection[str]) -> None:
        if not callable(self.formula.given):
            raise ClaimError(f"map needs a function, not {self.formula.given!r}")
        self.space.check(names)
        self.formula.check(names)

    def at(self, point: Point, name: str, scope: Scope) -> Built:
        return self._built(self.space.at(point, name, scope), scope)

    def simpler(self, made: Built, scope: Scope) -> Iterator[Built]:
        return kept(lambda near: self._built(near, scope), self.space.simpler(made.input, scope))

    def read(self, data: object, scope: Scope) -> Built:
        return self._built(self.space.read(data, scope), scope)

    def fitted(self, made: Built, scope: Scope) -> Built:
        return self._built(self.space.fitted(made.input, scope), scope)

    def members(self, scope: Scope) -> Iterator[Built] | None:
        members = self.space.members(scope)
        return None if members is None else (self._built(each, scope) for each in members)


def remaining(old: int, new: int, scope: Scope) -> list[int]:
    """The indices that stay when a size shrinks: the first, unless the scope names one to drop."""
    dropped = scope.get(DROPPED) if new < old else None
    return [index for index in range(old) if index != dropped][:new]


def kept(make: Callable[[Candidate], Made], candidates: Iterable[Candidate]) -> Iterator[Made]:
    """What `make` gives for each candidate that it accepts."""
    for candidate in candidates:
        try:
            made = make(candidate)
        except ValueError:
            continue
        yield made


def _evaluated(given: object, scope: Scope) -> object:
    if type(given) is tuple:
        return tuple(_evaluated(each, scope) for each in given)
    return given(scope) if type(given) is Formula else given


class Dependent(Space[Made]):
    """A space that is made from its arguments once the parameters that they name have values.

    Every public space is one, so that a mistake in an argument is reported with its claim.
    """

    def __init__(self, make: Callable[..., Space[Made]], arguments: Mapping[str, Any]) -> None:
        self.make, self.arguments, self.formulas = make, dict(arguments), list[Formula]()
        for key, given in arguments.items():
            count = len(self.formulas)
            if key not in ("kind", "dtype", "of"):
                self.arguments[key] = self._deferred(given)
            if key in SIZES:
                self.sizes |= {name for each in self.formulas[count:] for name in each.required}
        self._varying = [key for key, x in self.arguments.items() if type(x) in (Formula, tuple)]
        self.inner = [each for each in arguments.values() if isinstance(each, Space)]
        self.names = list({name: None for each in self.formulas for name in each.names})
        self.needs = frozenset(self.names).union(*(each.needs for each in self.inner))
        self.sizes = self.sizes.union(*(each.sizes for each in self.inner))
        self._by_parameters: dict[Hashable, Space[Made]] = {}
        self._by_arguments: dict[Hashable, Space[Made]] = {}

    def _deferred(self, given: object) -> object:
        if isinstance(given, tuple | list):
            return tuple(map(self._deferred, given))
        if isinstance(given, str) or callable(given):
            self.formulas.append(given := Formula(given))
        return given

    def space(self, scope: Scope) -> Space[Made]:
        """Spaces are kept. Most depend on whole numbers alone, and then need no formula again."""
        if () in self._by_parameters:  # it depends on nothing
            return self._by_parameters[()]
        key: Hashable
        values = tuple(map(scope.get, self.names))
        if {int}.issuperset(map(type, values)):
            known, key = self._by_parameters, values
            if key in known:
                return known[key]
            varying = self._evaluated(scope)
        else:
            known, key = self._by_arguments, identity(varying := self._evaluated(scope))
        if key not in known:
            if len(known) >= MOST_KEPT:
                known.clear()
            known[key] = self.make(**self.arguments | varying)
        return known[key]

    def _evaluated(self, scope: Scope) -> dict[str, object]:
        """The arguments that may depend on parameters."""
        return {key: _evaluated(self.arguments[key], scope) for key in self._varying}

    def check(self, names: Collection[str]) -> None:
        parts: list[Formula | Space] = [*self.formulas, *self.inner]
        for part in parts:
            part.check(names)
        if not self.formulas:
            self.space({}).check(names)

    def at(self, point: Point, name: str, scope: Scope) -> Made:
        return self.space(scope).at(point, name, scope)

    def related(self, made: Made, relation: Relation, scope: Scope) -> Made:
        return self.space(scope).related(made, relation, scope)

    def stackable(self, scope: Scope) -> bool:
        return self.space(scope).stackable(scope)

    def stack(self, bundle: Bundle, name: str, scope: Scope) -> Made:
        return self.space(scope).stack(bundle, name, scope)

    def column(self, places: np.ndarray, earlier: Columns, reach: float) -> Column | None:
        return None if self.formulas else self.space({}).column(places, earlier, reach)

    def simpler(self, made: Made, scope: Scope) -> Iterable[Made]:
        return self.space(scope).simpler(made, scope)

    def read(self, data: object, scope: Scope) -> Made:
        return self.space(scope).read(data, scope)

    def fitted(self, made: Made, scope: Scope) -> Made:
        return self.space(scope).fitted(made, scope)

    def members(self, scope: Scope) -> Iterable[Made] | None:
        return self.space(scope).members(scope)

    def ends(self, scope: Scope) -> tuple[float, float] | None:
        return self.space(scope).ends(scope)

    def near(self, target: float, scope: Scope) -> float:
        return self.space(scope).near(target, scope)


def dependent(make: Callable[..., Space[Made]]) -> Callable[..., Space[Made]]:
    """Let each argument of a function that makes a space be a parameter, or depend on them."""
    signature = inspect.signature(make)

    @wraps(make)
    def deferred(*given: object, **named: object) -> Space[Made]:
        return Dependent(make, signature.bind(*given, **named).arguments)

    return deferred


def check_size(what: str, size: object, least: int, most: int) -> int:
    if not isinstance(size, (int, Integral)) or not least <= int(size) <= most:
        raise ClaimError(f"{what} must be a whole number from {least} to {most:,}, not {size!r}")
    return int(size)


def check_ends(what: str, low: float, high: float, finite: bool = True) -> None:
    numbers = all(isinstance(end, (int, float, Real)) and end == end for end in (low, high))
    if not numbers or (finite and math.inf in (-low, high, low, -high)):
        raise ClaimError(
            f"{what} needs {'finite ' * finite}numbers as ends, not {low!r} and {high!r}"
        )
    if low > high:
        raise EmptyError(
            f"the range of {what} is empty: it needs low <= high, not {low!r} and {high!r}"
        )
