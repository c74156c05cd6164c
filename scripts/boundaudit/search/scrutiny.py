"""Before a finding stands: could a mistake in the claim, or rounding, explain it?"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from boundaudit.claims.bound import Bound
from boundaudit.claims.inequality import InequalityClaim
from boundaudit.claims.tail import TailClaim
from boundaudit.evidence.effort import LISTING
from boundaudit.evidence.findings import Finding
from boundaudit.evidence.numbers import EPSILON, Number, alike, as_float, exceeds, gaps, ratio
from boundaudit.evidence.rounding import MARGIN, excess, like_residue
from boundaudit.evidence.tails import Tail

# The certificates that one audit asks for, besides those of its witnesses. Each kind has its own
# limit, so that cells of equality cannot use up what a real failure would need.
MOST_NEAR_CALLS, MOST_DOUBTFUL_FAILURES = 12, 50

# Whether rounding may explain a failure. That takes many reruns, so it is asked only at need.
Doubt = Callable[[], bool]


def _too_close(found: Finding, claim: Bound) -> bool:
    """Whether a cell holds only thanks to the tolerance for rounding, or may."""
    if found.status != "consistent" or len(found.sides) != 2:
        return found.cause == "underflow"
    measured, stated = found.sides[:: -1 if getattr(claim, "at_least", False) else 1]
    if claim.kind == "inequality":
        return not exceeds(stated, measured)
    return as_float(measured) > (stated := as_float(stated)) * (1 + math.copysign(1e-14, stated))


def _with_ties(found: Finding, claim: TailClaim) -> Finding | None:
    """The finding if near ties are ties, where those count against the claim and then break it.

    A statistic that cancels, as a variance does, misses a tie by more than its last bits.
    """
    tail, listing = claim.question(found.cell), found.listing
    if not isinstance(tail, Tail) or tail.inclusive == tail.at_least:
        return None
    values, level = listing.values.copy(), tail.level(listing.values)
    values[0] = np.where(gaps(values[0], level, strict=False) == 0, level, values[0])
    tied = tail.by_listing(listing._replace(values=values), LISTING)
    return tied if tied.status == "refuted" else None


def _needs_near_ties(found: Finding, claim: Bound) -> bool:
    """Whether a listed tail fails only through ties that may be near misses."""
    tail = claim.question(found.cell) if isinstance(claim, TailClaim) else None
    if not isinstance(tail, Tail) or not (listing := found.listing):
        return False
    values, level = listing.values.astype(float), tail.level(listing.values)
    # A large threshold may have lost digits on its way to a float.
    short = (level - values[0]) * (-1 if tail.at_least else 1) > 8 * EPSILON * np.abs(level)
    near = (listing.margins == 0) & (short | (np.abs(level) > 1e11))
    values[0, near] = np.inf if tail.at_least else -np.inf
    return tail.by_listing(listing._replace(values=values), LISTING).status != "refuted"


def _is_noise(found: Finding, claim: Bound) -> bool:
    return isinstance(claim, InequalityClaim) and claim.sides_are_noise(found)


def _of_unknown_tightness(found: Finding) -> Finding:
    return replace(found, tightness=math.nan, looseness=math.nan, size=0.0)


def _cleared(found: Finding, sides: tuple[Number, ...]) -> Finding:
    """A cell that holds. Where rounding made the floats fail, it shows the true sides instead."""
    cleared = replace(found, status="consistent", cause="", outcomes=None)
    if found.status == "consistent":
        return cleared
    if not sides:  # A hypothesis fails.
        return replace(cleared, status="out-of-scope")
    measured, stated = map(as_float, sides)
    if math.isnan(measured - stated):
        return _of_unknown_tightness(cleared)
    tightness = 1.0 if measured == stated else math.nan
    if measured > 0 and stated > 0:
        tightness = min(measured / stated, stated / measured)
    return replace(
        cleared,
        measured=measured,
        stated=stated,
        sides=(measured, stated),
        tightness=tightness,
        looseness=1 / tightness if tightness else math.inf,
        size=found.size if stated else 0.0,
    )


def _with_true_sides(found: Finding, sides: tuple[Number, ...], claim: Bound) -> Finding:
    """A certified witness. It shows the true sides where floats spoilt the excess, or lost one."""
    if any(side != side for side in sides):
        return found
    true, seen = alike(excess(*sides), excess(*found.sides))
    if claim.kind != "inequality" or abs(true - seen) * MARGIN < abs(true):
        underflowed = any(own == 0 != side for own, side in zip(found.sides, sides, strict=True))
        return replace(found, sides=sides) if underflowed else found
    measured, stated = map(as_float, sides)
    return replace(
        found,
        measured=measured,
        stated=stated,
        sides=sides,
        tightness=ratio(*sides),
        looseness=ratio(*sides[::-1]),
    )


class Scrutiny:
    def __init__(self, claim: Bound) -> None:
        self.claim = claim
        self.near_calls = self.doubtful_failures = 0

    def _certified(self, found: Finding, doubtful: Doubt) -> Finding:
        from boundaudit.claims.certificates import certify  # few audits need flint

        certificate = certify(self.claim, found.cell, found)
        found = replace(found, certificate=certificate)
        if certificate.outcome == "fails":
            found = _with_true_sides(found, certificate.sides, self.claim)
            witness = replace(found, status="refuted", cause="")
            return witness if found.status == "refuted" else self.claim.vet(witness)
        self.doubtful_failures += found.status == "refuted" and doubtful()
        if certificate.outcome == "disagreement":
            if not _is_noise(found, self.claim):
                return found.open("disagreement", suspect=True)
            # A certificate rounds the last digits of a cell, and here those made the sides.
            holds = found.status == "consistent"
            return _of_unknown_tightness(found) if holds else found.open("rounding")
        if certificate.outcome in ("holds", "tie"):
            return _cleared(found, certificate.sides)
        if found.status != "refuted":
            return found
        residue = len(found.sides) == 2 and like_residue(*found.sides)
        rounding = doubtful() or certificate.outcome == "rounding" or residue
        return found.open("rounding") if rounding or _needs_near_ties(found, self.claim) else found

    def _deserves_certificate(self, found: Finding, doubtful: Doubt, certify: bool) -> bool:
        if found.status == "refuted":
            if self.doubtful_failures < MOST_DOUBTFUL_FAILURES:
                return certify or doubtful()
            return certify and not doubtful()
        if not _too_close(found, self.claim):
            return False
        self.near_calls += 1
        return self.near_calls <= MOST_NEAR_CALLS

    def vetted(self, found: Finding, certify: bool = True) -> Finding:
        """The finding as it stands. Without `certify`, only a doubt is settled by a certificate."""
        if found.status in ("vacuous", "out-of-scope", "pending"):
            return found
        claim, refuted = self.claim, found.status == "refuted"
        found = claim.vet(found)
        if claim.up_to_constant:
            rounding = found.constant > 0 and claim.rounding_explains(found)
            return replace(found.open("rounding"), constant=math.nan) if rounding else found
        if isinstance(claim, TailClaim) and found.listing and not refuted:
            if tied := _with_ties(found, claim):
                tied = self._certified(claim.vet(tied), doubtful=lambda: True)
                return found if tied.status == "consistent" else tied
            outcomes = found.listing.outcomes
            if found.stated < 1e-280 and (outcomes.missing or not outcomes.weights.all()):
                found = found.open("underflow")  # the event may be too rare for floats
        if refuted and isinstance(claim, InequalityClaim) and claim.underflows(found):
            found, refuted = found.open("underflow"), False
        doubtful = cache(lambda: refuted and claim.rounding_explains(found))
        if not found.drawn and self._deserves_certificate(found, doubtful, certify):
            return self._certified(found, doubtful)
        if found.status == "consistent" and _is_noise(found, claim):
            return _of_unknown_tightness(found)
        return replace(found.open("rounding"), trials_needed=math.nan) if doubtful() else found
