"""Spaces of vectors, of matrices and of other arrays.

A random point of a cube is neither sparse nor of low rank, as counterexamples often are. So each
space offers such arrays on purpose, in every dimension.
"""

import math
from abc import abstractmethod
from collections.abc import Iterator
from functools import cache
from numbers import Real

import numpy as np

from boundaudit.errors import ClaimError, EmptyError, suggestion
from boundaudit.spaces.base import (
    Relation,
    Scope,
    Space,
    check_ends,
    check_size,
    dependent,
    remaining,
)
from boundaudit.spaces.digits import completed, length
from boundaudit.spaces.patterns import one_hot, patterned
from boundaudit.spaces.points import MOST_COORDINATES, Bundle, Point, Points, inside, shares

LONGEST, LARGEST = 1000, 30
KINDS = ("general", "symmetric", "psd")
DEFAULT_NORM = 1
SLACK = 1e-14
TINY = 1e-3  # a witness whose entries are all smaller looks like an accident of rounding


def _intricacy(array: np.ndarray) -> tuple[int, bool]:
    """Of two arrays with equally many digits, the one that is not tiny is the simpler."""
    return length(array), bool(0 < np.abs(array).max() < TINY)


def _rounded(array: np.ndarray) -> Iterator[np.ndarray]:
    """To the digits of its largest entry, and to each entry's own; towards 0 too."""
    top = float(np.abs(array).max()) or 1.0
    for count in (0, 1, 2, 3, 5):
        places = count - math.ceil(math.log10(top))
        yield array.round(places) + 0.0
        yield (np.trunc(array * 10.0**places) / 10.0**places).round(places) + 0.0
        if count:
            yield np.array([float(f"{x:.{count}g}") for x in array.flat]).reshape(array.shape)


def _scale(norm: float, points: Points, name: str, own: np.ndarray) -> np.ndarray:
    """The factor that takes the norm `own` to `norm` half of the time, and otherwise to less."""
    factor = norm / np.where(own > 0, own, math.nan)
    if points.one_hot:
        return factor
    return factor * shares(np.minimum(1, 2 * points.places(name + "/norm", 1)))


def _lengths(vectors: np.ndarray) -> np.ndarray:
    return np.hypot.reduce(vectors, axis=-1, keepdims=True, initial=0)


def _transposed(matrices: np.ndarray) -> np.ndarray:
    return matrices.swapaxes(-1, -2)


class Arrays(Space[np.ndarray]):
    shape: tuple[int, ...]
    dtype: type = float

    @abstractmethod
    def built(self, points: Points, name: str) -> np.ndarray:
        """The array at a point, or a stack of those at a bundle. One that is missing is all NaN."""

    def at(self, point: Point, name: str, scope: Scope) -> np.ndarray:
        if math.isnan((array := self.built(point, name)).flat[0]):
            raise EmptyError("an array of zeros has no direction")
        return array

    def stackable(self, scope: Scope) -> bool:
        return True

    def stack(self, bundle: Bundle, name: str, scope: Scope) -> np.ndarray:
        return self.built(bundle, name)

    @abstractmethod
    def closed_under(self, relation: Relation) -> bool:
        """Whether every such copy of an array of this space is of this space too."""

    def related(self, made: np.ndarray, relation: Relation, scope: Scope) -> np.ndarray:
        if not self.closed_under(relation):
            raise ValueError("the copy may lie outside the space")
        return relation.rolled(made, len(self.shape))

    @abstractmethod
    def problem(self, array: np.ndarray) -> str | None:
        """Why a finite array of the right shape is not of this space."""

    def candidates(self, value: np.ndarray) -> Iterator[np.ndarray]:
        yield from _rounded(value)
        yield from _rounded(value / (np.abs(value).max() or 1))
        for index in list(zip(*value.nonzero(), strict=True))[:50]:
            for near in (0.0, *(float(f"{value[index]:.{count}g}") for count in (1, 2))):
                (moved := value.copy())[index] = near
                yield moved

    def simpler(self, made: np.ndarray, scope: Scope) -> Iterator[np.ndarray]:
        nears: Iterator[np.ndarray] = (
            near.astype(self.dtype) for near in self.candidates(made.astype(float))
        )
        sized = [(_intricacy(near), near) for near in {x.tobytes(): x for x in nears}.values()]
        own = _intricacy(made)
        shorter = sorted((pair for pair in sized if pair[0] < own), key=lambda pair: pair[0])
        return (near for _, near in shorter if not self.problem(near))

    def read(self, data: object, scope: Scope) -> np.ndarray:
        array = np.array(data, float)
        if array.shape != self.shape or not np.isfinite(array).all():
            raise ValueError(f"it must be an array of shape {self.shape}")
        if problem := self.problem(array):
            raise ValueError(problem)
        return np.array(data, self.dtype)

    def fitted(self, made: np.ndarray, scope: Scope) -> np.ndarray:
        return self.read(self._cut(made, scope), scope)

    def _cut(self, made: np.ndarray, scope: Scope) -> np.ndarray:
        """An array that loses its last axes keeps the first entry of each."""
        made = made.reshape(*made.shape[: len(self.shape)], -1)[..., 0]
        return made[
            np.ix_(*(remaining(*pair, scope) for pair in zip(made.shape, self.shape, strict=False)))
        ]


