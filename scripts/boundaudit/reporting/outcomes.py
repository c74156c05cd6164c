"""Any kind of verdict, in the forms that reports need."""

import json
import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from boundaudit.claims.base import Outcome, Row
from boundaudit.claims.proof_verdicts import ProofVerdict
from boundaudit.claims.tail import TailClaim
from boundaudit.claims.verdicts import Verdict
from boundaudit.reporting import write_ups
from boundaudit.reporting.bounds import BoundOutcome
from boundaudit.reporting.crossings import crossing
from boundaudit.reporting.latex import escape
from boundaudit.reporting.proofs import ProofOutcome
from boundaudit.reporting.typesetting import cell_lines, displayed
from boundaudit.sources.notation import is_compound
from boundaudit.spaces.parameters import inputs_of

if TYPE_CHECKING:  # it loads flint, which few audits need
    from boundaudit.claims.certificates import Certificate
    from boundaudit.rates.slopes import Slope

SOURCE_WIDTH = 100  # characters in a line of LaTeX that a person will edit


def outcome(verdict: Verdict | ProofVerdict | Outcome) -> Outcome:
    if isinstance(verdict, ProofVerdict):
        return ProofOutcome(verdict)
    return BoundOutcome(verdict) if isinstance(verdict, Verdict) else verdict


@dataclass(frozen=True)
class Settled:
    """A verdict as plain data, which can leave its process and holds none of the user's objects."""

    failed: bool
    _record: Row
    _summary: list[str]
    _notes: list[str]
    _rows: dict[str, list[Row]]
    certificates: dict[str, "Certificate"]
    write_up: str
    cell_in_latex: str

    @classmethod
    def of(cls, verdict: Outcome, alpha: float) -> "Settled":
        return cls(
            verdict.failed,
            verdict.record(),
            verdict.summary(),
            verdict.notes(),
            illustrated_rows(verdict),
            certificates(verdict),
            write_up(verdict, alpha),
            cell_in_latex(verdict),
        )

    def record(self) -> Row:
        return self._record

    def summary(self) -> list[str]:
        return self._summary

    def notes(self) -> list[str]:
        return self._notes

    def rows(self, **labels: str) -> dict[str, list[Row]]:
        return self._rows


def _leading(verdict: Outcome) -> Verdict | None:
    """The verdict on a bound whose cell the report shows."""
    if isinstance(verdict, ProofOutcome):
        return verdict.proof.leading.verdict
    return verdict.verdict if isinstance(verdict, BoundOutcome) else None


def _wrapped(latex: str) -> str:
    lines = (
        textwrap.fill(line, SOURCE_WIDTH, break_long_words=False, break_on_hyphens=False)
        for line in latex.split("\n")
    )
    return "\n".join(lines) + "\n"


def certificates(verdict: Outcome) -> dict[str, "Certificate"]:
    """Those of a verdict's witnesses, each under what its file's name ends with."""
    if isinstance(verdict, Settled):
        return verdict.certificates
    bounds = {"": verdict} if isinstance(verdict, BoundOutcome) else {}
    if isinstance(verdict, ProofOutcome):
        links = verdict.proof.links
        bounds = {f".{x.title.replace(' ', '-')}": BoundOutcome(x.verdict) for x in links}
    return {ending: bound.certificate for ending, bound in bounds.items() if bound.certificate}


def write_up(verdict: Outcome, alpha: float) -> str:
    """A paragraph of LaTeX on what fails, or on a solved constant. Otherwise empty."""
    if isinstance(verdict, Settled):
        return verdict.write_up
    if isinstance(verdict, BoundOutcome) and verdict.verdict.witness is not None:
        return _wrapped(write_ups.on_bound(verdict.verdict, alpha))
    if not verdict.failed:
        return ""
    if isinstance(verdict, ProofOutcome):
        return _wrapped(write_ups.on_proof(verdict.proof, alpha))
    return _wrapped(write_ups.on_trend(verdict, _lines_below(verdict)))


def _lines_below(verdict: Outcome) -> list[str]:
    """The whole cell, if the verdict's summary refers to laws or arrays below it."""
    leading, (*_, where) = _leading(verdict), verdict.summary()
    cell = leading.decisive.cell if leading and where else {}
    return cell_lines(cell) if any(map(is_compound, inputs_of(cell).values())) else []


def cell_in_latex(verdict: Outcome) -> str:
    """What stands below a table of verdicts. Empty if the verdict's row says all."""
    if isinstance(verdict, Settled):
        return verdict.cell_in_latex
    if not (lines := _lines_below(verdict)):
        return ""
    return _wrapped(rf"\par\medskip\noindent {escape(verdict.summary()[0])}: {displayed(lines)}")


def _failing_side(claim: TailClaim) -> str:
    """Where an outcome lies against the threshold, if it counts against the claim."""
    if claim.at_least:
        return "below" if claim.event == ">=" else "at or below"
    return "at or above" if claim.event == ">=" else "above"


def _others_at(fit: "Slope", fits: "Sequence[Slope]") -> str:
    """Where the fit of a product holds the other sizes: at their geometric means."""
    others = [other for other in fits if other is not fit]
    return ", ".join(
        f"{other.against} = {math.exp(other.sign * signed_logs.mean()):.4g}"
        for other, signed_logs in zip(others, fit.others, strict=True)
    )


def illustrated_rows(verdict: Outcome) -> dict[str, list[Row]]:
    """The verdict's rows, with what its figure needs.

    The cell that the verdict's words speak of is marked as `decisive`. If it is a witness, it also
    has the curves of both sides, as `crossing`. An event with a second condition is named in
    full, and has no quantile, since the one that was found is not that of the statistic. A tail
    claim's cells have its `failing_side`, and a rate in a product of sizes has `others_at`.
    """
    rows, leading = verdict.rows(), _leading(verdict)
    if fits := getattr(verdict, "fits", None):
        for row, fit in zip(rows["rates"], fits, strict=True):
            if row["joint"] == "product":
                row["others_at"] = _others_at(fit, fits)
    if leading is None:
        return rows
    curve = crossing(leading)
    if curve and isinstance(verdict, ProofOutcome):
        curve["sides"] = verdict.side_names
    for row, found in zip(rows["cells"], leading.findings, strict=True):
        row["decisive"] = found is leading.decisive
        if isinstance(leading.claim, TailClaim):
            row["failing_side"] = _failing_side(leading.claim)
        if getattr(leading.claim, "also", None):
            row["quantity"] = found.quantity.replace("}", " and the second condition}")
            row["quantile"] = math.nan
        if curve and row["decisive"]:
            row["crossing"] = json.dumps(curve)
    return rows
