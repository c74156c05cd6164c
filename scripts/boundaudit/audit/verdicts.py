"""What a judge of bounds returns, and how the findings of single cells add up to a verdict."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from boundaudit.audit.claims import Cell

ALPHA = 0.001
Status = Literal["refuted", "consistent", "inconclusive", "vacuous", "out-of-scope"]
PRECEDENCE: tuple[Status, ...] = ("refuted", "consistent", "inconclusive", "vacuous")


@dataclass(frozen=True)
class Finding:
    """The outcome in one cell.

    `measured` and `stated` are probabilities for a tail claim, and the two sides of an
    inequality. `looseness` is stated over measured for the quantity that `looseness_of` names:
    the ``threshold`` (against the statistic's quantile at the stated probability), the
    ``probability``, or an inequality's ``value``.
    """

    cell: Cell
    status: Status
    evidence: Literal["exact", "simulated", ""] = ""
    measured: float = math.nan
    stated: float = math.nan
    lower_limit: float = math.nan
    threshold: float = math.nan
    quantile: float = math.nan
    trials: int = 0
    trials_needed: float = math.nan
    looseness: float = math.nan
    looseness_of: str = ""


@dataclass(frozen=True)
class Verdict:
    """The outcome for a claim. `decisive` is its witness, or else its tightest cell."""

    claim: str
    verdict: Status
    decisive: Finding | None
    findings: tuple[Finding, ...]

    @property
    def witness(self) -> Cell | None:
        return self.decisive.cell if self.decisive and self.verdict == "refuted" else None

    @property
    def evidence(self) -> str:
        """How the witness was found; without one, ``exact`` only if no judged cell was drawn."""
        if self.decisive and self.verdict == "refuted":
            return self.decisive.evidence
        kinds = {finding.evidence for finding in self.findings}
        return next((kind for kind in ("simulated", "exact") if kind in kinds), "")

    @property
    def looseness(self) -> float:
        return self.decisive.looseness if self.decisive else math.nan

    @property
    def trials_needed(self) -> float:
        """For an inconclusive claim, the trials at which its easiest cell could show a failure."""
        inconclusive = self.decisive and self.verdict == "inconclusive"
        return self.decisive.trials_needed if self.decisive and inconclusive else math.nan


def _last_if_nan(value: float) -> tuple[bool, float]:
    return (True, 0.0) if math.isnan(value) else (False, value)


def conclude(name: str, findings: Sequence[Finding]) -> Verdict:
    """Give the claim the weightiest status of its cells."""
    for status in PRECEDENCE:
        peers = [finding for finding in findings if finding.status == status]
        if not peers:
            continue
        if status == "refuted":
            decisive = min(peers, key=lambda finding: finding.evidence != "exact")
        elif status == "inconclusive":
            decisive = min(peers, key=lambda finding: _last_if_nan(finding.trials_needed))
        else:
            decisive = min(peers, key=lambda finding: _last_if_nan(finding.looseness))
        return Verdict(name, status, decisive, tuple(findings))
    return Verdict(name, "out-of-scope", None, tuple(findings))
