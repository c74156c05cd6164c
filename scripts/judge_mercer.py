"""Judge the bounds of Wang 2017, or the combined theorem, on their witnesses and on the grid."""

from boundaudit.papers.registry import AUDITS
from boundaudit.papers.statement import Run
from boundaudit.pipeline.job import current_job
from boundaudit.pipeline.rows import read_rows, write_rows
from boundaudit.studies.runs import mercer_records
from boundaudit.studies.verdict_tables import judge_audits

with current_job() as job:
    s = job.settings
    run = Run(s.seed, s.delta, records=mercer_records(s, read_rows(*job.inputs)))
    table = judge_audits(s.study, AUDITS[s.study], run, s.alpha)
    write_rows(job.outputs[0], table.verdicts)
    write_rows(job.outputs[1], table.cells)
