"""`boundaudit.check`: judge a user's claims, and search their spaces on request."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any

from tqdm import tqdm

from boundaudit.audit import search as searching
from boundaudit.audit.calls import check_signatures
from boundaudit.audit.claims import Claim, ClaimError, RateClaim, TailClaim, cells_of
from boundaudit.audit.judge import judge
from boundaudit.audit.loading import listed, load_claims
from boundaudit.audit.rates import RateVerdict
from boundaudit.audit.records import Record, bound_record, rate_record
from boundaudit.audit.space import Space
from boundaudit.audit.verdicts import ALPHA, Verdict, conclude
from boundaudit.report import Report

QUIET_SECONDS = 2


class _Meter:
    """A bar on standard error for work that takes long. It moves within a long cell too."""

    def __init__(self, shown: bool) -> None:
        self.shown, self.label, self.draws = shown, "", 0
        self.bar = tqdm(disable=True)

    def __call__(self, items: Sequence[Any]) -> Iterator[Any]:
        self.draws = 0
        self.bar = tqdm(
            total=len(items),
            desc=self.label,
            unit="cell",
            disable=not self.shown,
            delay=QUIET_SECONDS,
            mininterval=0.2 if sys.stderr.isatty() else QUIET_SECONDS,
            miniters=0,
            smoothing=0,
            leave=False,
        )
        for item in items:
            yield item
            self.bar.update()
        self.bar.close()

    def watching(self, claim: Claim) -> Claim:
        """The same claim, with a random function that reports each call."""
        if not self.shown or not isinstance(claim, RateClaim | TailClaim):
            return claim
        function = claim.error if isinstance(claim, RateClaim) else claim.simulate

        def watched(rng: Any, count: Any, /, **cell: Any) -> Any:
            self.bar.set_postfix_str(f"{self.draws:,} draws", refresh=False)
            self.bar.update(0)
            self.draws += 1 if isinstance(claim, RateClaim) else count
            return function(rng, count, **cell)

        if isinstance(claim, RateClaim):
            return replace(claim, error=watched)
        return replace(claim, simulate=watched, grid=cells_of(claim))


def _audit(
    claim: Claim, seed: int, alpha: float, budget: int, meter: _Meter
) -> tuple[Record, Verdict | RateVerdict]:
    meter.label = claim.name
    verdict = judge(claim, seed=seed, alpha=alpha, progress=meter)
    if isinstance(verdict, RateVerdict):
        return rate_record(verdict), verdict
    found = None
    if budget and not isinstance(claim, RateClaim) and claim.space and verdict.witness is None:
        meter.label = f"{claim.name} (search)"
        # The grid refutes only after two independent tests at alpha, and so spends alpha².
        left = alpha - alpha**2
        found = searching.search(claim, seed=seed, alpha=left, budget=budget, progress=meter)
        if found.best:
            verdict = conclude(claim.name, [*verdict.findings, found.best])
    return bound_record(claim, verdict, found), verdict


def check(
    claims: str | PathLike[str] | Claim | Iterable[Claim],
    *,
    search: bool = False,
    budget: int = searching.BUDGET,
    seed: int = 0,
    alpha: float = ALPHA,
    progress: bool = True,
) -> Report:
    """Audit claims, as ``boundaudit check`` does.

    Parameters
    ----------
    claims : a claim, a list of claims, or the path of a file that defines ``claims``
    search : bool
        Look for a counterexample in the `space` of each claim that its grid does not refute.
    budget : int
        The most cells that the search measures for one claim.
    seed : int
    alpha : float
        The most probability with which a true bound is refuted, over grid and search together.
    progress : bool
        Show a bar on standard error when the work takes long.

    Raises
    ------
    ClaimError
        For a mistake in a claim. The message names the claim and the cell.
    """
    if not isinstance(budget, Integral) or not 1 <= budget <= searching.MAX_BUDGET:
        raise ClaimError(f"budget must be from 1 to {searching.MAX_BUDGET:,}, not {budget!r}")
    if not isinstance(alpha, Real) or not 0 < alpha < 1:
        raise ClaimError(f"alpha must lie between 0 and 1, not {alpha!r}")
    given = load_claims(Path(claims)) if isinstance(claims, str | PathLike) else listed(claims)
    for claim in given:
        check_signatures(claim)
        if search and not isinstance(claim, RateClaim):
            Space(claim)  # a mistake in the last claim should not wait for the first one's work
    meter, audits = _Meter(progress), []
    for claim in given:
        try:
            audits.append(_audit(meter.watching(claim), seed, alpha, budget * search, meter))
        finally:
            meter.bar.close()
        record = audits[-1][0]
        if search and record["kind"] != "rate" and not (record["search"] or record["witness"]):
            advice = [record["advice"], "Not searched: the claim has no `space`."]
            record["advice"] = " ".join(filter(None, advice))
    return Report(audits)
