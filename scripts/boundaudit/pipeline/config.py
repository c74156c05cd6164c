"""The configuration's schema, which each paper extends. The defaults stand in default.yaml."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar, get_args

import pydantic
import yaml
from pydantic import AfterValidator, BeforeValidator, Field
from pydantic_core import ErrorDetails

from boundaudit.errors import suggestion
from boundaudit.pipeline.project import SetupError

MAX_VALUES = 200  # in a grid; more is likelier a slip than a plan
# The papers' symbols, and the keys that they may stand for. The first that a section has is meant.
SYMBOLS = {
    "m": ["dependence", "labelled", "sizes"],
    "n": ["sizes", "labelled"],
    "l": ["labelled"],
    "u": ["unlabelled"],
    "r": ["smoothness"],
    "d": ["dimensions"],
    "μ": ["mu"],
    "δ": ["delta"],
    "θ": ["theta"],
    "ε": ["epsilon"],
    "eps": ["epsilon"],
}
KERNELS = {"gaussian": "sqeuclidean", "laplacian": "euclidean"}  # and the distance of each
MAX_DATA_ROWS = 100_000
PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72.27}
# A narrower figure has no room for its labels, and a wider one was meant in another unit.
NARROWEST, WIDEST = 2.5, 20  # inches
LONGEST_SLUG = 60  # characters, which stay below the 255 bytes of a file's name in any script

T = TypeVar("T")


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | int | float | dict) else value


def _no_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _count(value: object) -> object:
    """YAML reads 1e4 as a string, which is a whole number all the same."""
    if isinstance(value, str) and re.fullmatch(r"[\d.]+[eE]\+?\d+", value):
        return float(value)
    return _no_boolean(value)


def _curve(values: list[T]) -> list[T]:
    if len(values) < 3:
        raise ValueError("a slope needs at least 3 distinct values")
    return values


def _found(path: str, info: pydantic.ValidationInfo) -> str:
    """The path by which a job, which runs in the current folder, finds the file."""
    folders = dict.fromkeys(folder.resolve() for folder in [Path(), *(info.context or [])])
    for folder in folders:
        if (file := folder / Path(path).expanduser()).is_file():
            return path if Path(path).is_file() else os.path.relpath(file)
    raise ValueError(f"there is no such file in {' or '.join(map(str, folders))}")


def _function(reference: str, info: pydantic.ValidationInfo) -> str:
    """FILE.py:NAME, with the path by which a job finds the file. A kernel may be one of ours."""
    is_kernel = info.field_name == "kernel"
    if is_kernel and reference.lower() in KERNELS:
        return reference.lower()
    path, _, name = reference.rpartition(":")
    if path and name.isidentifier():
        return f"{_found(path, info)}:{name}"
    wanted = "a function in your file, as FILE.py:NAME"
    if is_kernel:
        wanted = f"{', '.join(KERNELS)}, or {wanted}"
    raise ValueError(f"should be {wanted}")


def _inches(value: object) -> float:
    length = re.fullmatch(r"(\d*\.?\d+) *(in|cm|mm|pt)?", str(value).strip())
    if not length:
        raise ValueError("should be a length, such as 3.3in, 84mm, 8.4cm or 240pt")
    number, unit = length.groups("in")
    inches = float(number) / PER_INCH[unit]
    if not NARROWEST <= inches <= WIDEST:
        raise ValueError(f"should be from {NARROWEST}in to {WIDEST}in")
    return inches


Several = Annotated[list[T], BeforeValidator(lambda value: _listed(value) or [])]
UserFile = Annotated[str, AfterValidator(_found)]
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
Size = Annotated[Count, Field(ge=1, le=10_000_000)]
Runs = Annotated[Count, Field(ge=2, le=1_000_000)]
Dependence = Annotated[Count, Field(ge=0, le=10_000)]


class Section(pydantic.BaseModel, extra="forbid", allow_inf_nan=False):
    """A part of the configuration."""


class Dependent(Section):
    sizes: Curve[Size]
    dependence: Grid[Dependence]
    replicates: Runs

    @pydantic.model_validator(mode="after")
    def _one_window_fits(self) -> Self:
        if self.sizes[0] <= self.dependence[-1]:
            raise ValueError("each of `sizes` must exceed each `dependence`")
        return self


class Calibration(Section):
    seeds: Annotated[Count, Field(ge=10, le=1_000_000)]


class Figures(Section):
    width: Annotated[float, BeforeValidator(_inches)] | None = None
    style: UserFile | None = None
    formats: Grid[Literal["pdf", "svg", "pgf", "png"]] = Field(default=["pdf"])


class Dataset(Section, coerce_numbers_to_str=True):
    path: UserFile | None = None
    target: str | None = None
    columns: Several[str] = Field(default=[])
    manifold: Annotated[str, AfterValidator(_function)] | None = None
    rows: Annotated[Count, Field(ge=10, le=MAX_DATA_ROWS)] = 1000
    example: Literal["diabetes"] | None = None
    kernel: Annotated[str, AfterValidator(_function)] = "gaussian"
    sizes: Grid[Annotated[Count, Field(ge=2, le=1000)]] = Field(default=[16, 48, 144])
    dependence: Annotated[Count, Field(ge=0, le=400)] | None = None

    @pydantic.model_validator(mode="after")
    def _one_source(self) -> Self:
        if [self.path, self.manifold, self.example].count(None) != 2:
            raise ValueError("give each one of `path`, `manifold` and `example`")
        if self.path and not self.target:
            raise ValueError(f"give the `target` of {self.path}, the column to predict")
        unused = set()
        if not self.path:
            unused |= {"target", "columns"}
        if not self.manifold:
            unused.add("rows")
        if given := unused & self.model_fields_set:
            raise ValueError(f"`{min(given)}` has no meaning for {self.source}")
        return self

    @property
    def source(self) -> str:
        return self.path or self.manifold or f"the {self.example} data of scikit-learn"

    @property
    def stem(self) -> str:
        return self.example or Path(self.path or self.source.rpartition(":")[2]).stem


class Config(Section):
    papers: Several[str] | None = None  # all of them
    figures: Annotated[Figures, BeforeValidator(lambda value: value or {})] = Figures()
    seed: Annotated[Count, Field(ge=0)]
    alpha: Annotated[Real, Field(ge=1e-100, lt=1)]
    delta: Grid[Annotated[Real, Field(ge=1e-300, lt=1)]]
    claims: Several[UserFile]
    experiments: Several[UserFile] = Field(default=[])
    datasets: Annotated[list[Dataset] | None, BeforeValidator(_listed)] = None  # the example
    search: bool
    budget: Annotated[Count, Field(ge=1, le=100_000_000)] | None
    paper_budget: Annotated[Count, Field(ge=10, le=100_000)]
    calibration: Calibration

    def chosen(
        self, papers: list[str], *, needs: Mapping[str, str], comes_with: Mapping[str, str]
    ) -> list[str]:
        """Those of the papers that are to run. A SetupError says why the choice allows no run.

        `needs` gives, for a paper, another that must be chosen too. `comes_with` gives, for a
        paper, another whose choice brings it along.
        """
        names = papers if self.papers is None else self.papers
        names = [*names, *(name for name, other in comes_with.items() if other in names)]
        if unknown := [name for name in names if name not in papers]:
            problem = f"there is no {unknown[0]!r}; {suggestion(unknown[0], papers)}"
        elif lacking := [name for name in names if name in needs and needs[name] not in names]:
            problem = f"`{lacking[0]}` needs `{needs[lacking[0]]}`, so list that too"
        elif not (names or self.claims or self.experiments or self.datasets):
            problem = "with none, give `claims`, `experiments` or `datasets`"
        else:
            return [name for name in papers if name in names]
        raise SetupError(f"Error in the configuration: papers: {problem}")

    @property
    def claim_files(self) -> dict[str, str]:
        """Each of the user's claim files, under a name of its own that its results take."""
        paths = {Path(path).resolve(): path for path in self.claims}.values()
        return _named((Path(path).stem, path) for path in paths)

    def named_datasets(self, whole: bool) -> dict[str, Dataset]:
        """With none given, the `whole` study runs the example."""
        entries = self.datasets
        if entries is None:
            entries = [Dataset(example="diabetes")] if whole else []
        return _named((entry.stem, entry) for entry in entries)