class Box(Arrays):
    def __init__(
        self, what: str, shape: tuple[int, ...], low: float, high: float, dtype: type
    ) -> None:
        check_ends(what, low, high)
        if dtype is int and (low % 1 or high % 1 or max(-low, high) > 2**53):
            raise ClaimError(
                f"arrays of integers need whole ends up to 2**53, not {low!r} and {high!r}"
            )
        self.shape, self.low, self.high, self.dtype = shape, float(low), float(high), dtype

    def built(self, points: Points, name: str) -> np.ndarray:
        entries = patterned(points, name, self.shape, self.low, self.high)
        return entries.round().astype(int) if self.dtype is int else entries

    def closed_under(self, relation: Relation) -> bool:
        return relation.sign > 0 or self.low == -self.high

    def problem(self, array: np.ndarray) -> str | None:
        if self.dtype is int and (array % 1).any():
            return "its entries must be whole numbers"
        fits = self.low <= array.min() <= array.max() <= self.high
        return None if fits else f"its entries must lie from {self.low:g} to {self.high:g}"


def _check_norm(what: str, norm: float) -> float:
    if not isinstance(norm, Real) or not 0 < float(norm) < math.inf:
        raise ClaimError(f"the norm of {what} must be positive and finite, not {norm!r}")
    return float(norm)


class Ball(Arrays):
    def __init__(self, size: int, norm: float) -> None:
        self.shape, self.norm = (size,), _check_norm("vectors", norm)

    def built(self, points: Points, name: str) -> np.ndarray:
        direction = patterned(points, name, self.shape, -1.0, 1.0)
        vectors = direction * _scale(self.norm, points, name, _lengths(direction))
        # The length is measured as a claim's own function would measure it.
        while (long := np.sqrt(np.vecdot(vectors, vectors)) > self.norm).any():
            vectors = np.where(long[..., None], np.nextafter(vectors, 0), vectors)
        return vectors

    def closed_under(self, relation: Relation) -> bool:
        return True

    def problem(self, array: np.ndarray) -> str | None:
        fits = math.hypot(*array) <= self.norm * (1 + SLACK)
        return None if fits else f"its length must be at most {self.norm:g}"


class Simplex(Arrays):
    def __init__(self, size: int) -> None:
        self.shape = (size,)

    def built(self, points: Points, name: str) -> np.ndarray:
        places = patterned(points, name, self.shape, 0.0, 1.0)
        weights = shares(places) * (places > 0)
        total = weights.sum(-1, keepdims=True)
        return weights / np.where(total > 0, total, math.nan)

    def closed_under(self, relation: Relation) -> bool:
        return relation.sign > 0

    def candidates(self, value: np.ndarray) -> Iterator[np.ndarray]:
        return (completed(near, value.argmax()) for near in super().candidates(value))

    def fitted(self, made: np.ndarray, scope: Scope) -> np.ndarray:
        part = self._cut(made, scope)
        return self.read(part if len(part) == len(made) else part / (part.sum() or 1), scope)

    def problem(self, array: np.ndarray) -> str | None:
        fits = array.min() >= 0 and abs(array.sum() - 1) <= SLACK
        return None if fits else "its entries must be 0 or more, and add up to 1"


@cache
def _lower(size: int) -> tuple[np.ndarray, ...]:
    return np.tril_indices(size, -1)


