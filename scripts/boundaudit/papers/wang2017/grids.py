"""The plain grids of this paper: what a study that suspected nothing would try."""

from dataclasses import replace

from boundaudit.audit.claims import Cell
from boundaudit.papers.statement import Run
from boundaudit.papers.wang2017.instances import MercerSample

SMALL_FEATURES = 16
SMALL_SIZE = 128
SMALL_MU = 0.1


def measured(run: Run, dependent: bool = False) -> list[MercerSample]:
    samples = run.of(MercerSample)
    return [sample for sample in samples if (sample.dependence > 0) == dependent]


def small(run: Run, dependent: bool = False) -> list[MercerSample]:
    """Each measured setting again, small enough to draw as often as a tail bound needs."""
    shrunk = [
        replace(
            sample,
            features=SMALL_FEATURES,
            size=max(SMALL_SIZE, 8 * (sample.dependence + 1)),
            mu=SMALL_MU,
            smoothness=0.25,
        )
        for sample in measured(run, dependent)
    ]
    return list(dict.fromkeys(shrunk))


def population_cells(run: Run) -> list[Cell]:
    return [x.cell() for x in dict.fromkeys(replace(x, size=1) for x in measured(run))]


def sample_cells(run: Run, dependent: bool = False) -> list[Cell]:
    samples = dict.fromkeys(measured(run, dependent) + small(run, dependent))
    return [x.cell(delta=delta) for x in samples for delta in run.deltas]
