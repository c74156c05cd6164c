"""The arrays that a claim's functions get: their integers cannot overflow."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from boundaudit.sources import work
from boundaudit.sources.stand_ins import StandIn

_WHOLE_KINDS = set("biuL")  # NumPy's letters for booleans and integers, and "L" from `_kind`
_SAFE_IN_64_BITS = 2**62  # half the range, which leaves room for the error of an estimate in floats
# The work of one of NumPy's functions for each entry of its array, and of one in `np.linalg`.
_FUNCTION_WORK, _LINALG_WORK = 3, 30

# The result of these can overflow although their operands fit.
_GROWING = {
    *(np.add, np.subtract, np.negative, np.multiply, np.power, np.square, np.left_shift),
    *(np.matmul, np.vecdot),
}
# These add a few products of two entries at most, which 64 bits hold if the operands are small.
_MILD = {(ufunc, "__call__") for ufunc in _GROWING - {np.power, np.left_shift}}
_MILD |= {(np.add, "reduce"), (np.add, "accumulate")}
_SMALL, _FEW = 2**24, 256  # the size of an entry, and the entries of an operand
# These multiply and add without reaching a ufunc of ours.
_PRODUCTS = {
    *(np.dot, np.vdot, np.einsum, np.inner, np.outer, np.tensordot, np.convolve, np.correlate),
    *(np.kron, np.linalg.matrix_power),
}
# These give exact results on arrays of Python's integers.
_KEEP_WHOLE = _GROWING | {
    *(np.remainder, np.floor_divide, np.absolute, np.sign, np.maximum, np.minimum),
    *(np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal),
    *(np.bitwise_and, np.bitwise_or, np.bitwise_xor, np.right_shift, np.gcd),
}


class Integer(int):
    """An entry of an array of integers. It acts like an integer of NumPy's, but has no limit."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._as_array(), name)

    def _as_array(self) -> "Checked":
        return np.asarray(int(self)).view(Checked)

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *operands: object, **options: object
    ) -> object:
        given = [x._as_array() if isinstance(x, Integer) else x for x in operands]
        return getattr(ufunc, method)(*given, **options)

    __hash__ = int.__hash__


def _like_numpy(operation: Callable[..., object]) -> Callable[..., object]:
    """An operator of `int`, made to return the types that NumPy's integers would."""
    kinds: dict[type, type] = {int: Integer, float: np.float64, bool: np.bool_}

    def method(*operands: object) -> object:
        result = operation(*operands)
        return kinds[type(result)](result) if type(result) in kinds else result

    return method


_BINARY = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor", "lshift")
_OTHERS = ("neg", "abs", "lt", "le", "gt", "ge", "eq", "ne")
for _name in (*_BINARY, *(f"r{name}" for name in _BINARY), *_OTHERS):
    setattr(Integer, f"__{_name}__", _like_numpy(getattr(int, f"__{_name}__")))


def checked(value: object) -> Any:
    """A numeric array as a `Checked` view, and a NumPy integer as an `Integer`."""
    if type(value) is np.ndarray and value.dtype.kind in "biuf":
        return value.view(Checked)
    return Integer(value) if isinstance(value, np.integer) else value


def _plain(value: object) -> object:
    return value.view(np.ndarray) if isinstance(value, Checked) else value


def _kind(value: object) -> str:
    """NumPy's letter for the type of the entries, or "L" for Python's unlimited integers."""
    if isinstance(value, np.ndarray | np.generic):
        long = isinstance(value, Checked) and value.dtype.kind == "O"
        return "L" if long else value.dtype.kind
    if isinstance(value, list | tuple | range):
        return np.asarray(value).dtype.kind
    return "i" if isinstance(value, int) else "f"


def _is_small(value: object) -> bool:
    if not isinstance(value, np.ndarray):
        return isinstance(value, int) and abs(int(value)) < _SMALL
    if value.dtype != np.int64 or not 0 < value.size <= _FEW:
        return False
    entries = value.ravel().tolist()  # for so few, Python is several times as fast as NumPy
    return min(entries) > -_SMALL and max(entries) < _SMALL


