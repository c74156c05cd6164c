"""Measure the errors of the fits on one exact manifold, at one smoothness."""

import numpy as np

from boundaudit.pipeline.job import current_job
from boundaudit.pipeline.rows import write_rows
from boundaudit.studies.mercer_errors import errors, population_errors

with current_job() as job:
    r = float(job.settings.r)
    write_rows(job.outputs[0], errors(job.settings, np.load(job.inputs[0]), r))
    if job.settings.study == "wang2017":
        write_rows(job.outputs[1], population_errors(job.settings, r))
    else:  # (3) uses no sample, so dependence cannot change it
        write_rows(job.outputs[1], [])
