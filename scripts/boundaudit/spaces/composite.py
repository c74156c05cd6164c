"""Spaces that are made of other spaces: records, alternatives and lists."""

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress

from boundaudit.errors import ClaimError, EmptyError, suggestion
from boundaudit.sources.notation import Built, as_json, identity, value_of
from boundaudit.sources.records import Record
from boundaudit.spaces.base import (
    DROPPED,
    Deferred,
    Made,
    Relation,
    Scope,
    Space,
    check_size,
    dependent,
    kept,
    remaining,
)
from boundaudit.spaces.numbers import as_space, integers
from boundaudit.spaces.points import Bundle, Point, Points, among

LONGEST, MOST_DROPPED = 1000, 30
# Where the coordinate that relates several objects begins to give each kind of relation.
PAIRS, SHIFTED_PAIRS, SHIFTS = 0.7, 0.78, 0.85


class NotFinite(Exception):
    """A field, given the earlier ones, has infinitely many values."""


def located(error: Exception, key: str) -> Exception:
    """The same error, with the field that it arose in."""
    kind = type(error) if isinstance(error, ClaimError) else ValueError
    text = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
    found = kind(f"[{key!r}]{'' if text.startswith('[') else ': '}{text}")
    found.__cause__ = error.__cause__
    return found


@contextmanager
def _within(key: str) -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, ValueError) as error:
        raise located(error, key) from error.__cause__


class Records(Space[Built]):
    """Each field is built with the earlier ones in scope."""

    def __init__(self, fields: Mapping[str, object]) -> None:
        self.fields = {key: as_space(given) for key, given in fields.items()}
        for key, space in reversed(self.fields.items()):
            self.needs = self.needs - {key} | space.needs
            self.sizes = self.sizes - {key} | space.sizes

    def check(self, names: Collection[str]) -> None:
        known = list(names)
        for key, space in self.fields.items():
            with _within(key):
                later = [x for x in space.needs if x in self.fields and x not in [*known, key]]
                try:
                    space.check(known)
                except ClaimError as error:
                    if not any(f"uses {name!r}" in str(error) for name in later):
                        raise
                    raise ClaimError(
                        f"it uses {later[0]!r} before it is defined; put {later[0]!r} first"
                    ) from None
            known.append(key)

    def built(self, scope: Scope, make: Callable[[str, Space, Scope], object]) -> Built:
        inputs, values = {}, dict(scope)
        try:
            for key, space in self.fields.items():
                inputs[key] = made = make(key, space, values)
                values[key] = value_of(made)
        except (KeyError, TypeError, ValueError) as error:
            raise located(error, key) from error.__cause__
        return Built(inputs, Record(**{key: values[key] for key in inputs}))

    def at(self, point: Point, name: str, scope: Scope) -> Built:
        return self.built(scope, lambda key, space, now: space.at(point, f"{name}.{key}", now))

    def changed(self, made: Built, key: str, new: object, scope: Scope) -> Built:
        """The record with one new field, and the fields that depend on it made to fit."""
        moved = {key}

        def make(name: str, space: Space, now: Scope) -> object:
            if name == key or not space.needs & moved:
                return new if name == key else made.input[name]
            moved.add(name)
            return space.fitted(made.input[name], now)

        return self.built(scope, make)

    def simpler_in(self, key: str, made: Built, scope: Scope) -> Iterator[Built]:
        earlier = dict(itertools.takewhile(lambda item: item[0] != key, vars(made.value).items()))
        space, own, now = self.fields[key], made.input[key], {**scope, **earlier}
        yield from kept(lambda near: self.changed(made, key, near, scope), space.simpler(own, now))
        if isinstance(own, int) and any(key in each.sizes for each in self.fields.values()):

            def without(index: int) -> Built:
                return self.changed(made, key, space.read(own - 1, now), {**scope, DROPPED: index})

            yield from kept(without, range(min(own, MOST_DROPPED)))

    def simpler(self, made: Built, scope: Scope) -> Iterator[Built]:
        return (near for key in self.fields for near in self.simpler_in(key, made, scope))

    def read(self, data: object, scope: Scope) -> Built:
        if not isinstance(data, Mapping):
            raise ValueError(f"it must be an object with the fields {', '.join(self.fields)}")
        for key in data.keys() - self.fields.keys():
            raise ValueError(f"it has no field {key!r}; {suggestion(key, self.fields)}")
        for key in self.fields.keys() - data.keys():
            raise ValueError(f"it lacks {key!r}")
        return self.built(scope, lambda key, space, now: space.read(data[key], now))

    def fitted(self, made: Built, scope: Scope) -> Built:
        return self.built(scope, lambda key, space, now: space.fitted(made.input[key], now))

    def members(self, scope: Scope, pinned: Scope | None = None) -> Iterator[Built]:
        """Raises `NotFinite` on the way, since that may depend on the earlier fields."""

        def extended(inputs: dict[str, object]) -> Iterator[Built]:
            values = {key: value_of(made) for key, made in inputs.items()}
            if len(inputs) == len(self.fields):
                yield Built(inputs, Record(**values))
                return
            key, now = list(self.fields)[len(inputs)], {**scope, **values}
            space, held = self.fields[key], [pinned[key]] if pinned and key in pinned else []
            try:
                own = kept(lambda x: space.read(x, now), held) if held else space.members(now)
            except EmptyError:
                return
            if own is None:
                raise NotFinite
            for made in own:
                yield from extended(inputs | {key: made})

        return extended({})


