"""What a claim's own arithmetic gave in a cell, as intervals that a certificate can be held to."""

from typing import NamedTuple

from flint import arb

from boundaudit.claims.bound import Bound
from boundaudit.claims.certificates.support.verdicts import as_interval
from boundaudit.claims.tail import TailClaim
from boundaudit.evidence.findings import Finding
from boundaudit.evidence.numbers import ROUNDING, apart, gaps, log_ratio
from boundaudit.evidence.tails import Tail


class Floats(NamedTuple):
    """The measured and the stated side, the same in words, and whether they break the claim."""

    sides: tuple[arb, ...]
    words: str
    fail: bool


def _probability(claim: TailClaim, found: Finding) -> arb:
    """The floats cannot tell a near tie from a tie, and may have left rare outcomes out."""
    tail, listing = claim.question(found.cell), found.listing
    if listing is None or not isinstance(tail, Tail):
        return as_interval(found.sides[0])
    weights = listing.outcomes.weights.astype(float)
    beyond = gaps(listing.values[0], tail.level(listing.values), strict=False)
    most = weights[beyond >= 0].sum() + listing.outcomes.missing
    return as_interval(weights[beyond > 0].sum()).union(as_interval(most))


def floats_of(claim: Bound, found: Finding) -> Floats:
    measured, stated = found.sides
    first = _probability(claim, found) if isinstance(claim, TailClaim) else as_interval(measured)
    words = "measured {}, stated {}".format(*apart(measured, stated))
    fail = found.status == "refuted"
    if claim.kind == "inequality" and measured > 0 and stated > 0:
        # Far beyond the range of floats, the tolerance for rounding lets a plain excess pass.
        fail = fail or log_ratio(measured, stated) > ROUNDING
    return Floats((first, as_interval(stated)), words, fail)
