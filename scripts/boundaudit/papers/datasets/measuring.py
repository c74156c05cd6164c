"""A data set's experiments, and all that needs its rows. Nothing here knows a bound.

The experiments run in one job, because loading a large table and factorising its kernel costs more
than their fits.
"""

from dataclasses import asdict
from functools import cached_property

from boundaudit import Experiment
from boundaudit.papers.datasets import risks, wang, yan
from boundaudit.papers.datasets.hypotheses import hypotheses
from boundaudit.papers.datasets.loading import load
from boundaudit.papers.datasets.problem import Problem
from boundaudit.pipeline.config import Dataset
from boundaudit.pipeline.files import Outputs


class Study:
    """The rows are loaded only when an experiment runs, so judging stored runs needs none."""

    def __init__(self, entry: Dataset, seed: int) -> None:
        self.entry, self.seed = entry, seed

    @cached_property
    def problem(self) -> Problem:
        return load(self.entry, self.seed)

    @cached_property
    def erm(self) -> yan.Erm:
        return yan.Erm(self.problem, self.entry.dependence)

    def experiments(self, rows: int, dependence: int) -> list[Experiment]:
        """Those that the bounds are judged on: Wang's, its control, and Yan's."""
        sizes, seed = self.entry.sizes, self.seed
        return [
            wang.experiment("graph", lambda: self.problem, sizes, seed, graph=True),
            wang.experiment("no_graph", lambda: self.problem, sizes, seed, graph=False),
            yan.experiment(lambda: self.erm, rows, dependence, seed),
        ]


def measure(study: Study) -> Outputs:
    """The runs of each experiment, the theorems' constants, their hypotheses, and the risks."""
    problem, erm = study.problem, study.erm
    target_norm, source_norm = wang.target_and_source_norm(problem)
    of_wang = {"target_norm": target_norm, "source_norm": source_norm}
    met = [row._asdict() | {"met": "yes" if row.met else "no"} for row in hypotheses(problem, erm)]
    all_risks = risks.experiment(problem, erm, study.entry.sizes).run(study.seed)
    experiments = study.experiments(len(problem.y), erm.dependence)
    return {
        **{experiment.name: experiment.run(study.seed) for experiment in experiments},
        "constants": [{"rows": len(problem.y), **of_wang, **asdict(erm.constants)}],
        "hypotheses": met,
        "risks": risks.at_best_choices(all_risks),
    }