def record(**fields: object) -> Space:
    """Objects with these attributes. A field is a space, and may depend on earlier fields."""
    return Records(fields)


class Alternatives(Space[Built]):
    def __init__(self, spaces: Iterable[object]) -> None:
        self.spaces = list(map(as_space, spaces))
        self.needs = self.needs.union(*(space.needs for space in self.spaces))
        self.sizes = self.sizes.union(*(space.sizes for space in self.spaces))

    def check(self, names: Collection[str]) -> None:
        if not self.spaces:
            raise ClaimError("one_of needs at least one space")
        for space in self.spaces:
            space.check(names)

    def _built(self, choice: int, made: object) -> Built:
        return Built({"choice": choice, "value": made}, value_of(made))

    def at(self, point: Point, name: str, scope: Scope) -> Built:
        choice = among(point.pick(name + "/choice"), len(self.spaces))
        return self._built(choice, self.spaces[choice].at(point, f"{name}/{choice}", scope))

    def simpler(self, made: Built, scope: Scope) -> Iterator[Built]:
        choice, own = made.input.values()
        for earlier, space in enumerate(self.spaces[:choice]):
            with suppress(KeyError, TypeError, ValueError):
                yield self._built(earlier, space.read(as_json(own), scope))
            for near in kept(lambda seed: space.at(Point(seed), "", scope), range(8)):  # noqa: B023
                yield self._built(earlier, near)
        yield from (self._built(choice, x) for x in self.spaces[choice].simpler(own, scope))

    def read(self, data: object, scope: Scope) -> Built:
        """An object that comes without its `choice` belongs to the first space that holds it."""
        if not (isinstance(data, Mapping) and data.keys() == {"choice", "value"}):
            problems = []
            for choice, space in enumerate(self.spaces):
                try:
                    return self._built(choice, space.read(data, scope))
                except (KeyError, TypeError, ValueError) as error:
                    problems.append(str(error))
            raise ValueError(f"it is in none of the spaces: {'; '.join(problems)}")
        if data["choice"] not in range(len(self.spaces)):
            raise ValueError(f'it must be {{"choice": 0 to {len(self.spaces) - 1}, "value": …}}')
        return self._built(data["choice"], self.spaces[data["choice"]].read(data["value"], scope))

    def fitted(self, made: Built, scope: Scope) -> Built:
        choice, own = made.input.values()
        return self._built(choice, self.spaces[choice].fitted(own, scope))

    def members(self, scope: Scope) -> Iterator[Built] | None:
        lists = [space.members(scope) for space in self.spaces]
        if any(each is None for each in lists):
            return None
        return (
            self._built(choice, made) for choice, each in enumerate(lists) for made in each or ()
        )


def one_of(*spaces: object) -> Space:
    """The objects of any of the spaces, the first being the simplest."""
    return Alternatives(spaces)


def shifted_copies(space: Space[Made], first: Made, most: int, scope: Scope) -> list[Made]:
    """An object and its distinct shifts, such as all the one-hot vectors."""
    found = [first]
    with suppress(KeyError, TypeError, ValueError):
        while len(found) < most:
            shifted = space.related(first, Relation(len(found)), scope)
            if identity(shifted) == identity(first):
                break
            found.append(shifted)
    return found


