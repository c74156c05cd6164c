"""Measure the deviations and the excess risk of each fit of one ERM problem."""

import numpy as np

from boundaudit.papers.yan2009.problems import problem
from boundaudit.pipeline.arrays import key, write_arrays
from boundaudit.pipeline.job import current_job

with current_job() as job:
    loss = problem(job.settings.loss, int(job.settings.dimension))
    samples, fits = map(np.load, job.inputs)
    statistics = (
        (key(cell, name), values)
        for cell, counts in samples.items()
        for name, values in loss.statistics(counts / counts[0].sum(), fits[cell]).items()
    )
    write_arrays(job.outputs[0], statistics)
