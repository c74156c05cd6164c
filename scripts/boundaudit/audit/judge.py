"""Hand a claim of any kind to its judge."""

from boundaudit.audit.bounds import Progress, judge_inequality, judge_tail
from boundaudit.audit.calls import check_signatures
from boundaudit.audit.claims import Claim, RateClaim, TailClaim
from boundaudit.audit.rates import RateVerdict, judge_rate
from boundaudit.audit.verdicts import ALPHA, Verdict


def judge(
    claim: Claim, *, seed: int = 0, alpha: float = ALPHA, progress: Progress = iter
) -> Verdict | RateVerdict:
    check_signatures(claim)
    if isinstance(claim, RateClaim):
        return judge_rate(claim, seed=seed, progress=progress)
    if isinstance(claim, TailClaim):
        return judge_tail(claim, seed=seed, alpha=alpha, progress=progress)
    return judge_inequality(claim, progress=progress)
