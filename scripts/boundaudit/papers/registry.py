"""The papers. Nothing of one is imported before it is asked for, so a step pays for its own.

A paper's ``__init__`` gives its TITLE, its AUTHOR (none, if it is ours) and its CLAIMS: the names
of its claim files, in order. It may have the modules settings, borders and tables.

The ``__init__`` may also name another paper that it NEEDS, which a configuration must then list
too, or one that it COMES_WITH, which brings it into every run of that paper.
"""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from boundaudit.papers.audits import Audit
    from boundaudit.pipeline.config import Config

PAPERS = ["wang2017", "yan2009", "combined", "phases"]


def about(paper: str) -> ModuleType:
    return import_module(f"boundaudit.papers.{paper}")


def declared(name: str) -> dict[str, str]:
    """The value of NEEDS or of COMES_WITH, for each paper that gives it."""
    return {paper: getattr(about(paper), name) for paper in PAPERS if hasattr(about(paper), name)}


def chosen(config: "Config") -> list[str]:
    """The papers that the configuration runs."""
    return config.chosen(PAPERS, needs=declared("NEEDS"), comes_with=declared("COMES_WITH"))


def claim_modules(paper: str) -> list[str]:
    return [f"boundaudit.papers.{paper}.{name}" for name in about(paper).CLAIMS]


def modules_named(name: str) -> list[str]:
    """The module of that name, in each paper that has one."""
    return list(filter(find_spec, (f"boundaudit.papers.{paper}.{name}" for paper in PAPERS)))


def gathered(modules: list[str], name: str) -> list[Any]:
    """The modules' lists of that name, joined."""
    return [item for module in modules for item in getattr(import_module(module), name, [])]


def all_audits() -> list["Audit"]:
    return [audit for paper in PAPERS for audit in gathered(claim_modules(paper), "AUDITS")]


@cache
def schema() -> type:
    """The whole configuration. A paper's settings may extend those of one before it."""
    parts = [import_module(module).Settings for module in modules_named("settings")]
    return type("Settings", tuple(reversed(parts)), {})
