"""Verdicts as rows of tidy tables, the form in which they are stored and drawn."""

import json
import math
from typing import Any

import numpy as np

from boundaudit.audit.claims import Cell
from boundaudit.audit.rates import RateVerdict
from boundaudit.audit.verdicts import Verdict

Row = dict[str, Any]


def cell_json(cell: Cell | None) -> str:
    def plain(value: Any) -> Any:
        if isinstance(value, np.generic | np.ndarray):
            return value.tolist()
        return getattr(value, "__qualname__", None) or str(value)

    return "" if cell is None else json.dumps(cell, default=plain, ensure_ascii=False)


def verdict_row(verdict: Verdict) -> Row:
    decisive = verdict.decisive
    return {
        "verdict": verdict.verdict,
        "evidence": verdict.evidence,
        "witness": cell_json(verdict.witness),
        "looseness": verdict.looseness,
        "looseness_of": decisive.looseness_of if decisive else "",
        "measured": decisive.measured if decisive else math.nan,
        "stated": decisive.stated if decisive else math.nan,
        "trials_needed": verdict.trials_needed,
        "cells": len(verdict.findings),
        "cells_in_scope": sum(finding.status != "out-of-scope" for finding in verdict.findings),
    }


def finding_rows(verdict: Verdict) -> list[Row]:
    """A row a cell, with the fields of `Finding` and the cell as JSON."""
    return [{**vars(finding), "cell": cell_json(finding.cell)} for finding in verdict.findings]


def rate_row(verdict: RateVerdict) -> Row:
    return {
        "exponent": verdict.exponent,
        "slope": verdict.slope,
        "low": verdict.low,
        "high": verdict.high,
        "verdict": verdict.verdict,
        "projected": verdict.projected,
        "tolerance": verdict.tolerance,
        "size_from": verdict.sizes[0],
        "size_to": verdict.sizes[-1],
    }


def curve_rows(verdict: RateVerdict) -> list[Row]:
    """A row a size. `guide` has the stated exponent and passes through the curve's centre."""
    logs = np.log(verdict.sizes)
    guide = np.exp(np.log(verdict.means).mean() + verdict.exponent * (logs - logs.mean()))
    columns = {
        "size": verdict.sizes,
        "mean": verdict.means,
        "low": verdict.mean_low,
        "high": verdict.mean_high,
        "guide": guide,
        "local_slope": np.append(np.nan, verdict.local_slopes),
    }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
