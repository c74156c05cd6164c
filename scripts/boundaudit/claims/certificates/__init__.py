"""Compute a refutation again with a bound on every rounding error.

`certify` writes a script that states the claim and its witness, and runs that very text. A referee
gets it without the supporting code that was not used, once that shorter text has run too.
"""

import re
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from types import CodeType
from typing import Any, Literal

import flint
import numpy as np

from boundaudit.claims.certificates import script
from boundaudit.claims.certificates.libraries import LISTINGS
from boundaudit.claims.certificates.statements import head, statements

PRECISIONS = (256, 1280)  # in bits; the second reaches below the least float
REASONS = {
    "fails": "The claim fails, with every rounding error bounded",
    "holds": "The claim holds here, with every rounding error bounded",
    "tie": "The two sides cannot be told apart, so rounding made the excess",
    None: "The intervals are too wide to decide",
}
ORDERED = "The statistic may depend on the order of the draws, and the sequences are too many."
_LOCK = threading.RLock()  # flint has one precision for all threads


@dataclass(frozen=True)
class Certificate:
    """`outcome` says whether the claim certainly fails in a cell, and `reason` says why.

    `start` is the head of the script that was run, with so many `bits`. It `entered` some of the
    supporting functions.
    """

    outcome: Literal["fails", "holds", "tie", "unavailable"]
    reason: str
    start: str = ""
    bits: int = 0
    entered: frozenset[str] = frozenset()

    @cached_property
    def script(self) -> str:
        """Where the claim fails, a Python file that shows so and imports nothing of ours."""
        if self.outcome != "fails":
            return ""
        text, code = script.support(self.start, self.entered)
        with suppress(Exception):
            if _executed(self.start, [code], self.bits).outcome == "fails":
                return self.start + text
        return self.start + script.support_text(None)  # This is the text that has been run.


def _unavailable(error: Exception) -> Certificate:
    """Each run of a script defines its own errors, so they are known by name."""
    kind, text = type(error).__name__, str(error).replace("…", "")
    if kind not in ("Unsupported", "Undecided"):
        text = f"on intervals, it raises {kind}: {text}"
    ending = ", which the intervals leave open." if kind == "Undecided" else "."
    return Certificate("unavailable", text[0].upper() + text[1:] + ending)


def _executed(start: str, support: list[CodeType], bits: int) -> Certificate:
    names: dict[str, Any] = {"__name__": "certificate", "entered": {}}
    with _LOCK, flint.ctx.workprec(bits), np.errstate(all="ignore"):
        exec(start, names)
        for part in support:
            exec(part, names)
        outcome, lines = names["judge"](names["exact_version"](start))
    reason = f"{REASONS[outcome]} ({'; '.join(lines)})."
    return Certificate(outcome or "unavailable", reason, start, bits, frozenset(names["entered"]))


def _run(claim: str) -> Certificate:
    """Run the script that has this head, and again with more digits if it cannot decide."""
    found = None
    for bits in PRECISIONS:
        start = f"{script.INTRODUCTION}\nBITS = {bits}\n\n\n{claim}\n\n"
        try:
            found = _executed(start, script.whole_support(), bits)
        except Exception as error:
            if type(error).__name__ != "Undecided":
                return found or _unavailable(error)
            found = _unavailable(error)
        if found.outcome != "unavailable":
            break
    assert found
    return found


def certify(claim: Any, cell: Mapping[str, Any]) -> Certificate:
    """Judge the claim in this cell again, in exact and interval arithmetic. It never raises."""
    if claim.up_to_constant:
        return Certificate("unavailable", "No one cell refutes a bound up to a constant.")
    reasons = []
    for statement in statements(claim):
        try:
            found = _run(head(claim, cell, statement))
        except Exception as error:
            found = _unavailable(error)
        if found.outcome != "unavailable":
            return found
        reasons.append(found.reason)
        # Where the few sequences could be listed, no other listing would do better.
        if statement.options.get("listing") == LISTINGS[0] and "outcomes" not in found.reason:
            break
    # A way that did not apply says less than one that came to a call it cannot bound.
    telling = [x for x in reasons if not re.search("many outcomes|of the draws|no answer", x)]
    if not telling and len(reasons) > 2 and "of the draws" in reasons[-2]:
        telling = [ORDERED]
    return Certificate("unavailable", (telling or reasons[-1:] or ["It rests on simulation."])[0])
