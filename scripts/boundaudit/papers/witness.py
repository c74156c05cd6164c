"""Run one witness alone: its hypotheses, both sides, and the verdict on each form of the claim."""

from boundaudit.audit.calls import describe
from boundaudit.audit.claims import Cell, ClaimError
from boundaudit.audit.verdicts import Finding
from boundaudit.papers.judging import judge_statement
from boundaudit.papers.registry import AUDITS
from boundaudit.papers.statement import Audit, Run, Tail, unpack


def _audits(claim: str, part: str | None) -> tuple[list[Audit], list[Audit]]:
    """The claim's audits that the witnesses were designed for, and all of its audits."""
    known = [audit for audits in AUDITS.values() for audit in audits if audit.witnesses]
    audits = [audit for audit in known if audit.statement.claim == claim]
    if not audits:
        names = ", ".join(dict.fromkeys(audit.statement.claim for audit in known))
        raise ClaimError(f"no witness for {claim!r}; there are witnesses for {names}")
    printed = [audit for audit in audits if audit.statement.form == "printed"] or audits
    chosen = [audit for audit in printed if not part or audit.part == part]
    if not chosen:
        parts = ", ".join(audit.part for audit in printed if audit.part) or "none"
        raise ClaimError(f"{claim} has no part {part!r}; its parts are: {parts}")
    return chosen, audits


def _outcome(audit: Audit, finding: Finding) -> list[str]:
    instance, parameters = unpack(finding.cell)
    statement = audit.statement
    lines = [f"{statement.form} {audit.part}".strip() + f": {finding.status}"]
    for name, holds in statement.hypotheses(instance, **parameters).items():
        lines.append(f"  {'holds' if holds else 'FAILS'}  {name}")
    if not finding.evidence:
        return lines
    sides = f"left side = {finding.measured:.10g}; stated: at most {finding.stated:.10g}"
    if isinstance(statement, Tail):
        event = (
            f"{statement.statistic} {'≥' if statement.inclusive else '>'} {finding.threshold:.7g}"
        )
        sides = sides.replace("left side", f"P{{{event}}}")
    how = f"{finding.trials} draws" if finding.trials else "exact"
    return [*lines, f"  {sides} ({how})"]


def explain(claim: str, part: str | None = None, cell: Cell | None = None) -> str:
    """Judge the claim's designed witnesses, or the given cell, as printed and as repaired."""
    chosen, audits = _audits(claim, part)
    if cell is not None:
        alike = [audit for audit in chosen if audit.witnesses[0]["family"] == cell.get("family")]
        chosen = (alike or chosen)[:1]
    run, blocks = Run(), []
    for audit in chosen:
        witness = audit.witnesses[0] if cell is None else cell
        try:
            instance, _ = unpack(witness)
        except (KeyError, TypeError, ValueError) as error:
            problem = f"no such family: {error}" if isinstance(error, KeyError) else error
            raise ClaimError(f"the cell names no instance: {problem}") from error
        lines = [f"{claim} at {describe(witness)}", str(instance.__doc__).splitlines()[0]]
        for other in audits:
            if other is audit or audit.witnesses[0] in other.witnesses:
                (finding,) = judge_statement(other.statement, [witness], run).findings
                lines += _outcome(other, finding)
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)
