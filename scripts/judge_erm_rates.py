"""Fit the slopes of ERM's uniform deviation and excess risk."""

import numpy as np

from boundaudit.pipeline.job import current_job
from boundaudit.pipeline.rows import write_rows
from boundaudit.studies.erm_rates import erm_rates, mean_statistics

with current_job() as job:
    measured = dict(zip(map(tuple, job.settings.problems), map(np.load, job.inputs), strict=True))
    rates = erm_rates(job.settings, measured)
    write_rows(job.outputs[0], rates.rates)
    write_rows(job.outputs[1], rates.curves)
    write_rows(job.outputs[2], mean_statistics(job.settings, measured).to_dict("records"))
