"""Every audit, by the paper whose measurements it is judged on."""

from boundaudit.papers.combined import theorem3 as combined
from boundaudit.papers.statement import Audit
from boundaudit.papers.wang2017 import (
    graph_identity,
    lemma1,
    property1,
    theorem1,
    theorem2,
    theorem3,
)
from boundaudit.papers.yan2009 import (
    baselines,
    covering,
    lemma1_1,
    lemma2_3,
    theorem2_1,
    theorem2_2,
    theorem2_4a,
    theorem2_4b,
)

_MODULES = {
    "wang2017": [property1, graph_identity, lemma1, theorem1, theorem2, theorem3],
    "yan2009": [
        lemma1_1,
        theorem2_1,
        theorem2_2,
        covering,
        lemma2_3,
        theorem2_4a,
        theorem2_4b,
        baselines,
    ],
    "combined": [combined],
}
AUDITS: dict[str, list[Audit]] = {
    paper: [audit for module in modules for audit in module.AUDITS]
    for paper, modules in _MODULES.items()
}
