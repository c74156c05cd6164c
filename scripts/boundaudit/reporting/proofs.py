"""A verdict on a proof as JSON, in words, and as rows of the stored tables."""

import json
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from boundaudit.claims.base import Row
from boundaudit.claims.proof_verdicts import Link, ProofVerdict
from boundaudit.claims.verdicts import Verdict
from boundaudit.evidence.numbers import TINY, Number, apart, as_float
from boundaudit.reporting import wording
from boundaudit.reporting.bounds import BoundOutcome, finite

if TYPE_CHECKING:  # it loads flint, which few audits need
    from boundaudit.claims.certificates import Certificate

SIGNS = {False: "≤", True: "="}  # by whether a link is an identity


def statement(link: Link) -> str:
    return f"f{link.first} {SIGNS[link.is_identity]} f{link.last}"


def _result(link: Link) -> str:
    verdict = link.verdict
    if verdict.verdict in wording.NOTHING_JUDGED or not link.sides:
        return ""
    if verdict.verdict == "consistent" and link.is_identity:
        return "no difference beyond rounding"
    before, after = apart(*link.sides, differ=verdict.decisive.certified)
    numbers = f"f{link.first} = {before}, f{link.last} = {after}"
    if verdict.verdict == "consistent":
        return f"nearest at {numbers}"
    return f"{numbers} ({verdict.decisive.grade if verdict.failed else 'undecided'})"


def _where(link: Link) -> str:
    return wording.where(link.verdict.claim, link.verdict.decisive)


def _value_words(value: Number) -> str:
    if value != value:
        return "undefined"
    is_float = value == 0 or TINY < abs(as_float(value)) < math.inf
    return f"{as_float(value):.6g}" if is_float else apart(value, value)[0]


def _loss_words(difference: float, factor: float) -> str:
    if math.isnan(difference):
        return ""
    words = []
    if 0 < abs(difference) < math.inf or math.isnan(factor):
        words.append(f"{difference:.3g}")
    if factor != 1 and not math.isnan(factor):
        words.append(f"a factor of {apart(factor, 1.0)[0]}")
    return ", ".join(words) or "nothing"


def _conclusion_words(proof: ProofVerdict) -> str:
    conclusion = f"conclusion {statement(proof.conclusion)}"
    if proof.conclusion.verdict.failed:
        return f"The {conclusion} is false too."
    if proof.conclusion.verdict.verdict == "consistent":
        return f"No cell that was tried breaks the {conclusion}, so it remains open."
    return f"The {conclusion} is {proof.conclusion.verdict.verdict}."


def finding_words(proof: ProofVerdict) -> str:
    """Which step is false, and whether the conclusion fell with it."""
    link = proof.leading
    if not proof.failed:
        return "No step was refuted."
    if len(proof.steps) == 1:
        return f"The only step, {statement(link)}, is false."
    if proof.false_step is None:
        return f"The conclusion {statement(link)} is false, but no one step was shown to fail."
    return (
        f"Step {link.last}, {statement(link)}, is the first false step. {_conclusion_words(proof)}"
    )


@dataclass(frozen=True)
class ProofOutcome:
    """Where a bound has one value, such as its witness, a proof has that of its leading link."""

    proof: ProofVerdict

    @property
    def failed(self) -> bool:
        return self.proof.failed

    @property
    def certificate(self) -> "Certificate | None":
        return BoundOutcome(self.proof.leading.verdict).certificate

    @property
    def _labels(self) -> Row:
        claim = self.proof.claim
        return {"claim": claim.name, "form": claim.form, "part": claim.part}

    @property
    def side_names(self) -> list[str]:
        """The lines that the leading link has on its left and on its right."""
        link = self.proof.leading
        names = [f"f{link.first}", f"f{link.last}"]
        return names[::-1] if link.is_reversed else names

    def _step_record(self, step: Link) -> Row:
        difference, factor = self.proof.loss(step)
        own = {"step": step.last, "equal": step.is_identity, "loss": difference, "factor": factor}
        return finite(own) | BoundOutcome(step.verdict).record()

    def record(self) -> Row:
        proof = self.proof
        return (
            BoundOutcome(proof.leading.verdict).record()
            | self._labels
            | {
                "kind": proof.claim.kind,
                "false_step": proof.false_step,
                "lines": finite(list(map(as_float, proof.values))),
                "steps": [self._step_record(step) for step in proof.steps],
                "conclusion": BoundOutcome(proof.conclusion.verdict).record(),
            }
        )

    def summary(self) -> list[str]:
        proof, link = self.proof, self.proof.leading
        result = f"{link.title}: {_result(link) or link.verdict.verdict}"
        return [proof.claim.label, proof.verdict, result, _where(link) if link.sides else ""]

    def _table(self) -> str:
        from tabulate import tabulate  # it takes 3 MB, and most jobs print no table

        rows = [
            [link.title, statement(link), link.verdict.verdict, _result(link)]
            for link in self.proof.links
        ]
        return tabulate(rows, ["", "states", "verdict", "result"], disable_numparse=True)

    def _losses(self) -> str:
        from tabulate import tabulate

        proof = self.proof
        losses = ["", *(_loss_words(*proof.loss(step)) for step in proof.steps)]
        values = list(map(_value_words, proof.values))
        for place in proof.lost_to_rounding:
            values[place] = "lost to rounding"
        rows = [[f"f{place}", values[place], loss] for place, loss in enumerate(losses)]
        table = tabulate(rows, ["line", "value", "the step to it loses"], disable_numparse=True)
        return f"The lines at {_where(proof.leading)}:\n{table}"

    def _link_notes(self, link: Link) -> list[str]:
        """Of a later failure, only the witness is told."""
        verdict = link.verdict
        if link is self.proof.leading or not verdict.failed:
            notes = wording.notes(verdict)
        else:
            witness_alone = Verdict(verdict.claim, (verdict.decisive,))
            notes = [f"It fails at {_where(link)}.", *wording.notes(witness_alone)]
        return [f"{link.title.capitalize()}: {note}" for note in notes]

    def notes(self) -> list[str]:
        proof = self.proof
        notes = [f"{finding_words(proof)}\n{self._table()}"]
        if proof.values:
            notes.append(self._losses())
        notes += self._link_notes(proof.leading)
        for link in proof.links:
            if link is not proof.leading and link.verdict.verdict in ("refuted", "inconclusive"):
                notes += self._link_notes(link)
        return notes

    def rows(self, **labels: str) -> dict[str, list[Row]]:
        """A verdict for the proof and one for each link, and the cells of the leading link."""
        proof = self.proof
        leading = BoundOutcome(proof.leading.verdict).rows()
        links = [BoundOutcome(link.verdict).rows()["verdicts"][0] for link in proof.links]
        whole = leading["verdicts"][0] | self._labels
        whole["advice"] = f"{finding_words(proof)} {whole['advice']}".rstrip()
        lines = {
            "values": finite(list(map(as_float, proof.values))),
            "false": [step.last for step in proof.steps if step.verdict.failed],
        }
        link, (measured, bound) = proof.leading, self.side_names
        quantity = f"{link.title}, {statement(link)}: {measured} (measured) and {bound} (bound)"
        cells = [row | self._labels | {"quantity": quantity} for row in leading["cells"]]
        for row, found in zip(cells, proof.leading.verdict.findings, strict=True):
            if found is proof.leading.verdict.decisive:
                row["lines"] = json.dumps(lines)
        return {"verdicts": [whole, *links], "cells": cells}
