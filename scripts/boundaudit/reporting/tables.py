"""Verdicts as tidy tables, the form in which they are stored and drawn."""

from boundaudit.claims.base import Outcome, Row
from boundaudit.claims.proof_verdicts import ProofVerdict
from boundaudit.claims.verdicts import Verdict
from boundaudit.reporting.outcomes import illustrated_rows, outcome


class Tables(dict[str, list[Row]]):
    """A row a claim in ``verdicts`` or ``rates``, and its details in ``cells`` or ``curves``.

    ``grids`` has the errors in each cell of a bound on an experiment. With `crossings`, the
    cell that a verdict speaks of is marked, and a witness's row has the curves for its figure,
    which take more calls of the claim's functions.
    """

    def __init__(self, source: str = "", crossings: bool = False) -> None:
        super().__init__(verdicts=[], cells=[], rates=[], curves=[], grids=[])
        self.source, self.crossings = source, crossings

    def add(self, verdict: Verdict | ProofVerdict | Outcome, **labels: str) -> None:
        found = outcome(verdict)
        tables = illustrated_rows(found) if self.crossings else found.rows(**labels)
        for name, rows in tables.items():
            source = {"source": self.source} if name in ("verdicts", "rates") else {}
            self[name] += [row | source for row in rows]