def _named(items: Iterable[tuple[str, T]]) -> dict[str, T]:
    """A name that is taken gets a number after it."""
    named: dict[str, T] = {}
    for text, item in items:
        taken = {name.casefold() for name in named}  # some file systems ignore case
        name, number = slug(text), 1
        while name.casefold() in taken:
            number += 1
            name = f"{slug(text)}-{number}"
        named[name] = item
    return named


def slug(text: str) -> str:
    """A name that is safe in a path."""
    return re.sub(r"[^\w-]+", "-", text).strip("-")[:LONGEST_SLUG] or "claim"


def _section_in(annotation: object) -> type[Section]:
    """The section that a key takes, be it alone, optional or in a list."""
    while get_args(annotation):
        annotation = get_args(annotation)[0]
    assert isinstance(annotation, type) and issubclass(annotation, Section)
    return annotation


def _suggestion(section: type[Section], path: list[str]) -> str:
    """What the unknown key at the end of the path may have meant."""
    *parents, key = path
    for parent in parents:
        section = _section_in(section.model_fields[parent].annotation)
    for name in SYMBOLS.get(key.lower(), []):
        if name in section.model_fields:
            return f"the grid of {key} is {name!r}"
    return suggestion(key, section.model_fields)


def _cause(schema: type[Config], path: list[str], error: ErrorDetails) -> str:
    kind, value = error["type"], error["input"]
    if kind == "extra_forbidden":
        return f"unknown key; {_suggestion(schema, path)}"
    if kind == "too_short":
        return "the grid is empty"
    if kind == "model_type":
        return f"this is a section, which takes keys of its own (got {value})"
    if value is None:
        return "it has no value; leave the key out to keep its default"
    if kind == "greater_than_equal":  # pydantic would spell 1e-100 out
        return f"should be at least {error['ctx']['ge']:g} (got {value})"
    message = error["msg"].removeprefix("Value error, ")
    return f"{message} (got {value})" if isinstance(value, str | int | float) else message