def _may_overflow(
    ufunc: np.ufunc, method: str, operands: Sequence[object], options: dict[str, object]
) -> bool:
    """Whether the result, estimated in floats, leaves half the range of its type of integer."""
    usual = options.get("dtype") is None and "initial" not in options
    if usual and (ufunc, method) in _MILD and all(map(_is_small, operands)):
        return False
    with np.errstate(all="ignore"):
        floats = [np.asarray(x, float) for x in operands]
        if ufunc is np.left_shift:
            estimate = floats[0] * 2 ** floats[-1]
        else:
            estimate = getattr(ufunc, method)(*floats, **options | {"dtype": float})
    arrays = [np.asarray(x) for x in operands if not isinstance(x, int)]
    # A reduction widens small integers, and other operations keep their type.
    kind = np.result_type(*arrays) if method == "__call__" else np.result_type(*arrays, np.int64)
    limits = np.iinfo(kind if kind.kind in "iu" else np.int64)
    return not ((estimate >= limits.min / 2) & (estimate <= limits.max / 2)).all()


class Checked(np.ndarray):
    """Where NumPy's integers would wrap round, the result holds Python's, which have no limit."""

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *operands: object, **options: Any
    ) -> object:
        if any(isinstance(each, StandIn) for each in operands):
            return NotImplemented
        compute, kinds = getattr(ufunc, method), set(map(_kind, operands))
        plain, out = list(map(_plain, operands)), options.pop("out", None)
        if kinds == {"f"} and not out and "where" not in options:  # the common case, for speed
            result = compute(*plain, **options)
            work.spend(max(self.size, getattr(result, "size", 1)) + 4 * work.CALL)
            return checked(result)
        work.spend(self.size + 4 * work.CALL)
        if "where" in options:
            options["where"] = _plain(options["where"])
        whole = kinds <= _WHOLE_KINDS and method != "at"
        whole = whole and np.dtype(options.get("dtype") or int).kind in "iuO"
        long = "L" in kinds  # whether NumPy's integers are too short for this operation
        if whole and not long and kinds != {"b"} and ufunc in _GROWING and method != "reduceat":
            long = _may_overflow(ufunc, method, plain, options)
        if long and whole and ufunc in _KEEP_WHOLE:
            options.pop("dtype", None)
            result = compute(*(np.asarray(x).astype(object) for x in plain), **options)
            # In x *= y nothing is written, since Python binds the name x to the result.
            if out and out[0] is not operands[0]:
                out[0][...] = result
            return _unlimited(result)
        if long:
            plain = [x.astype(float) if isinstance(x, np.ndarray) else x for x in plain]
            out = None if out and out[0].dtype.kind == "O" else out
        if out:
            compute(*plain, out=tuple(map(_plain, out)), **options)
            return out[0] if len(out) == 1 else out
        return checked(compute(*plain, **options))

    def __array_function__(
        self,
        function: Callable[..., np.ndarray],
        types: Iterable[type],
        given: Iterable[object],
        options: Mapping[str, object],
    ) -> object:
        if any(issubclass(each, StandIn) for each in types):
            return NotImplemented
        per_entry = _LINALG_WORK if "linalg" in function.__module__ else _FUNCTION_WORK
        work.spend(self.size * per_entry + 10 * work.CALL)
        if function in _PRODUCTS and _all_whole(given):
            return _whole_product(function, given, options)
        return checked(super().__array_function__(function, types, given, options))

    def dot(self, other: np.ndarray) -> object:  # type: ignore[override]
        return np.dot(self, other)

    def __getitem__(self, key: Any) -> Any:
        # A key is one part, or a tuple of parts. A stand-in among the parts does the indexing.
        for part in key if type(key) is tuple else (key,):
            if isinstance(part, StandIn):
                return part.indexing(self.view(np.ndarray), key)
        return checked(super().__getitem__(key))

    def __repr__(self) -> str:
        return repr(_plain(self))


def _all_whole(operands: Iterable[object]) -> bool:
    kinds = {_kind(x) for x in operands if isinstance(x, np.ndarray | list)}
    return kinds <= _WHOLE_KINDS and kinds != {"b"}


def _whole_product(
    function: Callable[..., np.ndarray], operands: Iterable[object], options: Mapping[str, object]
) -> object:
    """In 64 bits if the product of the absolute values fits there, or else in Python's integers."""

    def computed(convert: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        given = (convert(np.asarray(x)) if isinstance(x, np.ndarray) else x for x in operands)
        return function(*given, **options)

    with np.errstate(all="ignore"):
        long = any(_kind(x) == "L" for x in operands if isinstance(x, np.ndarray))
        fits = not long and np.all(
            np.abs(computed(lambda x: np.abs(x.astype(float)))) < _SAFE_IN_64_BITS
        )
    return _unlimited(computed(lambda x: x.astype(np.int64 if fits else object)))


def _unlimited(result: object) -> object:
    """The result of an operation on Python's integers, in the types that a claim gets."""
    if isinstance(result, np.ndarray):
        return result.view(Checked)
    return Integer(result) if type(result) is int else checked(result)
