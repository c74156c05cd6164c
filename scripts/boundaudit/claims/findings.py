"""The outcome in one cell, and which of many cells speaks for a claim."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Literal

from boundaudit.claims.base import Row
from boundaudit.claims.cells import Cell

Status = Literal["refuted", "consistent", "inconclusive", "vacuous", "out-of-scope", "pending"]
Evidence = Literal["exact", "splitting", "simulated", ""]
PRECEDENCE: tuple[Status, ...] = ("refuted", "consistent", "inconclusive", "vacuous")
LOWEST = (-math.inf,)


class Style(IntEnum):
    """What each of a finding's `heights` follows. Only a tail bound tells the first three apart."""

    RATIO = 0  # of the two sides
    QUANTILE = 1  # against the threshold, on the scale of the statistic's spread
    EXPONENT = 2  # of the probability
    GAP = 3  # between the two sides, or between the quantile and the threshold


@dataclass(frozen=True)
class Finding:
    """`measured` and `stated` are the two values of `quantity`.

    `tightness` is the share of its allowance that the claim uses here, so 1 at equality.
    `looseness` is stated over measured for what `looseness_of` names: the ``threshold`` (against
    the statistic's quantile at the stated probability), the ``probability``, or the ``value``.
    """

    cell: Cell
    status: Status
    evidence: Evidence = ""
    measured: float = math.nan
    stated: float = math.nan
    lower_limit: float = math.nan
    threshold: float = math.nan
    quantile: float = math.nan
    trials: int = 0
    trials_needed: float = math.nan
    looseness: float = math.nan
    looseness_of: str = ""
    quantity: str = ""
    tightness: float = math.nan
    # Up to a constant: the least one here, its standard error, and the limit that the cell probes.
    constant: float = math.nan
    error: float = 0.0
    limit: str = ""
    # The rest is for the engine and the report, and stands in no table as it is.
    outcomes: Row | None = None  # those that fail, where they were listed
    sides: tuple[Any, ...] = ()  # measured and stated, where a float may not hold them
    advice: str = ""  # how to settle an inconclusive cell
    heights: tuple[float, ...] = LOWEST  # one for each `Style`: each passes 0 at a violation
    work: float = 0.0  # about the count of numbers that were handled

    def __post_init__(self) -> None:
        if self.status == "consistent":  # an excess within the error of measuring is equality
            vars(self).update(
                looseness=max(self.looseness, 1.0), tightness=min(self.tightness, 1.0)
            )


def rank(finding: Finding) -> tuple[Any, ...]:
    keys = [
        -finding.constant,
        -finding.tightness or math.nan,
        finding.looseness,
        -max(finding.heights),
    ]
    if finding.status == "refuted":
        keys = [finding.evidence != "exact"]
    elif finding.status == "inconclusive":
        keys = [finding.trials_needed]
    return PRECEDENCE.index(finding.status), *(math.inf if key != key else key for key in keys)


def decisive(findings: Iterable[Finding]) -> Finding | None:
    """Of the cells with the weightiest status: the witness, the easiest, or else the tightest."""
    return min((each for each in findings if each.status in PRECEDENCE), key=rank, default=None)
