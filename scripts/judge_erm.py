"""Judge the bounds of Yan 2009 on their witnesses, on the grid and on the exact tails."""

import numpy as np

from boundaudit.papers.registry import AUDITS
from boundaudit.papers.statement import Run
from boundaudit.papers.yan2009.windows import BitWindow
from boundaudit.pipeline.job import current_job
from boundaudit.pipeline.rows import write_rows
from boundaudit.studies.runs import erm_records, window_records
from boundaudit.studies.sharpness import sharpness
from boundaudit.studies.verdict_tables import judge_audits

with current_job() as job:
    s = job.settings
    tails, *fits = map(np.load, job.inputs)
    measured = dict(zip(map(tuple, s.problems), fits, strict=True))
    laws = window_records(tails)
    run = Run(s.seed, s.delta, s.theta, s.epsilon, laws | erm_records(s, measured))
    shares = [row for x in run.of(BitWindow) for row in sharpness(x, laws[x]["signed"])]
    table = judge_audits("yan2009", AUDITS["yan2009"], run, s.alpha)
    for path, rows in zip(job.outputs, [table.verdicts, table.cells, shares], strict=True):
        write_rows(path, rows)
