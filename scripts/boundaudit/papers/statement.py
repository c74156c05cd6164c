"""A theorem as a statement about instances, and its translation into a claim for the judges.

A cell names an instance's family and fields, and the statement's own parameters, such as δ.
It is plain JSON, so any cell of any table can be built and run again by itself.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Any, ClassVar, TypeVar

import numpy as np

from boundaudit.audit.claims import Cell, Grid, InequalityClaim, TailClaim
from boundaudit.audit.law import Law

FAMILIES: dict[str, type["Instance"]] = {}


@dataclass(frozen=True)
class Instance:
    """One learning problem. Its subclass is its family, and computes its constants."""

    trials: ClassVar[int] = 2000

    def __init_subclass__(cls) -> None:
        FAMILIES[cls.__name__] = cls

    def cell(self, **parameters: Any) -> Cell:
        values = {item.name: getattr(self, item.name) for item in fields(self)}
        return {"family": type(self).__name__, **values, **parameters}

    def law(self, statistic: str) -> Law | None:
        """The exact law of the named statistic, where it is known."""
        return None

    def draw(self, rng: np.random.Generator, trials: int) -> dict[str, np.ndarray]:
        """Independent draws of each of the instance's statistics."""
        raise TypeError(f"{type(self).__name__} has no random statistic")


@lru_cache(maxsize=4096)
def _instance(family: str, values: tuple[tuple[str, Any], ...]) -> Instance:
    return FAMILIES[family](**dict(values))


def unpack(cell: Cell) -> tuple[Any, dict[str, Any]]:
    """The instance that a cell names, and the parameters that are left."""
    rest = dict(cell)
    family = FAMILIES[rest.pop("family")]
    values = tuple((item.name, rest.pop(item.name)) for item in fields(family) if item.name in rest)
    return _instance(family.__name__, values), rest


@dataclass(frozen=True, kw_only=True)
class Statement:
    """The functions of a statement take an instance, then the parameters by name."""

    claim: str
    form: str
    hypotheses: Callable[..., Mapping[str, bool]]


@dataclass(frozen=True, kw_only=True)
class Inequality(Statement):
    left: Callable[..., Any]
    right: Callable[..., Any]


@dataclass(frozen=True, kw_only=True)
class Tail(Statement):
    """P{statistic > threshold} ≤ probability; with `inclusive`, P{statistic ≥ threshold}."""

    statistic: str
    threshold: Callable[..., Any]
    probability: Callable[..., Any]
    inclusive: bool = False


def _on_cells(function: Callable[..., Any], fixed: Cell) -> Callable[..., Any]:
    def on_cell(**cell: Any) -> Any:
        instance, parameters = unpack(fixed | cell)
        return function(instance, **parameters)

    return on_cell


def _assumes(statement: Statement, fixed: Cell) -> Callable[..., bool]:
    return _on_cells(lambda x, **rest: all(statement.hypotheses(x, **rest).values()), fixed)


def inequality_claim(statement: Inequality, cells: Grid) -> InequalityClaim:
    return InequalityClaim(
        name=statement.claim,
        grid=cells,
        left=_on_cells(statement.left, {}),
        right=_on_cells(statement.right, {}),
        assumes=_assumes(statement, {}),
    )


def family_claim(
    statement: Tail, family: type[Instance] | None, grid: Grid, **options: Any
) -> TailClaim:
    """The statement as a claim on one family, or with None on the family that each cell names."""
    fixed = {"family": family.__name__} if family else {}

    def simulate(rng: np.random.Generator, trials: int, **cell: Any) -> np.ndarray:
        return unpack(fixed | cell)[0].draw(rng, trials)[statement.statistic]

    return TailClaim(
        name=statement.claim,
        grid=grid,
        simulate=simulate,
        threshold=_on_cells(statement.threshold, fixed),
        probability=_on_cells(statement.probability, fixed),
        assumes=_assumes(statement, fixed),
        **options,
    )


Family = TypeVar("Family", bound=Instance)


@dataclass(frozen=True)
class Run:
    """What a workflow run has measured: for each instance, draws or laws of its statistics."""

    seed: int = 0
    deltas: Sequence[float] = (0.05,)
    thetas: Sequence[float] = (0.9,)
    epsilons: Sequence[float] = ()
    records: dict[Instance, Mapping[str, np.ndarray | Law]] = field(default_factory=dict)

    def of(self, family: type[Family]) -> list[Family]:
        return [instance for instance in self.records if isinstance(instance, family)]


@dataclass(frozen=True)
class Audit:
    """A row of the verdict table: a statement, on designed instances and on a plain grid.

    `part` tells apart the faults, or the repairs, of one claim. `plain` lists the cells that a
    study which suspected nothing would try.
    """

    statement: Tail | Inequality
    plain: Callable[[Run], Sequence[Cell]]
    witnesses: Sequence[Cell] = ()
    part: str = ""
