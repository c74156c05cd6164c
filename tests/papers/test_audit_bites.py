"""A bound made too strong, or an estimator broken, must change the verdict."""

from dataclasses import replace

import pytest

from boundaudit.models import mercer, trust_region
from boundaudit.papers.judging import judge_statement
from boundaudit.papers.registry import AUDITS
from boundaudit.papers.statement import Run, Tail, unpack
from boundaudit.papers.wang2017 import theorem2, theorem3
from boundaudit.papers.wang2017.instances import MercerSample
from boundaudit.papers.witness import explain
from boundaudit.papers.yan2009 import theorem2_4b
from boundaudit.papers.yan2009.instances import Erm

EVERY = [audit for audits in AUDITS.values() for audit in audits]
# For each repair that bounds something, a factor that exceeds its looseness on a few cells.
STRONGER = {
    ("wang2017.graph_identity", ""): 2,
    ("wang2017.lemma1", ""): 10,
    ("wang2017.theorem1", "commuting"): 2,
    ("wang2017.theorem1", "general"): 3,
    ("wang2017.theorem2", ""): 30,
    ("wang2017.theorem3", "constant"): 100,
    ("wang2017.theorem3", "norm"): 5,
    ("yan2009.theorem2_2", ""): 2,
    ("yan2009.covering", ""): 2,
    ("yan2009.theorem2_4a", ""): 30,
    ("yan2009.theorem2_4b", ""): 100,
    ("combined.theorem3", ""): 20,
}
REPAIRS = {(a.statement.claim, a.part): a for a in EVERY if a.statement.form == "repaired"}
SAMPLE = MercerSample(manifold="circle", features=16, smoothness=0.25, mu=1, size=128)
ERM = Erm("squared", dimension=2, size=16_000, dependence=0)


def cells_of(audit):
    measured = {SAMPLE: {}, Erm("hinge", dimension=2, size=500, dependence=3): {}}
    return [*audit.witnesses, *audit.plain(Run(records=measured))]


@pytest.mark.parametrize("name", STRONGER, ids=" ".join)
def test_a_repair_made_too_strong_is_refuted(name):
    statement, cells, run = REPAIRS[name].statement, cells_of(REPAIRS[name]), Run()
    side = "threshold" if isinstance(statement, Tail) else "right"
    bound = getattr(statement, side)
    stronger = replace(statement, **{side: lambda x, **rest: bound(x, **rest) / STRONGER[name]})
    assert judge_statement(statement, cells, run).verdict == "consistent"
    assert judge_statement(stronger, cells, run).verdict == "refuted"


@pytest.mark.parametrize("statement", [theorem2.REPAIRED, theorem3.REPAIRED], ids=["2", "3"])
def test_an_estimator_that_forgets_its_penalty_is_refuted(statement, monkeypatch):
    cells = [replace(SAMPLE, size=16, mu=10).cell(delta=0.05)]
    assert judge_statement(statement, cells, Run()).verdict == "consistent"
    solve, population = mercer.Path.solve, unpack(cells[0])[0].setting.population_path

    def broken(path, right, mus):
        return solve(path, right, mus if path is population else [1e-6] * len(mus))

    monkeypatch.setattr(mercer.Path, "solve", broken)
    assert judge_statement(statement, cells, Run()).verdict == "refuted"


def test_a_minimiser_with_the_wrong_sign_is_refuted(monkeypatch):
    cells = [ERM.cell(delta=0.05, theta=0.9)]
    assert judge_statement(theorem2_4b.REPAIRED, cells, Run()).verdict == "consistent"
    minimise = trust_region.minimise
    monkeypatch.setattr(trust_region, "minimise", lambda A, b, radius: minimise(A, -b, radius))
    assert judge_statement(theorem2_4b.REPAIRED, cells, Run()).verdict == "refuted"


FALSE = [
    a
    for a in EVERY
    if a.witnesses and a.statement.form == "printed" and "chernoff" not in a.statement.claim
]


@pytest.mark.parametrize("audit", FALSE, ids=lambda a: f"{a.statement.claim} {a.part}")
def test_each_witness_runs_alone_and_breaks_no_repair(audit):
    lines = explain(audit.statement.claim, audit.part).splitlines()
    assert f"printed {audit.part}".strip() + ": refuted" in lines
    assert not [line for line in lines if line.startswith("repaired") and "refuted" in line]
