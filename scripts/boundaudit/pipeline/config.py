"""The configuration's schema. The defaults stand in workflow/config/default.yaml alone."""

import difflib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

EXACT_MANIFOLDS = ("circle", "sphere", "torus")
MAX_VALUES = 200


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | int | float) else value


def _no_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _count(value: Any) -> Any:
    """YAML reads 1e4 as a string, which is a whole number all the same."""
    scientific = isinstance(value, str) and re.fullmatch(r"[\d.]+[eE]\+?\d+", value)
    return float(value) if scientific else _no_boolean(value)


def _curve(values: list[Any]) -> list[Any]:
    if len(values) < 3:
        raise ValueError("a slope needs at least 3 distinct values")
    return values


T = TypeVar("T")
# Sorted and without repeats, so that neither order nor 1 beside 1.0 makes another run.
Grid = Annotated[
    list[T],
    Field(min_length=1, max_length=MAX_VALUES),
    BeforeValidator(_listed),
    AfterValidator(lambda values: sorted(set(values))),
]
Curve = Annotated[Grid[T], AfterValidator(_curve)]
Count = Annotated[int, BeforeValidator(_count)]
Real = Annotated[float, BeforeValidator(_no_boolean)]
Positive = Annotated[Real, Field(ge=1e-12, le=1e12)]
Chance = Annotated[Real, Field(gt=0, lt=1)]
Smoothness = Annotated[Real, Field(gt=0, lt=0.5)]
Noise = Annotated[Real, Field(ge=0, le=1e6)]
Size = Annotated[Count, Field(ge=1, le=10_000_000)]
Replicates = Annotated[Count, Field(ge=2, le=1_000_000)]
Dependence = Annotated[Count, Field(ge=0, le=10_000)]
Features = Annotated[Count, Field(ge=9, le=4000)]
Operator = Literal["identity", "gradient", "graph"]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Wang(Section):
    sizes: Curve[Size]
    replicates: Replicates
    smoothness: Grid[Smoothness]
    mu: Grid[Positive]
    prefactors: Grid[Positive]
    features: Features
    noise: Noise
    operators: Grid[Operator]
    ambient: Positive
    weight: Positive
    unlabelled: Grid[Annotated[Count, Field(ge=10, le=100_000)]]
    population_features: Annotated[Count, Field(ge=9, le=1_000_000)]
    population_mu: Curve[Positive]


class Dependent(Section):
    sizes: Curve[Size]
    dependence: Grid[Dependence]
    replicates: Replicates

    @model_validator(mode="after")
    def _one_window_fits(self) -> Self:
        if self.sizes[0] <= self.dependence[-1]:
            raise ValueError("each of `sizes` must exceed each `dependence`")
        return self


class Combined(Dependent):
    smoothness: Grid[Smoothness]
    operators: Grid[Operator]
    features: Features


class Yan(Dependent):
    losses: Grid[Literal["squared", "hinge", "insensitive"]]
    dimensions: Grid[Annotated[Count, Field(ge=2, le=100)]]
    scales: Grid[Positive]
    theta: Grid[Chance]


class Tails(Section):
    processes: Grid[Literal["moving_average", "majority", "all_ones", "parity"]]
    sizes: Grid[Annotated[Count, Field(ge=11, le=20_000)]]
    long_sizes: Grid[Annotated[Count, Field(ge=11, le=1_000_000)]]
    dependence: Grid[Annotated[Count, Field(ge=0, le=10)]]
    epsilon: Grid[Chance]


class Graph(Section):
    labelled: Grid[Annotated[Count, Field(ge=2, le=5000)]]
    unlabelled: Grid[Annotated[Count, Field(ge=0, le=1_000_000)]]
    mu: Grid[Positive]
    ambient: Positive
    noise: Noise
    replicates: Replicates


class Digits(Section):
    labelled: Grid[Annotated[Count, Field(ge=10, le=1500)]]
    replicates: Replicates


class Calibration(Section):
    seeds: Annotated[Count, Field(ge=10, le=1_000_000)]


class Config(Section):
    seed: Annotated[Count, Field(ge=0)]
    alpha: Chance
    delta: Grid[Chance]
    manifolds: Grid[Literal["circle", "sphere", "torus", "swiss_roll", "two_moons"]]
    claims: Annotated[list[str], BeforeValidator(lambda value: _listed(value) or [])]
    wang2017: Wang
    combined: Combined
    graph: Graph
    digits: Digits
    yan2009: Yan
    tails: Tails
    calibration: Calibration

    @property
    def exact_manifolds(self) -> list[str]:
        return [name for name in self.manifolds if name in EXACT_MANIFOLDS]

    @property
    def clouds(self) -> list[str]:
        return [name for name in self.manifolds if name not in EXACT_MANIFOLDS]

    @property
    def problems(self) -> list[tuple[str, int]]:
        """Each loss in each dimension; the ε-insensitive one is solved in the plane alone."""
        return [
            (loss, dimension)
            for loss in self.yan2009.losses
            for dimension in ([2] if loss == "insensitive" else self.yan2009.dimensions)
        ]

    @property
    def claim_files(self) -> dict[str, str]:
        """Each of the user's claim files, under the name that its results take."""
        return {slug(Path(path).stem): path for path in self.claims}

    def mercer(self, study: str) -> dict[str, Any]:
        """All settings of a study on the exact manifolds. `combined` borrows what it lacks.

        Theorem 3 is about the prefactor 1 and its rate is measured at T ∝ I, and dependence is
        measured against i.i.d. data, so these three always run.
        """
        settings = self.wang2017.model_dump() | {"seed": self.seed, "dependence": [0]}
        settings["prefactors"] = sorted({1.0, *self.wang2017.prefactors})
        settings["operators"] = sorted({"identity", *self.wang2017.operators})
        if study == "combined":
            settings |= self.combined.model_dump()
            settings["dependence"] = sorted({0, *self.combined.dependence})
        return settings


def slug(text: str) -> str:
    """A name that is safe in a path."""
    return re.sub(r"[^A-Za-z0-9_-]+", "-", text).strip("-")[:60] or "claim"


def _problem(error: Mapping[str, Any]) -> str:
    path = [part for part in error["loc"] if isinstance(part, str)] or list(map(str, error["loc"]))
    key = ".".join(path)
    if error["type"] == "extra_forbidden":
        section: Any = Config.model_fields[path[0]].annotation if len(path) > 1 else Config
        close = difflib.get_close_matches(path[-1], section.model_fields, n=1)
        hint = f"did you mean {close[0]}?" if close else "known: " + ", ".join(section.model_fields)
        return f"{key}: unknown key; {hint}"
    if error["type"] == "too_short":
        return f"{key}: the grid is empty"
    message = error["msg"].removeprefix("Value error, ")
    shown = isinstance(error["input"], str | int | float)
    return f"{key}: {message}" + (f" (got {error['input']})" if shown else "")


def load_config(raw: Mapping[str, Any]) -> Config:
    """Validate a merged configuration. A ValueError names each key that is wrong."""
    try:
        config = Config.model_validate(raw)
    except ValidationError as error:
        raise ValueError("; ".join(map(_problem, error.errors()))) from None
    for path in config.claims:
        if not Path(path).is_file():
            raise ValueError(f"claims: there is no file {path}")
        if (other := config.claim_files[slug(Path(path).stem)]) != path:
            raise ValueError(f"claims: the results of {path} and {other} would share a name")
    return config