def _rotation(points: Points, name: str, size: int) -> np.ndarray:
    """Cayley's transform. The first coordinates turn the first axes, whatever the size."""
    lower, identity = np.zeros((*points.stack, size, size)), np.eye(size)
    centred = 2 * points.places(name, size * (size - 1) // 2) - 1
    angles = 1.2 * np.sign(centred) * np.maximum(np.abs(centred) - 0.05, 0)
    rows, columns = _lower(size)
    lower[..., rows, columns] = np.tan(angles)
    skew = lower - _transposed(lower)
    return np.linalg.solve(identity + skew, identity - skew)


class Matrices(Arrays):
    """Mostly a spectrum between rotations, so that singular and ill-conditioned ones are common."""

    def __init__(self, size: int, kind: str, norm: float) -> None:
        if kind not in KINDS:
            raise ClaimError(f"matrices has no kind {kind!r}; {suggestion(kind, KINDS)}")
        self.shape, self.kind, self.norm = (size, size), kind, _check_norm("matrices", norm)

    def _spectral(self, points: Points, name: str, turned: bool) -> np.ndarray:
        size = self.shape[0]
        signed = points.places(name + "/spectrum", size)
        signed = signed if self.kind == "psd" else 2 * signed - 1
        places = inside(np.abs(signed), 0.12)
        spectrum = (self.norm * np.sign(signed) * shares(places) * (places > 0))[..., None, :]
        if not turned:
            return np.eye(size) * spectrum
        left = _rotation(points, name + "/left", size)
        right = _rotation(points, name + "/right", size) if self.kind == "general" else left
        return left * spectrum @ _transposed(right)

    def _rank_one(self, points: Points, name: str, negative: bool) -> np.ndarray:
        left = right = patterned(points, name + "/u", self.shape[:1], -1.0, 1.0)
        if self.kind == "general":
            right = patterned(points, name + "/v", self.shape[:1], -1.0, 1.0)
        right = right * _scale(self.norm, points, name, _lengths(left) * _lengths(right))
        return left[..., :, None] * (-right if negative else right)[..., None, :]

    def _from_entries(self, points: Points, name: str) -> np.ndarray:
        if points.one_hot:
            matrix = one_hot(points, name, math.prod(self.shape), -1.0, 1.0)
            matrix = matrix.reshape(*points.stack, *self.shape)
        else:
            matrix = patterned(points, name, self.shape, -1.0, 1.0)
        if self.kind == "psd":
            matrix = matrix @ _transposed(matrix)
        elif self.kind == "symmetric":
            matrix = matrix + _transposed(matrix)
        own = np.linalg.svd(matrix, compute_uv=False)[..., :1]
        return matrix * _scale(self.norm, points, name, own)[..., None]

    def built(self, points: Points, name: str) -> np.ndarray:
        style = points.pick(name + "/matrix")
        if points.one_hot or style >= 0.87:
            matrix = self._from_entries(points, name)
        elif style < 0.7:
            matrix = self._spectral(points, name, turned=style < 0.6)
        else:
            matrix = self._rank_one(points, name, self.kind == "symmetric" and style < 0.78)
        if self.kind != "general":
            matrix = (matrix + _transposed(matrix)) / 2
        return matrix + 0.0  # which has no −0

    def closed_under(self, relation: Relation) -> bool:
        if self.kind == "general":
            return True
        stays_symmetric = relation.axis is None or not relation.shift
        return stays_symmetric and (relation.sign > 0 or self.kind == "symmetric")

    def candidates(self, value: np.ndarray) -> Iterator[np.ndarray]:
        for near in super().candidates(value):
            yield near if self.kind == "general" else np.triu(near) + np.triu(near, 1).T
        yield from _rounded(np.diag(np.diag(value)))
        yield from _rounded(value / 2)
        if self.kind == "psd":  # rounding a singular matrix breaks it, and rounding a root does not
            spectrum, vectors = np.linalg.eigh(value)
            for root in _rounded(vectors * np.sqrt(spectrum.clip(0))):
                yield np.array([[float(f"{x:.12g}") for x in row] for row in root @ root.T])

    def problem(self, array: np.ndarray) -> str | None:
        if self.kind != "general" and (array != array.T).any():
            return "it must be symmetric"
        norm = np.linalg.norm(array, 2)
        if self.kind == "psd" and np.linalg.eigvalsh(array)[0] < -SLACK * norm:
            return "it must be positive semi-definite"
        return f"its norm must be at most {self.norm:g}" if norm > self.norm * (1 + SLACK) else None


@dependent
def arrays(
    shape: int | tuple[int, ...], low: float, high: float, dtype: type = float
) -> Space[np.ndarray]:
    """Arrays of any shape with entries from `low` to `high`; with ``dtype=int``, whole ones."""
    given = shape if isinstance(shape, tuple | list) and shape else (shape,)
    lengths = tuple(
        check_size("a length in the shape of arrays", x, 1, MOST_COORDINATES) for x in given
    )
    check_size("the number of entries of arrays", math.prod(lengths), 1, MOST_COORDINATES)
    if dtype not in (int, float):
        raise ClaimError(f"the dtype of arrays is int or float, not {dtype!r}")
    return Box("arrays", lengths, low, high, dtype)


@dependent
def vectors(
    size: int, low: float | None = None, high: float | None = None, *, norm: float | None = None
) -> Space[np.ndarray]:
    """Arrays of `size` entries from `low` to `high`, or else of Euclidean length at most `norm`."""
    size = check_size("the size of vectors", size, 1, LONGEST)
    if low is None and high is None:
        return Ball(size, DEFAULT_NORM if norm is None else norm)
    if low is None or high is None or norm is not None:
        raise ClaimError("vectors takes either low and high, or norm")
    return Box("vectors", (size,), low, high, float)


@dependent
def simplex(size: int) -> Space[np.ndarray]:
    """Arrays of `size` entries that are 0 or more and add up to 1."""
    return Simplex(check_size("the size of a simplex", size, 1, LONGEST))


@dependent
def matrices(size: int, kind: str = "general", norm: float = DEFAULT_NORM) -> Space[np.ndarray]:
    """Square arrays of spectral norm at most `norm`: ``general``, ``symmetric`` or ``psd``."""
    return Matrices(check_size("the size of matrices", size, 1, LARGEST), kind, norm)
