"""Dependent samples from a law of (x, y) on a few atoms, for the search."""

from dataclasses import dataclass

from boundaudit.papers.dependent import LONGEST_RUNS, MOST_LISTED, WINDOWS, Runs, Windows, runs
from boundaudit.papers.family import Either, Family, Sizes
from boundaudit.papers.wang2017 import spaces
from boundaudit.papers.wang2017.general import Fitted
from boundaudit.spaces import integers, vectors


@dataclass(frozen=True, eq=False, kw_only=True)
class AnyProcess(Windows, Fitted):
    """Each labelled point is any function of a window of independent letters."""


@dataclass(frozen=True, eq=False, kw_only=True)
class LongRuns(Runs, Fitted):
    """One labelled point stands wherever a window of bits is all 0, and another elsewhere."""


COMMON = spaces.PROBLEM | spaces.PENALTY | spaces.POINTS
SHORT = Family(
    AnyProcess,
    AnyProcess.regular,
    **COMMON,
    **spaces.LABELS,
    **WINDOWS
    | {"size": lambda atoms, dependence: Sizes(dependence + 1, MOST_LISTED[atoms], spaces.HUGE)},
)
LONG = Family(
    LongRuns,
    LongRuns.regular,
    **COMMON | {"dimension": integers(1, 2), "inputs": lambda dimension: integers(dimension, 2)},
    **runs(LONGEST_RUNS),
    noise=vectors(2, -10, 10),
)
PROCESSES = {"x": Either(SHORT, LONG), "delta": spaces.DELTA}
