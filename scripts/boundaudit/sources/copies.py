"""Each call of a user's function gets its own copy of a value, so that it can disturb no other."""

import copy
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from numbers import Number
from typing import Any

import numpy as np

from boundaudit.sources.checked import checked
from boundaudit.sources.records import Record

LARGE = 100_000  # a larger array is lent read-only, since copying it for every call would be slow
_FIXED = {float, int, str, bool, type(None), range}


def _read_only(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.setflags(write=False)
    return view


def _array(array: np.ndarray) -> np.ndarray:
    if array.dtype.hasobject:
        return copy.deepcopy(array)
    return checked(array.copy() if array.size <= LARGE else _read_only(array))


def _fields(fields: dict[Any, Any]) -> dict[Any, Any]:
    return {key: x if type(x) in _FIXED else copied(x) for key, x in fields.items()}


def _locked(value: Any) -> Any:
    """A frozen dataclass is shared, so that it keeps what it has cached. Its arrays are locked."""
    for key, item in (fields := getattr(value, "__dict__", {})).items():
        if type(item) is np.ndarray and item.flags.writeable:
            fields[key] = _read_only(item)
    return value


def _deep(value: Any) -> Any:
    with suppress(TypeError, copy.Error):  # an open file or a lock has no copy
        return copy.deepcopy(value)
    return value


@lru_cache(maxsize=256)
def _copier(kind: Any) -> Callable[[Any], Any]:
    if issubclass(kind, np.ndarray):
        return _array
    if kind in (list, tuple):
        return lambda items: kind(map(copied, items))
    if kind in (dict, Record):
        return _fields if kind is dict else lambda record: Record(**_fields(vars(record)))
    if getattr(getattr(kind, "__dataclass_params__", None), "frozen", False):
        return _locked
    shared = issubclass(kind, (Number, Callable)) or kind.__module__.startswith("scipy.stats")  # type: ignore[arg-type]
    return (lambda value: value) if shared else _deep


def copied(value: Any) -> Any:
    kind: Any = type(value)
    return value if kind in _FIXED else _copier(kind)(value)