def _original(index: int, style: float, axis: int | None) -> tuple[int, Relation] | None:
    """The earlier member of which this one is a copy, and how; None if it is made afresh."""
    if index and style > SHIFTS:
        return 0, Relation(index, axis)
    if index % 2 and style > PAIRS:
        return index - 1, Relation(0, sign=-1)
    if index and style > SHIFTED_PAIRS:
        return 0, Relation(index // 2, axis)
    return None


def several(space: Space[Made], points: Points, name: str, count: int, scope: Scope) -> list[Made]:
    """Objects of one space. Now and then they are shifted copies of the first, or pairs ±x."""
    style, found = points.pick(name + "/related"), list[Made]()
    if points.one_hot:  # then they are always related, and mostly shifted
        style = 1 - (1 - SHIFTED_PAIRS) * style
    axis = (None, 0, -1)[among(points.pick(name + "/axis"), 3)]

    def member(index: int) -> Made:
        if original := _original(index, style, axis):
            with suppress(KeyError, TypeError, ValueError):
                return space.related(found[original[0]], original[1], scope)
        if isinstance(points, Bundle):
            return space.stack(points, f"{name}/{index}", scope)
        return space.at(points, f"{name}/{index}", scope)

    for index in range(count):
        found.append(member(index))
    return found


def each_simpler(space: Space[Made], items: list[Made], scope: Scope) -> Iterator[list[Made]]:
    for index, item in enumerate(items):
        for near in space.simpler(item, scope):
            yield [*items[:index], near, *items[index + 1 :]]


def _listed(items: list[Made]) -> Built:
    return Built(items, list(map(value_of, items)))


class Lists(Space[Built]):
    def __init__(self, space: Space, size: Space) -> None:
        self.space, self.size = space, size

    def _built(self, items: list[object], scope: Scope) -> Built:
        try:
            self.size.read(len(items), scope)
        except ValueError:
            raise ValueError(f"it cannot have {len(items)} members") from None
        return _listed(items)

    def _filled(self, points: Points, name: str, size: object, scope: Scope) -> Built:
        count = check_size("the size of lists", size, 0, LONGEST)
        return _listed(several(self.space, points, name, count, scope))

    def at(self, point: Point, name: str, scope: Scope) -> Built:
        return self._filled(point, name, self.size.at(point, name + "/size", scope), scope)

    def simpler(self, made: Built, scope: Scope) -> Iterator[Built]:
        items = made.input
        shorter = [
            items[:size] for size in self.size.simpler(len(items), scope) if size < len(items)
        ]
        shorter += [items[:index] + items[index + 1 :] for index in range(len(items))]
        nears = itertools.chain(shorter, each_simpler(self.space, items, scope))
        return kept(lambda near: self._built(near, scope), nears)

    def read(self, data: object, scope: Scope) -> Built:
        if not isinstance(data, list):
            raise ValueError("it must be a list")
        return self._built([self.space.read(item, scope) for item in data], scope)

    def fitted(self, made: Built, scope: Scope) -> Built:
        size = self.size.fitted(len(made.input), scope)
        items = [made.input[index] for index in remaining(len(made.input), size, scope)]
        return self._built([self.space.fitted(item, scope) for item in items], scope)


class FixedLists(Lists):
    """Lists of one length. That takes no coordinate, and lets lists of arrays be stacked."""

    def __init__(self, space: Space, length: int) -> None:
        super().__init__(space, integers(length, length))
        self.length = length

    def at(self, point: Point, name: str, scope: Scope) -> Built:
        return self._filled(point, name, self.length, scope)

    def stackable(self, scope: Scope) -> bool:
        return self.space.stackable(scope)

    def stack(self, bundle: Bundle, name: str, scope: Scope) -> Built:
        return self._filled(bundle, name, self.length, scope)

    def related(self, made: Built, relation: Relation, scope: Scope) -> Built:
        """The list is the first axis, and its members have the last."""
        if not self.stackable(scope):
            return super().related(made, relation, scope)
        shift = 0 if relation.axis == -1 else relation.shift
        inner = relation._replace(shift=0) if relation.axis == 0 else relation
        items = (made.input[(index - shift) % self.length] for index in range(self.length))
        return _listed([self.space.related(item, inner, scope) for item in items])


@dependent
def _lists(of: Space, size: int | Space[int]) -> Space:
    if isinstance(size, Space):
        return Lists(of, size)
    return FixedLists(of, check_size("the size of lists", size, 0, LONGEST))


def lists(space: object, size: Deferred | Space | list[int] | range) -> Space:
    """Lists of a space's objects. `size` is a number, a parameter or a space of integers."""
    return _lists(as_space(space), as_space(size) if isinstance(size, list | range) else size)