def _problem(schema: type[Config], error: ErrorDetails) -> str:
    """The key that is wrong, without the places in its lists, and the cause."""
    path = [part for part in error["loc"] if isinstance(part, str)] or list(map(str, error["loc"]))
    cause = _cause(schema, path, error)
    return f"{'.'.join(path)}: {cause}" if path else cause


Schema = TypeVar("Schema", bound=Config)


def load_config(
    schema: type[Schema], raw: Mapping[str, object], folders: Iterable[Path] = ()
) -> Schema:
    """Validate a whole configuration. A SetupError names each key that is wrong.

    A user's file that is not in the current folder is looked for in the `folders`.
    """
    try:
        return schema.model_validate(raw, context=list(folders))
    except pydantic.ValidationError as error:
        problems = "; ".join(_problem(schema, item) for item in error.errors())
        raise SetupError(f"Error in the configuration: {problems}") from None


def _merged(defaults: Mapping[str, object], given: Mapping[str, object]) -> dict[str, object]:
    merged = dict(defaults)
    for key, value in given.items():
        default = defaults.get(key)
        if isinstance(default, Mapping) and isinstance(value, Mapping | None):
            merged[key] = _merged(default, value or {})
        else:
            merged[key] = value
    return merged


def with_defaults(given: Mapping[str, object], defaults: Path) -> dict[str, object]:
    """A section keeps the defaults of the keys that it leaves out, even if that is all of them."""
    return _merged(yaml.safe_load(defaults.read_bytes()), given)
