"""Hand a statement to the judges, with the best evidence that each instance has."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from boundaudit.audit.bounds import judge_inequality, judge_tail
from boundaudit.audit.claims import Cell
from boundaudit.audit.law import Law
from boundaudit.audit.verdicts import ALPHA, Verdict
from boundaudit.papers.statement import (
    Inequality,
    Run,
    Tail,
    family_claim,
    inequality_claim,
    unpack,
)
from boundaudit.seeds import stream


def judge_statement(
    statement: Tail | Inequality, cells: Sequence[Cell], run: Run, alpha: float = ALPHA
) -> Verdict:
    """Use what the run recorded, else an exact law, else new draws, which the run then keeps.

    So the printed and the repaired form of a claim are judged on the very same draws.
    """
    if isinstance(statement, Inequality):
        return judge_inequality(inequality_claim(statement, cells))
    statistic = statement.statistic

    def known(cell: Cell) -> np.ndarray | Law:
        instance, _ = unpack(cell)
        if statistic not in run.records.get(instance, {}):
            if law := instance.law(statistic):
                return law
            run.records[instance] = instance.draw(
                stream(run.seed, instance.cell()), instance.trials
            )
        return run.records[instance][statistic]

    def exact(**cell: Any) -> Any:
        evidence = known(cell)
        if not isinstance(evidence, Law):
            return None
        instance, parameters = unpack(cell)
        return evidence.tail(statement.threshold(instance, **parameters), statement.inclusive)

    claim = family_claim(statement, None, cells, exact=exact)
    return judge_tail(claim, seed=run.seed, alpha=alpha, known=known)
