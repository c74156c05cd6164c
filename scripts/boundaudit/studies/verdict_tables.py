"""Judge a paper's audits, and lay the outcome out as rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from boundaudit.audit import tidy
from boundaudit.audit.verdicts import Finding, Verdict, conclude
from boundaudit.papers.judging import judge_statement
from boundaudit.papers.statement import Audit, Run
from boundaudit.pipeline.rows import Row


@dataclass
class Verdicts:
    """The rows of verdicts.csv, and of cells.csv, which holds the finding in each cell."""

    source: str
    verdicts: list[Row] = field(default_factory=list)
    cells: list[Row] = field(default_factory=list)

    def add(self, verdict: Verdict, form: str, part: str = "", designed: int = 0) -> None:
        """The first `designed` findings are those of witnesses; the rest are the plain grid."""
        labels = {"claim": verdict.claim, "form": form, "part": part}
        plain = verdict.findings[designed:]
        grid = {"plain_grid": conclude(verdict.claim, plain).verdict, **_spread(plain)}
        self.verdicts.append(labels | tidy.verdict_row(verdict) | grid | {"source": self.source})
        for index, row in enumerate(tidy.finding_rows(verdict)):
            self.cells.append(labels | {"designed": index < designed} | row)


def _spread(findings: Sequence[Finding]) -> Row:
    values = [finding.looseness for finding in findings if math.isfinite(finding.looseness)]
    spread = np.quantile(values, [0, 0.5, 1]) if values else [math.nan] * 3
    return dict(zip(["plain_least", "plain_median", "plain_greatest"], spread, strict=True))


def judge_audits(source: str, audits: Sequence[Audit], run: Run, alpha: float) -> Verdicts:
    table = Verdicts(source)
    measured = replace(run, records=dict(run.records))
    for audit in audits:
        # Plain grids come from what was measured, not from what an earlier audit has drawn.
        cells = [*audit.witnesses, *(c for c in audit.plain(measured) if c not in audit.witnesses)]
        verdict = judge_statement(audit.statement, cells, run, alpha)
        table.add(verdict, audit.statement.form, audit.part, len(audit.witnesses))
    return table
