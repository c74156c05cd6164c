"""A count of the work done, in numbers handled. Unlike seconds, it is the same on any machine."""

import math
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any, TypeVar

CALL, DRAW, LINE = 400, 5, 60  # the work of a call to NumPy, a random number and a line of Python
_PACKAGE = Path(__file__).parents[1]
_LIBRARIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib")),
    *(str(_PACKAGE / layer) for layer in ("claims", "evidence", "search", "sources", "spaces")),
    "<",
)

T = TypeVar("T")


class TooCostly(BaseException):
    """The work would pass its limit. It is no `Exception`, so that no function catches it."""


class _Meter(threading.local):
    done, limit = 0.0, math.inf


_meter = _Meter()


def foresee(work: float) -> None:
    if _meter.done + work > _meter.limit:
        raise TooCostly


def spend(work: float) -> None:
    if (done := _meter.done + work) > _meter.limit:
        raise TooCostly
    _meter.done = done


def record(work: float) -> None:
    """Count work that is done already, and so cannot be refused."""
    _meter.done += work


@contextmanager
def at_most(work: float) -> Iterator[None]:
    outer, _meter.limit = _meter.limit, _meter.done + work
    try:
        yield
    finally:
        _meter.limit = outer


def spent() -> float:
    """The work of this thread so far. Only differences mean anything."""
    return _meter.done


def with_lines(compute: Callable[[], T]) -> tuple[T, int]:
    """The result, and how many lines of the user's own Python ran for it."""
    lines = 0

    def trace(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal lines
        name = frame.f_code.co_filename
        if (
            event == "call"
            and name.startswith(_LIBRARIES)
            and not name.startswith(("<ipy", "<std"))
        ):
            return None
        lines += event == "line"
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        return compute(), lines
    finally:
        sys.settrace(before)
