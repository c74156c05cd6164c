"""Run one witness alone: its hypotheses, both sides, and the verdict on each form of the claim."""

from dataclasses import fields

from boundaudit.claims.bound import Bound
from boundaudit.claims.cells import Cell, describe
from boundaudit.errors import ClaimError, suggestion
from boundaudit.papers.audits import judge_cells
from boundaudit.papers.family import General
from boundaudit.papers.instance import Instance, by_construction
from boundaudit.papers.registry import all_audits

LARGEST = 10_000_000


def _claims(name: str, part: str | None) -> tuple[list[Bound], list[Bound]]:
    """The forms of the claim that the witnesses were designed for, and all of its forms."""
    known = [audit.claim for audit in all_audits() if audit.claim.cases]
    claims = [claim for claim in known if claim.name == name]
    if not claims:
        names = ", ".join(dict.fromkeys(claim.name for claim in known))
        raise ClaimError(f"no witness for {name!r}; there are witnesses for {names}")
    printed = [claim for claim in claims if claim.form == "printed"] or claims
    chosen = [claim for claim in printed if not part or claim.part == part]
    if not chosen:
        parts = ", ".join(claim.part for claim in printed if claim.part) or "none"
        raise ClaimError(f"{name} has no part {part!r}; its parts are: {parts}")
    return chosen, claims


def _families(kind: type[Instance]) -> list[type[Instance]]:
    return [each for child in kind.__subclasses__() for each in (child, *_families(child))]


def rebuilt(claim: Bound, stored: Cell) -> Cell:
    """The cell of a stored witness. Its family is sought in the papers of the claim's own cases."""
    lineage = [kind for case in claim.cases for kind in type(case.get("x")).__mro__]
    homes = {kind.__module__.rpartition(".")[0] for kind in lineage}
    families = {
        kind.__name__: kind
        for kind in _families(Instance)
        if kind.__module__.rpartition(".")[0] in homes and not issubclass(kind, General)
    }
    rest = dict(stored)
    if not families:
        return rest
    if not isinstance(name := rest.pop("family", None), str) or name not in families:
        raise ClaimError(
            f"the cell names no instance: family is {name!r}; {suggestion(name, families)}"
        )
    own = {item.name: rest.pop(item.name) for item in fields(families[name]) if item.name in rest}
    counts = [item.name for item in fields(families[name]) if item.type is int]
    for key in (own.keys() - {"seed"}) & set(counts):
        if isinstance(own[key], int | float) and own[key] > LARGEST:
            raise ClaimError(f"{key} is {own[key]:,}, and the limit is {LARGEST:,}")
    try:
        return families[name](**own).cell(**rest)
    except (TypeError, ValueError) as error:
        raise ClaimError(f"the cell names no instance: {error}") from error


def _outcome(claim: Bound, cell: Cell) -> list[str]:
    try:
        (finding,) = judge_cells(claim, [cell]).findings
    except MemoryError as error:
        raise ClaimError(f"the cell needs more memory than there is: {error}") from error
    lines = [f"{claim.form} {claim.part}".strip() + f": {finding.status}"]
    for words, hypothesis in claim.hypotheses.items():
        note = " (by construction)" * (hypothesis.function is by_construction)
        lines.append(f"  {'holds' if hypothesis.truth(cell) else 'FAILS'}  {words}{note}")
    if not finding.evidence:
        return lines
    side = "left side"
    if statistic := getattr(claim, "simulate", None):
        words = getattr(statistic, "words", "") or getattr(statistic, "name", "statistic")
        side = finding.quantity.replace("statistic", words)
        side = side.replace("threshold", f"{finding.threshold:.7g}").replace(">=", "≥")
    how = f"{finding.trials} draws" if finding.trials else finding.evidence
    return [
        *lines,
        f"  {side} = {finding.measured:.10g}; stated: at most {finding.stated:.10g} ({how})",
    ]


def _from_space(name: str, part: str | None, stored: Cell) -> str | None:
    """A cell that a search may have found, judged by each form whose space has its family."""
    lines: list[str] = []
    audits = [audit for audit in all_audits() if audit.claim.name == name]
    for claim, space in ((each.claim, space) for each in audits for space in each.spaces.values()):
        family = getattr(space.get("x"), "families", {}).get(str(stored.get("family")))
        if not family or (part and claim.part != part):
            continue
        if any(isinstance(case.get("x"), family.kind) for case in claim.cases):
            continue  # the family of a designed case may be tried outside the space too
        try:
            x = family.read(stored, {})
            cell = x.cell(
                **{key: space[key].read(stored.get(key), {}) for key in space if key != "x"}
            )
        except ValueError as error:
            raise ClaimError(f"the cell is not in the space of {name}: {error}") from error
        lines = lines or [f"{name} at {describe(cell)}", *str(x.__doc__).splitlines()[:1]]
        lines += _outcome(claim, cell)
    return "\n".join(lines) or None


def explain(name: str, part: str | None = None, stored: Cell | None = None) -> str:
    """Judge the claim's designed witnesses, or the given cell, as printed and as repaired."""
    if stored is not None and (found := _from_space(name, part, stored)):
        return found
    chosen, claims = _claims(name, part)
    if stored is not None:
        alike = [c for c in chosen if type(c.cases[0].get("x")).__name__ == stored.get("family")]
        chosen = (alike or chosen)[:1]
    blocks = []
    for claim in chosen:
        cell = dict(claim.cases[0]) if stored is None else rebuilt(claim, stored)
        lines = [f"{name} at {describe(cell)}"]
        lines += str(cell["x"].__doc__).splitlines()[:1] if "x" in cell else []
        for other in claims:
            if other is claim or claim.cases[0] in other.cases:
                lines += _outcome(other, cell)
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)
