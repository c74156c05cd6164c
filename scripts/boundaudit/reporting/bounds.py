"""A verdict on a bound as JSON, as a row of the printed table, and as rows of the stored tables."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import numpy as np

from boundaudit.claims.base import Row
from boundaudit.claims.cells import cell_data, cell_json
from boundaudit.claims.verdicts import Search, Survey, Verdict
from boundaudit.evidence.findings import Finding, decisive
from boundaudit.reporting import wording
from boundaudit.reporting.grids import grid_rows

if TYPE_CHECKING:  # few audits need flint
    from boundaudit.claims.certificates import Certificate

_NAMES = [field.name for field in fields(Finding)]
COLUMNS = _NAMES[: _NAMES.index("outcomes")]


def finite(value: Any) -> Any:
    """JSON has neither NaN nor infinity."""
    if isinstance(value, dict):
        return {key: finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(finite, value))
    return (float(value) if math.isfinite(value) else None) if isinstance(value, float) else value


def _plain_grid(findings: Sequence[Finding]) -> Row:
    values = [finding.looseness for finding in findings if math.isfinite(finding.looseness)]
    spread = np.quantile(values, [0, 0.5, 1]) if values else [math.nan] * 3
    names, best = ["plain_least", "plain_median", "plain_greatest"], decisive(findings)
    return {
        "plain_grid": best.status if best else "out-of-scope",
        **dict(zip(names, spread, strict=True)),
    }


def _search_row(verdict: Verdict) -> Row:
    """The verdict of the search alone, at its witness or where the looseness was least."""
    search = verdict.search
    alone = verdict.alone
    best = alone.decisive
    least = alone.least_loose()
    known = alone.decisive.status != "inconclusive"
    return {
        "search": alone.verdict if search else "",
        "search_cells": search.cells if search else math.nan,
        "search_looseness": least.looseness if known else math.nan,
        "search_looseness_of": least.looseness_of if known else "",
        "search_tightness": best.tightness if known else math.nan,
        "search_cell": cell_json(least.cell or None),
    }


def _search_record(search: Search) -> Row:
    """The search as JSON. The docstring of `Search` says what each field means."""
    best = search.best
    known = best if best and best.status != "inconclusive" else None
    return {
        "cells": search.cells,
        "draws": search.draws,
        "verdict": best and best.status,
        "cell": best and cell_data(best.cell),
        "looseness": known and known.looseness,
        "tightness": known and known.tightness,
        "untested": search.untested,
        "untested_where": wording.untested_where(search) if search.untested else None,
        "skipped": search.skipped,
        "covered": search.covered,
        "stages": dict(search.stages),
        "levels": search.levels,
        "ranges": {key: list(ends) for key, ends in search.ranges.items()},
        "reach": search.reach,
        "by_size": [
            {"stated": each.stated, "tightness": each.tightness, "cell": cell_data(each.cell)}
            for each in search.by_size
        ],
    }


def _survey_record(survey: Survey | None) -> Row:
    if survey is None:
        return {"worst": None, "region": None}
    worst = survey.worst
    return {
        "worst": {
            "cell": cell_data(worst.cell),
            "measured": worst.measured,
            "stated": worst.stated,
            "error": worst.error if worst.drawn else None,
            "tightness": worst.tightness,
            "evidence": worst.grade,
        },
        "region": {
            key: [end if isinstance(end, int) else float(end) for end in ends]
            for key, ends in survey.region.items()
        },
    }


@dataclass(frozen=True)
class BoundOutcome:
    verdict: Verdict

    @property
    def failed(self) -> bool:
        return self.verdict.failed

    @property
    def certificate(self) -> "Certificate | None":
        """The certificate of the witness, if it has one."""
        return self.verdict.decisive.certificate if self.verdict.decisive.certified else None

    def _count(self, status: str) -> int:
        return sum(finding.status == status for finding in self.verdict.findings)

    def _row(self) -> Row:
        verdict, best, least = self.verdict, self.verdict.decisive, self.verdict.least_loose()
        explicit = not verdict.claim.up_to_constant  # the bound has no unknown constant
        known = verdict.verdict != "inconclusive"
        return {
            "verdict": verdict.verdict,
            "evidence": verdict.evidence,
            "witness": cell_json(verdict.witness),
            "looseness": least.looseness if explicit else math.nan,
            "looseness_of": least.looseness_of if explicit else "",
            "measured": best.measured,
            "stated": best.stated,
            "trials_needed": math.nan if known else best.trials_needed,
            "cells": len(verdict.findings),
            "cells_in_scope": len(verdict.findings) - self._count("out-of-scope"),
            "tightness": best.tightness if known and explicit else math.nan,
            "constant": best.constant,
            "certified": best.certified,
            "cells_inconclusive": self._count("inconclusive"),
            "error": best.error if best.drawn else math.nan,
            "suspect": best.suspect,
            "advice": wording.advice(verdict),
            "solve_for": verdict.claim.solve_for or "",
            "critical": math.nan if verdict.critical_value is None else verdict.critical_value,
            "critical_side": verdict.critical.side if verdict.critical else "",
        }

    def rows(self, **labels: str) -> dict[str, list[Row]]:
        """The claim's `cases` come first among its cells, and are marked as ``designed``."""
        verdict, claim, designed = self.verdict, self.verdict.claim, len(self.verdict.claim.cases)
        designed = 0 if verdict.critical else designed
        labels = {"claim": claim.name, "form": claim.form, "part": claim.part}
        cells = [
            labels
            | {"designed": index < designed}
            | {name: vars(each)[name] for name in COLUMNS}
            | {"cell": cell_json(each.cell), "evidence": each.grade}
            | {"outcomes": json.dumps(finite(each.outcomes)) if each.outcomes else ""}
            for index, each in enumerate(verdict.findings)
        ]
        summary = (
            labels | self._row() | _plain_grid(verdict.cells[designed:]) | _search_row(verdict)
        )
        summary["worst_tightness"] = verdict.survey.worst.tightness if verdict.survey else math.nan
        grids = [labels | row for row in grid_rows(verdict)]
        return {"verdicts": [summary], "cells": cells, "grids": grids}

    def record(self) -> Row:
        verdict, claim, best = self.verdict, self.verdict.claim, self.verdict.decisive
        outcomes = best.outcomes
        row = self._row() | {
            "witness": cell_data(verdict.witness),
            "cell": None if best.status == "out-of-scope" else cell_data(best.cell),
            "search": _search_record(verdict.search) if verdict.search else None,
            "advice": wording.advice(verdict) or None,
            "form": claim.form,
            "part": claim.part,
            "outcomes": outcomes and {key: outcomes[key] for key in outcomes if key != "bins"},
        }
        row |= {key: row[key] or None for key in ("solve_for", "critical_side")}
        row |= _survey_record(verdict.survey)
        if verdict.verdict == "inconclusive":  # so few draws do not reach the quantile
            row["looseness"] = None
        if claim.up_to_constant:
            row["growing"] = list(verdict.trending("growing"))
            row["profiles"] = {
                key: [[each.cell[key], each.constant] for each in profile.findings]
                for key, profile in verdict.profiles.items()
            }
        return finite({"claim": claim.name, "kind": claim.kind, **row})

    def summary(self) -> list[str]:
        verdict, best = self.verdict, self.verdict.decisive
        if verdict.verdict in wording.NOTHING_JUDGED and not verdict.critical:
            return [verdict.claim.label, verdict.verdict, "", ""]
        return [
            verdict.claim.label,
            verdict.verdict,
            wording.headline(verdict),
            wording.where(verdict.claim, best),
        ]

    def notes(self) -> list[str]:
        return wording.notes(self.verdict)
