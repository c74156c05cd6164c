"""The judges of tail bounds and of inequalities."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from scipy import optimize, special

from boundaudit.audit import calls
from boundaudit.audit.calls import Number
from boundaudit.audit.claims import Cell, InequalityClaim, TailClaim, cells_of
from boundaudit.audit.law import Law
from boundaudit.audit.verdicts import ALPHA, Finding, Status, Verdict, conclude
from boundaudit.seeds import stream

ROUNDING = 1e-9
# Cancellation among numbers near 1 leaves residues of this size, whatever the true value.
RESIDUE = (1e-17, 1e-14)

Known = Callable[[Cell], Law | np.ndarray | None]
Progress = Callable[[Sequence[Any]], Iterable[Any]]


def lower_limit(failures: float, trials: float, level: float) -> float:
    """The one-sided Clopper–Pearson limit, which exceeds the truth with probability <= level."""
    return float(special.betaincinv(failures, trials - failures + 1, level)) if failures else 0.0


@cache
def trials_needed(probability: float, level: float) -> float:
    """The trials at which a failure rate of twice the probability passes the lower limit."""
    if probability <= 0:
        return math.inf
    # Below 1e-6 the count of failures that is needed no longer depends on the probability.
    stated = max(probability, 1e-6)
    rate = min(2 * stated, 1.0)

    def margin(trials: float) -> float:
        return lower_limit(rate * trials, trials, level) - stated

    enough = 1 / rate
    while margin(enough) <= 0:
        enough *= 2
    trials = optimize.brentq(margin, enough / 2, enough) if margin(enough / 2) < 0 else enough
    return float(np.ceil(trials * stated / probability))


def _float(value: Number) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def exceeds(left: Number, right: Number) -> bool:
    """Whether left > right: exactly for fractions, beyond rounding for floats."""
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        return left > right
    return left > right and not math.isclose(_float(left), _float(right), rel_tol=ROUNDING)


def _ratio(stated: Number, measured: Number) -> float:
    if measured > 0 and stated >= 0:
        exact = isinstance(stated, Fraction) and isinstance(measured, Fraction)
        return _float(stated / measured if exact else np.divide(_float(stated), _float(measured)))
    if stated == measured:
        return 1.0
    return math.inf if stated > 0 >= measured else math.nan


def inequality_finding(claim: InequalityClaim, cell: Cell) -> Finding:
    if not calls.in_scope(claim, cell):
        return Finding(cell, "out-of-scope")
    left, right = calls.number(claim, "left", cell), calls.number(claim, "right", cell)
    if left == math.inf or right == -math.inf:
        raise calls.mistake(claim, cell, f"left is {left} and right is {right}: an overflow?")
    status: Status = "vacuous" if right == math.inf else "consistent"
    if exceeds(left, right):
        rounded = isinstance(left, float) or isinstance(right, float)
        gap, scale = _float(left) - _float(right), max(abs(_float(left)), abs(_float(right)))
        residue = rounded and gap <= RESIDUE[1] and scale >= RESIDUE[0]
        status = "inconclusive" if residue else "refuted"
    return Finding(
        cell,
        status,
        "exact",
        measured=_float(left),
        stated=_float(right),
        looseness=_ratio(right, left),
        looseness_of="value",
    )


def judge_inequality(claim: InequalityClaim, *, progress: Progress = iter) -> Verdict:
    cells = progress(cells_of(claim))
    return conclude(claim.name, [inequality_finding(claim, cell) for cell in cells])


def stated_probability(claim: TailClaim, cell: Cell) -> Number:
    probability = calls.number(claim, "probability", cell)
    if probability < 0:
        raise calls.mistake(claim, cell, f"probability returned {probability}, below 0")
    return probability


def exact_finding(claim: TailClaim, cell: Cell, law: Law | None = None) -> Finding | None:
    """Judge an in-scope cell by the claim's `exact`, or return None where it has no answer."""
    value = None if claim.exact is None else calls.call(claim, "exact", cell)
    if value is None:
        return None
    truth = calls.as_number(claim, "exact", cell, value)
    if not 0 <= truth <= 1 + ROUNDING:
        raise calls.mistake(claim, cell, f"exact returned {truth}, not a probability")
    probability = stated_probability(claim, cell)
    threshold = _float(calls.number(claim, "threshold", cell))
    quantile = law.quantile(float(probability)) if law else math.nan
    # Below the least normal float, both numbers may be no more than underflow.
    broken = exceeds(truth, probability) and truth > np.finfo(float).tiny
    return Finding(
        cell,
        "refuted" if broken else "consistent",
        "exact",
        measured=float(truth),
        stated=float(probability),
        threshold=threshold,
        quantile=quantile,
        looseness=_ratio(threshold, quantile) if law else _ratio(probability, truth),
        looseness_of="threshold" if law else "probability",
    )


def sampled_finding(claim: TailClaim, cell: Cell, draws: np.ndarray, level: float) -> Finding:
    """Judge an in-scope cell by one sample, with a false alarm rate of at most `level`."""
    probability = float(stated_probability(claim, cell))
    threshold = _float(calls.number(claim, "threshold", cell))
    # A draw that ties with the threshold may land on either side of it by rounding.
    above = (draws > threshold) & ~np.isclose(draws, threshold, rtol=ROUNDING, atol=0)
    failures, trials = int(above.sum()), len(draws)
    limit, needed = lower_limit(failures, trials, level), trials_needed(probability, level)
    status: Status = "consistent" if trials >= needed else "inconclusive"
    quantile = float(np.quantile(draws, 1 - probability, method="inverted_cdf"))
    return Finding(
        cell,
        "refuted" if limit > probability else status,
        "simulated",
        measured=failures / trials,
        stated=probability,
        lower_limit=limit,
        threshold=threshold,
        quantile=quantile,
        trials=trials,
        trials_needed=needed,
        looseness=_ratio(threshold, quantile),
        looseness_of="threshold",
    )


def judge_tail(
    claim: TailClaim,
    *,
    seed: int = 0,
    alpha: float = ALPHA,
    known: Known | None = None,
    progress: Progress = iter,
) -> Verdict:
    """Judge a tail bound; a true one is refuted with probability at most `alpha`.

    Each simulated cell is tested at level alpha / (simulated cells). A cell that fails is drawn
    afresh, and counts only if it fails again at level alpha. `known` may give a cell's recorded
    draws, which stand in for the first sample, or its exact law, which gives the looseness.
    """
    cells = cells_of(claim)
    findings: dict[int, Finding] = {}
    pending: list[tuple[int, Any]] = []
    for index, cell in enumerate(cells):
        if not calls.in_scope(claim, cell):
            findings[index] = Finding(cell, "out-of-scope")
        elif (probability := stated_probability(claim, cell)) >= 1:
            findings[index] = Finding(cell, "vacuous", stated=_float(probability))
        else:
            given = known(cell) if known else None
            if finding := exact_finding(claim, cell, given if isinstance(given, Law) else None):
                findings[index] = finding
            else:
                pending.append((index, given))

    for index, draws in progress(pending):
        cell = cells[index]
        if draws is None:
            draws = calls.draw(claim, cell, stream(seed, claim.name, cell), claim.trials)
        finding = sampled_finding(claim, cell, draws, alpha / len(pending))
        if finding.status == "refuted":
            fresh = calls.draw(claim, cell, stream(seed, claim.name, cell, "confirm"), len(draws))
            finding = sampled_finding(claim, cell, fresh, alpha)
        findings[index] = finding
    return conclude(claim.name, [findings[index] for index in range(len(cells))])
