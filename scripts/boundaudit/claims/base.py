"""What every kind of claim has. A claim states a bound; only an audit gives it a verdict."""

import inspect
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields
from itertools import islice
from numbers import Integral
from typing import Any, ClassVar, Protocol, Self, TypeVar

import numpy as np

from boundaudit.claims.cells import Cell
from boundaudit.errors import ClaimError, suggestion
from boundaudit.sources.laws import Law

ALPHA = 0.001
MAX_TRIALS = 10_000_000
Row = dict[str, Any]  # of a table or of JSON, which holds the user's cells
Recorded = Callable[[Cell], np.ndarray | Law | None]
CallEnd = tuple[str, int | None, int | None]  # the file, the line and the column
Item = TypeVar("Item")
Result = TypeVar("Result")


class Mapper(Protocol):
    def __call__(
        self, function: Callable[[Item], Result], items: Sequence[Item], /
    ) -> Iterable[Result]: ...


@dataclass(frozen=True)
class Context:
    """What an audit lends to the judging of a claim.

    `recorded` may give a cell's stored draws, which stand in for its first sample, or the law of
    its statistic. `map` applies a function to independent items, perhaps in other processes,
    and `drew` hears of new draws. Work stops at the `deadline`, a time of `time.monotonic`.
    """

    seed: int = 0
    alpha: float = ALPHA
    recorded: Recorded = lambda cell: None
    map: Mapper = map
    drew: Callable[[int], None] = lambda count: None
    deadline: float = math.inf

    @property
    def seconds(self) -> float:
        """The time that is left."""
        return self.deadline - time.monotonic()


class Outcome(Protocol):
    """A verdict, in the forms that reports need."""

    @property
    def failed(self) -> bool: ...

    def record(self) -> Row:
        """What ``--json`` prints."""

    def summary(self) -> list[str]:
        """The claim, the verdict, the result and where it was found."""

    def notes(self) -> list[str]: ...

    def rows(self, **labels: str) -> dict[str, list[Row]]:
        """Rows for each of the tidy tables that the verdict belongs in."""


def _running_calls() -> tuple[CallEnd, ...]:
    """Where each running call ends in its source, from the innermost to the top of a module."""
    ends = []
    frame = inspect.currentframe()
    while frame:
        code = frame.f_code
        instruction = frame.f_lasti // 2  # each takes two bytes
        _, line, _, column = next(islice(code.co_positions(), instruction, None))
        ends.append((code.co_filename, line, column))
        frame = None if code.co_name == "<module>" else frame.f_back
    return tuple(ends)


@dataclass(frozen=True, kw_only=True)
class Claim(ABC):
    name: str
    # By this, a report finds the code that made the claim. A name may be shared or computed.
    made_at: tuple[CallEnd, ...] = field(default=(), init=False, repr=False, compare=False)

    kind: ClassVar[str]
    # For each of the kind's functions, the arguments that come before the cell's parameters.
    functions: ClassVar[dict[str, tuple[str, ...]]]

    def __new__(cls, *_: object, **given: object) -> Self:
        """Name the claim when a keyword is misspelt, which Python's own message cannot."""
        known = [field.name for field in fields(cls) if field.init]
        for key in given.keys() - known:
            problem = f"{cls.__name__} takes no {key!r}; {suggestion(key, known)}"
            raise ClaimError(f"claim {given.get('name')!r}: {problem}")
        return object.__new__(cls)

    def __post_init__(self) -> None:
        object.__setattr__(self, "made_at", _running_calls())
        if not isinstance(self.name, str) or not self.name.strip():
            raise ClaimError(f"a claim's name must be a non-empty string, not {self.name!r}")
        try:
            optional = [field.name for field in fields(self) if field.default is None]
            for key in self.functions:
                value = getattr(self, key)
                if not callable(value) and not (value is None and key in optional):
                    raise ClaimError(f"{key} must be a function, not {value!r}")
            self.validate()
        except ClaimError as error:
            raise ClaimError(f"claim {self.name!r}: {error}") from error.__cause__

    @property
    def label(self) -> str:
        """What tells the claim from the others of a report."""
        return self.name

    @abstractmethod
    def validate(self) -> None:
        """Raise a `ClaimError` for a bad field."""

    @abstractmethod
    def prepare(self) -> None:
        """Find a misspelt parameter before any work, and in functions that no cell would reach."""

    def judge(self, context: Context) -> Outcome:
        """The verdict of a kind of claim that is not judged cell by cell."""
        raise NotImplementedError


def check_count(key: str, value: object) -> None:
    if not isinstance(value, Integral) or not 1 <= int(value) <= MAX_TRIALS:
        raise ClaimError(f"{key} must be a whole number from 1 to {MAX_TRIALS:,}, not {value!r}")
