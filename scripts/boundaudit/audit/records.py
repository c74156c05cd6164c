"""An audit as plain data: what `--json` prints, with advice where the verdict is open."""

import json
import math
from typing import Any

from boundaudit.audit import tidy
from boundaudit.audit.claims import MAX_TRIALS, Cell, Claim, TailClaim
from boundaudit.audit.rates import RateVerdict
from boundaudit.audit.search import Search
from boundaudit.audit.verdicts import Verdict

Record = dict[str, Any]


def _finite(row: tidy.Row) -> Record:
    """JSON has neither NaN nor infinity."""
    return {
        key: (float(value) if math.isfinite(value) else None) if isinstance(value, float) else value
        for key, value in row.items()
    }


def _cell(cell: Cell | None) -> Cell | None:
    return None if cell is None else json.loads(tidy.cell_json(cell), parse_constant=str)


def _bound_advice(verdict: Verdict) -> str | None:
    if verdict.verdict == "out-of-scope":
        return "No cell meets `assumes`. Add cells that do."
    if verdict.verdict == "vacuous":
        return (
            "The bound says nothing in any cell. Add cells where it does, such as larger samples."
        )
    if verdict.verdict != "inconclusive":
        return None
    if verdict.evidence == "exact":
        return "The sides differ by no more than rounding. Return fractions.Fraction from both."
    other = "give `exact`, or add cells with a larger stated probability"
    if verdict.trials_needed <= MAX_TRIALS:
        needed = math.ceil(verdict.trials_needed)
        return f"Too few draws to show a failure. Set trials={needed:_} or more, {other}."
    count = f" ({verdict.trials_needed:.2g} trials)" if math.isfinite(verdict.trials_needed) else ""
    return f"The stated probability is too small to test by drawing{count}: {other}."


def _search_record(search: Search) -> Record:
    best = search.best
    return _finite(
        {
            "cells": search.cells,
            "draws": search.draws,
            "verdict": best.status if best else None,
            "cell": _cell(best.cell) if best else None,
            "looseness": best.looseness if best and best.status != "inconclusive" else None,
        }
    )


def bound_record(claim: Claim, verdict: Verdict, search: Search | None) -> Record:
    decisive = verdict.decisive
    row = tidy.verdict_row(verdict) | {
        "witness": _cell(verdict.witness),
        "cell": _cell(decisive.cell) if decisive else None,
        "cells_inconclusive": sum(cell.status == "inconclusive" for cell in verdict.findings),
        "search": _search_record(search) if search else None,
        "advice": _bound_advice(verdict),
    }
    if verdict.verdict == "inconclusive":  # so few draws do not reach the quantile
        row["looseness"] = None
    kind = "tail" if isinstance(claim, TailClaim) else "inequality"
    return _finite({"claim": claim.name, "kind": kind, **row})


def _rate_advice(verdict: RateVerdict) -> str | None:
    if verdict.verdict != "inconclusive":
        return None
    if verdict.drifting:
        return (
            f"The local slope is still drifting, towards {verdict.projected:.3f}. Add larger sizes."
        )
    half = (verdict.high - verdict.low) / 2
    room = abs(abs(verdict.slope - verdict.exponent) - verdict.tolerance)
    problem = f"The interval crosses an end of {verdict.exponent:g} +/- {verdict.tolerance:g}."
    if (verdict.mean_low == verdict.mean_high).any():
        return f"{problem} Add sizes, or independent runs at every size."
    if half >= 10 * room:
        return f"{problem} Widen the range of sizes, and add runs."
    factor = math.ceil(2 * (half / room) ** 2)  # twice what would just reach the end
    return f"{problem} Try {factor} times the runs, or a wider range of sizes."


def rate_record(verdict: RateVerdict) -> Record:
    interval = _finite({"low": verdict.low, "high": verdict.high})
    return _finite(
        {
            "claim": verdict.claim,
            "kind": "rate",
            "verdict": verdict.verdict,
            "witness": None,
            "exponent": float(verdict.exponent),
            "tolerance": float(verdict.tolerance),
            "slope": verdict.slope,
            "interval": list(interval.values()),
            "sizes": verdict.sizes.tolist(),
            "means": verdict.means.tolist(),
            "local_slopes": verdict.local_slopes.tolist(),
            "advice": _rate_advice(verdict),
        }
    )
